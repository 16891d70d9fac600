//! The figures of a report, which `docs/statistics.md` defines. Shares run from 0 to 1, and every
//! interval is a 95% one. `tiltyard_app::report::{analysis, compare}` make them.

mod cohort;
mod compared;
mod comparison;
mod counts;
mod methods;
mod setup;
mod suites;

use serde::{Deserialize, Serialize};
use tiltyard_model::{Rules, TaskKind};
pub use tiltyard_store::{Rate, Scoreboard};
use ts_rs::TS;
use utoipa::ToSchema;

pub(crate) use self::counts::word;
use self::counts::{by_task, commonest_first, task_order};
pub use self::{
    cohort::{NOT_KNOWN, scoreboard},
    compared::{ComparedSide, Comparison, Flip, Mismatch},
    comparison::Side,
    counts::{counted, distinct},
    methods::{AnswerTally, BackgroundTally, ExclusionFacts, StudyFacts},
    suites::{HUMANS, SCRIPTED},
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Analysis {
    /// The name of the study that it is limited to.
    pub study: Option<String>,
    /// The id of the run that it is limited to.
    pub run: Option<String>,
    /// Suites are never pooled.
    pub suites: Vec<SuiteAnalysis>,
    /// For the methods section: the studies that the attempts come from.
    pub studies: Vec<StudyFacts>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct SuiteAnalysis {
    pub suite: String,
    /// `imported` for imported results whose suite was not given.
    pub suite_hash: String,
    pub seed: Option<String>,
    /// What must be said beside a score on this suite.
    pub label: Option<String>,
    /// `humans` and `scripted` where there are any, then each agent, then each participant.
    pub cohorts: Vec<Cohort>,
    /// Each agent (A) against `humans` and against `scripted` (B), where they share tasks.
    pub comparisons: Vec<Comparison>,
    /// Those with a counted attempt, by id.
    pub tasks: Vec<TaskFigures>,
    /// Those of `tasks` that every person failed, most attempts first.
    pub suspect_tasks: Vec<TaskFigures>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CohortRole {
    /// All people.
    Humans,
    /// All scripted participants. This is not human data.
    Scripted,
    Agent,
    Person,
    /// One participant whose input a program gave. This is not human data.
    ScriptedParticipant,
}

/// The figures of one actor, or of a pool of them, on one suite.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Cohort {
    pub name: String,
    pub role: CohortRole,
    /// The study of a single participant.
    pub study: Option<String>,
    /// How many of `estimate.n` were imported, and so were not scored here.
    pub imported: u32,
    /// Under the attempts' own rules, as is all that follows but `board`.
    pub estimate: Estimate,
    /// Official and fair scores side by side. It is empty for imported results.
    pub board: Scoreboard,
    pub apart: CountedApart,
    /// A task on two sites counts under both. Empty where sites are not known.
    pub by_site: Vec<Breakdown>,
    pub by_kind: Vec<Breakdown>,
    /// From k = 1, up to the most attempts that a task had, or 10.
    pub repeats: Vec<PassK>,
    pub effort: Effort,
    /// Success against time allowed, by rising time. Empty where no time is known.
    pub by_time: Vec<TimePoint>,
    /// Absent where the tasks' kinds are not known.
    pub giving_up: Option<GivingUp>,
    /// Commonest first.
    pub tags: Vec<TagTally>,
    pub setup: Setup,
}

/// A rate with both its intervals.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Estimate {
    #[serde(flatten)]
    pub rate: Rate,
    /// It respects clustering by template and, in a pool, by participant.
    pub clustered: [f64; 2],
    pub tasks: u32,
    pub templates: u32,
    /// 1 unless it is a pool.
    pub actors: u32,
    /// What must be said beside `clustered`, such as that it errs wide with few participants.
    pub caveat: Option<String>,
}

/// Attempts that are in no rate. Each is under the first of these that fits it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct CountedApart {
    pub pilot: u32,
    pub practice: u32,
    pub excluded: u32,
    /// A participant's. Outside studies they count as undecided until the task is attempted again.
    pub interrupted: u32,
    /// A participant's, for which another task stood in.
    pub broken: u32,
    pub assisted: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Breakdown {
    /// The site, or the kind of task.
    pub name: String,
    pub estimate: Estimate,
    /// It has fewer than 30 attempts or 10 templates.
    pub too_small: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct PassK {
    pub k: u32,
    /// Those with at least k attempts, over which the next two are means.
    pub tasks: u32,
    /// pass@k: the chance that any of k attempts passes.
    pub pass_at_k: f64,
    /// pass^k: the chance that all of k attempts pass.
    pub pass_all_k: f64,
}

/// Each part is over the counted attempts for which it is known, and absent if there are none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Effort {
    /// On the clock, so without breaks.
    pub seconds: Option<Spread>,
    /// A participant's, without idle and out-of-focus time.
    pub active_seconds: Option<Spread>,
    pub steps: Option<Spread>,
    pub tokens: Option<Spread>,
    pub cost_usd: Option<Spread>,
    pub progress: Option<Spread>,
    pub side_effects: Option<Spread>,
    /// Its `passed` are those that passed with no side effect worse than harmless.
    pub passed_without_harm: Option<Rate>,
    /// Out of the `n` of `passed_without_harm`.
    pub did_harm: u32,
    /// From 1 to 5, as is `difficulty`.
    pub confidence: Option<Spread>,
    pub difficulty: Option<Spread>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Spread {
    pub n: u32,
    pub total: f64,
    pub mean: f64,
    pub median: f64,
    /// The first and the third.
    pub quartiles: [f64; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TimePoint {
    pub seconds: f64,
    /// The share of timed attempts that had passed by then.
    pub rate: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct GivingUp {
    /// The rate on impossible tasks.
    pub impossible: Rate,
    /// Of attempts at possible tasks; its `passed` are those that said "can't be done".
    pub false_give_ups: Rate,
    /// Attempts at possible tasks that were abandoned with no such claim.
    pub abandoned: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TagTally {
    pub tag: String,
    /// How many counted attempts have it.
    pub attempts: u32,
}

/// The different values among the counted attempts, in words. Imported results have none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Setup {
    pub rules: Vec<Rules>,
    pub limits: Vec<String>,
    pub browsers: Vec<String>,
    pub viewports: Vec<String>,
    /// Whether the actor was told that some tasks are impossible.
    pub briefings: Vec<String>,
    /// Each with its version.
    pub sites: Vec<String>,
    /// Tiltyard's versions.
    pub harnesses: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TaskFigures {
    pub task: String,
    /// Empty if it is not known.
    pub template: String,
    pub intent: Option<String>,
    pub kind: Option<TaskKind>,
    pub sites: Vec<String>,
    pub humans: Passes,
    pub scripted: Passes,
    pub agents: Passes,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Passes {
    pub n: u32,
    pub passed: u32,
    pub undecided: u32,
}
