//! Keeps the results under one run, and one name, those of one agent.

use std::{collections::HashMap, sync::Arc};

use tiltyard_engine::Setup;
use tiltyard_model::{AgentProfile, RunId, Slot, Task, WayIn};
use tiltyard_store::{RunSettings, outcomes::Scope, spoils};

use crate::{App, AppError, Catalog, scoring::attempts_of};

impl App {
    pub(super) async fn pending_slots(
        &self,
        id: RunId,
        catalog: &Catalog,
        setup: &Setup,
        profile: &AgentProfile,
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
        if let Some(changes) = self.changes_since(id, setup, profile).await? {
            return Err(AppError::Input(format!(
                "run {id} goes on only with the settings that it began with, and these differ: {changes}"
            )));
        }
        self.catch_up().await?;
        let mut slots = self.store.pending_slots(id).await?;
        slots.retain(|slot| tasks.iter().any(|task| task.id == slot.task));
        Ok(slots)
    }

    pub(super) async fn spoiled_slots(
        &self,
        run: RunId,
    ) -> Result<HashMap<(String, u32), usize>, AppError> {
        let mut by_task = HashMap::<String, usize>::new();
        for attempt in attempts_of(&self.store, run).await? {
            *by_task.entry(attempt.task).or_default() +=
                usize::from(attempt.ending.is_some_and(spoils));
        }
        let slots = self.store.counted_attempts(run).await?.into_iter();
        let attempted = slots.filter_map(|(Slot { task, repeat }, attempt)| {
            let times = attempt.and(by_task.get(&task).copied())?;
            Some(((task, repeat), times))
        });
        Ok(attempted.collect())
    }

    /// Reports pool an actor's runs on a suite, which misleads if they were set differently.
    pub(super) async fn namesake_note(
        &self,
        setup: &Setup,
        profile: &AgentProfile,
    ) -> Result<Option<String>, AppError> {
        let mut runs = self.store.runs().await?;
        runs.retain(|run| run.actor == setup.actor && run.suite.hash == setup.suite.hash);
        for run in runs.iter().rev() {
            let Some(before) = self.store.run_profile(run.id).await? else { continue };
            let changes = RunSettings::of(&before).changes(&RunSettings::of(profile));
            return Ok(changes.map(|changes| {
                format!(
                    "Run {} has this actor's name but other settings ({changes}). Reports pool an \
                     actor's runs; `--actor` gives this one a name of its own.",
                    run.id
                )
            }));
        }
        Ok(None)
    }

    /// None if the run has no attempt yet, since no results would then be mixed.
    async fn changes_since(
        &self,
        run: RunId,
        setup: &Setup,
        profile: &AgentProfile,
    ) -> Result<Option<String>, AppError> {
        let Some(before) = self.store.run_profile(run).await? else { return Ok(None) };
        let (mut before, mut now) = (RunSettings::of(&before), RunSettings::of(profile));
        // Scripted runs have always been free to go on under other limits.
        if profile.way != WayIn::Scripted
            && let Some(first) =
                self.store.outcomes(&Scope::new(None, Some(run))).await?.settings.first()
        {
            before = before.under(first.conditions.limits, first.conditions.viewport);
            now = now.under(setup.limits, setup.viewport);
        }
        Ok(before.changes(&now))
    }
}
