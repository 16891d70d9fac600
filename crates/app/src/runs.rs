//! Runs of the agents that ship with Tiltyard.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use sha2::{Digest, Sha256};
use tiltyard_browser::driver::Presence;
use tiltyard_engine::{
    Attempt, AttemptPlan, EngineError, Finished, Outcome, Player, Reporter, Setup, drive, now_ms,
};
use tiltyard_model::{Actor, AttemptId, Observation, Rules, Run, RunId, Slot, Task, Verdict};
use tiltyard_store::Lineage;
use tokio_util::sync::CancellationToken;

use crate::{
    App, AppError, Catalog, scoring::FairVerdicts, stage::WATCHED_PACE, views::BuiltinAgent,
};

pub struct RunRequest {
    pub agent: BuiltinAgent,
    pub repeats: u32,
    pub jobs: usize,
    /// Attempt only what this run still lacks.
    pub resume: Option<RunId>,
    /// Show each attempt in the window.
    pub watch: bool,
}

/// A run whose slots are on disk.
pub struct PlannedRun {
    pub id: RunId,
    /// The slots to attempt now.
    pub slots: Vec<Slot>,
    /// What the person who asked should know, such as tasks that were left out.
    pub notes: Vec<String>,
    /// The one of those notes that says how many tasks the run's rate leaves out, and why.
    pub left_out: Option<String>,
    told_of_impossible: bool,
    agent: BuiltinAgent,
    jobs: usize,
    catalog: Arc<Catalog>,
    setup: Setup,
    fair: FairVerdicts,
}

impl PlannedRun {
    /// Of an attempt that has just been reported, if its own rules are official ones.
    pub fn fair_verdict(&self, attempt: AttemptId) -> Option<Verdict> {
        let added = self.fair.lock().get(&attempt).copied();
        (self.setup.rules != Rules::Fair).then(|| added.unwrap_or(Verdict::Undecided))
    }
}

impl App {
    /// Everything that would spoil the whole run, such as a missing browser, fails here.
    pub async fn plan_run(&self, request: &RunRequest) -> Result<PlannedRun, AppError> {
        self.plan_run_on(self.agent_catalog(), request).await
    }

    pub(crate) async fn plan_run_on(
        &self,
        catalog: Arc<Catalog>,
        request: &RunRequest,
    ) -> Result<PlannedRun, AppError> {
        let (tasks, left_out) = self.runnable(&catalog, request.agent).await?;
        let mut notes = Vec::from_iter(left_out.iter().cloned().chain(catalog.selection_note()));
        let tell = self.briefing().tell_impossible;
        let presence = if request.watch { Presence::Watched } else { Presence::Offscreen };
        let setup = self.setup(&catalog, request.agent.name(), presence).await?;
        let mut jobs = if request.watch { 1 } else { request.jobs };
        if jobs > 1 && tasks.iter().any(|task| catalog.sites.takes_turns(task)) {
            notes.push(
                "Attempts run one at a time, because some change a site that they would share."
                    .into(),
            );
            jobs = 1;
        }
        let (id, slots) = match request.resume {
            Some(id) => (id, self.pending_slots(id, &catalog, &setup, &tasks).await?),
            None => {
                let slots = (0..request.repeats).flat_map(|repeat| {
                    tasks.iter().map(move |task| Slot { task: task.id.clone(), repeat })
                });
                let slots: Vec<Slot> = slots.collect();
                let (actor, suite) = (setup.actor.clone(), catalog.id.clone());
                let run = Run {
                    id: RunId::generate(),
                    actor,
                    suite,
                    started_at_ms: now_ms(),
                    open: false,
                };
                self.begin_run(&catalog, &run, &slots).await?;
                (run.id, slots)
            }
        };
        let told_of_impossible = self.store.told_of_impossible(id).await?;
        if told_of_impossible {
            notes.push("In this run, agents are told that some tasks are impossible.".into());
        } else if tell {
            notes
                .push("This run began without telling of impossible tasks, and goes on so.".into());
        }
        Ok(PlannedRun {
            id,
            slots,
            notes,
            left_out,
            told_of_impossible,
            agent: request.agent,
            jobs,
            catalog,
            setup,
            fair: FairVerdicts::default(),
        })
    }

    /// Reports each attempt as it ends. Cancelling saves the running ones as interrupted.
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
        let cancel = cancel.child_token();
        let fill_in_order = async |slots: Vec<&Slot>| {
            for slot in slots.into_iter().take_while(|_| !cancel.is_cancelled()) {
                // With the store broken, more attempts would only be lost.
                self.fill(run, slot, &cancel, report).await.inspect_err(|_| cancel.cancel())?;
            }
            Ok(())
        };
        let groups = stream::iter(run.catalog.in_groups(&run.slots));
        let results: Vec<_> = groups.map(fill_in_order).buffer_unordered(run.jobs).collect().await;
        results.into_iter().collect()
    }

    async fn fill(
        &self,
        run: &PlannedRun,
        slot: &Slot,
        cancel: &CancellationToken,
        report: Reporter<'_>,
    ) -> Result<(), AppError> {
        let (catalog, Slot { task: id, repeat }) = (&run.catalog, slot.clone());
        let (engine, task) = (self.engine(catalog), catalog.task(&id)?.clone());
        let plan = AttemptPlan { task, slot: Some((run.id, repeat)), setup: run.setup.clone() };
        let lineage = Lineage::Run(run.id, repeat);
        let (mut terms, unready) =
            self.terms(catalog, &id, &lineage, run.told_of_impossible).await?;
        terms.assessor = self.assessing().in_run(cancel, &run.fair).shared();
        let Some(unready) = unready else {
            let player = Scripted { app: self, run, repeat };
            return Ok(engine.fill_slot_with(&plan, &terms, &player, cancel, report).await?);
        };
        // The slot stays pending, so a resumed run takes the chain up again.
        let (attempt, outcome) = engine.record_failed_start(&plan, &terms, unready.cause()).await?;
        report(
            Finished { attempt, task: id, outcome, retried: false },
            engine.conduct(attempt).await,
        );
        Ok(())
    }

    async fn pending_slots(
        &self,
        id: RunId,
        catalog: &Catalog,
        setup: &Setup,
        tasks: &[Arc<Task>],
    ) -> Result<Vec<Slot>, AppError> {
        let run = self.store.run(id).await?;
        let run = run
            .ok_or_else(|| AppError::Input(format!("there is no run {id} in this data folder")))?;
        self.require_study_of(catalog, id).await?;
        catalog.require_suite_of(&run)?;
        if run.actor != setup.actor {
            return Err(AppError::Input(format!(
                "run {id} is the agent `{}`'s, and only it can go on",
                run.actor.name
            )));
        }
        self.catch_up().await?;
        let mut slots = self.store.pending_slots(id).await?;
        slots.retain(|slot| tasks.iter().any(|task| task.id == slot.task));
        Ok(slots)
    }

    /// The tasks that the agent can attempt, and a note of those that it cannot.
    async fn runnable(
        &self,
        catalog: &Catalog,
        agent: BuiltinAgent,
    ) -> Result<(Vec<Arc<Task>>, Option<String>), AppError> {
        let engine_problem = self.look_for_sites(catalog, &catalog.tasks).await;
        let (ready, lacking): (Vec<_>, Vec<_>) =
            catalog.tasks.iter().cloned().partition(|task| catalog.missing_sites(task).is_empty());
        // A run on a part of a study would not be like for like.
        if let Some(task) = lacking.first().filter(|_| ready.is_empty() || catalog.study.is_some())
        {
            self.require_sites(catalog, task).await?;
        }
        for task in &ready {
            agent.actor(task, 0)?;
        }
        let missing: BTreeSet<_> =
            lacking.iter().flat_map(|task| catalog.missing_sites(task)).collect();
        let note = (!lacking.is_empty()).then(|| {
            let (left_out, all) = (lacking.len(), catalog.tasks.len());
            let sites = Vec::from_iter(missing).join(", ");
            let cause = engine_problem.map(|problem| format!("\nnote: {problem}"));
            format!(
                "{left_out} of {all} tasks are left out, because these sites are not attached or \
                 set up: {sites}. The rate is over the other {}.{}",
                ready.len(),
                cause.unwrap_or_default()
            )
        });
        Ok((ready, note))
    }
}

struct Scripted<'a> {
    app: &'a App,
    run: &'a PlannedRun,
    repeat: u32,
}

#[async_trait::async_trait]
impl Player for Scripted<'_> {
    async fn play(
        &self,
        attempt: &Attempt,
        first: Arc<Observation>,
    ) -> Result<Outcome, EngineError> {
        let mut pace = Duration::ZERO;
        if self.run.setup.presence == Presence::Watched {
            self.app.stage.shown.send_replace(Some(attempt.clone()));
            pace = WATCHED_PACE;
        }
        match self.run.agent.actor(&attempt.start().task, self.repeat) {
            Ok(actor) => drive(attempt, first, actor, pace).await,
            Err(error) => attempt.abandon(Some(error.to_string())).await,
        }
    }
}

impl BuiltinAgent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Noop => "noop",
            Self::Random => "random",
        }
    }

    /// The random agent is seeded by the task and the repeat, so that order cannot alter a score.
    pub(crate) fn actor(self, task: &Task, repeat: u32) -> Result<Box<dyn Actor>, AppError> {
        match self {
            Self::Solution => {
                tiltyard_agent::solution(task).map_err(|stuck| AppError::Input(stuck.to_string()))
            }
            Self::Noop => Ok(tiltyard_agent::noop()),
            Self::Random => {
                let digest = Sha256::digest(format!("{}\n{}\n{repeat}", task.id, task.intent));
                Ok(tiltyard_agent::random(
                    digest.iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte)),
                ))
            }
        }
    }
}
