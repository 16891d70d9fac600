//! The memory of each open attempt, and whether a long row of attempts leaves anything behind.
//!
//! `TILTYARD_BENCH_ATTEMPTS` shortens the row, and `TILTYARD_BENCH_BROWSER` picks one backend.

use std::{
    env,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    process_tree::{descriptors, family, megabytes, threads},
    report::{Target, report},
    support::{Served, Tiltyard, text},
};

const OPEN_AT_ONCE: usize = 32;
const TARGET_MB: f64 = 150.0;

const ROW: usize = 2000;
const JOBS: usize = 4;
const SAMPLES_A_FIFTH: usize = 5;
/// Flat means that the last fifth's median is at most this much above the second fifth's. The first
/// fifth fills the caches.
const MOST_GROWTH: f64 = 0.10;
/// Pools of threads and connections come and go by this many, which can be more than a tenth.
const SPARE_COUNT: f64 = 8.0;
/// For the processes of ended attempts to go.
const REST: Duration = Duration::from_secs(1);

struct Gauge {
    name: &'static str,
    /// Given Tiltyard's process, then its descendants.
    read: fn(&[u32]) -> f64,
    spare: f64,
}

const GAUGES: [Gauge; 7] = [
    Gauge { name: "Tiltyard, MB", read: |all| megabytes(all[0]), spare: 0.0 },
    Gauge { name: "Tiltyard, descriptors", read: |all| descriptors(all[0]), spare: SPARE_COUNT },
    Gauge { name: "Tiltyard, threads", read: |all| threads(all[0]), spare: SPARE_COUNT },
    Gauge { name: "browser, MB", read: |all| sum(&all[1..], megabytes), spare: 0.0 },
    Gauge {
        name: "browser, descriptors",
        read: |all| sum(&all[1..], descriptors),
        spare: SPARE_COUNT,
    },
    Gauge { name: "browser, threads", read: |all| sum(&all[1..], threads), spare: SPARE_COUNT },
    Gauge { name: "browser, processes", read: |all| all[1..].len() as f64, spare: 0.0 },
];

pub fn measure() -> bool {
    let only = env::var("TILTYARD_BENCH_BROWSER").ok();
    let row = env::var("TILTYARD_BENCH_ATTEMPTS").map_or(ROW, |count| count.parse().unwrap());
    let tiltyard = Tiltyard::new();
    // It fills the cache, so that no server below holds what drawing the tasks left over.
    tiltyard.lines(&["tasks", "list"]);
    let mut met = true;
    for browser in ["chromium", "webview"] {
        if only.as_ref().is_none_or(|only| only == browser) {
            let serve = || tiltyard.start(&["serve", "--browser", browser]);
            met &= each_open_attempt(serve(), browser);
            met &= over_a_row(serve(), browser, row);
        }
    }
    met
}

/// It is measured from before the first attempt, so the browser's own start is shared among them.
fn each_open_attempt(served: Served, browser: &str) -> bool {
    let total = || {
        thread::sleep(REST);
        sum(&family(served.process.0.id()), megabytes)
    };
    let with_none = total();
    let tasks = mixed_tasks(&served);
    let open: Vec<_> =
        tasks[..OPEN_AT_ONCE].iter().map(|task| begin_and_step(&served, task)).collect();
    let with_all = total();
    let tabs = open.iter().map(|it| it.reply["observation"]["tabs"].as_array().unwrap().len());
    let name = format!("MB an open attempt, {browser}");
    let each = (with_all - with_none) / OPEN_AT_ONCE as f64;
    let met = report(&name, vec![each], Some(Target::Max(TARGET_MB)));
    println!(
        "  {with_none:.0} MB with none, {with_all:.0} MB with {OPEN_AT_ONCE} attempts in {} tabs",
        tabs.sum::<usize>()
    );
    served.stop();
    met
}

/// Samples are taken between batches, while no attempt is open.
fn over_a_row(served: Served, browser: &str, attempts: usize) -> bool {
    let (tasks, began) = (mixed_tasks(&served), Instant::now());
    let batches = 5 * SAMPLES_A_FIFTH;
    let batch = attempts.div_ceil(batches);
    let mut samples = Vec::new();
    for done in (0..batches).map(|number| number * batch) {
        attempt_each(&served, &Vec::from_iter(tasks.iter().cycle().skip(done).take(batch)));
        thread::sleep(REST);
        let all = family(served.process.0.id());
        samples.push(GAUGES.map(|gauge| (gauge.read)(&all)));
    }
    let seconds = began.elapsed().as_secs();
    println!("{} attempts in {seconds} s, {browser}: the median of each fifth", batch * batches);
    let mut met = true;
    for (at, gauge) in GAUGES.iter().enumerate() {
        let fifths = samples.chunks(SAMPLES_A_FIFTH);
        let fifths =
            Vec::from_iter(fifths.map(|it| median(it.iter().map(|all| all[at]).collect())));
        let is_flat = fifths[4] - fifths[1] <= gauge.spare.max(fifths[1] * MOST_GROWTH);
        let figures: String = fifths.iter().map(|figure| format!("{figure:>9.1}")).collect();
        println!("  {:<33}{figures}  flat: {}", gauge.name, if is_flat { "met" } else { "MISSED" });
        met &= is_flat;
    }
    served.stop();
    met
}

fn attempt_each(served: &Served, tasks: &[&String]) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
            let mut attempt = begin_and_step(served, task);
            let verdict = &attempt.step("stop [unknown]")["verdict"];
            assert!(verdict == "fail" || verdict == "pass", "{task}: {verdict}");
        }
    };
    thread::scope(|scope| (0..JOBS).for_each(|_| drop(scope.spawn(work))));
}

/// The step loads the start page again.
#[track_caller]
fn begin_and_step<'a>(served: &'a Served, task: &str) -> crate::support::Attempt<'a> {
    let mut attempt = served.begin(json!({ "task": task }));
    let again = format!("goto [{}]", text(&attempt.reply["observation"]["url"]));
    assert_eq!(attempt.step(&again)["error"], Value::Null, "{task}");
    attempt
}

/// Those in no chain, in an order in which any stretch has all sites.
fn mixed_tasks(served: &Served) -> Vec<String> {
    let listed = served.operator(Method::GET, "/tasks", Value::Null);
    let alone = listed.as_array().unwrap().iter().filter(|task| task["chain"].is_null());
    let mut tasks: Vec<_> = alone.map(|task| text(&task["id"])).enumerate().collect();
    let stride = tasks.len() / OPEN_AT_ONCE;
    tasks.sort_by_key(|(at, _)| at % stride);
    tasks.into_iter().map(|(_, id)| id).collect()
}

fn sum(processes: &[u32], read: fn(u32) -> f64) -> f64 {
    processes.iter().copied().map(read).sum()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
