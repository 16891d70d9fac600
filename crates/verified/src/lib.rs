//! WebArena-Verified's evaluators. They do no I/O.

use serde_json::{Map, Value};
use tiltyard_model::{TraceEntry, VerifiedEvaluator};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    /// Upstream's evaluator would raise an exception, which scores 0.
    Error,
}

/// One evaluator's result, with what `eval_result.json` says of it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    pub status: Status,
    pub expected: Value,
    pub actual: Value,
    pub actual_normalized: Value,
    /// Each reason why it is not a success, as a short name and a line.
    pub faults: Vec<(String, String)>,
}

/// Why an entry of `eval` is not an evaluator that can be run.
pub fn validate(_definition: &Map<String, Value>) -> Result<(), String> {
    Ok(())
}

/// `response` is the text of `agent_response.json`.
pub fn evaluate(
    _evaluator: &VerifiedEvaluator,
    _response: &str,
    _trace: &[TraceEntry],
) -> Evaluation {
    let faults = vec![("unwritten".into(), "These rules are not written yet.".into())];
    let nothing = || Value::Null;
    Evaluation {
        status: Status::Error,
        expected: nothing(),
        actual: nothing(),
        actual_normalized: nothing(),
        faults,
    }
}
