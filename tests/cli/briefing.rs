//! Whether agents are told that some tasks are impossible.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Tiltyard, text};

const TOLD: &str = "SELECT runs.told_of_impossible || attempts.told_of_impossible
                    FROM attempts JOIN runs ON runs.id = run_id ORDER BY attempts.id";

#[test]
fn a_told_agent_reads_the_same_notice_in_every_task() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS, "--tell-impossible"]);
    let (_, tasks) = served.agent(Method::GET, "/v1/tasks", Value::Null);
    assert!(!tasks.to_string().contains("impossible"), "{tasks}");
    let begin = |task: &str, run: &Value| served.begin(json!({"task": task, "run": run})).reply;
    let notice = |reply: &Value| Some(text(&reply["intent"]).split_once("\n\n")?.1.to_owned());

    let [possible, impossible] =
        ["shop/open-orders.0", "shop/pay-in-shells.0"].map(|task| begin(task, &Value::Null));
    assert!(notice(&possible).unwrap().contains("stop [N/A]"));
    assert_eq!(notice(&possible), notice(&impossible));

    served.operator(Method::PUT, "/briefing", json!({"tell_impossible": false}));
    let untold = begin("shop/open-orders.0", &Value::Null);
    assert_eq!(untold["intent"], "Show my orders.");
    assert_ne!(untold["run"], possible["run"]);
    assert_eq!(notice(&begin("shop/open-orders.0", &possible["run"])), notice(&possible));
    assert_eq!(tiltyard.column(TOLD), ["11", "11", "00", "11"]);
}

#[test]
fn the_flag_wins_over_the_setting_and_a_resumed_run_keeps_its_own() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    served.operator(Method::PUT, "/briefing", json!({"tell_impossible": true}));
    let run = |flags: &[&str]| {
        let run = ["run", FEW_TASKS, "--agent=noop", "--only=shop/open-orders"];
        tiltyard.lines(&[&run, flags].concat()).remove(0)
    };
    let told = run(&[]);
    run(&["--tell-impossible=false"]);
    assert_eq!(tiltyard.column(TOLD), ["11", "00"]);

    tiltyard.column("UPDATE attempts SET ending = 'fault', verdict = 'undecided' RETURNING id");
    run(&["--tell-impossible=false", "--resume", &text(&told["run"])]);
    assert_eq!(tiltyard.column(TOLD), ["11", "00", "11"]);
}
