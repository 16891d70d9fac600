//! Votes, subscriptions and saved posts.

use crate::{WORLD, listed};

#[test]
fn a_vote_can_be_turned_and_taken_back_without_a_trace() {
    let nora = WORLD.signed_in();
    let fresh = nora.hash("forum_");
    for noun in ["post", "comment"] {
        let id: i64 = nora.value(&format!(
            "SELECT min(id) FROM forum_{noun}s WHERE id NOT IN (SELECT {noun}_id FROM forum_{noun}_votes)"
        ));
        let [ups, downs] = ["ups", "downs"].map(|it| {
            nora.value::<i64>(&format!("SELECT {it} FROM forum_{noun}s WHERE id = {id}"))
        });
        let url = format!("/{noun}s/{id}/vote");
        for (direction, more_ups, more_downs) in
            [("1", 1, 0), ("1", 1, 0), ("-1", 0, 1), ("0", 0, 0)]
        {
            let counts = format!("{} up, {} down", ups + more_ups, downs + more_downs);
            nora.post_in_background(&url, &[("direction", direction)]).assert_says(&counts);
        }
        assert_eq!(nora.post(&url, &[("direction", "5")]).status, 400);
    }
    assert_eq!(nora.hash("forum_"), fresh);
}

#[test]
fn subscribing_fills_the_front_page_and_counts_once() {
    let member =
        WORLD.signed_in_as(&WORLD.value::<String>("SELECT name FROM forum_users WHERE id = 2"));
    let count = "SELECT subscriber_count FROM forum_forums WHERE name = 'space'";
    let before: i64 = member.value(count);
    member.get("/").assert_says("No posts to show");
    for _ in 0..2 {
        member
            .post_in_background("/f/space/subscription", &[("subscribed", "1")])
            .assert_says("Unsubscribe");
    }
    assert_eq!(member.value::<i64>(count), before + 1);
    assert_eq!(listed(&member.get("/"), "post"), listed(&member.get("/f/space"), "post"));
    member.post("/f/space/subscription", &[("subscribed", "0")]);
    assert_eq!(member.value::<i64>(count), before);
}

#[test]
fn a_saved_post_is_listed_until_it_is_unsaved() {
    let nora = WORLD.signed_in();
    for (saved, is_listed) in [("1", true), ("0", false)] {
        nora.post("/posts/9/save", &[("saved", saved)]);
        assert_eq!(listed(&nora.get("/saved"), "post").contains(&9), is_listed);
    }
}

#[test]
fn a_guest_is_sent_to_log_in() {
    let guest = WORLD.guest();
    let fields = [("direction", "1"), ("subscribed", "1"), ("saved", "1"), ("body", "Hello")];
    for url in
        ["/posts/9/vote", "/posts/9/save", "/posts/9/comment", "/f/space/subscription", "/submit"]
    {
        assert!(guest.post(url, &fields).url.starts_with("/login"), "{url}");
    }
    assert_eq!(guest.hash("forum_"), WORLD.hash("forum_"));
}
