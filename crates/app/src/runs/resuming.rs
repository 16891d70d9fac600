//! Keeps the results under one run, and one name, those of one agent.

use std::{collections::HashMap, sync::Arc};

use tiltyard_engine::Setup;
use tiltyard_model::{AgentProfile, Limits, RunId, Slot, Task, Viewport, WayIn};
use tiltyard_store::{outcomes::Scope, spoils};

use crate::{App, AppError, Catalog, scoring::attempts_of, wording::word};

type Settings = Vec<(String, String)>;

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
        let changes = self.changes_since(id, setup, profile).await?;
        if !changes.is_empty() {
            return Err(AppError::Input(format!(
                "run {id} goes on only with the settings that it began with, and these differ: {}",
                changes.join("; ")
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
            let changes = changes(&settings_of(&before), &settings_of(profile));
            return Ok((!changes.is_empty()).then(|| {
                format!(
                    "Run {} has this actor's name but other settings ({}). Reports pool an \
                     actor's runs; `--actor` gives this one a name of its own.",
                    run.id,
                    changes.join("; ")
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
    ) -> Result<Vec<String>, AppError> {
        let Some(before) = self.store.run_profile(run).await? else { return Ok(Vec::new()) };
        let (mut before, mut now) = (settings_of(&before), settings_of(profile));
        // Scripted runs have always been free to go on under other limits.
        if profile.way != WayIn::Scripted
            && let Some(first) =
                self.store.outcomes(&Scope::new(None, Some(run))).await?.settings.first()
        {
            before.extend(conditions(first.conditions.limits, first.conditions.viewport));
            now.extend(conditions(setup.limits, setup.viewport));
        }
        Ok(changes(&before, &now))
    }
}

fn settings_of(profile: &AgentProfile) -> Settings {
    [vec![("the kind of agent".into(), word(&profile.way))], profile.settings.clone()].concat()
}

fn conditions(limits: Limits, Viewport { width, height }: Viewport) -> Settings {
    let Limits { steps, seconds, repeats, parse_failures, webarena_repeats } = limits;
    let limits = [
        ("the step limit", steps),
        ("the time limit", seconds),
        ("the repeat limit", repeats),
        ("the limit on parse failures", parse_failures),
    ];
    let limits = limits.into_iter().filter_map(|(name, limit)| Some((name, limit?.to_string())));
    let others = [
        ("WebArena's way of counting repeats", webarena_repeats.to_string()),
        ("the viewport", format!("{width}x{height}")),
    ];
    limits.chain(others).map(|(name, value)| (name.into(), value)).collect()
}

fn changes(before: &Settings, now: &Settings) -> Vec<String> {
    let value = |settings: &Settings, wanted: &str| {
        let found = settings.iter().find(|(name, _)| name == wanted);
        found.map_or("unset".into(), |(_, value)| format!("`{value}`"))
    };
    let added = now.iter().filter(|(name, _)| before.iter().all(|(it, _)| it != name));
    let changed = before.iter().chain(added).filter_map(|(name, _)| {
        let (was, is) = (value(before, name), value(now, name));
        (was != is).then(|| format!("{name} was {was} and is {is}"))
    });
    changed.collect()
}
