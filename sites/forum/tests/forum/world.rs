//! The generated data.

use tiltyard_forum::Forum;
use tiltyard_kit::BuiltinSite;
use tiltyard_probe::World;

use crate::WORLD;

#[test]
fn seed_zero_is_pinned_to_the_revision() {
    assert_eq!(
        (Forum.revision(), WORLD.hash("forum_").as_str()),
        (1, "dd8bb985c07c5c08"),
        "new data needs a new revision"
    );
}

#[test]
fn every_world_is_sound_and_its_own() {
    const TRUTHS: [&str; 12] = [
        "count(*) >= 40 FROM forum_forums",
        "count(*) >= 5000 AND count(image) > 200 AND count(url) > 200 FROM forum_posts",
        "count(DISTINCT forum_id || title) = count(*) FROM forum_posts",
        "sum(title || body || coalesce(article, '') GLOB '*[{}<>|]*') = 0 FROM forum_posts",
        "sum(body GLOB '*[{}<>|]*') = 0 AND count(parent_id) > 1000 FROM forum_comments",
        "sum(bio GLOB '*[{}<>|]*' OR name GLOB '*[^A-Za-z0-9_]*') = 0 FROM forum_users",
        "min(min(ups, downs)) >= 0 AND max(active_at) < '2026-03-18 09:00:00' FROM forum_posts",
        "sum(comment_count) = (SELECT count(*) FROM forum_comments) FROM forum_posts",
        "min(a.created_at <= b.created_at) FROM forum_posts a JOIN forum_posts b ON b.id = a.id + 1",
        "min(c.created_at > p.created_at) FROM forum_comments c JOIN forum_posts p ON p.id = post_id",
        "min(c.created_at > above.created_at AND c.post_id = above.post_id)
         FROM forum_comments c JOIN forum_comments above ON above.id = c.parent_id",
        "count(*) = 0 FROM pragma_foreign_key_check",
    ];
    let other = World::generate(&[&Forum], 1);
    for world in [&*WORLD, &other] {
        for truth in TRUTHS {
            assert!(world.value::<bool>(&format!("SELECT {truth}")), "{truth}");
        }
    }
    assert_ne!(other.hash("forum_posts"), WORLD.hash("forum_posts"));
}

#[test]
fn every_scene_has_a_finished_picture() {
    let guest = WORLD.guest();
    let sql = "SELECT min(image) FROM forum_posts WHERE image IS NOT NULL
        GROUP BY substr(image, 1, instr(image, '-'))";
    let urls = guest.column::<String>(sql);
    assert_eq!(urls.len(), 13);
    for url in urls {
        let picture = guest.get(&url);
        assert!(picture.body.starts_with("<svg") && !picture.body.contains('$'), "{url}");
    }
}
