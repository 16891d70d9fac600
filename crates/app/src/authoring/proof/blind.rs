//! Attempts by people who neither wrote a task nor saw its checks.

use std::collections::{HashMap, HashSet};

use tiltyard_model::{ActorKind, ActorName, Mode};
use tiltyard_store::{PersonsAttempt, spoils};
use tiltyard_task::Selection;

use super::{BlindAttempt, SuitePlace};
use crate::{
    App, AppError, Catalog,
    settings::check_name,
    validate::{Edition, Insider, statement_of},
    views::Stage,
};

/// Oldest first, by their task's statement.
pub(super) type PeoplesAttempts = HashMap<String, Vec<PersonsAttempt>>;

impl App {
    /// A measured attempt in the window, stored under the name `person`.
    pub async fn begin_blind_attempt(
        &self,
        place: &SuitePlace,
        task: &str,
        person: &str,
    ) -> Result<Stage, AppError> {
        let (source, seed) = self.resolve(place)?;
        let shelved = self.shelved(&source, seed, &Selection::default()).await?;
        let missing = || AppError::NotFound(format!("{source} has no task `{task}`"));
        let catalog = shelved.catalog.as_ref().ok_or_else(missing)?;
        let (name, task) = (check_name(person).map_err(AppError::Input)?, catalog.task(task)?);
        let insiders = self.proof_records().dossier(task, &Edition::of(catalog, task)).insiders;
        if insiders.iter().any(|insider| insider.is(&name)) {
            return Err(AppError::Input(format!(
                "{name} wrote or proved this task, so their attempt would not be blind; hand the \
                 window to another person"
            )));
        }
        let person = ActorName { name, kind: ActorKind::Human };
        self.begin_stage_as(catalog, &task.id, person, Mode::Measured).await
    }

    pub(super) async fn peoples_attempts(
        &self,
        catalog: &Catalog,
    ) -> Result<PeoplesAttempts, AppError> {
        let intents = catalog.tasks.iter().map(|task| task.intent.clone()).collect();
        let mut attempts = PeoplesAttempts::new();
        for attempt in self.store.persons_attempts(intents).await? {
            attempts.entry(statement_of(catalog, &attempt.task)).or_default().push(attempt);
        }
        Ok(attempts)
    }
}

pub(super) fn blind_among(attempts: &[PersonsAttempt], insiders: &[Insider]) -> Vec<BlindAttempt> {
    let (mut blind, mut seen) = (Vec::new(), HashSet::new());
    for PersonsAttempt { entry, verdict, .. } in attempts {
        let (summary, trial) = (&entry.summary, entry.participation.as_ref());
        if summary.ending.is_none_or(spoils) {
            continue;
        }
        let person = match trial {
            Some(trial) => format!("{} of {}", trial.code, trial.study_name),
            None => summary.actor.name.clone(),
        };
        let is_repeat = !seen.insert(person.to_lowercase());
        let knows = |insider: &Insider| {
            insider.is(&person)
                && insider.since_ms.is_none_or(|since| since <= summary.started_at_ms)
        };
        let is_void = trial.is_some_and(|it| it.scripted || it.practice || it.exclusion.is_some());
        if summary.mode == Mode::Measured
            && !entry.marks.assisted
            && !is_void
            && !insiders.iter().any(knows)
        {
            let (attempt, at_ms) = (summary.id, summary.started_at_ms);
            blind.push(BlindAttempt { attempt, person, verdict: *verdict, at_ms, is_repeat });
        }
    }
    blind
}
