//! The evaluators, through the crate's public functions.

mod definitions;
mod fair_answers;
mod fair_requests;
mod hostile;
mod properties;
mod requests;
mod responses;
mod values;
mod vectors;

use serde_json::{Value, json};
use tiltyard_model::{TraceBody, TraceEntry, VerifiedEvaluator};
use tiltyard_verified::{Attempt, Evaluation, Status, evaluate, evaluate_fairly};

const SITES: [(&str, &str); 6] = [
    ("shopping", "http://localhost:7770"),
    ("shopping_admin", "http://localhost:7780/admin"),
    ("reddit", "http://localhost:9999"),
    ("gitlab", "http://localhost:8023"),
    ("map", "http://localhost:3000"),
    (
        "wikipedia",
        "http://localhost:8888/wikipedia_en_all_maxi_2022-05/A/User:The_other_Kiwix_guy/Landing",
    ),
];

/// `task` is as the task file has it.
fn evaluators(task: &Value) -> Vec<VerifiedEvaluator> {
    let site = |name: &Value| {
        let (name, url) = SITES.iter().find(|(known, _)| name == known).unwrap();
        (format!("__{}__", name.to_uppercase()), url.to_string())
    };
    let evaluator = |definition: &Value| VerifiedEvaluator {
        definition: definition.as_object().unwrap().clone(),
        task_type: task["eval"][0]["expected"]["task_type"].as_str().unwrap().into(),
        task_revision: 1,
        sites: task["sites"].as_array().unwrap().iter().map(site).collect(),
    };
    task["eval"].as_array().unwrap().iter().map(evaluator).collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Verdict {
    Pass,
    Fail,
    Error,
    Undecided,
}

/// Once the evaluation is seen to explain itself in a line.
fn verdict(evaluation: &Evaluation) -> Verdict {
    assert_eq!(evaluation.faults.is_empty(), evaluation.status == Status::Success);
    for (_, line) in &evaluation.faults {
        assert!(line.len() > 20 && line.len() < 2000 && !line.contains('\n'), "{line:?}");
    }
    match evaluation.status {
        _ if evaluation.undecided => Verdict::Undecided,
        Status::Success => Verdict::Pass,
        Status::Failure => Verdict::Fail,
        Status::Error => Verdict::Error,
    }
}

fn officially(evaluator: &VerifiedEvaluator, response: &str, trace: &[TraceEntry]) -> Verdict {
    verdict(&evaluate(evaluator, response, trace))
}

fn fairly(evaluator: &VerifiedEvaluator, response: &str, trace: &[TraceEntry]) -> Verdict {
    verdict(&evaluate_fairly(evaluator, &Attempt { response, trace, address: None }))
}

type Rules = fn(&VerifiedEvaluator, &str, &[TraceEntry]) -> Verdict;

const GITLAB: &str = "http://localhost:8023";

fn evaluator(task_type: &str, definition: Value) -> VerifiedEvaluator {
    let first = json!({ "expected": { "task_type": task_type } });
    evaluators(&json!({ "sites": ["gitlab", "reddit"], "eval": [first, definition] })).remove(1)
}

fn expecting(task_type: &str, status: &str, data: Value, schema: Value) -> VerifiedEvaluator {
    let expected = json!({ "task_type": task_type, "status": status, "retrieved_data": data });
    let name = "AgentResponseEvaluator";
    evaluator(
        task_type,
        json!({ "evaluator": name, "results_schema": schema, "expected": expected }),
    )
}

fn retrieving(item_schema: Value, data: Value) -> VerifiedEvaluator {
    expecting("retrieve", "SUCCESS", data, json!({ "type": "array", "items": item_schema }))
}

fn retrieved(data: Value) -> String {
    json!({ "task_type": "RETRIEVE", "status": "SUCCESS", "retrieved_data": data }).to_string()
}

/// `cases` are lists of single values that must pass, fail and, if given, stay undecided.
#[track_caller]
fn check_values(rules: Rules, kind: &str, expected: Value, cases: Value) {
    let evaluator = retrieving(json!({ "format": kind }), json!([expected]));
    check_data(rules, &evaluator, cases, |value| json!([value]));
}

#[track_caller]
fn check_data(
    rules: Rules,
    evaluator: &VerifiedEvaluator,
    cases: Value,
    data: fn(&Value) -> Value,
) {
    let mut wrong = Vec::new();
    let verdicts = [Verdict::Pass, Verdict::Fail, Verdict::Undecided];
    for (wanted, values) in verdicts.into_iter().zip(cases.as_array().unwrap()) {
        for value in values.as_array().unwrap() {
            let found = rules(evaluator, &retrieved(data(value)), &[]);
            if found != wanted {
                wrong.push(format!("{value}: {found:?}, not {wanted:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// `options` are the keys beside `expected`.
fn network(task_type: &str, expected: Value, mut options: Value) -> VerifiedEvaluator {
    options["evaluator"] = "NetworkEventEvaluator".into();
    options["expected"] = expected;
    evaluator(task_type, options)
}

/// A check of a `POST` to `/save`.
fn posting(post_data: Value, options: Value) -> VerifiedEvaluator {
    let expected =
        json!({ "url": "__GITLAB__/save", "http_method": "POST", "post_data": post_data });
    network("mutate", expected, options)
}

const FORM: &str = "application/x-www-form-urlencoded";
const JSON: &str = "application/json";

fn get(path: &str, headers: &[(&str, &str)]) -> TraceEntry {
    let request_headers =
        headers.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let url = format!("{GITLAB}{path}");
    TraceEntry { method: "GET".into(), url, request_headers, status: 200, ..TraceEntry::default() }
}

fn page(path: &str) -> TraceEntry {
    get(path, &[("Accept", "text/html,*/*")])
}

fn body(mime_type: &str, text: &str) -> Option<TraceBody> {
    Some(TraceBody { mime_type: mime_type.into(), text: text.into(), truncated: false })
}

fn post(path: &str, mime_type: &str, text: &str) -> TraceEntry {
    TraceEntry { method: "POST".into(), request_body: body(mime_type, text), ..get(path, &[]) }
}

fn answered(status: i32, entry: TraceEntry) -> TraceEntry {
    TraceEntry { status, ..entry }
}
