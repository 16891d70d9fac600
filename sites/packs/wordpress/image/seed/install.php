<?php
// Makes WordPress's tables, its first user and its settings.

define('WP_INSTALLING', true);

/** Replaces WordPress's own, which adds a sample post, page and comment. */
function wp_install_defaults()
{
    must(wp_insert_term('Uncategorized', 'category'));
}

require __DIR__ . '/load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('The Wrenhaven Courier', 'marian', 'marian@courier.example', true, '', 'courier-marian');

$settings = [
    'blogdescription' => 'News from the harbour, the town and the marsh',
    'permalink_structure' => '/%year%/%monthnum%/%postname%/',
    'show_avatars' => 0,
    'use_smilies' => 0,
    'default_pingback_flag' => 0,
    'default_ping_status' => 'closed',
    'default_link_category' => 0,
    'ping_sites' => '',
    'fresh_site' => 0,
    // The first browser to open the administration would test for this and save it. With 1, the editor is one script.
    'can_compress_scripts' => 1,
    // As the menu editor saves it.
    'nav_menu_options' => [false, 'auto_add' => []],
    'widget_search' => [2 => ['title' => ''], '_multiwidget' => 1],
    'widget_categories' => [2 => ['title' => 'Sections', 'count' => 0, 'hierarchical' => 1, 'dropdown' => 0], '_multiwidget' => 1],
    'widget_archives' => [2 => ['title' => 'Archives', 'count' => 0, 'dropdown' => 0], '_multiwidget' => 1],
    'widget_tag_cloud' => [2 => ['title' => 'Topics', 'count' => 0, 'taxonomy' => 'post_tag'], '_multiwidget' => 1],
    'sidebars_widgets' => [
        'wp_inactive_widgets' => [],
        'sidebar-1' => ['search-2', 'categories-2', 'archives-2', 'tag_cloud-2'],
        'array_version' => 3,
    ],
];
foreach ($settings as $name => $value) {
    update_option($name, $value);
}
