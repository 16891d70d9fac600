<?php
// Debian's wp-config.php reads this file.

define('DB_NAME', 'wordpress');
define('DB_USER', 'wordpress');
define('DB_PASSWORD', 'wordpress');
define('DB_HOST', 'localhost:/run/mysqld/mysqld.sock');
define('DB_CHARSET', 'utf8mb4');
define('DB_COLLATE', '');

define('WP_HOME', getenv('SITE_ADDRESS'));
define('WP_SITEURL', WP_HOME);
define('WP_CONTENT_DIR', '/srv/wp-content');
define('WP_DEFAULT_THEME', 'twentytwentyone');

define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
define('WP_DISABLE_FATAL_ERROR_HANDLER', true);
define('WP_ALLOW_MULTISITE', false);

// With no way to change code, all that a browser can change shows in the database.
define('DISALLOW_FILE_MODS', true);
