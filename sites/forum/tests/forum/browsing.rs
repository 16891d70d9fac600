//! Lists, threads and search.

use tiltyard_probe::{crawl, sweep};

use crate::{WORLD, listed};

#[test]
fn no_link_is_dead_and_no_form_breaks() {
    let nora = WORLD.signed_in();
    let own_forum = nora.text("SELECT '/f/' || name FROM forum_forums WHERE moderator_id = 1");
    let starts = ["/", "/f/pics", "/f/space", "/u/nora_ellison/comments", &own_forum];
    let found = crawl(&nora, &starts);
    found.assert_sound();
    assert!(found.external.is_empty(), "links lead off the site: {:?}", found.external);
    for part in ["/media/", "/article", "/share", "/reply", "/edit", "/replies", "site="] {
        let is_reached = found.pages.iter().any(|page| page.url.contains(part));
        assert!(is_reached, "the crawl never reached {part}");
    }
    sweep(&nora, &found).assert_sound();
}

#[test]
fn lists_hold_what_their_address_says() {
    const BOOKS: &str = "forum_id = (SELECT id FROM forum_forums WHERE name = 'books')";
    const BEST: &str = "ORDER BY ups - downs DESC, id DESC";
    let nora = WORLD.signed_in();
    for (url, rows) in [
        ("/f/books?sort=new", format!("{BOOKS} ORDER BY created_at DESC LIMIT 25")),
        ("/f/books?sort=new&page=2", format!("{BOOKS} ORDER BY id DESC LIMIT 25 OFFSET 25")),
        ("/f/books?sort=top&t=all", format!("{BOOKS} {BEST} LIMIT 25")),
        ("/all?sort=top&t=day", format!("created_at >= '2026-03-17 09:00:00' {BEST} LIMIT 25")),
        ("/all?sort=top", format!("created_at >= '2026-02-16 09:00:00' {BEST} LIMIT 25")),
        ("/all?sort=active", "true ORDER BY active_at DESC, id DESC LIMIT 25".into()),
        (
            "/",
            "forum_id IN (SELECT forum_id FROM forum_subscriptions) ORDER BY heat DESC LIMIT 25"
                .into(),
        ),
        ("/saved?sort=new", "id IN (SELECT post_id FROM forum_saves) ORDER BY id DESC".into()),
        ("/u/nora_ellison", "author_id = 1 ORDER BY id DESC LIMIT 25".into()),
        (
            "/search?q=OAK+table&sort=old",
            "title || body LIKE '%oak%' AND title || body LIKE '%table%' ORDER BY id LIMIT 25"
                .into(),
        ),
        ("/search?q=%25", "instr(title || body, '%') ORDER BY id DESC LIMIT 25".into()),
        (
            "/search?from=2026-01-05&to=2026-01-05",
            "date(created_at) = '2026-01-05' ORDER BY id DESC".into(),
        ),
    ] {
        let expected = nora.column::<i64>(&format!("SELECT id FROM forum_posts WHERE {rows}"));
        assert!(!expected.is_empty(), "{url}");
        assert_eq!(listed(&nora.get(url), "post"), expected, "{url}");
    }
}

#[test]
fn a_list_has_one_address() {
    let guest = WORLD.guest();
    for (typed, kept) in [
        ("/f/BOOKS?sort=hot&t=week&page=1&x=y", "/f/books"),
        ("/f/books?t=month&sort=top", "/f/books?sort=top"),
        ("/forums?q=&category=Gear&sort=name", "/forums?category=Gear"),
        (
            "/search?in=posts&author=u/NORA_ellison&q=&from=1/5/2026",
            "/search?author=nora_ellison&from=2026-01-05",
        ),
    ] {
        assert_eq!(guest.get(typed).url, kept);
    }
}

#[test]
fn a_search_says_what_is_wrong_with_it() {
    let guest = WORLD.guest();
    guest.get("/search?author=nobody_at_all").assert_says("no member of that name");
    guest.get("/search?forum=nowhere").assert_says("no forum of that name");
    guest.get("/search?from=2026-02-02&to=2026-02-01").assert_says("before the first");
    guest.get("/search?from=soon").assert_says("Correct the marked field");
    guest.get("/search?q=zzzzqq&in=comments").assert_says("No comments to show");
}

#[test]
fn replies_follow_their_parent() {
    let guest = WORLD.guest();
    let id: i64 = guest.value("SELECT id FROM forum_posts ORDER BY comment_count DESC, id");
    let in_order = format!(
        "WITH RECURSIVE tree (id, path) AS (
            SELECT id, created_at FROM forum_comments WHERE post_id = {id} AND parent_id IS NULL
            UNION SELECT c.id, path || created_at FROM forum_comments c JOIN tree ON parent_id = tree.id)
         SELECT id FROM tree ORDER BY path"
    );
    let page = guest.get(&format!("/f/moved/{id}?sort=old"));
    assert_eq!(listed(&page, "comment"), guest.column::<i64>(&in_order));
    assert_eq!(page.all("(<details)").len(), page.all("(</details)").len());
}

#[test]
fn unknown_things_are_not_found() {
    let nora = WORLD.signed_in();
    for url in [
        "/f/nowhere",
        "/f/books/99999999999999999999",
        "/u/nobody",
        "/posts/-1/edit",
        "/comments/999999/reply",
        "/media/owl-x.svg",
        "/media/teapot-1.svg",
        "/uploads/1",
    ] {
        assert_eq!(nora.get(url).status, 404, "{url}");
    }
}
