//! A store in a temporary folder, and things to put in it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tempfile::TempDir;
use tiltyard_model::*;
use tiltyard_store::Store;

pub fn fresh() -> (TempDir, Store) {
    let data = tempfile::tempdir().unwrap();
    let store = Store::open(data.path()).unwrap();
    (data, store)
}

pub fn database(data: &TempDir) -> Connection {
    Connection::open(data.path().join("tiltyard.db")).unwrap()
}

/// Every file in `folder`, however deep.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

pub fn stored_files(data: &TempDir) -> Vec<PathBuf> {
    files_in(&data.path().join("files"))
}

fn made<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn start(task: &str) -> AttemptStart {
    let check =
        json!({"label": "Answer", "source": {"from": "answer"}, "expect": {"exact_match": "7"}});
    AttemptStart {
        id: AttemptId::generate(),
        slot: None,
        actor: ActorName { name: "robot".into(), kind: ActorKind::Agent },
        suite: SuiteId { name: "builtin".into(), hash: "abc".into(), seed: Some(u64::MAX) },
        task: made(json!({
            "id": task, "template": "count", "sites": ["shop"], "intent": "Count the mugs.",
            "kind": "find", "covers": [12], "start_urls": ["http://shop.test/"],
            "logins": [{"site": "shop"}], "checks": [check],
        })),
        conditions: made(json!({
            "mode": "measured", "rules": "fair", "limits": {"steps": 30, "webarena_repeats": false},
            "viewport": {"width": 1280, "height": 720}, "browser": "chromium 140", "harness": "0.1.0",
            "sites": [{"name": "shop", "version": "seed 0, shop r1", "shared_state": false}],
        })),
        started_at_ms: 1_800_000_000_000,
    }
}

pub fn step(index: u32) -> Step {
    made(json!({
        "index": index, "by": "agent", "action": "type [7] [café '); --] [0]",
        "target": "searchbox 'Search'", "error": "covered", "elapsed_ms": index * 1000,
        "took_ms": 40, "url": "http://shop.test/", "settled": true, "reasoning": "Look first.",
        "tokens": 100, "cost": 0.25, "checks": ["fail"],
    }))
}

/// Each number gives other content.
pub fn detail(number: u32) -> StepDetail {
    let request = Exchange {
        serial: number.into(),
        method: "POST".into(),
        url: "http://shop.test/cart".into(),
        request_headers: vec![("accept".into(), "*/*".into())],
        request_body: Some(LoggedBody { text: "qty=2".into(), truncated: true }),
        status: Some(303),
        ..Exchange::default()
    };
    StepDetail {
        tree: Some(format!("[{number}] link 'Café'\n").repeat(200)),
        screenshot: Some(format!("picture {number}").into_bytes()),
        changes: made(json!([{"table": "shop_cart", "rowid": number, "after": {"qty": 2}}])),
        requests: vec![request],
    }
}

pub fn end(ending: Ending, verdict: Verdict) -> AttemptEnd {
    let check = json!({"label": "Answer", "verdict": verdict, "expected": "7", "actual": "seven"});
    let readings = json!({"0": {"rows": {"columns": ["n"], "rows": [[7]]}}});
    AttemptEnd {
        ending,
        detail: Some("That was all.".into()),
        elapsed_ms: 9000,
        evidence: made(json!({"answer": "seven", "readings": readings})),
        score: made(json!({"rules": "fair", "verdict": verdict, "checks": [check]})),
    }
}

pub fn passed() -> AttemptEnd {
    end(Ending::Answered, Verdict::Pass)
}

/// Begins the attempt and takes steps 0 to `steps - 1`.
pub async fn begin(store: &Store, start: &AttemptStart, steps: u32) -> AttemptId {
    store.begin_attempt(start).await.unwrap();
    for index in 0..steps {
        store.add_step(start.id, step(index), detail(index)).await.unwrap();
    }
    start.id
}

pub async fn finish(store: &Store, id: AttemptId, end: &AttemptEnd) {
    store.end_attempt(id, end, StepDetail::default()).await.unwrap();
}

pub async fn ending(store: &Store, id: AttemptId) -> Option<Ending> {
    store.attempt(id).await.unwrap().unwrap().summary.ending
}

#[track_caller]
pub fn assert_says<T>(result: Result<T, impl ToString>, part: &str) {
    let text = result.err().expect("it did not fail").to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}
