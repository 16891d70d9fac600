//! WebArena-Verified's checks, under its own rules and under `fair`.

use tiltyard_model::{Evidence, Rules, VerifiedEvaluator};

use crate::finding::Finding;

/// The finding, and the actual value in words.
pub(crate) fn assess(
    _evaluator: &VerifiedEvaluator,
    _intent: &str,
    _evidence: &Evidence,
    _rules: Rules,
) -> (Finding, String) {
    (Finding::undecided("These rules are not written yet."), String::new())
}

pub(crate) fn expected(_evaluator: &VerifiedEvaluator) -> String {
    String::new()
}
