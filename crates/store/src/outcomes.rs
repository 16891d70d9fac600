//! The results that reports count, stored and imported. What many attempts share is read once, and
//! an [`Outcome`] holds its place in a list, so that 100,000 of them are quick to read and group.

mod load;
mod participants;

pub(crate) use participants::IS_EXCLUDED;
pub use participants::{Enrolled, StandingExclusion, StudyPeople};
use tiltyard_model::{
    ActorKind, ActorName, AgentProfile, AttemptId, Conditions, Rules, RunId, SuiteId, TaskKind,
    Verdict,
};

use crate::{Scorecard, Store, StoreError};

/// The suite hash of imported results whose suite was not given.
pub const UNKNOWN_SUITE: &str = "imported";

/// Which results to read. With neither part, all; imported ones belong to no study and no run.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scope {
    /// A study's id: its participants' attempts, and its runs unless `run` is given.
    pub study: Option<String>,
    pub run: Option<RunId>,
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcomes {
    /// Oldest first, and then the imported ones. Of a slot's attempts, only the one that counts.
    pub rows: Vec<Outcome>,
    pub suites: Vec<SuiteId>,
    pub entrants: Vec<Entrant>,
    pub tasks: Vec<AttemptedTask>,
    pub runs: Vec<RunId>,
    /// For each of `runs`, its slots that have no attempt yet.
    pub unattempted: Vec<u32>,
    pub gradings: Vec<Grading>,
    pub settings: Vec<Setting>,
}

/// One actor on one suite. A participant is another one in each study.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entrant {
    /// A scripted participant's kind is `agent`, so that nothing takes them for a person.
    pub actor: ActorName,
    pub suite: usize,
    /// A participant's id.
    pub participant: Option<String>,
    /// The name of a participant's study.
    pub study: Option<String>,
    pub scripted: bool,
    pub imported: bool,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct AttemptedTask {
    pub id: String,
    pub suite: usize,
    /// What follows may be unknown for a task with imported results only.
    pub template: Option<String>,
    /// The same number for the tasks of one template, and one of its own for a task with none.
    pub cluster: usize,
    pub intent: Option<String>,
    pub kind: Option<TaskKind>,
    pub sites: Vec<String>,
}

/// The verdicts on a stored attempt.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Grading {
    /// Those that it was made under.
    pub rules: Rules,
    /// Its verdicts have no cause, and no checks unless a judge had a part in them.
    pub card: Scorecard,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    pub conditions: Conditions,
    pub told_of_impossible: bool,
    /// Absent for a person, and for an attempt that ended before its agent was described.
    pub agent: Option<AgentProfile>,
}

/// Why an attempt is in no rate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Apart {
    Pilot,
    Practice,
    Excluded,
    Interrupted,
    Broken,
    Assisted,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Absent for an imported result, as are `grading` and `setting`.
    pub attempt: Option<AttemptId>,
    pub entrant: usize,
    pub task: usize,
    pub run: Option<usize>,
    pub grading: Option<usize>,
    pub setting: Option<usize>,
    pub apart: Option<Apart>,
    /// Under its own rules.
    pub verdict: Verdict,
    /// The actor said that the task cannot be done.
    pub declined: bool,
    pub abandoned: bool,
    /// Absent where side effects are not known.
    pub did_harm: Option<bool>,
    pub measures: Measures,
    pub tags: Vec<String>,
}

/// Each is absent where it is not known.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    pub seconds: Option<f64>,
    pub active_seconds: Option<f64>,
    pub steps: Option<f64>,
    pub tokens: Option<f64>,
    pub cost_usd: Option<f64>,
    pub progress: Option<f64>,
    pub side_effects: Option<f64>,
    pub confidence: Option<f64>,
    pub difficulty: Option<f64>,
}

impl Scope {
    pub fn new(study: Option<String>, run: Option<RunId>) -> Self {
        Self { study, run }
    }
}

impl Entrant {
    pub fn is_person(&self) -> bool {
        self.actor.kind == ActorKind::Human
    }
}

impl Outcomes {
    /// Each entrant's rows, in the order of `entrants`.
    pub fn by_entrant(&self) -> Vec<Vec<&Outcome>> {
        let mut groups = vec![Vec::new(); self.entrants.len()];
        for row in &self.rows {
            groups[row.entrant].push(row);
        }
        groups
    }
}

impl Store {
    pub async fn outcomes(&self, scope: &Scope) -> Result<Outcomes, StoreError> {
        let scope = scope.clone();
        self.read(move |db, _| Ok(load::outcomes(db, &scope)?)).await
    }
}
