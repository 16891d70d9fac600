//! What is recorded of runs, attempts and steps. Times that end in `_at_ms` count from the Unix epoch.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    ActorKind, ActorName, AttemptId, Evidence, Exchange, Limits, RowChange, Rules, RunId, Score,
    SuiteId, Task, Verdict, Viewport,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The actor sees the checks change.
    Practice,
    /// Checks are recorded, but hidden until the end.
    Measured,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub id: RunId,
    pub actor: ActorName,
    pub suite: SuiteId,
    pub started_at_ms: i64,
    /// An open run takes attempts as a client of the HTTP API asks for them.
    pub open: bool,
}

/// One attempt that a run owes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    pub task: String,
    pub repeat: u32,
}

/// All that is known of an attempt when it begins.
#[derive(Debug, Clone, PartialEq)]
pub struct AttemptStart {
    pub id: AttemptId,
    /// The run, and which repeat of the task this is in it.
    pub slot: Option<(RunId, u32)>,
    pub actor: ActorName,
    pub suite: SuiteId,
    pub task: Task,
    pub conditions: Conditions,
    pub started_at_ms: i64,
}

/// What must be alike before two attempts are compared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Conditions {
    pub mode: Mode,
    pub rules: Rules,
    pub limits: Limits,
    pub viewport: Viewport,
    /// The backend and its version.
    pub browser: String,
    pub sites: Vec<SiteVersion>,
    /// Tiltyard's own version.
    pub harness: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct SiteVersion {
    pub name: String,
    /// The world's version for a built-in site; the address of an attached one.
    pub version: String,
    /// Other attempts could see and change the same data.
    pub shared_state: bool,
}

/// An action and what followed it. Step 0 has no action: it holds the first observation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Step {
    pub index: u32,
    /// Who held control.
    pub by: ActorKind,
    /// As an agent would send it, with passwords masked.
    pub action: String,
    /// The element acted on, such as `link 'Next page'`.
    pub target: Option<String>,
    pub error: Option<String>,
    /// From the attempt's start to the action.
    pub elapsed_ms: u64,
    /// From the action to its observation.
    pub took_ms: u64,
    pub url: String,
    pub settled: bool,
    pub reasoning: Option<String>,
    pub tokens: Option<u64>,
    pub cost: Option<f64>,
    /// The live checks after this step, in the task's order.
    pub checks: Vec<Verdict>,
}

/// The bulky parts of a step.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StepDetail {
    pub tree: Option<String>,
    /// PNG.
    pub screenshot: Option<Vec<u8>>,
    /// The rows that changed since the step before.
    pub changes: Vec<RowChange>,
    /// The requests that ended since the step before.
    pub requests: Vec<Exchange>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Answered,
    /// The actor said that the task cannot be done.
    Infeasible,
    Abandoned,
    StepLimit,
    TimeLimit,
    RepeatLimit,
    ParseFailures,
    /// The actor hung the page, which is the actor's own result.
    PageHung,
    /// The harness, the browser or a site broke. A run tries again.
    Fault,
    /// Tiltyard stopped before the attempt ended.
    Interrupted,
}

#[derive(Debug, Clone, PartialEq)]
pub struct AttemptEnd {
    pub ending: Ending,
    /// The ending in a sentence, where there is more to say.
    pub detail: Option<String>,
    pub elapsed_ms: u64,
    pub evidence: Evidence,
    pub score: Score,
}

/// What stands for a typed password. Stored attempts hold it, so it is as fixed as their format.
pub const PASSWORD_MASK: &str = "••••••••";
