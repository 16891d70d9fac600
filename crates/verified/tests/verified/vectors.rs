//! Agreement with scores recorded from upstream's evaluator.

use std::path::Path;

use serde_json::Value;
use tiltyard_model::{TraceBody, TraceEntry};
use tiltyard_verified::{Attempt, Status, evaluate, evaluate_fairly, validate};

use crate::evaluators;

fn reference(name: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/webarena");
    let text = std::fs::read_to_string(folder.join(name));
    text.inspect_err(|_| eprintln!("skipped: ../shared/webarena is absent")).ok()
}

fn tasks() -> Option<Vec<Value>> {
    Some(serde_json::from_str(&reference("data/webarena-verified.json")?).unwrap())
}

fn trace(har: &Value) -> Vec<TraceEntry> {
    let list = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let pairs =
        |pairs| list(pairs).iter().map(|it| (text(&it["name"]), text(&it["value"]))).collect();
    let body = |body: &Value| TraceBody {
        mime_type: text(&body["mimeType"]),
        text: text(&body["text"]),
        truncated: false,
    };
    let entries = har["log"]["entries"].as_array().into_iter().flatten();
    entries
        .map(|entry| TraceEntry {
            method: text(&entry["request"]["method"]),
            url: text(&entry["request"]["url"]),
            request_headers: pairs(&entry["request"]["headers"]),
            request_body: entry["request"].get("postData").map(body),
            status: entry["response"]["status"].as_i64().unwrap() as i32,
            response_body: entry["response"].get("content").map(body),
            response_cookies: pairs(&entry["response"]["cookies"]),
        })
        .collect()
}

fn capture(name: &str) -> Option<Vec<TraceEntry>> {
    Some(trace(&serde_json::from_str(&reference(name)?).unwrap()))
}

fn faults(task: &Value, response: &str, trace: &[TraceEntry]) -> Vec<String> {
    let evaluations = evaluators(task).into_iter().map(|it| evaluate(&it, response, trace));
    let faults = evaluations.flat_map(|evaluation| {
        assert!(!evaluation.undecided, "{evaluation:?}");
        assert_eq!(evaluation.faults.is_empty(), evaluation.status == Status::Success);
        evaluation.faults
    });
    faults.map(|(_, line)| line).collect()
}

#[test]
fn every_official_evaluator_is_valid() {
    let Some(tasks) = tasks() else { return };
    let all: Vec<_> = tasks.iter().flat_map(evaluators).collect();
    assert_eq!(all.len(), 812 + 663);
    all.iter().for_each(|evaluator| validate(&evaluator.definition).unwrap());
}

#[test]
fn agrees_with_every_recorded_score_and_explains_each_failure() {
    let Some((tasks, vectors)) = tasks().zip(reference("vectors/verified.jsonl")) else { return };
    let mut wrong = Vec::new();
    for (number, line) in (1..).zip(vectors.lines()) {
        let case: Value = serde_json::from_str(line).unwrap();
        let task = tasks.iter().find(|task| task["task_id"] == case["task_id"]).unwrap();
        let faults = faults(task, &case["response"].to_string(), &trace(&case["har"]));
        let contrasts = |line: &String| line.contains("xpected") && line.contains(", got ");
        let is_explained = faults.iter().all(|line| contrasts(line) || line.contains("reference"));
        if faults.is_empty() != (case["score"] == 1) || !is_explained {
            wrong.push(format!("line {number}: {faults:?} {}", case["response"]));
        }
    }
    assert_eq!(vectors.lines().count(), 2795);
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn a_real_retrieval_passes() {
    let Some((tasks, trace)) = tasks().zip(capture("data/har/task-108.har")) else { return };
    let response = reference("data/har/task-108.agent_response.json").unwrap();
    assert_eq!(faults(&tasks[108], &response, &trace), [""; 0]);
    assert_eq!(faults(&tasks[109], &response, &trace).len(), 1);
}

#[test]
fn a_real_filtered_grid_fails_officially_and_passes_fairly() {
    let Some((tasks, trace)) = tasks().zip(capture("data/har/admin-capture.har")) else { return };
    let response = r#"{"task_type": "NAVIGATE", "status": "SUCCESS"}"#;
    assert_eq!(faults(&tasks[677], response, &trace).len(), 1);
    let attempt = Attempt { response, trace: &trace, address: None };
    let fairly = |id: usize| evaluate_fairly(&evaluators(&tasks[id])[1], &attempt).status;
    assert_eq!([fairly(677), fairly(680)], [Status::Success, Status::Failure]);
}
