//! Runs: an agent's attempts over a suite. This file plans one.

mod brake;
mod builtin;
mod contender;
mod execution;
mod resuming;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use tiltyard_browser::{Chromium, driver::Presence};
use tiltyard_engine::{Setup, now_ms};
use tiltyard_model::{AttemptId, Rules, Run, RunId, Slot, Task, Verdict};
use tiltyard_store::Spending;

pub use self::contender::{Berth, Contender};
use crate::{App, AppError, Catalog, agent_named, scoring::FairVerdicts, views::BuiltinAgent};

pub struct RunRequest {
    pub agent: BuiltinAgent,
    pub repeats: u32,
    pub jobs: usize,
    /// Attempt only what this run still lacks.
    pub resume: Option<RunId>,
    /// Show each attempt in the window.
    pub watch: bool,
}

/// How a run goes, whoever plays it. The fields are those of [`RunRequest`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct RunShape {
    pub repeats: u32,
    pub jobs: usize,
    pub resume: Option<RunId>,
    pub watch: bool,
}

impl Default for RunShape {
    fn default() -> Self {
        Self { repeats: 1, jobs: 1, resume: None, watch: false }
    }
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
    /// Of each slot that was attempted before, how many attempts at its task were spoiled.
    spoiled: HashMap<(String, u32), usize>,
    agent: Arc<dyn Contender>,
    jobs: usize,
    catalog: Arc<Catalog>,
    setup: Setup,
    fair: FairVerdicts,
    /// Its attempts that are assisted, or could become so.
    helpable: parking_lot::Mutex<Vec<tiltyard_engine::Attempt>>,
}

impl PlannedRun {
    /// The actor's name.
    pub fn actor(&self) -> &str {
        &self.setup.actor.name
    }

    /// Whether an attempt that has been reported is in none of the run's rates, since it had help.
    pub fn was_assisted(&self, attempt: AttemptId) -> bool {
        self.helpable.lock().iter().any(|it| it.id() == attempt && it.is_assisted())
    }

    fn times_spoiled(&self, slot: &Slot) -> usize {
        self.spoiled.get(&(slot.task.clone(), slot.repeat)).copied().unwrap_or(0)
    }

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

    /// The same, for any kind of agent.
    pub async fn plan_run_by(
        &self,
        agent: Arc<dyn Contender>,
        shape: RunShape,
    ) -> Result<PlannedRun, AppError> {
        self.plan(self.agent_catalog(), agent, shape).await
    }

    /// Writes a run's slots for other machines to fill, so this one needs no browser or sites.
    pub async fn reserve_run(
        &self,
        agent: &dyn Contender,
        repeats: u32,
    ) -> Result<(RunId, Vec<Slot>), AppError> {
        let catalog = self.agent_catalog();
        catalog.tasks.iter().try_for_each(|task| agent.check(task))?;
        self.write_run(&catalog, agent.name(), &catalog.tasks, repeats).await
    }

    pub async fn run_spending(&self, run: RunId) -> Result<Spending, AppError> {
        Ok(self.store.spending(run).await?)
    }

    pub(crate) async fn plan_run_on(
        &self,
        catalog: Arc<Catalog>,
        request: &RunRequest,
    ) -> Result<PlannedRun, AppError> {
        let RunRequest { agent, repeats, jobs, resume, watch } = *request;
        self.plan(catalog, Arc::new(agent), RunShape { repeats, jobs, resume, watch }).await
    }

    async fn plan(
        &self,
        catalog: Arc<Catalog>,
        agent: Arc<dyn Contender>,
        shape: RunShape,
    ) -> Result<PlannedRun, AppError> {
        let (tasks, left_out) = self.runnable(&catalog, &*agent).await?;
        let mut notes = Vec::from_iter(left_out.iter().cloned().chain(catalog.selection_note()));
        let tell = self.briefing().tell_impossible;
        let presence = if shape.watch { Presence::Watched } else { Presence::Offscreen };
        let setup = if agent.needs_shared_browser() {
            self.setup(&catalog, agent.name(), presence).await?
        } else {
            // It is looked for, so that a missing one fails here, but never started.
            let unstarted = Chromium::new(self.settings.lock().chromium.clone())?;
            self.setup_in(Arc::new(unstarted), &catalog, agent.name(), presence)
        };
        let profile = agent.profile();
        let mut jobs = if shape.watch { 1 } else { shape.jobs };
        if jobs > 1 && tasks.iter().any(|task| catalog.sites.takes_turns(task)) {
            notes.push(
                "Attempts run one at a time, because some change a site that they would share."
                    .into(),
            );
            jobs = 1;
        }
        let (id, slots) = match shape.resume {
            Some(id) => (id, self.pending_slots(id, &catalog, &setup, &profile, &tasks).await?),
            None => {
                notes.extend(self.namesake_note(&setup, &profile).await?);
                self.write_run(&catalog, agent.name(), &tasks, shape.repeats).await?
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
            spoiled: self.spoiled_slots(id).await?,
            agent,
            jobs,
            catalog,
            setup,
            fair: FairVerdicts::default(),
            helpable: Default::default(),
        })
    }

    async fn write_run(
        &self,
        catalog: &Catalog,
        agent: &str,
        tasks: &[Arc<Task>],
        repeats: u32,
    ) -> Result<(RunId, Vec<Slot>), AppError> {
        let slots = Vec::from_iter((0..repeats).flat_map(|repeat| {
            tasks.iter().map(move |task| Slot { task: task.id.clone(), repeat })
        }));
        let run = Run {
            id: RunId::generate(),
            actor: agent_named(agent),
            suite: catalog.id.clone(),
            started_at_ms: now_ms(),
            open: false,
        };
        self.begin_run(catalog, &run, &slots).await?;
        Ok((run.id, slots))
    }

    /// The tasks that the agent can attempt, and a note of those that it cannot.
    async fn runnable(
        &self,
        catalog: &Catalog,
        agent: &dyn Contender,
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
            agent.check(task)?;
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
