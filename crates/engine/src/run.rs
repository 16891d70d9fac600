//! Runs agents through attempts, and tries again what the harness or a site spoiled.

use std::sync::Arc;

use tiltyard_model::{AttemptId, Conduct, Ending, Observation};
use tokio_util::sync::CancellationToken;

use crate::{Attempt, AttemptPlan, Engine, EngineError, Outcome, Terms};

/// A fault is retried twice.
const TRIES: u32 = 3;

/// One attempt of a run, as it ended.
#[derive(Debug, Clone)]
pub struct Finished {
    pub attempt: AttemptId,
    pub task: String,
    pub outcome: Outcome,
    /// It was a fault, and another attempt at the same slot follows.
    pub retried: bool,
}

/// Hears of each attempt as it ends, with its conduct where that is known.
pub type Reporter<'a> = &'a (dyn Fn(Finished, Option<Conduct>) + Sync);

/// Plays one attempt that has just started, to its end.
#[async_trait::async_trait]
pub trait Player: Send + Sync {
    async fn play(
        &self,
        attempt: &Attempt,
        first: Arc<Observation>,
    ) -> Result<Outcome, EngineError>;
}

impl Engine {
    /// Attempts one slot until the result is the actor's own. It fails only if the store does.
    pub async fn fill_slot(
        &self,
        plan: &AttemptPlan,
        player: &dyn Player,
        cancel: &CancellationToken,
        report: &(dyn Fn(Finished) + Sync),
    ) -> Result<(), EngineError> {
        let report = |finished, _| report(finished);
        self.fill_slot_with(plan, &Terms::default(), player, cancel, &report).await
    }

    /// The same, with every try under `terms`.
    pub async fn fill_slot_with(
        &self,
        plan: &AttemptPlan,
        terms: &Terms,
        player: &dyn Player,
        cancel: &CancellationToken,
        report: Reporter<'_>,
    ) -> Result<(), EngineError> {
        for tries in 1..=TRIES {
            let starting = self.start_with(plan, terms);
            let Some(started) = cancel.run_until_cancelled(starting).await else { break };
            let (attempt, outcome) = match started {
                Ok((attempt, first)) => tokio::select! {
                    outcome = player.play(&attempt, first) => (attempt.id(), outcome?),
                    () = cancel.cancelled() => (attempt.id(), attempt.interrupt("The run was stopped.").await?),
                },
                Err(error @ (EngineError::Store(_) | EngineError::Unsaved(_))) => {
                    return Err(error);
                }
                Err(error) => self.record_failed_start(plan, terms, error.to_string()).await?,
            };
            let retried = outcome.ending == Ending::Fault && tries < TRIES;
            let conduct = self.conduct(attempt).await;
            report(Finished { attempt, task: plan.task.id.clone(), outcome, retried }, conduct);
            if !retried {
                break;
            }
        }
        Ok(())
    }
}
