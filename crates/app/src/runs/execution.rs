//! Fills the slots of planned runs, and stops when going on would only spoil more of them.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use tiltyard_browser::driver::Presence;
use tiltyard_engine::{Attempt, AttemptPlan, EngineError, Finished, Outcome, Player, Reporter};
use tiltyard_model::{Conduct, Observation, Slot};
use tiltyard_store::Lineage;
use tokio_util::sync::CancellationToken;

use super::{Berth, PlannedRun, brake::Brake, contender::Trouble};
use crate::{App, AppError, stage::WATCHED_PACE};

impl App {
    /// Reports each attempt as it ends. Cancelling saves the running ones as interrupted. An agent
    /// that cannot go on, as with a refused key, stops it the same way, with [`AppError::Unavailable`].
    pub async fn execute_run(
        &self,
        run: &PlannedRun,
        cancel: &CancellationToken,
        report: &(dyn Fn(Finished) + Sync),
    ) -> Result<(), AppError> {
        self.execute_run_with(run, cancel, &|finished, _| report(finished)).await
    }

    /// The same, and it reports each attempt's conduct too.
    pub async fn execute_run_with(
        &self,
        run: &PlannedRun,
        cancel: &CancellationToken,
        report: Reporter<'_>,
    ) -> Result<(), AppError> {
        let report = |_: &PlannedRun, finished, conduct| report(finished, conduct);
        self.execute_runs(std::slice::from_ref(run), cancel, &report).await
    }

    /// Several runs take turns, task by task. So they get equally far if they are stopped, and a
    /// model that changes over the hours changes for all of them.
    pub async fn execute_runs(
        &self,
        runs: &[PlannedRun],
        cancel: &CancellationToken,
        report: &(dyn Fn(&PlannedRun, Finished, Option<Conduct>) + Sync),
    ) -> Result<(), AppError> {
        let brake = Brake::new(cancel, runs.iter().flat_map(|run| &run.slots));
        let mut groups = Vec::new();
        for run in runs {
            let own = run.catalog.in_groups(&run.slots).into_iter().enumerate();
            groups.extend(own.map(|(place, slots)| (place, run, slots)));
        }
        // The least tried come first, so that tasks which always stop a run cannot hold up the rest.
        groups.sort_by_key(|(place, run, slots)| (run.times_spoiled(slots[0]), *place));
        let fill_in_order = async |(_, run, slots): (usize, &PlannedRun, Vec<&Slot>)| {
            let report = |finished, conduct| report(run, finished, conduct);
            for slot in slots.into_iter().take_while(|_| !brake.cancel.is_cancelled()) {
                // With the store broken, more attempts would only be lost.
                self.fill(run, slot, &brake, &report)
                    .await
                    .inspect_err(|_| brake.cancel.cancel())?;
            }
            Ok(())
        };
        let jobs = runs.iter().map(|run| run.jobs).min().unwrap_or(1);
        let results = stream::iter(groups).map(fill_in_order).buffer_unordered(jobs);
        results.collect::<Vec<_>>().await.into_iter().collect::<Result<(), AppError>>()?;
        brake.cause().map_or(Ok(()), |cause| Err(AppError::Unavailable(cause.into())))
    }

    async fn fill(
        &self,
        run: &PlannedRun,
        slot: &Slot,
        brake: &Brake,
        report: Reporter<'_>,
    ) -> Result<(), AppError> {
        let (catalog, Slot { task: id, repeat }) = (&run.catalog, slot.clone());
        let (engine, task) = (self.engine(catalog), catalog.task(&id)?);
        let (slot, setup) = (Some((run.id, repeat)), run.setup.clone());
        let mut plan = AttemptPlan { task: task.clone(), slot, setup };
        let lineage = Lineage::Run(run.id, repeat);
        let (mut terms, unready) =
            self.terms(catalog, &id, &lineage, run.told_of_impossible).await?;
        terms.assessor = self.assessing().in_run(&brake.cancel, &run.fair).shared();
        if let Some(unready) = unready {
            // The slot stays pending, so a resumed run takes the chain up again.
            let (attempt, outcome) =
                engine.record_failed_start(&plan, &terms, unready.cause()).await?;
            let finished = Finished { attempt, task: id, outcome, retried: false };
            report(finished, engine.conduct(attempt).await);
            return Ok(());
        }
        run.agent.adjust_terms(&mut terms);

        let is_watched = run.setup.presence == Presence::Watched;
        let pace = if is_watched { WATCHED_PACE } else { Duration::ZERO };
        let trouble = &Mutex::new(None);
        let berth = Berth { app: self, run: run.id, task, repeat, terms: &terms, pace, trouble };
        let player = run.agent.player(berth, &mut plan.setup).await?;
        let player = Supervised { player, run, berth, brake, is_watched };
        let report = |finished: Finished, conduct| {
            let retried = finished.retried && !brake.cancel.is_cancelled();
            report(Finished { retried, ..finished }, conduct);
        };
        engine.fill_slot_with(&plan, &terms, &player, &brake.cancel, &report).await?;
        brake.count(&id, trouble.lock().take());
        Ok(())
    }
}

/// What is the same for every kind of agent, around its own player.
struct Supervised<'a> {
    player: Box<dyn Player + 'a>,
    run: &'a PlannedRun,
    berth: Berth<'a>,
    brake: &'a Brake,
    is_watched: bool,
}

#[async_trait::async_trait]
impl Player for Supervised<'_> {
    async fn play(
        &self,
        attempt: &Attempt,
        first: Arc<Observation>,
    ) -> Result<Outcome, EngineError> {
        *self.berth.trouble.lock() = None;
        if self.is_watched || attempt.is_assisted() {
            self.run.helpable.lock().push(attempt.clone());
        }
        match attempt.describe_agent(self.run.agent.profile()).await {
            Err(EngineError::Ended) => return attempt.outcome().await,
            described => described?,
        }
        if self.is_watched {
            attempt.set_pace(self.berth.pace).await;
            self.berth.app.stage.shown.send_replace(Some(attempt.clone()));
        }
        let outcome = self.player.play(attempt, first).await;
        if let Some(Trouble::Fatal(cause)) = self.berth.trouble.lock().clone() {
            self.brake.pull(cause);
        }
        outcome
    }
}
