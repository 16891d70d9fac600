//! What a proof found, trial by trial.

use serde::Serialize;
use tiltyard_model::{AttemptId, CheckResult, SiteVersion};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TaskProof {
    pub id: String,
    pub intent: String,
    /// The worst of its trials'.
    pub finding: ProofFinding,
    pub trials: Vec<ProofTrial>,
    /// As its solution met them.
    #[serde(skip)]
    pub(crate) sites: Vec<SiteVersion>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProofFinding {
    /// What should have happened did.
    Right,
    /// The harness, a site or a judge broke or is missing. That says nothing of the task.
    Unknown,
    Wrong,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ProofTrial {
    pub kind: ProofTrialKind,
    pub title: String,
    /// It goes on from "It should".
    pub should: String,
    pub happened: String,
    pub finding: ProofFinding,
    pub hint: Option<String>,
    pub checks: Vec<CheckResult>,
    /// The answer that was judged.
    pub answer: Option<String>,
    /// The one of the template's `solution.steps` to look at, from 0.
    pub step: Option<u32>,
    /// The names of the side effects.
    pub effects: Vec<String>,
    pub footage: Option<ProofFootage>,
    /// As `tasks validate` words them.
    #[serde(skip)]
    pub(crate) problems: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProofTrialKind {
    Solution,
    Nothing,
    Intent,
    CannotBeDone,
    SideEffects,
    Checkpoint,
    Candidates,
    Cut,
    Sibling,
    /// The trials that a fault kept from being made.
    Rest,
}

/// The steps that show a trial. One that was judged with no browser borrows a solution's.
#[derive(Debug, Clone, Copy, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ProofFootage {
    pub attempt: AttemptId,
    /// How many of its steps belong to the trial, with step 0.
    pub steps: u32,
    /// False if the steps' live checks are another task's.
    pub has_own_checks: bool,
}

impl TaskProof {
    pub(crate) fn problems(&self) -> Vec<String> {
        self.trials.iter().flat_map(|trial| trial.problems.clone()).collect()
    }

    /// The cause, if that is all there is to tell.
    pub(crate) fn why_unknown(&self) -> Option<&str> {
        let unknown = self.trials.iter().find(|trial| trial.finding == ProofFinding::Unknown);
        unknown.filter(|_| self.finding == ProofFinding::Unknown).map(|trial| &*trial.happened)
    }
}

impl ProofTrial {
    /// It is right until it is told otherwise.
    pub(super) fn new(kind: ProofTrialKind, title: &str, should: &str, happened: &str) -> Self {
        Self {
            kind,
            title: title.into(),
            should: should.into(),
            happened: happened.into(),
            finding: ProofFinding::Right,
            hint: None,
            checks: Vec::new(),
            answer: None,
            step: None,
            effects: Vec::new(),
            footage: None,
            problems: Vec::new(),
        }
    }

    pub(super) fn wrong(&mut self, problem: String, hint: impl Into<String>) {
        (self.finding, self.hint) = (ProofFinding::Wrong, Some(hint.into()));
        self.problems.push(problem);
    }

    pub(super) fn unknown(&mut self, problem: String, cause: &str, hint: &str) {
        (self.finding, self.hint) = (ProofFinding::Unknown, Some(hint.into()));
        self.happened = cause.into();
        self.problems.push(problem);
    }
}
