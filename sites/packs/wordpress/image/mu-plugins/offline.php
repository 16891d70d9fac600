<?php
/**
 * Plugin Name: Offline
 * Description: Keeps the server and its pages from contacting any other host.
 */

add_filter('pre_http_request', fn() => new WP_Error('http_request_not_executed', 'This site makes no outbound requests.'));

// Mail counts as sent, so that forms behave as on a live site.
add_filter('pre_wp_mail', '__return_true');

// Update checks.
foreach (['core', 'plugins', 'themes'] as $part) {
    add_filter("pre_site_transient_update_$part", fn() => (object) [
        'last_checked' => time(),
        'version_checked' => $GLOBALS['wp_version'],
        'updates' => [],
        'response' => [],
        'no_update' => [],
        'translations' => [],
    ]);
    remove_action('admin_init', "_maybe_update_$part");
}
remove_action('load-plugins.php', 'wp_update_plugins');
remove_action('load-themes.php', 'wp_update_themes');
remove_action('init', 'wp_schedule_update_checks');
add_filter('translations_api', fn() => ['translations' => []]);

// Whatever else a page names on another host, such as the pictures on the About screen.
add_action('init', fn() => header("Content-Security-Policy: default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"));

// Avatars, which come from Gravatar.
add_filter('pre_get_avatar_data', fn($avatar) => ['url' => includes_url('images/blank.gif')] + $avatar);

// Emoji pictures, which come from WordPress.org.
remove_action('wp_head', 'print_emoji_detection_script', 7);
remove_action('embed_head', 'print_emoji_detection_script');
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));
add_filter('tiny_mce_plugins', fn($plugins) => array_diff($plugins, ['wpemoji']));
add_filter('wp_resource_hints', '__return_empty_array');

// The dashboard's boxes of news from WordPress.org, and of tests that need the network.
add_action('wp_dashboard_setup', function () {
    remove_meta_box('dashboard_primary', 'dashboard', 'side');
    remove_meta_box('dashboard_site_health', 'dashboard', 'normal');
});
