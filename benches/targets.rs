//! Measures Tiltyard against its speed targets, and exits with 1 if one is missed.

#[path = "../tests/support/mod.rs"]
mod support;

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::ExitCode,
    sync::Arc,
    time::{Instant, SystemTime, UNIX_EPOCH},
};

use reqwest::Method;
use serde_json::{Value, json};
use support::{Tiltyard, text};
use tiltyard_host::World;
use tiltyard_model::WorldQuery;

const PARTS: [&str; 4] = ["world", "live", "chromium", "webview"];
const WORLD_COPIES: usize = 200;

fn main() -> ExitCode {
    let tiltyard = Tiltyard::new();
    let tasks = one_task_a_template(&tiltyard);
    println!("{:<48}{:>5}{:>9}{:>9}{:>9}  target", "milliseconds", "n", "median", "p95", "max");
    let named: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    assert!(named.iter().all(|part| PARTS.contains(&part.as_str())), "the parts are {PARTS:?}");
    let wanted = |part: &str| named.is_empty() || named.iter().any(|name| name == part);
    let mut met = true;
    if wanted("world") {
        met &= report("fresh world", fresh_worlds(), Some(Target::P95(10.0)));
    }
    if wanted("live") {
        let samples = live_checks(&tiltyard, &tasks);
        met &= report("live check, from request to window", samples, Some(Target::P95(100.0)));
    }
    for browser in ["chromium", "webview"].into_iter().filter(|browser| wanted(browser)) {
        let solutions = solve(&tiltyard, browser, &tasks);
        let served = tiltyard.start(&["serve", "--browser", browser]);
        let (starts, steps) = replay(&served, &solutions, &["tree"]);
        met &= report(&format!("agent step, {browser}"), steps, Some(Target::Median(150.0)));
        let (_, steps) = replay(&served, &solutions, &["tree", "screenshot"]);
        report(&format!("agent step with screenshot, {browser}"), steps, None);
        report(&format!("new attempt to first observation, {browser}"), starts, None);
    }
    if met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

enum Target {
    Median(f64),
    P95(f64),
}

fn report(name: &str, mut samples: Vec<f64>, target: Option<Target>) -> bool {
    samples.sort_by(f64::total_cmp);
    let quantile =
        |share: f64| samples[((samples.len() as f64 * share).ceil() as usize).saturating_sub(1)];
    let (median, p95, max) = (quantile(0.5), quantile(0.95), quantile(1.0));
    let (met, wanted) = match target {
        Some(Target::Median(limit)) => (median <= limit, format!("median ≤ {limit}")),
        Some(Target::P95(limit)) => (p95 <= limit, format!("p95 ≤ {limit}")),
        None => (true, String::new()),
    };
    let outcome = if wanted.is_empty() {
        wanted
    } else {
        format!("  {wanted}: {}", if met { "met" } else { "MISSED" })
    };
    println!("{name:<48}{:>5}{median:>9.1}{p95:>9.1}{max:>9.1}{outcome}", samples.len());
    met
}

fn timed<T>(samples: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    samples.push(began.elapsed().as_secs_f64() * 1000.0);
    result
}

fn one_task_a_template(tiltyard: &Tiltyard) -> Vec<Value> {
    let tasks = tiltyard.lines(&["tasks", "list"]).into_iter().rev();
    tasks
        .map(|task| (text(&task["template"]), task))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .collect()
}

/// A copy of the world, up to the answer to its first query.
fn fresh_worlds() -> Vec<f64> {
    let world = World::generate(&[Arc::new(tiltyard_shop::Shop)], 0).unwrap();
    let mut samples = Vec::new();
    for _ in 0..WORLD_COPIES {
        timed(&mut samples, || {
            let copy = world.copy().unwrap();
            copy.query("SELECT count(*) FROM shop_orders", &Default::default()).unwrap();
            copy
        });
    }
    samples
}

/// In the real window, from the start of the request that changes the site to the event that tells
/// the window's pages of the check's new state. The change itself lies between the two.
fn live_checks(tiltyard: &Tiltyard, tasks: &[Value]) -> Vec<f64> {
    let served = tiltyard.start(&[]);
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

/// Each task's id, with the actions that its solution took.
fn solve(tiltyard: &Tiltyard, browser: &str, tasks: &[Value]) -> Vec<(Value, Vec<String>)> {
    let ids = tasks.iter().map(|task| text(&task["id"])).collect::<Vec<_>>().join(",");
    let attempts =
        tiltyard.lines(&["run", "--agent", "solution", "--browser", browser, "--ids", &ids]);
    attempts.iter().map(|line| (line["task"].clone(), tiltyard.actions(&line["attempt"]))).collect()
}

/// Sends the actions again over HTTP, as an outside agent would. Gives the times of starts and of
/// steps; the last step of each, which ends the attempt, is not among them.
fn replay(
    served: &support::Served,
    solutions: &[(Value, Vec<String>)],
    observe: &[&str],
) -> (Vec<f64>, Vec<f64>) {
    let (mut starts, mut steps) = (Vec::new(), Vec::new());
    for (task, actions) in solutions {
        let mut attempt =
            timed(&mut starts, || served.begin(json!({"task": task, "observe": observe})));
        let (stop, actions) = actions.split_last().unwrap();
        for action in actions {
            timed(&mut steps, || {
                assert_eq!(attempt.step(action)["error"], Value::Null, "{task}: {action}")
            });
        }
        assert_eq!(attempt.step(stop)["verdict"], "pass", "{task}");
    }
    (starts, steps)
}
