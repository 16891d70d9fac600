//! `export demonstrations`.

#[path = "../../support/demonstrations.rs"]
mod folder;

use std::{fs, path::PathBuf};

use reqwest::Method;
use serde_json::{Value, json};

use self::folder::{pairs_in, replay};
use super::{as_participant, as_person, execute, fields, open_orders, task};
use crate::support::{FEW_TASKS, Ran, Served, Tiltyard, text};

const PASSWORD: &str = "sw0rdfish-77";

fn export(tiltyard: &Tiltyard, name: &str, flags: &[&str]) -> (Ran, PathBuf) {
    let out = tiltyard.data().with_file_name(name);
    let command = ["export", "demonstrations", "--out", out.to_str().unwrap()];
    (tiltyard.run(&[&command, flags].concat()), out)
}

#[test]
fn demonstrations_are_chosen_written_whole_and_replay_to_the_same_verdict() {
    let tiltyard = Tiltyard::new();
    export(&tiltyard, "none", &[]).0.refused(2, &["there are no attempts"]);
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let passed = subscribe_after_a_detour(&served);
    let mut abandoned = open_orders(&served);
    served.agent(Method::DELETE, &abandoned.path(""), Value::Null);
    let abandoned = text(&abandoned.id.take());
    export(&tiltyard, "none", &[]).0.refused(2, &["No person has ended one"]);
    as_person(&tiltyard, &passed, "Private Name");
    as_participant(&tiltyard, &abandoned, "P1");

    let (ran, out) = export(&tiltyard, "both", &[]);
    let made = ["attempts", "pairs", "masked", "ungrounded"].map(|field| &ran.lines[0][field]);
    assert_eq!(json!(made), json!([2, 9, 1, 0]), "{ran:#?}");
    let written = fs::read_to_string(out.join("demonstrations.jsonl")).unwrap();
    assert!(!written.contains(PASSWORD) && !written.contains("Private Name"));
    let pairs = pairs_in(&out);
    for pairs in pairs.chunk_by(|a, b| a["attempt"] == b["attempt"]) {
        let verdict = replay(&served, pairs, |pair, seen| {
            let mut exported = pair["observation"].clone();
            exported.as_object_mut().unwrap().remove("screenshot");
            // The tree has a bullet for each character, and the mask has another length.
            let plain = |it: &Value| it.to_string().replace('•', "").parse::<Value>().unwrap();
            assert_eq!(plain(&exported), plain(seen), "before {}", pair["action"]);
        });
        assert_eq!([&verdict, &pairs[0]["verdict"]], ["pass", "pass"]);
    }
    assert_eq!(pairs[2]["observation"]["tabs"].as_array().unwrap().len(), 2);
    let picture = fs::read(out.join(text(&pairs[3]["observation"]["screenshot"]))).unwrap();
    let stored = served.as_operator(Method::GET, &format!("/attempts/{passed}/steps/3/screenshot"));
    assert_eq!(
        (&pairs[3]["step"], picture),
        (&json!(4), stored.send().unwrap().bytes().unwrap().into())
    );

    flags_choose_the_attempts(&tiltyard, &abandoned);
    nothing_is_half_written(&tiltyard, &passed);
}

fn subscribe_after_a_detour(served: &Served) -> String {
    let (task, email) = task(served, "shop/join-newsletter");
    let mut attempt = served.begin(json!({"task": task, "observe": ["tree", "screenshot"]}));
    let shop = text(&attempt.reply["observation"]["url"]);
    attempt.step(&format!("goto [{}/account/password]", shop.trim_end_matches('/')));
    attempt.step("new_tab");
    attempt.step("close_tab");
    attempt.on("textbox 'Current password'", &format!("fill('@', '{PASSWORD}')"));
    attempt.step("go_back");
    attempt.subscribe(&email);
    attempt.step("stop []");
    text(&attempt.id)
}

fn flags_choose_the_attempts(tiltyard: &Tiltyard, id: &str) {
    let excluded = "INSERT INTO exclusions VALUES ('1', 'P1', NULL, 1, 'Rushed', 1)";
    let readmitted = "INSERT INTO exclusions VALUES ('2', 'P1', NULL, 0, 'A mistake', 2)";
    let ruling = |at: u32, verdict: &str| {
        format!(
            "INSERT INTO rulings (id, attempt_id, reviewer, given_at_ms, verdict, note, blind)
             VALUES ('{at}', '{id}', 'A', {at}, '{verdict}', '', 0)"
        )
    };
    let verdict = |word: &str| format!("UPDATE attempts SET verdict = '{word}' WHERE id = '{id}'");
    let set = |column: &str| [1, 0].map(|to| format!("UPDATE participants SET {column} = {to}"));
    let cases = [
        (set("scripted"), "scripted", "--with-scripted", ("source", json!("scripted"))),
        (set("pilot"), "pilot", "--with-pilots", ("pilot", json!(true))),
        (
            [excluded, readmitted].map(String::from),
            "excluded",
            "--with-excluded",
            ("excluded", json!(true)),
        ),
        (["fail", "pass"].map(verdict), "not_passed", "--with-failed", ("verdict", json!("fail"))),
        (
            [ruling(1, "fail"), ruling(2, "undecided")],
            "not_passed",
            "--with-failed",
            ("ruled", json!("fail")),
        ),
    ];
    for (at, ([change, undo], omission, flag, (field, label))) in cases.into_iter().enumerate() {
        execute(tiltyard, &change);
        let (ran, out) = export(tiltyard, &format!("without-{at}"), &[]);
        assert_eq!(ran.lines[0]["left_out"], json!({omission: 1}));
        assert!(ran.stderr.contains(flag), "{ran:#?}");
        assert!(!fields(&json!(pairs_in(&out)), "attempt").contains(&json!(id)));

        let (_, out) = export(tiltyard, &format!("with-{at}"), &[flag]);
        let last = pairs_in(&out).pop().unwrap();
        assert_eq!((&last["attempt"], &last[field]), (&json!(id), &label));
        execute(tiltyard, &undo);
    }
}

fn nothing_is_half_written(tiltyard: &Tiltyard, id: &str) {
    let (ran, out) = export(tiltyard, "both", &["--with-failed"]);
    ran.refused(2, &["not empty"]);
    assert_eq!(pairs_in(&out).len(), 9);

    let beside = || tiltyard.data().parent().unwrap().read_dir().unwrap().count();
    let before = beside();
    let tree = format!(
        "SELECT file FROM step_files WHERE attempt_id = '{id}' AND step = 6 AND kind = 'tree'"
    );
    fs::write(tiltyard.data().join("files").join(&tiltyard.column(&tree)[0]), "torn").unwrap();
    export(tiltyard, "torn", &[]).0.refused(1, &["damaged"]);
    assert_eq!(beside(), before);
}
