//! Tasks in a row on one continuing world.

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_store::Store;

use crate::support::{FEW_TASKS, Served, Tiltyard, text};

const CHAIN: [&str; 3] = ["chain/family.0", "chain/family.1", "chain/family.2"];

fn each(lines: &[Value], key: &str) -> Vec<String> {
    lines.iter().map(|line| text(&line[key])).collect()
}

#[track_caller]
fn assert_refused(served: &Served, request: Value, remedy: &str) {
    let (status, reply) = served.agent(Method::POST, "/v1/attempts", request);
    assert!(status == 409 && text(&reply["error"]["message"]).ends_with(remedy), "{reply}");
}

#[test]
fn filters_and_shards_keep_a_chain_whole() {
    let tiltyard = Tiltyard::new();
    let list = |flag: &str| tiltyard.run(&["tasks", "list", FEW_TASKS, flag]);
    let second = list("--only=chain/family.1");
    assert_eq!(each(&second.lines, "id"), CHAIN[..2]);
    assert!(second.stderr.contains("earlier tasks added: 1"), "{}", second.stderr);

    let shards = [0, 1, 2].map(|index| each(&list(&format!("--shard={index}/3")).lines, "id"));
    assert!(shards.iter().any(|shard| shard.windows(3).any(|ids| ids == CHAIN)), "{shards:?}");
    let (mut shared, mut all) = (shards.concat(), each(&list("--seed=0").lines, "id"));
    shared.sort();
    all.sort();
    assert_eq!(shared, all);
}

#[test]
fn a_run_continues_each_repeats_world_even_after_resuming() {
    let tiltyard = Tiltyard::new();
    let run = ["run", FEW_TASKS, "--agent=solution", "--only=chain/*", "--jobs=4"];
    let lines = tiltyard.lines(&[&run[..], &["--repeats=2"]].concat());
    assert!(
        lines.len() == 6 && lines.iter().all(|line| line["passed_without_harm"] == true),
        "{lines:#?}"
    );

    let store = Store::open(&tiltyard.data()).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    for id in tiltyard.column("SELECT id FROM attempts WHERE repeat = 1 AND task_id NOT LIKE '%.0'")
    {
        runtime.block_on(store.delete_attempt(id.parse().unwrap())).unwrap();
    }
    let resumed = tiltyard.lines(&[&run[..], &["--resume", &text(&lines[0]["run"])]].concat());
    assert_eq!(each(&resumed, "task"), CHAIN[1..]);
    assert_eq!(each(&resumed, "verdict"), ["pass"; 2]);
    let links = "SELECT earlier.repeat || '>' || later.repeat FROM conducts
                 JOIN attempts later ON later.id = attempt_id
                 JOIN attempts earlier ON earlier.id = follows ORDER BY 1";
    assert_eq!(tiltyard.column(links), ["0>0", "0>0", "1>1", "1>1"]);
}

#[test]
fn an_undecided_task_leaves_the_rest_of_its_chain_undecided() {
    let tiltyard = Tiltyard::new();
    // The first check fails to run once there is a subscriber.
    let chain = include_str!("../tasks/chains/family.toml");
    let broken = chain.replacen("SELECT email", "SELECT json(email)", 1);
    let lines = tiltyard.lines(&[
        "run",
        "--agent=solution",
        "--tasks",
        &tiltyard.file("family.toml", broken),
    ]);
    assert_eq!(each(&lines, "verdict"), ["undecided"; 3]);
    assert!(text(&lines[2]["detail"]).contains("family.0`, earlier in its chain"), "{lines:#?}");
    let versions = "SELECT conditions ->> '$.sites[0].version' FROM attempt_details";
    assert_eq!(tiltyard.column(versions), ["seed 0, shop r1"; 5], "only the first is tried again");
}

#[test]
fn an_agent_takes_a_chain_in_order_and_must_remember() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS, "--only=chain/*"]);
    let (_, tasks) = served.agent(Method::GET, "/v1/tasks", Value::Null);
    assert_eq!(tasks[1]["chain"], json!({"name": "chain/family", "tasks": CHAIN, "position": 1}));
    assert!(!tasks.to_string().contains("@family"), "{tasks}");

    let [first, second, third] = CHAIN.map(|task| json!({"task": task}));
    assert_refused(&served, third.clone(), "attempt `chain/family.0` first");
    assert_eq!(tiltyard.column("SELECT task_id FROM slots"), [""; 0]);
    let mut attempt = served.begin(first.clone());
    assert!(text(&attempt.reply["intent"]).contains("bo@family.example"));
    assert_refused(&served, second.clone(), "finish `chain/family.0` first");
    attempt.subscribe("ann@family.example");
    attempt.step("stop []");
    assert_refused(
        &served,
        json!({"task": CHAIN[1], "actor": "another"}),
        "`chain/family.0` first",
    );
    assert_refused(&served, third.clone(), "attempt `chain/family.1` first");

    let mut attempt = served.begin(second.clone());
    attempt.subscribe("bo@family.example");
    assert_eq!(attempt.step("stop []")["passed_without_harm"], true);
    assert_refused(&served, second.clone(), "attempt `chain/family.0` first");

    // The first task's second attempt is cut short, while the first round can still be completed.
    served.begin(first);
    drop(served);
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    assert_refused(&served, second, "was left undecided; attempt `chain/family.0` first");
    let mut attempt = served.begin(third);
    attempt.subscribe("cy@family.example");
    attempt.step("stop []");
    assert_eq!(
        tiltyard.column("SELECT repeat || verdict FROM attempts ORDER BY repeat, task_id"),
        ["0pass", "0pass", "0pass", "1undecided", "1undecided"]
    );
}
