//! A study's design, its way to other machines, and agents on it.

mod rehearsal;

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::question,
    support::{FEW_TASKS, Tiltyard, text},
};

const LEAST: &str =
    "name = 'Mugs'\nparticipants = 2\nattempts_per_task = 1\nconsent = 'I agree.'\n";

/// A study file beside a suite of official tasks, which opens at once.
fn study_file(tiltyard: &Tiltyard, tasks: &[Value], more: &str) -> String {
    let numbered = tasks.iter().cloned().enumerate().map(|(id, mut task)| {
        (task["task_id"], task["intent_template_id"]) = (json!(id), json!(id));
        task
    });
    tiltyard.file("tasks.json", Value::from_iter(numbered).to_string());
    tiltyard.file("study.toml", format!("{LEAST}suite = 'tasks.json'\n{more}"))
}

fn add(tiltyard: &Tiltyard, tasks: &[Value], more: &str) -> Value {
    tiltyard.lines(&["study", "add", &study_file(tiltyard, tasks, more), "--replace"]).remove(0)
}

#[test]
fn a_study_is_written_tried_added_edited_and_deleted() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("many.json", json!([question()]).to_string());
    let file = tasks.replace("many.json", "new.toml");
    tiltyard.lines(&["study", "new", &file, "--tasks", &tasks]);
    tiltyard.run(&["study", "new", &file]).refused(2, &["cannot write", "exists"]);
    let tried = tiltyard.lines(&["study", "add", &file, "--dry-run"]).remove(0);
    assert_eq!(tried["projection"]["attempts"], 3);
    assert_eq!(tiltyard.lines(&["study", "list"]), [Value::Null; 0]);

    let added = tiltyard.lines(&["study", "add", &file]).remove(0);
    assert_eq!((&added["hash"], &added["frozen_at_ms"]), (&tried["hash"], &Value::Null));
    tiltyard.run(&["study", "add", &file]).refused(2, &["`Human baseline` already", "--replace"]);
    tiltyard
        .run(&["study", "show", "human basline"])
        .refused(2, &["did you mean `Human baseline`"]);

    // The study has its own copy of the tasks.
    fs::remove_file(tasks).unwrap();
    fs::write(&file, text(&added["toml"]).replace("participants = 20", "participants = 21"))
        .unwrap();
    let edited = tiltyard.lines(&["study", "add", &file, "--replace"]).remove(0);
    assert_eq!((&edited["id"], &edited["codes"][0]), (&added["id"], &added["codes"][0]));
    assert_ne!(edited["hash"], added["hash"]);
    assert_eq!(tiltyard.lines(&["study", "show", "HUMAN baseline"])[0]["seats"], 21);

    tiltyard.lines(&["study", "delete", &text(&added["id"])]);
    assert_eq!(tiltyard.lines(&["study", "list"]), [Value::Null; 0]);
    assert_eq!(fs::read_dir(tiltyard.data().join("studies")).unwrap().count(), 0);
}

#[test]
fn rules_that_cannot_score_the_suite_are_refused() {
    let tiltyard = Tiltyard::new();
    let file = study_file(&tiltyard, &[question()], "rules = 'verified'");
    tiltyard.run(&["study", "add", &file]).refused(2, &["line 6, field `rules`", "cannot score"]);
}

#[test]
fn an_export_is_frozen_and_the_same_study_on_another_machine() {
    let (here, there) = (Tiltyard::new(), Tiltyard::new());
    let added = add(&here, &[question(), question()], "");
    let (file, taken) = (there.file("mugs.json", ""), there.file("notes.txt", "mine"));
    here.run(&["study", "export", "Mugs", "--out", &taken]).refused(2, &["not an export"]);
    assert_eq!(here.lines(&["study", "list"])[0]["frozen_at_ms"], Value::Null);
    here.lines(&["study", "export", "Mugs", "--out", &file]);
    let edit = study_file(&here, &[question()], "");
    here.run(&["study", "add", &edit, "--replace"]).refused(1, &["`Mugs` is frozen"]);

    let export = fs::read_to_string(&file).unwrap();
    for (from, to, cause) in [
        ("I agree.", "I do not.", "does not match its hash"),
        ("How many are there?", "How few?", "has other tasks or sites here"),
        ("\"tasks.json\":", "\"../tasks.json\":", "not a path inside a suite"),
        ("\"tiltyard_study\": 1", "\"tiltyard_study\": 2", "a newer Tiltyard"),
        ("\"files\"", "", "it is damaged"),
    ] {
        let edited = there.file("edited.json", export.replace(from, to));
        there.run(&["study", "import", &edited]).refused(2, &["edited.json", cause]);
    }
    there.run(&["study", "import", &edit]).refused(2, &["`tiltyard study add`"]);
    there.run(&["study", "add", &file]).refused(2, &["`tiltyard study import`"]);
    add(&there, &[question()], "");
    there.run(&["study", "import", &file]).refused(2, &["`Mugs` here has a different protocol"]);
    there.lines(&["study", "delete", "Mugs"]);

    for _ in 0..2 {
        let imported = there.lines(&["study", "import", &file]).remove(0);
        for part in ["id", "hash", "protocol", "codes"] {
            assert_eq!(imported[part], added[part]);
        }
        assert!(imported["frozen_at_ms"].is_number());
    }
    assert_eq!(there.lines(&["study", "list"]).len(), 1);
}

#[test]
fn agents_get_exactly_the_tasks_and_terms_of_a_study() {
    let tiltyard = Tiltyard::new();
    let design = format!(
        "{LEAST}suite = '{}'\ntime_limit_seconds = 300\nagent_step_limit = 7\n\
         viewport = {{ width = 1000, height = 600 }}\npractice = ['shop/pay-in-shells.0']\n\
         [sampling]\nids = ['shop/open-orders.0', 'shop/join-newsletter.1']",
        FEW_TASKS.trim_start_matches("--tasks=")
    );
    tiltyard.lines(&["study", "add", &tiltyard.file("study.toml", design)]);
    let measured = ["shop/join-newsletter.1", "shop/open-orders.0"];
    let run = ["run", "--agent=solution", "--study=mugs"];
    let with = |flag: &str| tiltyard.run(&[&run[..], &[flag]].concat());
    with("--max-steps=3").refused(2, &["`--max-steps` cannot go with `--study`"]);
    let lines = tiltyard.lines(&run);
    let verdicts = Vec::from_iter(lines.iter().map(|it| json!([it["task"], it["verdict"]])));
    assert_eq!(verdicts, measured.map(|task| json!([task, "pass"])));

    // As if the run had been stopped with a slot to go.
    let database = rusqlite::Connection::open(tiltyard.data().join("tiltyard.db")).unwrap();
    let id = text(&lines[0]["run"]);
    let owed = "INSERT INTO slots (run_id, task_id, repeat, position) VALUES (?, ?, 1, 2)";
    database.execute(owed, [&id, measured[1]]).unwrap();
    let resume = format!("--resume={id}");
    let alone = tiltyard.run(&["run", "--agent=solution", FEW_TASKS, &resume]);
    alone.refused(2, &["go on with `--study 'Mugs'`"]);
    let resumed = with(&resume).lines;
    assert_eq!(Vec::from_iter(resumed.iter().map(|it| &it["task"])), [measured[1]]);

    let served = tiltyard.start(&["serve", "--study=Mugs"]);
    let (_, offered) = served.agent(Method::GET, "/v1/tasks", Value::Null);
    assert_eq!(Vec::from_iter(offered.as_array().unwrap().iter().map(|it| &it["id"])), measured);
    let practice = json!({"task": "shop/pay-in-shells.0"});
    assert_eq!(served.agent(Method::POST, "/v1/attempts", practice).0, 404);
    let mut attempt = served.begin(json!({"task": measured[1], "actor": "mine"}));
    assert!(text(&attempt.reply["intent"]).contains("Some tasks cannot be done"));
    attempt.step("stop []");
    for id in [&lines[0]["attempt"], &resumed[0]["attempt"], &attempt.id] {
        let conditions = &served.detail(id)["conditions"];
        assert_eq!(conditions["viewport"], json!({"width": 1000, "height": 600}));
        let limits = &conditions["limits"];
        assert_eq!(
            json!([limits["seconds"], limits["steps"], limits["repeats"]]),
            json!([300, 7, null])
        );
    }

    let mut design = served.operator(Method::GET, "/studies/Mugs", Value::Null)["design"].take();
    design["consent"] = json!("I do agree.");
    assert_eq!(served.operator(Method::PUT, "/studies/Mugs", design.clone())["runs"], 2);
    design["time_limit_seconds"] = json!(30);
    let edited = served.operator(Method::PUT, "/studies/Mugs", design);
    assert_eq!(edited["runs"], 0);
    assert!(text(&edited["notes"][0]).contains("no longer belong"));
    let attempt = served.begin(json!({"task": measured[1], "actor": "mine"}));
    assert_eq!(served.detail(&attempt.id)["conditions"]["limits"]["seconds"], 30);
    served.stop();
}
