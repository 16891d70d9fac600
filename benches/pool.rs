//! How long an attempt waits for a clean container site, against starting one the slow way.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_container::{Docker, DockerOptions, Pool, PruneScope, Reporter, Snapshot};
use tiltyard_pack::Packs;
use tokio::runtime::Runtime;

use crate::{
    docker::Scope,
    report::{Target, report, timed},
    steps::solve,
    support::{Served, Tiltyard, wait_until},
};

const PACK: &str = "mediawiki";
const TASKS: [&str; 4] = ["--tasks", PACK, "--only", "mediawiki/add-sentence.0"];
const SIZES: [usize; 3] = [1, 2, 3];
/// Each size gets this many times as many attempts, so that most are on refilled copies.
const ROUNDS: usize = 3;
const ATTEMPT_LENGTH: Duration = Duration::from_secs(20);
const SLOW_STARTS: usize = 3;
const UNPAUSED_COPIES: usize = 10;
const TARGET_RATIO: f64 = 20.0;

pub fn measure() -> bool {
    let scope = Scope::new().expect("this part needs a Docker Engine");
    let tiltyard = Tiltyard::in_scope(scope.name());
    let (task, actions) = solve(&tiltyard, &TASKS).remove(0);

    let runtime = Runtime::new().unwrap();
    let options = DockerOptions {
        scope: scope.name().to_owned(),
        ..DockerOptions::from_environment(tiltyard.data())
    };
    let docker = runtime.block_on(Docker::connect(options)).unwrap();
    let silent: Reporter = Arc::new(|_| {});
    let pack = Packs::shipped().get(PACK).unwrap();
    let snapshot = runtime.block_on(docker.prepare(pack, &silent)).unwrap();

    let (mut slow, mut from_snapshot) = (Vec::new(), Vec::new());
    let mut copy = runtime.block_on(docker.start(&snapshot)).unwrap();
    for _ in 0..SLOW_STARTS {
        copy = timed(&mut slow, || {
            runtime.block_on(copy.remove());
            runtime.block_on(docker.start_from_images(pack, &silent)).unwrap()
        });
        copy = timed(&mut from_snapshot, || {
            runtime.block_on(copy.remove());
            runtime.block_on(docker.start(&snapshot)).unwrap()
        });
    }
    runtime.block_on(copy.remove());
    // The quickest of them makes the hardest target.
    let limit = (slow.iter().copied().fold(f64::MAX, f64::min) / TARGET_RATIO).floor();
    report("remove, start and set-up", slow, None);
    report("remove, and start from the snapshot", from_snapshot, None);

    let mut met = true;
    for size in SIZES {
        let served =
            tiltyard.start(&[&["serve", "--pool", &size.to_string()], &TASKS[..]].concat());
        wait_until("the pool is full", || copies(&served)["ready"] == size);
        let (mut waits, mut starts) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS * size {
            waits.push(attempt(&served, &task, &actions, &mut starts));
        }
        served.stop();
        met &= report(
            &format!("wait for a clean site, pool of {size}"),
            waits,
            Some(Target::P95(limit)),
        );
        report("  new attempt to first observation", starts, None);
        let rate = runtime.block_on(unpaused_rate(&docker, &snapshot, size));
        println!("  clean copies a minute, with no pause: {rate:.1}");
    }
    met
}

fn copies(served: &Served) -> Value {
    let view = served.operator(Method::GET, "/sites", Value::Null);
    let mut cards = view["sites"].as_array().unwrap().iter();
    cards.find(|card| card["name"] == PACK).unwrap()["copies"].clone()
}

/// It makes the task's change and must pass. Gives its wait for the site.
fn attempt(served: &Served, task: &Value, actions: &[String], starts: &mut Vec<f64>) -> f64 {
    let mut attempt = timed(starts, || served.begin(json!({ "task": task })));
    let began = Instant::now();
    let waited = copies(served)["last_wait_ms"].as_f64().unwrap();
    let (stop, actions) = actions.split_last().unwrap();
    for action in actions {
        assert_eq!(attempt.step(action)["error"], Value::Null, "{action}");
    }
    std::thread::sleep(ATTEMPT_LENGTH.saturating_sub(began.elapsed()));
    assert_eq!(attempt.step(stop)["verdict"], "pass");
    waited
}

/// Takes a copy, changes it and hands it back, again and again. The copies that the pool began
/// with are not counted.
async fn unpaused_rate(docker: &Docker, snapshot: &Snapshot, size: usize) -> f64 {
    let pool = Pool::new(docker.clone(), snapshot.clone(), size);
    let change = &snapshot.pack.proof.as_ref().unwrap().change;
    let spoil = async |copies| {
        for _ in 0..copies {
            let taken = pool.take().await.unwrap();
            taken.replica().run(change).await.unwrap();
            taken.hand_back();
        }
    };
    spoil(size + 1).await;
    let began = Instant::now();
    spoil(UNPAUSED_COPIES).await;
    let rate = UNPAUSED_COPIES as f64 * 60.0 / began.elapsed().as_secs_f64();
    pool.close().await;
    // This waits for the removals, which would slow the next measurement.
    docker.prune(PruneScope::Unused(vec![snapshot.pack.clone()])).await.unwrap();
    rate
}
