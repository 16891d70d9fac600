//! Views that add conduct, chains and briefings to tasks and attempts.

use serde::Serialize;
use tiltyard_model::{AttemptId, Conduct};
use tiltyard_store::{AgentRecord, Marks, Participation};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{AttemptDetail, TaskCard};

/// Where a task stands among those that are taken in order on one continuing world.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ChainPlace {
    pub name: String,
    /// The ids of its tasks, in order.
    pub tasks: Vec<String>,
    /// This task's index among them, from 0.
    pub position: usize,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TaskEntry {
    #[serde(flatten)]
    pub card: TaskCard,
    /// The WebArena templates that need the same skill.
    pub covers: Vec<u32>,
    pub chain: Option<ChainPlace>,
    /// The earlier task of its chain that the person has yet to do.
    pub do_first: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AttemptReport {
    #[serde(flatten)]
    pub detail: AttemptDetail,
    pub suite_hash: String,
    pub marks: Marks,
    /// Absent until the attempt has ended, and off the built-in sites.
    pub conduct: Option<Conduct>,
    /// Why the conduct could not be worked out.
    pub conduct_problem: Option<String>,
    /// Absent unless the task is in the open suite.
    pub chain: Option<ChainPlace>,
    /// The attempt whose world it began on.
    pub follows: Option<AttemptId>,
    /// In the order of each step's `checks`. Empty while those are hidden.
    pub check_labels: Vec<String>,
    /// Absent unless a study's participant made it.
    pub participation: Option<Participation>,
    pub agent: AgentRecord,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Briefing {
    /// Agents in new runs are told that some tasks are impossible.
    pub tell_impossible: bool,
    /// What is then added to each intent.
    pub notice: String,
}
