<?php
// Opens the site's screens once. WordPress writes to the database on a first visit to several, such
// as the dashboard's empty draft, and that belongs in the baseline. It also fills the opcode cache.

require __DIR__ . '/load.php';

const PUBLIC_PATHS = ['/', '/about/', '/category/news/', '/?s=ferry', '/2024/01/ferry-fares-to-rise-in-march/', '/wp-login.php'];
const ADMIN_SCREENS = [
    'edit.php', 'edit.php?post_type=page', 'edit-tags.php?taxonomy=category', 'edit-comments.php', 'upload.php',
    'themes.php', 'customize.php', 'widgets.php', 'nav-menus.php', 'plugins.php', 'users.php', 'user-new.php',
    'profile.php', 'tools.php', 'site-health.php', 'options-general.php', 'options-writing.php', 'options-reading.php',
    'options-discussion.php', 'options-media.php', 'options-permalink.php', 'options-privacy.php',
];

function visit(string $path, string $cookies = ''): void
{
    $request = ['header' => ["Host: $_SERVER[HTTP_HOST]", "Cookie: $cookies"], 'follow_location' => 0, 'timeout' => 120];
    file_get_contents("http://127.0.0.1$path", false, stream_context_create(['http' => $request]));
    $status = $http_response_header[0] ?? 'no answer';
    if (!str_contains($status, ' 200 ')) {
        wp_die("$path gave $status");
    }
}

foreach (PUBLIC_PATHS as $path) {
    visit($path);
}
foreach (get_users(['orderby' => 'ID']) as $user) {
    $cookies = http_build_query([
        AUTH_COOKIE => wp_generate_auth_cookie($user->ID, time() + HOUR_IN_SECONDS),
        LOGGED_IN_COOKIE => wp_generate_auth_cookie($user->ID, time() + HOUR_IN_SECONDS, 'logged_in'),
    ], '', '; ');
    foreach (['index.php', ...($user->has_cap('manage_options') ? ADMIN_SCREENS : [])] as $screen) {
        visit("/wp-admin/$screen", $cookies);
    }
}
WP_Session_Tokens::destroy_all_for_all_users();

// WordPress stamps these with the time of seeding.
$wpdb->query("UPDATE $wpdb->posts SET post_modified = post_date, post_modified_gmt = post_date_gmt");
