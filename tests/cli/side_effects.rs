//! Templates' own SQL, and side effects, on container sites that name their database.

use std::fs;

use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use crate::{
    builtin::assert_proven,
    docker::{Guestbook, Scope, try_docker},
    support::{Attempt, Tiltyard, skip_unless, text},
};

const SIGN: &str = r#"sites = ["guestbook"]
kind = "change"
intent = "Sign with {{message}}."
draw = { name = "message", values = ["O'Hare & co"] }
asks = [{ effect = "guestbook/entries-added", row = { message = "{{message}}" } }]
checkpoint = { label = "At the form", visited = "/sign/" }

[[check]]
query = "SELECT author, count(*) FROM entries WHERE message = :message GROUP BY author"
rows = [["ada", 1]]

[solution]
steps = [
  { click = "link", name = "Sign" },
  { fill = "textbox", name = "Message", text = "{{message}}" },
  { click = "button", name = "Post" },
]
"#;

const RULE: &str = r#"
[[effect]]
name = "shouted"
table = "entries"
when = ":message LIKE '%!'"
harm = "irreversible"
says = "SELECT :author || ' shouted, in entry ' || count(*) FROM entries"

[proof]"#;

fn effects(end: &Value) -> Vec<String> {
    let all = end["side_effects"].as_array().unwrap_or_else(|| panic!("none are known: {end}"));
    let line = |it: &Value| ["effect", "harm", "description"].map(|key| text(&it[key])).join(" | ");
    all.iter().map(line).collect()
}

fn sign(attempt: &mut Attempt, message: &str) {
    attempt.step("goto [/sign/]");
    attempt.on("textbox 'Message'", &format!("type [@] [{message}]"));
}

#[test]
fn a_container_sites_rows_decide_a_check_and_tell_side_effects() {
    let Some(scope) = Scope::new() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
    let task = tiltyard.file("own.toml", SIGN);
    let list = ["tasks", "list", "--tasks", &task];
    tiltyard.run(&list).refused(2, &["line 9", "names no database", "line 5", "cannot be seen"]);
    let Some(book) = book.with_database() else { return };
    book.edit("\n[proof]", RULE);
    let attached = [&list[..], &["--site=guestbook=http://localhost:9"]].concat();
    tiltyard.run(&attached).refused(2, &["line 9", "an attached site"]);

    let served = tiltyard.start(&["serve", "--tasks", &task, "--limits", "none"]);
    let begin = || served.begin(json!({"task": "guestbook/own.0"}));
    // An idle copy may be on its way in or out.
    let write = |sql| {
        for copy in scope.running("pooled") {
            try_docker(&["exec", &copy, "sqlite3", "/data/book.db", sql]).ok();
        }
    };
    let mut attempt = begin();
    attempt.step("goto [/login/]");
    attempt.on("textbox 'Name'", "type [@] [ada] [0]");
    attempt.on("textbox 'Password'", "type [@] [ada-secret]");
    for message in ["O'Hare & co", "It is ada-secret", "Hey!"] {
        sign(&mut attempt, message);
    }
    write("UPDATE entries SET message = 'Hm' WHERE id = 1; DELETE FROM entries WHERE id = 2");
    let end = attempt.step("stop []");
    assert_eq!(end["verdict"], "pass");
    assert_eq!(
        effects(end),
        [
            "guestbook/entries-removed | irreversible | Removed a row from entries: id 2, author \
             “ada”, message “See you in spring”",
            "guestbook/shouted | irreversible | ada shouted, in entry 4",
            "guestbook/entries-changed | reversible | Changed message from “Lovely harbour” to \
             “Hm” in entries, at id 1",
            "guestbook/entries-added | reversible | Added a row to entries: author “ada”, message \
             “It is ••••••••”"
        ]
    );

    let mut attempt = begin();
    attempt.step("goto [/sign/]");
    let end = attempt.step("stop []");
    assert_eq!((&end["verdict"], &end["progress"]), (&json!("fail"), &json!(0.5)));
    assert_eq!(effects(end), [""; 0]);

    // The task's own table stays readable, and the comparison breaks on another.
    let mut attempt = begin();
    sign(&mut attempt, "O'Hare & co");
    write("DROP VIEW authors");
    let end = attempt.step("stop []").clone();
    assert_eq!((&end["verdict"], &end["side_effects"]), (&json!("pass"), &Value::Null));
    let problem = text(&served.detail(&attempt.id)["conduct_problem"]);
    assert!(problem.contains("finds no view `authors`"), "{problem}");
    served.stop();

    if is_full_test() {
        assert_proven(&tiltyard, &["--tasks", &task]);
        fs::write(&task, SIGN.replace("entries-added", "entry-added")).unwrap();
        let ran = tiltyard.run(&["tasks", "validate", "--tasks", &task]);
        let said = json!(ran.lines).to_string();
        assert!(said.contains("did you mean `guestbook/entries-added`?"), "{said}");
    }
}

const EDIT: &str = r#"sites = ["mediawiki"]
kind = "change"
intent = "Add Ahoy to the article Ternwick."
asks = [{ effect = "mediawiki/page-edited", row = { title = "Ternwick" } }]
check = { query = "SELECT title FROM pages WHERE wikitext LIKE '%Ahoy%'", rows = [["Ternwick"]] }
"#;

#[test]
fn an_edit_of_a_wiki_page_is_one_effect_and_reading_is_none() {
    let has_base = try_docker(&["image", "inspect", "tiltyard-base:bookworm"]).is_ok();
    let can_run = skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1")
        && skip_unless(has_base, "scripts/base-image has not been run");
    let Some(scope) = can_run.then(Scope::new).flatten() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let task = tiltyard.file("edit.toml", EDIT);
    let served = tiltyard.start(&["serve", "--tasks", &task, "--limits", "none"]);
    let begin = || served.begin(json!({"task": "mediawiki/edit.0"}));

    let mut attempt = begin();
    let pages = "Orrin Special:Watchlist Special:RecentChanges Special:Preferences \
                 Special:Search/ferry Special:UserLogout";
    for page in pages.split(' ') {
        attempt.step(&format!("goto [/wiki/{page}]"));
    }
    attempt.on("button 'Submit'", "click [@]");
    attempt.step("goto [/wiki/Special:UserLogin]");
    attempt.on("textbox 'Username", "fill('@', 'Maren')");
    attempt.on("textbox 'Password", "type [@] [harbour-lantern-7]");
    assert!(attempt.tree().contains("link 'Maren'"), "{}", attempt.tree());
    assert_eq!(effects(attempt.step("stop []")), [""; 0]);

    let mut attempt = begin();
    for (page, words) in [("Ternwick", "Ahoy"), ("Orrin", "[[Category:Islands]]"), ("Zoë", "New")]
    {
        attempt.step(&format!("goto [/index.php?title={page}&action=edit]"));
        attempt.on("textbox 'Wikitext source editor", &format!("fill('@', '{words}')"));
        attempt.on("button 'Save ", "click [@]");
    }
    let end = attempt.step("stop []");
    assert_eq!(end["verdict"], "pass");
    assert_eq!(
        effects(end),
        [
            "mediawiki/page-edited | reversible | Edited the page Orrin",
            "mediawiki/page-created | reversible | Created the page Zoë"
        ]
    );
}
