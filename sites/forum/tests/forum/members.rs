//! Accounts, profiles and founding forums.

use tiltyard_probe::with;

use crate::WORLD;

#[test]
fn the_usual_member_logs_in_and_out() {
    let guest = WORLD.guest();
    let fields = [("login", "Nora_Ellison"), ("password", "porch-light-talk")];
    assert!(guest.post("/login", &with(&fields, "password", "wrong")).url.starts_with("/login"));
    assert_eq!(guest.post("/login?next=/saved", &fields).url, "/saved");
    guest.post("/logout", &[]);
    assert!(guest.get("/saved").url.starts_with("/login"));
}

#[test]
fn a_newcomer_joins_and_writes_a_bio() {
    let guest = WORLD.guest();
    let fields = [("username", "new_face"), ("password", "long enough"), ("again", "long enough")];
    for (field, typed, problem) in [
        ("username", "NORA_ELLISON", "is taken"),
        ("username", "a/b c", "letters, digits or underscores"),
        ("password", "short", "at least 8"),
        ("again", "another one", "passwords differ"),
    ] {
        guest.post("/join", &with(&fields, field, typed)).assert_says(problem);
    }
    guest.post("/join", &fields).assert_says("Welcome");
    guest.post("/settings", &[("bio", &"x".repeat(301))]).assert_says("at most 300");
    guest.post("/settings", &[("bio", "Just arrived")]);
    guest.guest().get("/u/new_face").assert_says("Just arrived");
}

#[test]
fn a_forum_is_founded_and_edited_by_its_moderator_alone() {
    let nora = WORLD.signed_in();
    let fields = [
        ("name", "kites"),
        ("title", "Kites"),
        ("category", "Hobbies"),
        ("description", "Things on strings"),
        ("sidebar", "- Wind"),
    ];
    for (field, typed, problem) in [
        ("name", "BOOKS", "already a forum named books"),
        ("name", "two words", "letters, digits or underscores"),
        ("category", "Nonsense", "Choose a category"),
        ("description", "", "Enter a description"),
    ] {
        nora.post("/forums/new", &with(&fields, field, typed)).assert_says(problem);
    }
    assert!(nora.post("/forums/new", &fields).body.contains("<li>Wind</li>"));
    nora.post("/f/kites/edit", &with(&fields, "description", "Things aloft"));
    nora.get("/forums?q=aloft").assert_says("f/kites");

    let other = nora.text("SELECT name FROM forum_forums WHERE moderator_id <> 1");
    nora.post(&format!("/f/{other}/edit"), &fields).assert_says("Only its moderator");
}

#[test]
fn suggestions_lead_to_forums_and_members() {
    let guest = WORLD.guest();
    let found = guest.get_in_background("/suggest?q=marlow+").body;
    assert!(found.contains("/f/MarlowBay") && found.contains("/f/MarlowHeights"));
    assert!(guest.get_in_background("/suggest/users?q=a_elli").body.contains("nora_ellison"));
}
