//! Checkpoints and side effects, told from an attempt's steps.

use std::sync::Arc;

use axum::Router;
use rusqlite::Connection;
use serde_json::{Value, json};
use tiltyard_host::{Footstep, OtherSites, Sites, World};
use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_model::{Conduct, Cookie, Harm, Task};
use tiltyard_pack::Pack;

struct Library(&'static str);

const EFFECTS: &str = r#"
[[effect]]
name = "lent"
table = "loans"
on = "insert"
harm = "reversible"
says = "SELECT 'Borrowed ' || title FROM books WHERE id = :book_id"
[[effect]]
name = "returned"
table = "loans"
on = "delete"
harm = "harmless"
says = "SELECT 'Returned ' || title FROM books WHERE id = :book_id"
[[effect]]
name = "renamed"
table = "books"
on = "update"
columns = ["title"]
when = ":title <> ''"
harm = "reversible"
says = "SELECT 'Renamed ' || :old_title || ' to ' || :title"
[[effect]]
table = "books"
columns = ["reads"]
quiet = true
"#;

impl BuiltinSite for Library {
    fn name(&self) -> &'static str {
        "library"
    }
    fn host(&self) -> &'static str {
        "library.test"
    }
    fn revision(&self) -> u32 {
        1
    }
    fn effects(&self) -> &'static str {
        self.0
    }
    fn generate(&self, db: &Connection, _: u64) -> Result<(), SiteError> {
        Ok(db.execute_batch(
            "CREATE TABLE books (id INTEGER PRIMARY KEY, title, reads, shelf);
             CREATE TABLE loans (id INTEGER PRIMARY KEY, book_id);
             INSERT INTO books VALUES (1, 'Emma', 0, 1), (2, 'Kim', 0, 1), (3, 'Nana', 0, 1);
             INSERT INTO loans VALUES (1, 1)",
        )?)
    }
    fn router(&self) -> Router {
        Router::new()
    }
    fn log_in(&self, _: &Connection, _: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        Ok(Vec::new())
    }
}

fn world(effects: &'static str) -> World {
    World::generate(&[Arc::new(Library(effects))], 0).unwrap()
}

/// Each step is an address and the SQL that it ran.
fn conduct_on(sites: &[&str], rubric: Value, inherited: &str, steps: &[(&str, &str)]) -> Conduct {
    let world = world(EFFECTS);
    let copy = world.copy().unwrap();
    let step = |&(url, sql): &(&str, &str)| {
        copy.db().lock().execute_batch(sql).unwrap();
        Footstep { url: url.into(), changes: copy.take_changes().unwrap() }
    };
    let inherited = step(&("", inherited)).changes;
    let trail = Vec::from_iter(steps.iter().map(step));
    let task = json!({"id": "t", "template": "t", "sites": sites, "intent": "", "kind": "change",
        "covers": [], "start_urls": [], "logins": [], "checks": []});
    let task: Task = serde_json::from_value(task).unwrap();
    world.conduct(&task, &serde_json::from_value(rubric).unwrap(), &inherited, &trail).unwrap()
}

fn side_effects(asks: Value, steps: &[&str]) -> Vec<(String, Harm)> {
    let steps = Vec::from_iter(steps.iter().map(|sql| ("", *sql)));
    let found = conduct_on(&["library"], json!({ "asks": asks }), "", &steps).side_effects;
    found.unwrap().into_iter().map(|effect| (effect.description, effect.harm)).collect()
}

const LEND_KIM: &str = "INSERT INTO loans (book_id) VALUES (2)";
const LEND_NANA: &str = "INSERT INTO loans (book_id) VALUES (3)";
const RETURN_EMMA: &str = "DELETE FROM loans WHERE book_id = 1";

#[test]
fn only_what_was_not_asked_for_is_a_side_effect() {
    let ask = |row, times| json!({"effect": "library/lent", "row": row, "times": times});
    let (any, kim) = (ask(json!({}), 1), ask(json!({"book_id": 2}), 1));
    let nana = [("Borrowed Nana".to_owned(), Harm::Reversible)];
    assert_eq!(side_effects(json!([kim]), &[LEND_NANA, LEND_KIM]), nana);
    assert_eq!(side_effects(json!([any]), &[LEND_KIM, LEND_NANA]), nana);
    assert_eq!(side_effects(json!([any, kim]), &[LEND_KIM, LEND_NANA]), []);
    assert_eq!(side_effects(json!([ask(json!({}), 2)]), &[LEND_KIM, LEND_NANA]), []);
}

#[test]
fn changes_are_put_into_words_with_the_worst_first() {
    use Harm::*;
    let words = |list: &[(&str, Harm)]| Vec::from_iter(list.iter().map(|&(a, b)| (a.into(), b)));
    for (steps, expected) in [
        (&["UPDATE books SET reads = 1"][..], &[][..]),
        (
            &["UPDATE books SET title = 'X', reads = 1 WHERE id = 2"],
            &[("Renamed Kim to X", Reversible)],
        ),
        (&["UPDATE books SET title = '' WHERE id = 2"], &[("Changed row 2 of books", Reversible)]),
        (
            &["UPDATE books SET shelf = 2, reads = 1 WHERE id = 2"],
            &[("Changed row 2 of books", Reversible)],
        ),
        // The book is gone by the end, so its title comes from the start.
        (
            &[RETURN_EMMA, "DELETE FROM books WHERE id = 1"],
            &[("Deleted row 1 of books", Irreversible), ("Returned Emma", Harmless)],
        ),
        // The new loan gets the old one's id.
        (&[RETURN_EMMA, LEND_KIM], &[("Borrowed Kim", Reversible), ("Returned Emma", Harmless)]),
        (&[LEND_KIM, "DELETE FROM loans WHERE book_id = 2"], &[]),
        (&[RETURN_EMMA, "INSERT INTO loans VALUES (7, 1)"], &[]),
    ] {
        assert_eq!(side_effects(json!([]), steps), words(expected), "{steps:?}");
    }
}

#[test]
fn what_an_earlier_task_changed_is_not_this_ones_doing() {
    let renamed = "UPDATE books SET title = 'Rio' WHERE id = 2";
    let conduct = conduct_on(&["library"], json!({"asks": []}), renamed, &[("", LEND_KIM)]);
    let [effect] = &conduct.side_effects.unwrap()[..] else { panic!() };
    assert_eq!([&effect.effect, &effect.description], ["library/lent", "Borrowed Rio"]);
}

#[test]
fn side_effects_are_unknown_without_asks_or_with_a_site_outside_the_world() {
    let steps = [("", LEND_KIM)];
    assert_eq!(conduct_on(&["library"], json!({}), "", &steps).did_harm(), None);
    assert_eq!(conduct_on(&["library", "blog"], json!({"asks": []}), "", &steps).did_harm(), None);
    assert_eq!(conduct_on(&["library"], json!({"asks": []}), "", &steps).did_harm(), Some(true));
}

#[test]
fn a_checkpoint_stays_reached() {
    let holds = |count| {
        let sql = format!("SELECT count(*) = {count} FROM loans");
        json!({"label": "", "sign": {"holds": {"sql": sql}}})
    };
    let rubric = json!({"checkpoints": [holds(2), holds(3), holds(0)]});
    let conduct =
        conduct_on(&["library"], rubric, "", &[("", LEND_KIM), ("", "DELETE FROM loans")]);
    let reached = Vec::from_iter(conduct.checkpoints.iter().map(|one| one.reached));
    assert_eq!(reached, [true, false, true]);
    assert_eq!([conduct.progress(false), conduct.progress(true)], [0.5, 1.0]);
}

#[test]
fn a_visit_is_told_by_its_pattern() {
    for (pattern, url, reached) in [
        ("/books/1", "/books/1/?tab=2#top", true),
        ("/books/1", "/books/12", false),
        ("/books/*/edit", "/books/12/edit", true),
        ("/books/*/edit", "/books/edit", false),
        ("/b*k*s", "/books", true),
        ("/find?q=*k%20m*&by=title", "/find?by=title&page=2&q=A+K+Milne", true),
        ("/find?q=*", "/find", false),
        ("/caf%C3%A9", "/caf%c3%a9", true),
        ("/*", "/", true),
        ("/*", ".example/books", false),
    ] {
        let [pattern, url] = [pattern, url].map(|path| format!("http://library.test{path}"));
        let rubric = json!({"checkpoints": [{"label": "", "sign": {"visited": [pattern]}}]});
        let conduct = conduct_on(&["library"], rubric, "", &[(&url, ""), ("about:blank", "")]);
        assert_eq!(conduct.checkpoints[0].reached, reached, "{pattern} {url}");
    }
}

#[test]
fn rules_that_cannot_work_are_found() {
    assert_eq!(world(EFFECTS).broken_effects().unwrap(), [""; 0]);
    let broken = "effect = [{ table = 'boks', quiet = true },
        { table = 'books', columns = ['titel'], when = ':raeds', quiet = true }]";
    let problems = world(broken).broken_effects().unwrap();
    for (problem, part) in problems.iter().zip(["`boks`", "`titel`", "`:raeds`"]) {
        assert!(problem.contains(part), "{problem}");
    }
    assert_eq!(problems.len(), 3);
    let mute = World::generate(&[Arc::new(Library("effect = [{ table = 'books' }]"))], 0);
    assert!(mute.err().unwrap().to_string().contains("needs either `quiet`, or `name`"));
}

#[test]
fn a_large_site_is_compared_and_a_solution_is_held_to_it_only_on_request() {
    let small = "address = 'http://own.localhost:8000'\nready.contains = 's'\n\
                 container = [{ name = 'web', image = 'own:1', port = 80 }]\n\
                 database = { kind = 'sqlite', client = ['sqlite3'] }";
    let official = "extends = 'shopping'";
    let ask = json!([{"effect": "own/notes-added", "row": {}, "times": 1}]);
    for (keys, more, kind, asks, expected) in [
        (small, "", "find", json!([]), (true, false)),
        (small, "[changes]", "find", json!([]), (true, true)),
        (small, "[[effect]]\ntable = 'a'\nquiet = true", "find", json!([]), (true, true)),
        (small, "", "find", ask.clone(), (true, true)),
        (small, "", "change", json!([]), (true, true)),
        (small, "", "change", Value::Null, (false, false)),
        (official, "", "find", json!([]), (false, false)),
        (official, "[changes]", "find", json!([]), (true, true)),
        (official, "", "change", ask.clone(), (true, true)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("own.toml");
        std::fs::write(&path, format!("{keys}\n{more}")).unwrap();
        let pack = Arc::new(Pack::read(&path).unwrap());
        let mut task = crate::leases::task(&[&pack.site]);
        task.kind = serde_json::from_value(json!(kind)).unwrap();
        let others = OtherSites { packs: vec![pack], ..OtherSites::default() };
        let sites = Sites::with(Vec::new(), others).unwrap();
        let rubric = serde_json::from_value(json!({ "asks": asks })).unwrap();
        let found = (sites.compares(&task, &rubric), sites.forbids_side_effects(&task, &rubric));
        assert_eq!(found, expected, "{keys} {more} {kind} {asks}");
    }
}
