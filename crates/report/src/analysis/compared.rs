//! The figures of a comparison.

use serde::{Deserialize, Serialize};
use tiltyard_model::{ActorKind, AttemptId, Verdict};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Cohort, Passes};

/// Two sides on the tasks that both attempted. Every task weighs the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Comparison {
    pub a: ComparedSide,
    pub b: ComparedSide,
    /// Shared tasks.
    pub n: u32,
    pub templates: u32,
    /// A's `rate` less B's.
    pub difference: f64,
    /// It respects clustering by template and participant.
    pub interval: [f64; 2],
    /// Exact and two-sided. With several attempts at a task, it is the sign-flip test, which
    /// weighs each task by its difference.
    pub mcnemar_p: f64,
    /// Tasks that A passed in most of its attempts and B failed in most of its own.
    pub a_better: u32,
    pub b_better: u32,
    /// A's `rate` as a share of B's. Absent if that is 0.
    pub share: Option<f64>,
    /// Absent if `share` is.
    pub share_interval: Option<[f64; 2]>,
    /// The tasks that `a_better` and `b_better` count, by id.
    pub flipped: Vec<Flip>,
    /// What is not like for like. It must be shown beside the number, as must `caveats`.
    pub differences: Vec<Mismatch>,
    pub caveats: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ComparedSide {
    /// An actor's name, `humans`, `scripted` or a run's id.
    pub name: String,
    /// The actor, if it is a run.
    pub run_by: Option<String>,
    /// Scripted participants are agents here, since they are not people.
    pub kind: ActorKind,
    pub scripted: bool,
    pub suite: String,
    pub suite_hash: String,
    /// The mean over shared tasks of its pass rate on each.
    pub rate: f64,
    /// Of `rate`. It respects clustering by template and participant.
    pub interval: [f64; 2],
    /// On shared tasks.
    pub attempts: Passes,
    /// How many of `attempts` were imported.
    pub imported: u32,
    pub actors: u32,
    /// Tasks that only this side attempted, which are left out.
    pub unshared_tasks: u32,
    /// All of its figures on the shared tasks alone. Absent in a report, which has its cohort.
    pub figures: Option<Box<Cohort>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Flip {
    pub task: String,
    pub intent: Option<String>,
    pub a: Verdict,
    pub b: Verdict,
    /// For A and for B, an attempt that has that side's verdict. Absent if it was imported.
    pub attempts: [Option<AttemptId>; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Mismatch {
    /// `suite`, `source`, `rules`, `judge`, `limits`, `browser`, `viewport`, `briefing`, `sites`
    /// or `version`.
    pub what: String,
    pub a: String,
    pub b: String,
}
