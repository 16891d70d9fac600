<?php
/**
 * Plugin Name: Steady
 * Description: Chooses the classic editors, and turns off what depends on timing or on the date.
 */

add_filter('use_block_editor_for_post_type', '__return_false');
add_filter('use_widgets_block_editor', '__return_false');

// 200 ms after the login page loads, its script would move the focus and select or clear a field.
add_filter('enable_login_autofocus', '__return_false');

// Six months after installing, a page about the administrator's address would interrupt the login.
add_filter('admin_email_check_interval', '__return_zero');

// Apache sends unknown paths to WordPress without mod_rewrite, which WordPress would look for.
add_filter('got_url_rewrite', '__return_true');
