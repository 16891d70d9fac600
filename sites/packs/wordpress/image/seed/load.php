<?php
// Loads WordPress, with its administration functions, into a command-line script.

$address = parse_url(getenv('SITE_ADDRESS'));
$_SERVER['HTTP_HOST'] = $address['host'] . (isset($address['port']) ? ":$address[port]" : '');
$_SERVER['SERVER_NAME'] = $address['host'];
$_SERVER['REQUEST_URI'] = '/';

// WordPress ends a failed script with status 0 unless it is told otherwise.
$wp_filter['wp_die_handler'][10][] = [
    'accepted_args' => 0,
    'function' => fn() => fn($cause) => throw new RuntimeException(is_string($cause) ? $cause : $cause->get_error_message()),
];

require '/usr/share/wordpress/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/admin.php';

/** Gives what a WordPress function returned, unless that is an error. */
function must($result)
{
    if (is_wp_error($result)) {
        wp_die($result);
    }
    return $result ?: wp_die('WordPress refused part of the content');
}

function content(string $name): array
{
    return require __DIR__ . "/content/$name.php";
}
