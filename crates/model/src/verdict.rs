//! How an attempt is judged, and what comes of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rules {
    /// As WebArena's own evaluator scores, quirks included.
    Webarena,
    /// Typed comparison, for any task.
    Fair,
    /// As WebArena-Verified's own evaluator scores, quirks included.
    Verified,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Fail,
    /// Evidence or a judge is missing, or the harness or a site broke. Never a silent failure.
    Undecided,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Score {
    pub rules: Rules,
    pub verdict: Verdict,
    /// Why it is undecided.
    pub cause: Option<String>,
    /// One for each of the task's checks, in order.
    pub checks: Vec<CheckResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct CheckResult {
    pub label: String,
    pub verdict: Verdict,
    pub expected: String,
    pub actual: String,
    /// Why it failed or is undecided, in a line.
    pub note: Option<String>,
}
