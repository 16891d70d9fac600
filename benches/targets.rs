//! Measures Tiltyard against its speed targets, and exits with 1 if one is missed.

#[allow(dead_code)]
#[path = "../tests/window/desktop.rs"]
mod desktop;
#[path = "../tests/support/docker.rs"]
mod docker;
mod history;
mod memory;
mod pool;
#[path = "../tests/window/process.rs"]
mod process;
mod process_tree;
mod report;
mod start;
mod steps;
#[path = "../tests/support/stock.rs"]
mod stock;
#[path = "../tests/support/mod.rs"]
mod support;
#[allow(dead_code)]
#[path = "../tests/window/webdriver.rs"]
mod webdriver;
mod world;

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::ExitCode,
    time::{SystemTime, UNIX_EPOCH},
};

use report::{Target, report};
use reqwest::Method;
use serde_json::{Value, json};
use support::{Tiltyard, text};

const PARTS: [&str; 10] = [
    "world", "pages", "live", "chromium", "webview", "pool", "suite", "history", "start", "memory",
];
const SHOP_TASKS: &str = concat!("--tasks=", env!("CARGO_MANIFEST_DIR"), "/../tasks/shop");

fn main() -> ExitCode {
    let tiltyard = Tiltyard::new();
    let tasks = one_task_a_template(&tiltyard);
    println!(
        "{:<48}{:>5}{:>9}{:>9}{:>9}  target",
        "milliseconds, unless named", "n", "median", "p95", "max"
    );
    let named: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    assert!(named.iter().all(|part| PARTS.contains(&part.as_str())), "the parts are {PARTS:?}");
    let wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    let mut met = true;
    if wanted("world") {
        met &= world::generate_and_copy();
    }
    if wanted("pages") {
        met &= world::pages();
    }
    if wanted("live") {
        let samples = live_checks(&tiltyard, &tasks);
        met &= report("live check, from request to window", samples, Some(Target::P95(100.0)));
    }
    for browser in ["chromium", "webview"].into_iter().filter(|browser| wanted(browser)) {
        met &= steps::measure(&tiltyard, &tasks, browser);
    }
    if wanted("pool") {
        met &= pool::measure();
    }
    if wanted("suite") {
        met &= world::suite();
    }
    if wanted("history") {
        met &= history::measure();
    }
    if wanted("start") {
        met &= start::measure();
    }
    if wanted("memory") {
        met &= memory::measure();
    }
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn one_task_a_template(tiltyard: &Tiltyard) -> Vec<Value> {
    let tasks = tiltyard.lines(&["tasks", "list", SHOP_TASKS]).into_iter().rev();
    tasks
        .map(|task| (text(&task["template"]), task))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

/// In the real window, from the start of the request that changes the site to the event that tells
/// the window's pages of the check's new state. The change itself lies between the two.
fn live_checks(tiltyard: &Tiltyard, tasks: &[Value]) -> Vec<f64> {
    let served = tiltyard.start(&[SHOP_TASKS]);
    let events = BufReader::new(
        served.as_operator(Method::GET, "/events").timeout(support::PATIENCE * 10).send().unwrap(),
    );
    let mut stages = events.lines().filter_map(|line| {
        let event: Value = serde_json::from_str(line.unwrap().strip_prefix("data: ")?).unwrap();
        event["stage"].is_object().then(|| event["stage"].clone())
    });
    let mut samples = Vec::new();
    for task in tasks.iter().filter(|task| task["kind"] == "change") {
        let begun = served.operator(
            Method::POST,
            "/stage",
            json!({"task": task["id"], "mode": "practice", "agent": "solution"}),
        );
        let (mut checks, mut changed_at) = (begun["checks"].clone(), Vec::new());
        for stage in stages.by_ref().take_while(|stage| stage["ended"] == false) {
            if std::mem::replace(&mut checks, stage["checks"].clone()) != checks {
                changed_at.push(
                    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs_f64() * 1000.0,
                );
            }
        }
        let requests = tiltyard.requests(&begun["id"]);
        let writes = requests
            .iter()
            .filter(|request| request.method != "GET")
            .map(|request| request.started_ms as f64);
        let since_write = |at: f64| {
            writes.clone().filter(|&began| began <= at).map(|began| at - began).reduce(f64::min)
        };
        samples.extend(changed_at.into_iter().filter_map(since_write));
    }
    samples
}
