//! The built-in suite, on both backends.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use crate::support::{FEW_TASKS, Tiltyard, has_webview, text};

/// Every task that `choice` selects must get this verdict, as the agent's own result.
pub fn every_task(tiltyard: &Tiltyard, choice: &[&str], flags: &[&str], verdict: &str) {
    let ids = |lines: &[Value], key: &str| {
        lines.iter().map(|line| text(&line[key])).collect::<BTreeSet<_>>()
    };
    let lines = tiltyard.lines(&[&["run", "--jobs", "2"], choice, flags].concat());
    assert!(!lines.is_empty());
    assert_eq!(
        ids(&lines, "task"),
        ids(&tiltyard.lines(&[&["tasks", "list"], choice].concat()), "id")
    );
    let others: Vec<_> = lines
        .iter()
        .filter(|line| line["verdict"] != verdict || line["ending"] == "abandoned")
        .collect();
    assert!(others.is_empty(), "{others:#?}");
    assert_eq!(tiltyard.column("SELECT verdict FROM attempts"), vec![verdict; lines.len()]);
}

pub fn assert_proven(tiltyard: &Tiltyard, flags: &[&str]) {
    let ran = tiltyard.run(&[&["tasks", "validate", "--jobs", "2"], flags].concat());
    let unproven: Vec<_> = ran.lines.iter().filter(|proof| proof["ok"] != true).collect();
    assert!(unproven.is_empty(), "{unproven:#?}");
    assert!(ran.code == 0 && !ran.lines.is_empty(), "{}", ran.stderr);
}

/// The last task of every `nth` template, which for a chain brings the others with it.
fn one_task_a_template(nth: usize) -> String {
    let tasks = Tiltyard::new().lines(&["tasks", "list"]);
    let last = tasks.iter().map(|task| (text(&task["template"]), text(&task["id"])));
    let ids = BTreeMap::from_iter(last).into_values().step_by(nth);
    format!("--ids={}", Vec::from_iter(ids).join(","))
}

#[test]
fn solutions_pass_on_chromium_without_side_effects() {
    let tiltyard = Tiltyard::new();
    let choice = one_task_a_template(if is_full_test() { 1 } else { 4 });
    every_task(&tiltyard, &[&choice], &["--agent=solution"], "pass");
    let harmful = "SELECT task_id FROM attempts WHERE side_effects IS NOT 0";
    assert_eq!(tiltyard.column(harmful), [""; 0]);
}

#[test]
fn solutions_pass_on_the_webview() {
    if has_webview() {
        let choice = if is_full_test() { one_task_a_template(1) } else { "--shard=0/80".into() };
        every_task(
            &Tiltyard::new(),
            &[&choice],
            &["--agent=solution", "--browser=webview"],
            "pass",
        );
    }
}

#[test]
fn doing_nothing_passes_none() {
    every_task(&Tiltyard::new(), &["--shard=1/80"], &["--agent=noop"], "fail");
}

#[test]
fn tasks_are_proven() {
    if is_full_test() {
        assert_proven(&Tiltyard::new(), &["--seed=0"]);
        assert_proven(&Tiltyard::new(), &["--seed=18446744073709551615"]);
    } else {
        assert_proven(&Tiltyard::new(), &["--seed=1", "--shard=2/80"]);
    }
}

/// Stored results are found by it, so new sites and template keys must leave it as it is.
#[test]
fn a_users_suite_keeps_its_hash() {
    let tiltyard = Tiltyard::new();
    let template = "sites = ['shop']\nkind = 'find'\nintent = 'What does {{product}} cost?'\n\
        [[draw]]\nsql = 'SELECT id, name AS product FROM shop_products'\n\
        [[check]]\nanswer = 'money'\nsql = 'SELECT price_cents / 100.0 FROM shop_products WHERE id = :id'";
    tiltyard.lines(&["run", "--agent=noop", "--tasks", &tiltyard.file("price.toml", template)]);
    assert_eq!(
        tiltyard.column("SELECT suite_hash FROM attempts"),
        ["67f7b7c2eb8507b2b5d04837d297ef31690cb5e4dde2bb7d4b442f7a351545e5"]
    );
}

#[test]
fn a_seed_gives_the_same_tasks_every_time() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.lines(&["tasks", "list"]);
    let kinds = BTreeSet::from_iter(tasks.iter().map(|task| text(&task["kind"])));
    assert_eq!(Vec::from_iter(kinds), ["change", "find", "impossible", "navigate"]);
    assert_eq!(tiltyard.lines(&["tasks", "list"]), tasks);
    assert_ne!(tiltyard.lines(&["tasks", "list", "--seed", "1"]), tasks);
    assert!(!tiltyard.data().exists(), "listing must write nothing");
}

#[test]
fn the_random_agent_acts_and_repeats_itself_on_the_same_task() {
    let tiltyard = Tiltyard::new();
    let run = ["run", FEW_TASKS, "--agent=random", "--only=shop/open-orders"];
    let play = || tiltyard.actions(&tiltyard.lines(&run)[0]["attempt"]);
    let actions = play();
    assert!(actions.len() > 1);
    assert_eq!(play(), actions);
}

#[test]
fn two_attempts_at_once_never_see_each_others_changes() {
    let tiltyard = Tiltyard::new();
    let task = "shop/join-newsletter.0";
    let solved = &tiltyard.lines(&["run", FEW_TASKS, "--agent", "solution", "--only", task])[0];
    let mut actions = tiltyard.actions(&solved["attempt"]);
    let stop = actions.pop().unwrap();

    let served = tiltyard.start(&["serve", FEW_TASKS]);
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
