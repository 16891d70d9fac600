//! An attempt that a proof has played.

use tiltyard_model::{AttemptEnd, AttemptId, Conduct, Evidence, RowChange, SiteVersion};
use tiltyard_store::spoils;

use super::ProofFootage;
use crate::AppError;

pub(super) struct Played {
    pub id: AttemptId,
    pub sites: Vec<SiteVersion>,
    pub end: AttemptEnd,
    pub conduct: Option<Result<Conduct, String>>,
    pub inherited: Vec<RowChange>,
    /// From step 0, which has no action.
    pub steps: Vec<PlayedStep>,
}

pub(super) struct PlayedStep {
    pub action: String,
    /// Which of the template's steps sent it.
    pub written_at: Option<u32>,
    pub url: String,
    pub changes: Vec<RowChange>,
    /// It led to a request that may change a site.
    pub sent_something: bool,
}

impl Played {
    /// With those that it inherited.
    pub fn changes_before(&self, step: usize) -> Vec<RowChange> {
        let own = self.steps.iter().take(step).flat_map(|step| &step.changes);
        self.inherited.iter().chain(own).cloned().collect()
    }

    pub fn footage(&self, steps: usize) -> ProofFootage {
        let steps = steps.min(self.steps.len()) as u32;
        ProofFootage { attempt: self.id, steps, has_own_checks: true }
    }

    /// The cause, if the harness or a site broke.
    pub fn fault(&self) -> Option<String> {
        let cause = self.end.detail.as_deref().unwrap_or("the attempt was interrupted");
        spoils(self.end.ending).then(|| cause.to_owned())
    }

    /// What a fault left would fail any check, and so prove nothing.
    pub fn evidence(&self) -> Result<Evidence, AppError> {
        match self.fault() {
            Some(cause) => Err(AppError::Unavailable(cause)),
            None => Ok(self.end.evidence.clone()),
        }
    }
}
