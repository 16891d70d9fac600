//! `tiltyard mcp`, with the official client and with a bare host.

mod host;

use std::{fs, process::Command};

use axum::{Router, response::Html, routing::get};
use reqwest::Method;
use serde_json::{Value, json};

use self::host::Host;
use crate::{
    faults::{command_line, descendants},
    stand_in::{StandIn, question},
    support::{
        FEW_TASKS, Tiltyard,
        python::{checkout, printed, python},
        text, wait_until,
    },
    verified_attempts::bench,
};

const ENDS: &str = "SELECT coalesce(ending, 'running') FROM attempts ORDER BY id";

/// The id on the line that holds `node`.
#[track_caller]
fn id_of(page: &str, node: &str) -> String {
    let line = page.lines().find(|line| line.starts_with(['[', '\t']) && line.contains(node));
    line.unwrap_or_else(|| panic!("no `{node}` in: {page}"))
        .split(['[', ']'])
        .nth(1)
        .unwrap()
        .into()
}

#[test]
fn the_official_client_passes_a_built_in_task() {
    let tiltyard = Tiltyard::new();
    let Some(mut example) = tiltyard.example("mcp_agent.py") else { return };
    let said = printed(&mut example);
    assert!(said.ends_with(" pass\n"), "{said}");

    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let history = served.operator(Method::GET, "/attempts", Value::Null);
    let [attempt] = history.as_array().unwrap().as_slice() else { panic!("{history}") };
    assert_eq!(
        [&attempt["suite"], &attempt["task"], &attempt["actor"]["name"], &attempt["verdict"]],
        ["builtin", "shop/support-phone.0", "mcp-example", "pass"]
    );
    let profile = "SELECT way_in || agent_settings FROM attempts, attempt_details";
    assert_eq!(tiltyard.column(profile), [r#"mcp[["client","mcp-example 1"]]"#]);
}

#[test]
fn under_a_run_it_acts_on_the_attempt_that_was_begun() {
    let tiltyard = Tiltyard::new();
    let (Some(python), Some(with_path)) = (python(), tiltyard.python()) else { return };
    let [example, task] = ["examples/mcp_agent.py", "tasks/shop/support-phone.toml"]
        .map(|path| checkout(path).display().to_string());
    let agent = format!("'{python}' '{example}'");
    let mut run = tiltyard.command(&["run", "--tasks", &task, "--agent-command", &agent]);
    run.envs(with_path.get_envs().filter_map(|(name, value)| Some((name, value?))));
    assert!(printed(&mut run).contains(r#""verdict":"pass""#));
    assert_eq!(tiltyard.column("SELECT way_in FROM attempts"), ["command"]);
}

#[test]
fn a_host_reads_acts_takes_a_chain_and_goes_away() {
    let tiltyard = Tiltyard::new();
    let mut host = Host::connect(&tiltyard, &[FEW_TASKS, "--new-run"]);
    assert!(text(&host.greeting["instructions"]).contains("start_attempt"));
    assert_eq!(host.ask("tools/call", json!({ "name": "fly" }))["error"]["code"], -32602);
    host.refused("observe", json!({}), &["No attempt is running"]);
    let listed = host.call("list_tasks", json!({}), &["chain/family.1 (shop; chain, 2 of 3)"]);
    assert!(!listed.contains("@family") && !listed.contains("impossible"), "{listed}");
    host.call("list_tasks", json!({ "search": "SEASHELLS pay" }), &["Matching: 1."]);
    host.call("list_tasks", json!({ "site": "forum" }), &["Matching: 0."]);
    host.refused("start_attempt", json!({ "task": "nothing" }), &["no task `nothing`"]);
    assert_eq!(tiltyard.column("SELECT id FROM runs"), [""; 0]);

    read_every_way(&mut host);
    host.refused("start_attempt", json!({ "task": "chain/family.1" }), &["`chain/family.0` first"]);
    let page = host.call("start_attempt", json!({ "task": "chain/family.0" }), &["bo@family"]);
    host.refused("act", json!({ "action": "dance" }), &["Error: ", "RootWebArea"]);
    let field = id_of(&page, "textbox 'Newsletter email'");
    let action = format!("type({field}, \"ann@family.example\", enter=True)");
    host.call(
        "act",
        json!({ "action": action, "reasoning": "Mine.", "tokens": 9, "cost": 0.5 }),
        &[],
    );
    host.call("answer", json!({ "answer": "" }), &["Verdict: pass", "chain: chain/family.1"]);
    let reported =
        "SELECT reasoning || tokens || ' ' || cost_usd FROM steps WHERE tokens IS NOT NULL";
    assert_eq!(tiltyard.column(reported), ["Mine.9 0.5"]);

    let begun = host.call("start_attempt", json!({ "task": "shop/pay-in-shells.0" }), &["N/A"]);
    let attempt = begun.split(' ').nth(1).unwrap();
    host.call("start_attempt", json!({ "task": "chain/family.1" }), &[]);
    host.refused("report_infeasible", json!({ "reason": "" }), &[attempt, "(chain/family.1)"]);
    host.call("report_infeasible", json!({ "reason": "", "attempt": attempt }), &["Verdict: pass"]);
    host.call("act", json!({ "action": "scroll [down]" }), &[]);

    let browser = descendants(host.process.0.id());
    assert!(!browser.is_empty());
    assert_eq!(host.go_away(), Some(0));
    assert_eq!(tiltyard.column(ENDS), ["abandoned", "answered", "infeasible", "interrupted"]);
    wait_until("the browser is gone", || browser.iter().all(|&it| command_line(it).is_empty()));
    assert_eq!(tiltyard.column("SELECT actor FROM runs"), ["testhost"]);
}

fn read_every_way(host: &mut Host) {
    host.call("start_attempt", json!({ "task": "shop/open-orders.0" }), &["Task: Show my orders."]);
    let links = json!({ "selector": "a[href='/account/orders']" });
    let found = host.call("query_elements", links, &[r#"href=""#]);
    let click = format!("click [{}]", id_of(&found, "My orders"));
    host.call("act", json!({ "action": click }), &["URL: http://shop.test/account/orders"]);
    host.call("read_table", json!({}), &["Columns: [", "Status"]);
    host.call("read_text", json!({}), &["My orders"]);
    host.call("observe", json!({ "find": "HEADING 'order" }), &["heading 'Order history'"]);
    host.refused("observe", json!({ "part": 99 }), &["There is no part 99"]);
    host.refused("query_elements", json!({ "selector": "[" }), &["selector"]);
    let picture = host.result("screenshot", json!({}))["content"][1].take();
    assert_eq!([&picture["type"], &picture["mimeType"]], ["image", "image/png"]);
    assert!(text(&picture["data"]).starts_with("iVBORw0KGgo"), "that is how a PNG begins");
    host.call("act", json!({ "action": "go_back()" }), &[]);
    let end = host.call("abandon_attempt", json!({}), &["(abandoned). Verdict: fail"]);
    assert!(!end.contains("/account/orders"), "it gives the check away: {end}");
}

#[test]
fn the_handshake_does_not_wait_for_the_suite() {
    let tiltyard = Tiltyard::new();
    // Reading a pipe waits until somebody writes to it.
    let tasks = tiltyard.file("tasks.json", "");
    fs::remove_file(&tasks).unwrap();
    printed(Command::new("mkfifo").arg(&tasks));
    let mut host = Host::connect(&tiltyard, &["--tasks", &tasks, "--tell-impossible=false"]);
    let tools = host.tools();
    assert!(tools.len() == 10 && !tools.contains(&"report_infeasible".into()), "{tools:?}");
    fs::write(&tasks, "[{").unwrap();
    host.refused("list_tasks", json!({}), &["could not start", "tasks.json"]);
    assert_eq!(host.go_away(), Some(2));
}

#[test]
fn a_message_past_the_limit_is_refused_and_the_host_goes_on() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("tasks.json", question().to_string());
    let mut host = Host::connect(&tiltyard, &["--tasks", &tasks]);
    let mut ping = |bytes| host.ask("ping", json!({"_meta": {"padding": "a".repeat(bytes)}}));
    assert_eq!(ping(16 << 20)["error"]["message"], "Invalid request");
    assert_eq!(ping((16 << 20) - 100)["result"], json!({}));
}

#[test]
fn a_study_of_verified_tasks_is_paged_answered_and_ended_by_a_signal() {
    let long: String = (0..1500).map(|line| format!("<h2>Line {line}</h2>")).collect();
    let site = StandIn::start_with(Router::new().route("/long", get(Html(long))));
    let (tiltyard, attach) = (Tiltyard::new(), format!("--site=shopping={}", site.url));
    let task = ("retrieve", "/long", json!([]));
    let tasks = Value::from_iter((0..30).map(|id| bench::task((id, &task))));
    tiltyard.file("tasks.json", tasks.to_string());
    let design = "name = 'Mugs'\nparticipants = 10\nattempts_per_task = 1\nconsent = 'I agree.'\n\
                  suite = 'tasks.json'";
    tiltyard.lines(&["study", "add", &tiltyard.file("study.toml", design)]);
    tiltyard.run(&["mcp", "--study=Mugs", "--max-steps=3"]).refused(2, &["cannot go with"]);

    let mut host = Host::connect(&tiltyard, &["--study=Mugs", "--actor=mine", &attach]);
    host.call("list_tasks", json!({}), &["Tasks: 30", "list_tasks with page=2"]);
    assert_eq!(host.call("list_tasks", json!({ "page": 2 }), &[]).lines().count(), 1 + 5);
    let first =
        host.call("start_attempt", json!({ "task": 0 }), &["retrieved_data", "with part=2"]);
    assert!(!first.contains("Line 1499"));
    host.call("observe", json!({ "part": 3 }), &["Line 1499", "the last"]);
    host.refused("report_infeasible", json!({ "reason": "None." }), &["JSON response"]);
    let response =
        json!({ "task_type": "RETRIEVE", "status": "SUCCESS", "retrieved_data": ["a [b]", "c"] });
    host.call("answer", json!({ "answer": format!("{response:#}") }), &["Verdict: pass"]);
    host.call("list_tasks", json!({}), &["0 (shopping; you have attempted it)"]);

    host.call("start_attempt", json!({ "task": "1" }), &[]);
    host.process.signal("TERM");
    wait_until("it ends with its input open", || host.process.0.try_wait().unwrap().is_some());
    assert_eq!(tiltyard.column(ENDS), ["answered", "interrupted"]);
    assert_eq!(tiltyard.column("SELECT actor FROM runs JOIN study_runs ON run_id = id"), ["mine"]);
}
