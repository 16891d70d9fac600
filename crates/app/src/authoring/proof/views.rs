//! What the pages and `tasks status` are told of proofs.

use serde::{Deserialize, Serialize};
use tiltyard_model::{AttemptId, Verdict};
use tiltyard_store::{AgentRecord, AttemptSummary};
use ts_rs::TS;
use utoipa::ToSchema;

use super::TaskProof;
use crate::views::StepView;

#[derive(Debug, Clone, Default, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct DraftProof {
    pub state: DraftProofState,
    /// Why it is stale, unknown or absent, or what a proof on record found.
    pub cause: Option<String>,
    /// While it runs.
    pub progress: Option<ProofProgress>,
    pub ended_at_ms: Option<i64>,
    /// None if the proof is known only from its record.
    pub tasks: Vec<TaskProof>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DraftProofState {
    #[default]
    None,
    Running,
    Proven,
    Failed,
    /// The harness, a site or a judge broke or is missing.
    Unknown,
    /// The draft's meaning or a site has changed since.
    Stale,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ProofProgress {
    pub doing: String,
    /// From 0 to 1.
    pub share: f64,
    pub tasks_done: u32,
    pub tasks: u32,
}

/// As much of an attempt's report as its timeline needs.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ProofReplay {
    pub summary: AttemptSummary,
    pub steps: Vec<StepView>,
    pub check_labels: Vec<String>,
    pub agent: AgentRecord,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, TS, ToSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct SuitePlace {
    /// As for `--tasks`. Empty for the author's folder.
    pub source: String,
    /// Empty for the open suite's.
    pub seed: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct SuiteStanding {
    pub source: String,
    pub seed: String,
    /// What needs attention comes first.
    pub rows: Vec<StandingRow>,
    /// How many tasks a change of their sites has outdated, and it is safe to prove unasked.
    pub due: u32,
    /// While any suite is being proven.
    pub progress: Option<ProofProgress>,
    pub is_automatic: bool,
    /// Why the last proving stopped short.
    pub problem: Option<String>,
    pub has_window: bool,
}

/// A task, a draft that is not saved, or a file that gives no tasks.
#[derive(Debug, Clone, Default, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StandingRow {
    pub id: String,
    pub intent: String,
    pub sites: Vec<String>,
    pub standing: TaskStanding,
    /// A proof passed for this content on the present version of its sites.
    pub proven: bool,
    /// It fails, and passed before.
    pub newly_failing: bool,
    /// Why it is not proven.
    pub cause: Option<String>,
    pub problems: Vec<String>,
    /// Why the latest try at a proof came to no finding.
    pub obstacle: Option<String>,
    pub proved_at_ms: Option<i64>,
    /// Absent if it ships with Tiltyard, or is not saved.
    pub file: Option<String>,
    /// The id of a draft that holds what no file does.
    pub draft: Option<String>,
    /// Who wrote or proved it. None if that is not known.
    pub authors: Vec<String>,
    pub blind: Vec<BlindAttempt>,
    pub can_attempt: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TaskStanding {
    /// Its proof fails.
    Failing,
    Unreadable,
    /// It was proven, and then a site changed.
    Outdated,
    #[default]
    Draft,
    Proven,
    /// Another person solved it without seeing its checks.
    Blind,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct BlindAttempt {
    pub attempt: AttemptId,
    pub person: String,
    pub verdict: Verdict,
    pub at_ms: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProofScope {
    All,
    Unproven,
    /// Those that `due` counts.
    Due,
}
