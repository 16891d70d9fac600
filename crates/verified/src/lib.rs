//! WebArena-Verified's evaluators, and the same checks under `fair` rules. They do no I/O and read
//! no clock.

mod context;
mod definition;
mod fair;
mod fold;
mod network;
mod outcome;
mod pattern;
mod python;
mod response;
mod schema;
mod sites;
mod structure;
mod transliterate;
mod url;
mod value;

use serde_json::{Map, Value};
use tiltyard_model::{TraceEntry, VerifiedEvaluator};

use crate::context::{Context, Mode};
use crate::definition::Definition;
pub use crate::network::is_static;
use crate::outcome::Outcome;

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
    /// The response, or a list of the requests that were examined.
    pub actual: Value,
    pub actual_normalized: Value,
    /// Each reason why it is not a success, as a short name and a line.
    pub faults: Vec<(String, String)>,
    /// The status is `Error` only because the rules cannot tell: evidence was cut off or redacted,
    /// a limit was reached, or `fair` rules are in doubt.
    pub undecided: bool,
}

/// What `fair` rules may know of an attempt.
#[derive(Debug, Clone, Copy, Default)]
pub struct Attempt<'a> {
    pub response: &'a str,
    pub trace: &'a [TraceEntry],
    /// The active tab's last address, if it was recorded.
    pub address: Option<&'a str>,
}

/// Why an entry of `eval` is not an evaluator that can be run.
pub fn validate(definition: &Map<String, Value>) -> Result<(), String> {
    Definition::read(definition).map(drop)
}

/// `response` is the text of `agent_response.json`.
pub fn evaluate(evaluator: &VerifiedEvaluator, response: &str, trace: &[TraceEntry]) -> Evaluation {
    run(evaluator, |definition, seen| {
        let context = Context::new(&evaluator.sites, Mode::Official);
        match definition {
            Definition::Response(check) => response::evaluate(check, response, &context, seen),
            Definition::Network(check) => {
                network::evaluate(check, navigates(evaluator), trace, &context, seen)
            }
        }
    })
}

/// The true verdict instead of the official one. `Error` is always undecided here, since a check
/// that cannot be run says nothing of the attempt.
pub fn evaluate_fairly(evaluator: &VerifiedEvaluator, attempt: &Attempt) -> Evaluation {
    let evaluation = run(evaluator, |definition, seen| match definition {
        Definition::Response(check) => {
            let context = Context::new(&evaluator.sites, Mode::FairAnswer);
            fair::response::evaluate(check, attempt, &context, seen)
        }
        Definition::Network(check) => {
            let context = Context::new(&evaluator.sites, Mode::FairRequest);
            fair::requests::evaluate(check, navigates(evaluator), attempt, &context, seen)
        }
    });
    Evaluation { undecided: evaluation.status == Status::Error, ..evaluation }
}

/// What an evaluator looked at.
#[derive(Default)]
struct Seen {
    actual: Value,
    normalized: Value,
}

fn navigates(evaluator: &VerifiedEvaluator) -> bool {
    evaluator.task_type.eq_ignore_ascii_case("navigate")
}

fn run(
    evaluator: &VerifiedEvaluator,
    compare: impl FnOnce(&Definition, &mut Seen) -> Result<Outcome, String>,
) -> Evaluation {
    let mut seen = Seen::default();
    let outcome = Definition::read(&evaluator.definition).and_then(|it| compare(&it, &mut seen));
    let undecided = matches!(outcome, Ok(Outcome::Unknown(_)));
    let (status, fault) = match outcome {
        Ok(Outcome::Same) => (Status::Success, None),
        Ok(Outcome::Differs(line)) => (Status::Failure, Some(("mismatch", line))),
        Ok(Outcome::Unknown(line)) => (Status::Error, Some(("undecided", line))),
        Err(line) => (Status::Error, Some(("error", line))),
    };
    let one_line = |(name, line): (&str, String)| (name.into(), line.replace(['\n', '\r'], " "));
    Evaluation {
        status,
        expected: evaluator.definition.get("expected").cloned().unwrap_or_default(),
        actual: seen.actual,
        actual_normalized: seen.normalized,
        faults: fault.into_iter().map(one_line).collect(),
        undecided,
    }
}

/// A regular expression written in this crate, compiled once.
macro_rules! compiled {
    ($source:expr) => {{
        static COMPILED: std::sync::LazyLock<::regex::Regex> = std::sync::LazyLock::new(|| {
            ::regex::Regex::new($source).expect("the pattern is valid")
        });
        &*COMPILED
    }};
}
pub(crate) use compiled;
