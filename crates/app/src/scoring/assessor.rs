//! What follows an attempt's end at once: the judge, and the fair verdict beside an official one.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use parking_lot::Mutex;
use tiltyard_model::{Assessor, AttemptId, Rules, SharedAssessor, Verdict};
use tiltyard_store::{Store, VerdictSource, side_by_side, spoils};
use tokio_util::sync::CancellationToken;

use super::{Case, Scorer};
use crate::{App, AppError};

/// The fair verdicts that were added beside official ones, for whoever reports the attempts.
pub(crate) type FairVerdicts = Arc<Mutex<HashMap<AttemptId, Verdict>>>;

pub(crate) struct Assessing {
    store: Store,
    scorer: Scorer,
    /// After either of these the judge is not waited for, and what needs it stays undecided.
    closing: CancellationToken,
    run_stopped: CancellationToken,
    fair: FairVerdicts,
}

impl App {
    /// The judge and the errata for the attempts that begin from now on.
    pub fn score_with(&self, scorer: Scorer) {
        *self.scorer.lock() = scorer;
    }

    pub(crate) fn assessing(&self) -> Assessing {
        let (store, scorer) = (self.store.clone(), self.scorer.lock().clone());
        let (run_stopped, fair) = Default::default();
        Assessing { store, scorer, closing: self.closing.clone(), run_stopped, fair }
    }
}

impl Assessing {
    pub fn in_run(self, stopped: &CancellationToken, fair: &FairVerdicts) -> Self {
        Self { run_stopped: stopped.clone(), fair: fair.clone(), ..self }
    }

    pub fn shared(self) -> Option<SharedAssessor> {
        Some(SharedAssessor(Arc::new(self)))
    }

    /// `own` follows the stored verdict, so that it is right even if a later write fails.
    async fn add_verdicts(&self, id: AttemptId, own: &mut Option<Verdict>) -> Result<(), AppError> {
        let Some((stored, _, case)) = Case::load(&self.store, id).await? else { return Ok(()) };
        if spoils(case.ending) {
            return Ok(());
        }
        let (task, first) = (&stored.start.task, &case.first_score);
        let unjudged = Scorer { judge: None, ..self.scorer.clone() };
        for rules in side_by_side(first.rules) {
            let is_own = rules == first.rules;
            let awaits_judge = first.verdict == Verdict::Undecided && self.scorer.has_judge();
            // A study may put official tasks under `fair`, and the engine has only the shipped errata.
            let awaits_errata = rules == Rules::Fair
                && self.scorer.own_errata().is_some()
                && stored.start.suite.seed.is_none();
            if is_own && !awaits_judge && !awaits_errata {
                continue;
            }
            let judged = self.scorer.score_again(task, &case, rules, None);
            let judged = self.run_stopped.run_until_cancelled(judged);
            let scored = match self.closing.run_until_cancelled(judged).await.flatten() {
                Some(again) => again.scored,
                None => unjudged.score_again(task, &case, rules, None).await.scored,
            };
            if scored.score == *first {
                continue;
            }
            self.store.add_verdict(id, VerdictSource::Assessment, &scored).await?;
            if is_own {
                *own = Some(scored.score.verdict);
            } else if rules == Rules::Fair {
                self.fair.lock().insert(id, scored.score.verdict);
            }
        }
        Ok(())
    }
}

#[async_trait]
impl Assessor for Assessing {
    async fn assess(&self, attempt: AttemptId) -> Option<Verdict> {
        let mut own = None;
        if let Err(error) = self.add_verdicts(attempt, &mut own).await {
            tracing::warn!(%error, %attempt, "it keeps its first verdict; `score --run` tries again");
        }
        own
    }
}
