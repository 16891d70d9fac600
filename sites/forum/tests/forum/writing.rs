//! Posts and comments.

use tiltyard_probe::{Visitor, with};

use crate::{WORLD, listed};

const POST: [(&str, &str); 6] = [
    ("forum", "books"),
    ("kind", "text"),
    ("title", "A question"),
    ("body", "Some **bold** words"),
    ("url", ""),
    ("image_url", ""),
];

fn newest(visitor: &Visitor, table: &str) -> i64 {
    visitor.value(&format!("SELECT max(id) FROM forum_{table}"))
}

#[test]
fn a_post_is_written_edited_and_deleted_with_all_that_hangs_on_it() {
    let nora = WORLD.signed_in();
    let page = nora.post("/submit", &POST);
    let id = newest(&nora, "posts");
    assert_eq!(page.url, format!("/f/books/{id}"));
    assert!(page.body.contains("<strong>bold</strong>"));
    assert_eq!(listed(&nora.get("/f/books?sort=new"), "post")[0], id);

    let page = nora.post(&format!("/posts/{id}/edit"), &with(&POST, "body", "Other words"));
    page.assert_says("Other words");
    page.assert_says("edited just now");

    nora.post(&format!("/posts/{id}/comment"), &[("body", "First")]);
    nora.post(&format!("/comments/{}/vote", newest(&nora, "comments")), &[("direction", "1")]);
    nora.post(&format!("/posts/{id}/vote"), &[("direction", "1")]);
    nora.post(&format!("/posts/{id}/save"), &[("saved", "1")]);
    nora.post(&format!("/posts/{id}/delete"), &[]).assert_says("has been deleted");
    assert_eq!(nora.hash("forum_"), WORLD.hash("forum_"));
}

#[test]
fn an_address_gives_a_link_or_a_picture() {
    let nora = WORLD.signed_in();
    for (kind, field, typed, stored) in [
        ("link", "url", "http://code.test/a/b", "link http://code.test/a/b"),
        ("link", "url", "http://forum.test/media/owl-7.svg", "image /media/owl-7.svg"),
        ("image", "image_url", "/media/fox-7.svg", "image /media/fox-7.svg"),
        ("image", "image_url", "http://shop.test/a.PNG", "image http://shop.test/a.PNG"),
    ] {
        nora.post("/submit", &with(&with(&POST, "kind", kind), field, typed));
        let sql =
            "SELECT coalesce('link ' || url, 'image ' || image) FROM forum_posts ORDER BY id DESC";
        assert_eq!(nora.text(sql), stored);
    }
}

#[test]
fn an_uploaded_picture_is_served_back() {
    let (nora, fields) = (WORLD.signed_in(), with(&POST, "kind", "image"));
    nora.upload("/submit", &fields, "file", "notes.gif", b"not a picture")
        .assert_says("Choose a PNG");
    let page = nora.upload("/submit", &fields, "file", "dot.gif", b"GIF89a and so on");
    assert!(page.body.contains(r#"src="/uploads/1""#));
    assert_eq!(nora.get("/uploads/1").body, "GIF89a and so on");
}

#[test]
fn a_bad_post_is_refused_and_keeps_what_was_typed() {
    let nora = WORLD.signed_in();
    for (kind, field, typed, problem) in [
        ("text", "forum", "nowhere", "Choose a forum"),
        ("text", "title", " ", "Enter a title"),
        ("text", "title", &"x".repeat(301), "at most 300"),
        ("link", "url", "", "Enter a whole address"),
        ("link", "url", "javascript:void(0)", "Enter a whole address"),
        (
            "image",
            "image_url",
            "http://forum.test/media/teapot-1.svg",
            "no picture at that address",
        ),
    ] {
        let page = nora.post("/submit", &with(&with(&POST, "kind", kind), field, typed));
        page.assert_says(problem);
        assert!(page.body.contains("Some **bold** words"));
    }
    assert_eq!(nora.hash("forum_"), WORLD.hash("forum_"));
}

#[test]
fn a_deleted_comment_leaves_its_replies_in_place() {
    let nora = WORLD.signed_in();
    let post_id: i64 = nora.value("SELECT min(id) FROM forum_posts WHERE comment_count = 0");
    let url = format!("/posts/{post_id}/comment");
    nora.post_in_background(&url, &[("body", " ")]).assert_says("Enter a comment");
    nora.post(&url, &[("body", "Upper words")]);
    let upper = newest(&nora, "comments");
    nora.post(&format!("/comments/{upper}/reply"), &[("body", "Lower words")])
        .assert_says("2 comments");
    nora.post(&format!("/comments/{}/edit", upper + 1), &[("body", "Better words")]);
    let page = nora.post(&format!("/comments/{upper}/delete"), &[]);
    page.assert_lacks("Upper words");
    for text in ["This comment was deleted", "Better words", "(edited)", "1 comment"] {
        page.assert_says(text);
    }
    assert_eq!(nora.post(&format!("/comments/{upper}/reply"), &[("body", "Late")]).status, 404);
}

#[test]
fn only_the_author_may_edit_or_delete() {
    let nora = WORLD.signed_in();
    for table in ["posts", "comments"] {
        let id: i64 =
            nora.value(&format!("SELECT min(id) FROM forum_{table} WHERE author_id <> 1"));
        for verb in ["edit", "delete"] {
            nora.post(&format!("/{table}/{id}/{verb}"), &POST).assert_says("Only its author");
        }
    }
    assert_eq!(nora.hash("forum_"), WORLD.hash("forum_"));
}

#[test]
fn markup_in_what_members_write_stays_text() {
    const MARKUP: &str = r#""><blink>odd</blink>"#;
    let nora = WORLD.signed_in();
    let thread = nora.post("/submit", &with(&with(&POST, "title", MARKUP), "body", MARKUP)).url;
    let id = newest(&nora, "posts");
    nora.post(&format!("/posts/{id}/comment"), &[("body", MARKUP)]);
    nora.post("/settings", &[("bio", MARKUP)]);
    let (edit, share) = (format!("/posts/{id}/edit"), format!("/posts/{id}/share"));
    for url in [&thread, &edit, &share, "/u/nora_ellison/comments", "/search?q=blink"] {
        let page = nora.get(url);
        assert!(page.body.contains("blink") && !page.body.contains("<blink"), "{url}");
    }
}
