//! The built-in suite, on both backends.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Tiltyard, has_webview, text};

/// Every task of the suite must get this verdict, as the agent's own result.
pub fn every_task(tiltyard: &Tiltyard, suite: &str, flags: &[&str], verdict: &str) {
    let ids = |lines: &[Value], key: &str| {
        lines.iter().map(|line| text(&line[key])).collect::<BTreeSet<_>>()
    };
    let lines = tiltyard.lines(&[&["run", "--tasks", suite, "--jobs", "2"], flags].concat());
    assert_eq!(
        ids(&lines, "task"),
        ids(&tiltyard.lines(&["tasks", "list", "--tasks", suite]), "id")
    );
    let others: Vec<_> = lines
        .iter()
        .filter(|line| line["verdict"] != verdict || line["ending"] == "abandoned")
        .collect();
    assert!(others.is_empty(), "{others:#?}");
    assert_eq!(tiltyard.column("SELECT verdict FROM attempts"), vec![verdict; lines.len()]);
}

pub fn assert_proven(tiltyard: &Tiltyard, flags: &[&str]) {
    let proofs = tiltyard.lines(&[&["tasks", "validate", "--jobs", "2"], flags].concat());
    assert!(!proofs.is_empty() && proofs.iter().all(|proof| proof["ok"] == true), "{proofs:#?}");
}

#[test]
fn solutions_pass_every_task_on_chromium() {
    every_task(&Tiltyard::new(), "builtin", &["--agent=solution"], "pass");
}

#[test]
fn solutions_pass_every_task_on_the_webview() {
    if has_webview() {
        every_task(&Tiltyard::new(), "builtin", &["--agent=solution", "--browser=webview"], "pass");
    }
}

#[test]
fn doing_nothing_passes_none() {
    every_task(&Tiltyard::new(), "builtin", &["--agent=noop"], "fail");
}

/// Stored results are found by it, so it may change only with the tasks or the world.
#[test]
fn its_hash_is_the_released_one() {
    let tiltyard = Tiltyard::new();
    tiltyard.lines(&["run", "--agent=noop", "--seed=0", "--only=shop/add-to-wish-list.0"]);
    assert_eq!(
        tiltyard.column("SELECT suite_hash FROM attempts"),
        ["88c2d929cc913f5ebbb64ec563727ef21ee37a02d916de33fa42b3d648b698b5"]
    );
}

#[test]
fn tasks_are_proven_on_other_seeds() {
    let full = std::env::var_os("TILTYARD_FULL_TESTS").is_some();
    let (seeds, shard) =
        if full { (&["1", "2", "18446744073709551615"][..], "0/1") } else { (&["1"][..], "0/7") };
    for seed in seeds {
        assert_proven(&Tiltyard::new(), &["--seed", seed, "--shard", shard]);
    }
}

#[test]
fn validating_finds_a_task_that_is_not_proven() {
    let tiltyard = Tiltyard::new();
    let template = |url: &str| {
        format!(
            "sites = ['shop']\nkind = 'navigate'\nintent = 'Go there.'\n[[check]]\nurl = '{url}'\n\
             [solution]\nsteps = [{{ browser = 'scroll_down' }}]"
        )
    };
    for (url, problem) in
        [("/", "doing nothing passes"), ("/elsewhere", "the solution does not pass")]
    {
        let ran = tiltyard.run(&[
            "tasks",
            "validate",
            "--tasks",
            &tiltyard.file("go.toml", template(url)),
        ]);
        assert_eq!((ran.code, &ran.lines[0]["ok"]), (1, &json!(false)));
        assert!(text(&ran.lines[0]["problems"][0]).starts_with(problem), "{ran:#?}");
    }
    assert_eq!(
        tiltyard.column("SELECT id FROM attempts").len(),
        0,
        "proofs must stay out of the history"
    );
}

#[test]
fn the_suite_has_twenty_templates_of_all_four_kinds() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.lines(&["tasks", "list"]);
    let distinct = |key: &str| tasks.iter().map(|task| text(&task[key])).collect::<BTreeSet<_>>();
    assert!(distinct("template").len() >= 20);
    assert_eq!(Vec::from_iter(distinct("kind")), ["change", "find", "impossible", "navigate"]);
    assert_eq!(tiltyard.lines(&["tasks", "list"]), tasks);
    assert_ne!(tiltyard.lines(&["tasks", "list", "--seed", "1"]), tasks);
    assert!(!tiltyard.data().exists(), "listing must write nothing");
}

#[test]
fn the_random_agent_acts_and_repeats_itself_on_the_same_task() {
    let tiltyard = Tiltyard::new();
    let task = text(&tiltyard.lines(&["tasks", "list"])[0]["id"]);
    let play = || {
        tiltyard
            .actions(&tiltyard.lines(&["run", "--agent", "random", "--only", &task])[0]["attempt"])
    };
    let actions = play();
    assert!(actions.len() > 1);
    assert_eq!(play(), actions);
}

#[test]
fn two_attempts_at_once_never_see_each_others_changes() {
    let tiltyard = Tiltyard::new();
    let task = text(&tiltyard.lines(&["tasks", "list", "--kind", "change"])[0]["id"]);
    let solved = &tiltyard.lines(&["run", "--agent", "solution", "--only", &task])[0];
    let mut actions = tiltyard.actions(&solved["attempt"]);
    let stop = actions.pop().unwrap();

    let served = tiltyard.start(&["serve"]);
    let [mut first, mut second, mut idle] = [(); 3].map(|()| served.begin(json!({"task": task})));
    for action in &actions {
        assert_eq!(first.step(action)["error"], Value::Null, "{action}");
        second.step(action);
        assert_eq!(first.tree(), second.tree(), "after {action}");
    }
    assert_eq!(idle.step(&stop)["verdict"], "fail");
    assert_eq!(first.step(&stop)["verdict"], "pass");
    assert_eq!(second.step(&stop)["verdict"], "pass");

    let changes = |id: &Value| {
        let rows = "SELECT table_name || row_id FROM row_changes";
        tiltyard
            .column(&format!("{rows} WHERE attempt_id = '{}' ORDER BY step, position", text(id)))
    };
    assert!(!changes(&first.id).is_empty() && changes(&idle.id).is_empty());
    assert_eq!(changes(&first.id), changes(&second.id));
}
