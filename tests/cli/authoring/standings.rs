//! The suite table and `tasks status`.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use super::Author;
use crate::{
    docker::{Guestbook, Scope},
    judge::save_settings,
    replay::{as_participant, as_person, execute},
    support::{Ran, Tiltyard, text, wait_until},
};

const BRANDS: &str = r#"sites = ["shop"]
kind = "navigate"
intent = "Show all brands."
check = { url = "/brands" }
solution = { steps = [{ goto = "/brands" }] }
"#;

fn standings(rows: &[Value]) -> Vec<String> {
    rows.iter().map(|row| format!("{} {}", text(&row["id"]), text(&row["standing"]))).collect()
}

#[test]
fn status_follows_the_content_and_a_broken_file_hides_no_other() {
    let tiltyard = Tiltyard::new();
    let folder = tiltyard.data().with_file_name("suite");
    fs::create_dir(&folder).unwrap();
    let brands = tiltyard.file("suite/brands.toml", BRANDS);
    let cut_off = tiltyard.file("suite/cut-off.toml", "sites = [\"shop\"");
    let no_site = tiltyard.file("suite/no-site.toml", BRANDS.replace("shop", "shpo"));
    let status = |flags: &[&str]| -> Ran {
        tiltyard.run(&[&["tasks", "status", "--tasks", folder.to_str().unwrap()], flags].concat())
    };
    let ran = status(&["--prove"]);
    let rows = ["cut-off.toml unreadable", "no-site.toml unreadable", "shop/brands.0 proven"];
    assert_eq!((standings(&ran.lines), ran.code), (rows.map(String::from).to_vec(), 1), "{ran:#?}");
    assert!(text(&ran.lines[1]["problems"][0]).contains("did you mean `shop`"), "{ran:#?}");

    [cut_off, no_site].iter().for_each(|file| fs::remove_file(file).unwrap());
    fs::write(&brands, format!("\u{feff}# Reviewed.\r\n{}", BRANDS.replace('\n', "\r\n"))).unwrap();
    assert_eq!(status(&[]).code, 0);
    let reseeded = status(&["--seed=1"]);
    assert_eq!(standings(&reseeded.lines), ["shop/brands.0 outdated"]);
    assert_eq!(reseeded.lines[0]["cause"], "It was proven on seed 0, and this is seed 1.");
    fs::write(&brands, BRANDS.replace("all brands", "the brands")).unwrap();
    let edited = status(&[]);
    assert_eq!((standings(&edited.lines), edited.code), (vec!["shop/brands.0 draft".into()], 1));
}

#[test]
fn only_another_persons_measured_pass_is_blind() {
    let tiltyard = Tiltyard::new();
    save_settings(&tiltyard, "person = 'Ada'");
    let file = tiltyard.file("brands.toml", BRANDS);
    // The attempts are in a suite of another hash, and at a task of another id.
    let other =
        tiltyard.file("other.toml", BRANDS.replace("goto = \"/brands", "goto = \"/brands#"));
    let author = Author::on(tiltyard, &["serve", "--tasks", &other]);
    let (tiltyard, served) = (&author.tiltyard, &author.served);
    let attempt = |person: &str, passes: bool| {
        let mut attempt = served.begin(json!({ "task": "shop/other.0" }));
        if passes {
            attempt.step("goto [/brands]");
        }
        attempt.step("stop []");
        as_person(tiltyard, &text(&attempt.id), person);
        text(&attempt.id)
    };
    let path = format!("/suite?source={file}");
    let row = || author.call(Method::GET, &path, Value::Null)["rows"][0].clone();
    let blind = || {
        let line = |it: &Value| format!("{} {}", text(&it["person"]), text(&it["verdict"]));
        Vec::from_iter(row()["blind"].as_array().unwrap().iter().map(line))
    };

    let passed = attempt("ada", true);
    assert_eq!((&row()["standing"], &row()["authors"]), (&json!("blind"), &json!([])));
    // Opening it makes her no author, but from then on she knows its checks.
    author.begin(json!({ "from": "file", "path": file }));
    assert_eq!((&row()["standing"], &row()["authors"]), (&json!("blind"), &json!([])));
    let again = json!({ "suite": { "source": file }, "task": "shop/brands.0", "person": "Ada" });
    let (_, refusal) = author.attempt(Method::POST, "/suite/attempt", again);
    assert!(text(&refusal["error"]["message"]).contains("opened or proved"), "{refusal}");
    tiltyard.lines(&["tasks", "validate", "--tasks", &file]);
    assert_eq!((&row()["standing"], &row()["authors"]), (&json!("proven"), &json!(["Ada"])));
    assert_eq!(blind(), [""; 0]);

    let failed = attempt("Cy", false);
    attempt("cy", true);
    assert_eq!(
        (&row()["standing"], &row()["blind"][0]["attempt"]),
        (&json!("proven"), &json!(failed))
    );
    as_person(tiltyard, &passed, "Bob");
    assert_eq!(row()["standing"], "blind");
    assert_eq!(blind(), ["Bob pass", "Cy fail"]);
    for spoiler in ["assisted = 1", "assisted = 0, mode = 'practice'"] {
        execute(tiltyard, &format!("UPDATE attempts SET {spoiler} WHERE id = '{passed}'"));
        assert_eq!(blind(), ["Cy fail"], "{spoiler}");
    }
    execute(tiltyard, "UPDATE attempts SET mode = 'measured'");
    as_participant(tiltyard, &passed, "P01");
    assert!(blind()[0].starts_with("P01 of ") && row()["standing"] == "blind", "{:#}", row());
    execute(tiltyard, "UPDATE participants SET scripted = 1");
    assert_eq!(blind(), ["Cy fail"]);

    for (person, why) in [(" ADA", "opened or proved"), ("CY", "attempted this task before")] {
        let own = json!({ "suite": { "source": file }, "task": "shop/brands.0", "person": person });
        let (status, reply) = author.attempt(Method::POST, "/suite/attempt", own);
        assert!(status == 400 && text(&reply["error"]["message"]).contains(why), "{reply}");
    }
}

#[test]
fn a_changed_pack_outdates_its_proofs_and_they_are_made_again() {
    if !is_full_test() {
        return;
    }
    let Some(scope) = Scope::new() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let book = Guestbook::copy_into(&tiltyard.data().join("packs"));
    for name in ["sign", "sign-as-bob"] {
        fs::remove_file(book.folder.join(format!("tasks/{name}.toml"))).unwrap();
    }
    // So that the task that will fail is not first anyway.
    let counting =
        ["count-entries", "total"].map(|name| book.folder.join(format!("tasks/{name}.toml")));
    fs::rename(&counting[0], &counting[1]).unwrap();
    let both =
        |standing| ["open-account", "total"].map(|name| format!("guestbook/{name}.0 {standing}"));
    let proven = tiltyard.lines(&["tasks", "status", "--prove", "--tasks=guestbook"]);
    assert_eq!(standings(&proven), both("proven"));

    book.edit(
        r#"run = ["guestbook", "seed"]"#,
        "run = 'guestbook seed && guestbook add bob Again'",
    );
    let author = Author::on(tiltyard, &["serve", crate::support::FEW_TASKS]);
    let table = || author.call(Method::GET, "/suite?source=guestbook", Value::Null);
    let rows = || table()["rows"].as_array().unwrap().clone();
    assert_eq!(standings(&rows()), both("outdated"));
    assert_eq!(rows()[0]["cause"], "The pack `guestbook` has changed.");
    assert_eq!(table()["due"], 0, "no site is prepared unasked");

    author.served.operator(Method::POST, "/sites/guestbook/job", json!({ "action": "up" }));
    wait_until("both are proved again", || rows().iter().all(|row| row["standing"] != "outdated"));
    assert_eq!(
        standings(&rows()),
        ["guestbook/total.0 failing", "guestbook/open-account.0 proven"]
    );
    assert_eq!(rows()[0]["newly_failing"], true);
    assert!(text(&rows()[0]["problems"][0]).contains("expected 2"), "{:#}", rows()[0]);

    let mended = fs::read_to_string(&counting[1]).unwrap().replace("\"2\"", "\"3\"");
    fs::write(&counting[1], mended).unwrap();
    wait_until("the job has ended", || table()["progress"].is_null());
    let rest = json!({ "suite": { "source": "guestbook" }, "scope": "unproven" });
    author.call(Method::POST, "/suite/proof", rest);
    wait_until("the job has ended", || table()["progress"].is_null());
    assert_eq!(standings(&rows()), both("proven"));
    author.served.stop();
}
