<?php
// Adds the users, posts, pages, comments, pictures and menu from content/.

require __DIR__ . '/load.php';

const FOUNDED = '2024-01-02 09:00:00';

function user_id(string $login): int
{
    return must(get_user_by('login', $login))->ID;
}

function post_id(string $title): int
{
    return must(get_page_by_title($title, OBJECT, ['post', 'page']))->ID;
}

function add_users(): void
{
    foreach (content('users') as $login => [$name, $role, $email, $biography]) {
        [$first, $last] = explode(' ', $name);
        $user = [
            'user_login' => $login,
            'user_pass' => "courier-$login",
            'user_email' => $email,
            'user_url' => '',
            'user_registered' => FOUNDED,
            'display_name' => $name,
            'first_name' => $first,
            'last_name' => $last,
            'description' => $biography,
            'role' => $role,
        ];
        $installed = username_exists($login);
        $id = must($installed ? wp_update_user(['ID' => $installed] + $user) : wp_insert_user($user));
        update_user_meta($id, 'show_welcome_panel', 0);
    }
}

function add_categories(): void
{
    foreach (content('categories') as $name => [$parent, $description]) {
        must(wp_insert_term($name, 'category', ['parent' => get_cat_ID($parent), 'description' => $description]));
    }
}

/** Adds a post or a page. The lines of its text are its paragraphs. */
function add_entry(array $fields, string $date, string $author, string $title, string $text): int
{
    return must(wp_insert_post(wp_slash($fields + [
        'post_date' => "$date 09:00:00",
        'post_author' => user_id($author),
        'post_title' => $title,
        'post_name' => sanitize_title($title),
        'post_content' => preg_replace('/\n\s*/', "\n\n", $text),
    ]), true));
}

function add_posts(): void
{
    foreach (array_merge(content('posts'), content('unpublished')) as $post) {
        [$date, $author, $category, $tags, $title, $text] = $post;
        $id = add_entry([
            'post_status' => $post['status'] ?? 'publish',
            'post_category' => [must(get_cat_ID($category))],
            'tags_input' => $tags,
        ], $date, $author, $title, $text);
        if ($post['sticky'] ?? false) {
            stick_post($id);
        }
    }
}

function add_pages(): void
{
    foreach (content('pages') as $title => $page) {
        add_entry([
            'post_type' => 'page',
            'post_status' => $page['status'] ?? 'publish',
            'post_parent' => isset($page['parent']) ? post_id($page['parent']) : 0,
        ], substr(FOUNDED, 0, 10), 'marian', $title, $page[0]);
    }
}

function add_comments(): void
{
    foreach (content('comments') as $title => $comments) {
        $post = get_post(post_id($title));
        $ids = [];
        foreach ($comments as $index => $comment) {
            [$state, $author, $text] = $comment;
            $user = get_user_by('login', $author);
            $ids[$author] = must(wp_insert_comment(wp_slash([
                'comment_post_ID' => $post->ID,
                'comment_date' => gmdate('Y-m-d H:i:s', strtotime($post->post_date) + ($index + 1) * 197 * 60),
                'comment_approved' => ['approved' => 1, 'pending' => 0, 'spam' => 'spam'][$state],
                'comment_author' => $user ? $user->display_name : $author,
                'comment_author_email' => $user ? $user->user_email : sanitize_title($author) . '@mail.example',
                'user_id' => $user ? $user->ID : 0,
                'comment_parent' => isset($comment['to']) ? $ids[$comment['to']] : 0,
                'comment_content' => $text,
            ])));
        }
    }
}

/** Draws bands of colour with wavy edges, from the sky down. */
function draw_landscape(string $path, array $colours): void
{
    [$width, $height] = [900, 300];
    $image = imagecreatetruecolor($width, $height);
    foreach ($colours as $band => $colour) {
        for ($x = 0; $x < $width; $x++) {
            $top = $band ? 60 + 50 * $band + 12 * sin($x / (110 - 20 * $band) + 2 * $band) : 0;
            imageline($image, $x, (int) $top, $x, $height, $colour);
        }
    }
    must(imagepng($image, $path));
}

function add_pictures(): void
{
    foreach (content('pictures') as $title => [$post_title, $colours]) {
        $post = get_post(post_id($post_title));
        $path = wp_upload_dir($post->post_date)['path'] . '/' . sanitize_title($title) . '.png';
        draw_landscape($path, $colours);
        $id = must(wp_insert_attachment([
            'post_title' => $title,
            'post_date' => $post->post_date,
            'post_author' => $post->post_author,
            'post_mime_type' => 'image/png',
        ], $path, $post->ID, true));
        wp_update_attachment_metadata($id, wp_generate_attachment_metadata($id, $path));
        update_post_meta($id, '_wp_attachment_image_alt', $title);
        set_post_thumbnail($post, $id);
    }
}

function add_menu(): void
{
    $menu = must(wp_create_nav_menu('Main menu'));
    foreach (['News', 'Culture', 'Food', 'Sport', 'About', 'Contact'] as $index => $name) {
        $category = get_cat_ID($name);
        must(wp_update_nav_menu_item($menu, 0, [
            'menu-item-type' => $category ? 'taxonomy' : 'post_type',
            'menu-item-object' => $category ? 'category' : 'page',
            'menu-item-object-id' => $category ?: post_id($name),
            'menu-item-position' => $index + 1,
            'menu-item-status' => 'publish',
            'menu-item-post-date' => FOUNDED,
        ]));
    }
    set_theme_mod('nav_menu_locations', ['primary' => $menu]);
}

add_users();
wp_set_current_user(user_id('marian'));
kses_init();
add_categories();
add_posts();
add_pages();
add_comments();
add_pictures();
add_menu();
flush_rewrite_rules(false);
