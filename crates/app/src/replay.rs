//! An attempt's requests, model calls and notes, two attempts side by side, and demonstrations for training.

mod calls;
mod demonstrations;
mod notes;
mod pair;
mod requests;

use tiltyard_model::{ActorKind, AttemptId, Mode};
use tiltyard_store::{AttemptSummary, HistoryEntry, StoredAttempt};

pub use self::{demonstrations::*, notes::*, pair::*, requests::*};
use crate::{App, AppError, history::no_attempt};

/// Of people's attempts, and as many of agents'.
const MOST_BESIDE: u32 = 50;

impl App {
    /// The latest other attempts at the same task of the same suite. Those by the other kind of
    /// actor come first.
    pub async fn attempts_beside(&self, id: AttemptId) -> Result<Vec<HistoryEntry>, AppError> {
        let kinds = match self.readable_attempt(id).await?.summary.actor.kind {
            ActorKind::Human => [ActorKind::Agent, ActorKind::Human],
            ActorKind::Agent => [ActorKind::Human, ActorKind::Agent],
        };
        let mut others = Vec::new();
        for kind in kinds {
            others.extend(self.store.attempts_beside(id, kind, MOST_BESIDE).await?);
        }
        Ok(others)
    }

    pub(crate) async fn readable_attempt(&self, id: AttemptId) -> Result<StoredAttempt, AppError> {
        self.refuse_while_measuring(Some(id))?;
        self.store.attempt(id).await?.ok_or_else(|| no_attempt(id))
    }
}

pub(crate) fn hides_checks(attempt: &AttemptSummary) -> bool {
    attempt.ending.is_none() && attempt.mode == Mode::Measured
}

fn require_step(stored: &StoredAttempt, step: u32) -> Result<(), AppError> {
    if stored.steps.iter().any(|it| it.step.index == step) {
        return Ok(());
    }
    Err(AppError::NotFound(format!("attempt {} has no step {step}", stored.summary.id)))
}
