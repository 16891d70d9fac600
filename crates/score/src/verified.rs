//! WebArena-Verified's checks, under its own rules and under `fair`.

use serde_json::Value;
use tiltyard_model::{Evidence, Reading, Rules, VerifiedEvaluator};
use tiltyard_verified::{Attempt, Evaluation, Status, evaluate, evaluate_fairly};

use crate::describe::actual_text;
use crate::finding::Finding;

/// The finding, and the actual value in words.
pub(crate) fn assess(
    evaluator: &VerifiedEvaluator,
    _intent: &str,
    evidence: &Evidence,
    rules: Rules,
) -> (Finding, String) {
    let attempt = match attempt(evaluator, evidence) {
        Ok(attempt) => attempt,
        Err(finding) => return (finding, "(not recorded)".to_owned()),
    };
    let evaluation = match rules {
        Rules::Fair => evaluate_fairly(evaluator, &attempt),
        Rules::Verified | Rules::Webarena => evaluate(evaluator, attempt.response, attempt.trace),
    };
    let actual = match evaluation.actual.as_array() {
        _ if !reads_network(evaluator) => actual_text(attempt.response),
        Some(examined) if !examined.is_empty() => {
            actual_text(&examined.iter().map(request).collect::<Vec<_>>().join("\n"))
        }
        _ => "(no such request)".to_owned(),
    };
    (finding(&evaluation), actual)
}

pub(crate) fn expected(evaluator: &VerifiedEvaluator) -> String {
    let definition = &evaluator.definition;
    let expected = definition.get("expected").unwrap_or(&Value::Null);
    let is_set = |key| definition.get(key) == Some(&Value::Bool(true));
    if !reads_network(evaluator) {
        let order = if is_set("ordered") { " (in this order)" } else { "" };
        return format!("{expected}{order}");
    } else if is_set("should_not_exist") {
        return format!("No {}", method_and_url(expected));
    }
    let details = expected.as_object().into_iter().flatten();
    let details = details
        .filter(|(key, _)| !["url", "http_method", "response_status"].contains(&key.as_str()));
    details.fold(request(expected), |line, (key, value)| format!("{line}; {key} {value}"))
}

fn reads_network(evaluator: &VerifiedEvaluator) -> bool {
    evaluator.definition.get("evaluator").is_some_and(|name| name == "NetworkEventEvaluator")
}

/// Each check needs only what it reads.
fn attempt<'a>(
    evaluator: &VerifiedEvaluator,
    evidence: &'a Evidence,
) -> Result<Attempt<'a>, Finding> {
    if !reads_network(evaluator) {
        let missing = || Finding::undecided("The response was not recorded.");
        let response = evidence.answer.as_deref().ok_or_else(missing)?;
        return Ok(Attempt { response, ..Attempt::default() });
    }
    let broken = evidence.readings.values().find_map(|reading| match reading {
        Reading::Failed(cause) => Some(Finding::Broken(cause.clone())),
        _ => None,
    });
    let trace = evidence.trace().ok_or(Finding::undecided("The requests were not recorded."));
    let address = evidence.url.as_deref().filter(|url| !url.is_empty());
    Ok(Attempt { trace: broken.map_or(trace, Err)?, address, ..Attempt::default() })
}

fn finding(evaluation: &Evaluation) -> Finding {
    let lines: Vec<_> = evaluation.faults.iter().map(|(_, line)| line.as_str()).collect();
    let note = lines.join("; ");
    match evaluation.status {
        Status::Success => Finding::Pass,
        _ if evaluation.undecided => Finding::Undecided(format!("{note}.")),
        Status::Failure => Finding::Fail(format!("{note}.")),
        Status::Error => Finding::Fail(format!("{note}. The official scorer calls this an error.")),
    }
}

fn request(request: &Value) -> String {
    match request["response_status"].as_i64().unwrap_or(200) {
        -1 => format!("{}, with no response", method_and_url(request)),
        status => format!("{}, status {status}", method_and_url(request)),
    }
}

fn method_and_url(request: &Value) -> String {
    let url = &request["url"];
    let urls = url.as_array().map_or(std::slice::from_ref(url), Vec::as_slice);
    let urls: Vec<_> = urls.iter().filter_map(Value::as_str).collect();
    format!("{} {}", request["http_method"].as_str().unwrap_or("GET"), urls.join(" or "))
}
