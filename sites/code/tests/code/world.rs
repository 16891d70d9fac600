//! The generated data, and what the other tests share.

use std::sync::LazyLock;

use tiltyard_code::Code;
use tiltyard_probe::{Visitor, World};

pub static WORLD: LazyLock<World> = LazyLock::new(|| World::generate(&[&Code], 0));

/// The address of the first project that meets the condition.
pub fn project(visitor: &Visitor, condition: &str) -> String {
    visitor.text(&format!("SELECT '/' || path FROM code_projects WHERE {condition} ORDER BY id"))
}

pub fn handle(visitor: &Visitor, id: i64) -> String {
    visitor.text(&format!("SELECT handle FROM code_accounts WHERE id = {id}"))
}

/// The usual user, with a new project at `/nellison/lab` that has a README on `main`.
pub fn in_lab() -> Visitor {
    let nora = WORLD.signed_in();
    let fields =
        [("name", "Lab"), ("owner", "nellison"), ("visibility", "private"), ("readme", "on")];
    nora.post("/projects/new", &fields).assert_says("The project Lab was created.");
    nora
}

/// Another browser on the same data.
pub fn as_user(visitor: &Visitor, id: i64) -> Visitor {
    let other = visitor.guest();
    other
        .post("/sign-in", &[("login", &handle(visitor, id)), ("password", "keel-and-rudder")])
        .assert_says("Your projects");
    other
}

#[test]
fn a_seed_always_gives_the_same_data() {
    assert_eq!(
        WORLD.hash("code_"),
        "562b74273d0f3588",
        "raise `Code::revision`, then pin the new hash"
    );
    assert_ne!(World::generate(&[&Code], 1).hash("code_"), WORLD.hash("code_"));
}

#[test]
fn there_is_plenty() {
    for (rows, least) in [
        ("code_projects WHERE forked_from_id IS NULL", 60),
        ("code_projects WHERE visibility = 'private'", 5),
        ("code_commits", 2_500),
        ("code_commits WHERE merged_id NOT NULL", 80),
        ("code_tickets WHERE kind = 'issue'", 700),
        ("code_tickets WHERE kind = 'merge' AND state = 'open'", 80),
        ("code_todos WHERE NOT is_done", 21),
    ] {
        let count: i64 = WORLD.value(&format!("SELECT count(*) FROM {rows}"));
        assert!(count >= least, "only {count} of {rows}");
    }
}

#[test]
fn the_history_makes_sense() {
    for nonsense in [
        "code_commits c JOIN code_commits p ON p.id IN (c.parent_id, c.merged_id) WHERE p.created_at >= c.created_at",
        "code_commits WHERE id NOT IN (SELECT commit_id FROM code_changes) OR created_at >= '2026-03-18 09'",
        "code_changes c JOIN code_changes p ON p.id = c.previous_id WHERE p.text = c.text OR p.path <> c.path",
        "code_commits WHERE message GLOB '*[${}|]*'",
        "code_changes WHERE text LIKE '%$part%' OR text LIKE '%$name%'",
        "code_tickets WHERE title || body GLOB '*[${}|]*' OR updated_at >= '2026-03-18 09'",
        "code_notes n JOIN code_tickets t ON t.id = ticket_id WHERE n.created_at > updated_at OR n.body GLOB '*[${}|]*'",
    ] {
        assert_eq!(
            WORLD.value::<i64>(&format!("SELECT count(*) FROM {nonsense}")),
            0,
            "{nonsense}"
        );
    }
}
