//! Wrong input exits with 2, what is missing with 1, and both name the cause.

use std::fs;

use serde_json::json;

use crate::{
    stand_in::question,
    support::{FEW_TASKS, Ran, Tiltyard},
};

#[test]
fn a_malformed_task_file_names_the_file_the_task_and_the_field() {
    let tiltyard = Tiltyard::new();
    let mut broken = question();
    broken["task_id"] = json!(17);
    broken["eval"]["eval_types"] = json!(["strnig_match"]);
    let file = tiltyard.file("mine.json", json!([question(), broken]).to_string());
    tiltyard
        .run(&["tasks", "list", "--tasks", &file])
        .refused(2, &["mine.json", "17", "eval_types"]);
}

#[test]
fn wrong_flags_say_what_is_right() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("tasks.json", question().to_string());
    let answers = tiltyard.file(
        "answers.jsonl",
        "{\"task_id\": 0, \"answer\": \"42\"}\n{\"task_id\": 9, \"answer\": \"\"}",
    );
    for (args, cause) in [
        (&["tasks", "list", "--tasks", "absent.json"][..], "absent.json"),
        (&["tasks", "list", FEW_TASKS, "--only", "nothing*"], "nothing*"),
        (&["tasks", "list", "--site", "shoping=http://localhost:7770"], "the names are"),
        (&["tasks", "list", "--site", "shopping"], "NAME=URL"),
        (&["tasks", "list", "--shard", "4/4"], "I below N"),
        (&["run", "--agent", "clever"], "`solution`, `noop`, `random`"),
        (&["run", "--agent", "noop", "--viewport", "10x10"], "from 200 to 4096"),
        (
            &["run", "--agent", "solution", "--tasks", &tasks, "--site", "shopping=localhost:7770"],
            "no solution",
        ),
        (&["score", "--tasks", &tasks, "--answers", &answers], "line 2"),
    ] {
        tiltyard.run(args).refused(2, &[cause]);
    }
}

#[test]
fn an_answer_that_lacks_its_evidence_is_undecided() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("tasks.json", question().to_string());
    let lines = [
        json!({"task_id": 0, "answer": "42"}),
        json!({"task_id": "0", "url": "http://localhost:7770"}),
    ];
    let answers =
        tiltyard.file("answers.jsonl", format!("\u{feff}{}\r\n\r\n{}\r\n", lines[0], lines[1]));
    let scored = tiltyard.lines(&["score", "--tasks", &tasks, "--answers", &answers]);
    assert_eq!(
        scored.iter().map(|line| &line["verdict"]).collect::<Vec<_>>(),
        ["pass", "undecided"]
    );
}

#[test]
fn a_missing_browser_says_how_to_get_one() {
    let tiltyard = Tiltyard::new();
    let run = ["run", "--agent", "noop", FEW_TASKS];
    let off_the_path =
        Ran::of(tiltyard.command(&run).env("PATH", "/nowhere").env_remove("TILTYARD_CHROMIUM"));
    off_the_path.refused(1, &["Chromium", "--chromium"]);
    fs::write(tiltyard.data().join("settings.toml"), "\u{feff}chromium = '/nowhere/chrome'\r\n")
        .unwrap();
    Ran::of(tiltyard.command(&run).env_remove("TILTYARD_CHROMIUM"))
        .refused(1, &["/nowhere/chrome"]);
    assert_eq!(tiltyard.column("SELECT id FROM runs").len(), 0);
}

#[test]
fn the_window_without_a_display_says_what_works_instead() {
    let tiltyard = Tiltyard::new();
    let mut command = tiltyard.command(&[]);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("XDG_RUNTIME_DIR");
    Ran::of(&mut command).refused(1, &["tiltyard serve"]);
}

#[test]
fn a_misspelt_setting_names_its_file_and_line() {
    let tiltyard = Tiltyard::new();
    fs::create_dir(tiltyard.data()).unwrap();
    fs::write(tiltyard.data().join("settings.toml"), "\nchromuim = 'chrome'").unwrap();
    tiltyard.run(&["tasks", "list"]).refused(2, &["settings.toml", "line 2", "chromuim"]);
}
