//! Attempts by people who neither wrote a task nor saw its checks.

use std::collections::{HashMap, HashSet};

use tiltyard_model::{ActorKind, ActorName, Mode, Task};
use tiltyard_store::{PersonsAttempt, spoils};
use tiltyard_task::Selection;

use super::{BlindAttempt, SuitePlace};
use crate::{
    App, AppError, Catalog,
    settings::check_name,
    validate::{Edition, Insider, statement_of},
    views::Stage,
};

#[derive(Default)]
pub(super) struct PeoplesAttempts {
    /// Each person's first at a task, since its verdict shows the checks. Oldest first, by the
    /// task's statement.
    pub firsts: HashMap<String, Vec<PersonsAttempt>>,
    met: HashSet<Meeting>,
}

/// A person and a task, which is still the same to them after a check or its wording is mended.
#[derive(PartialEq, Eq, Hash)]
enum Meeting {
    ByIntent { person: String, intent: String, sites: Vec<String> },
    ById { person: String, id: String, seed: Option<String> },
}

fn meetings(person: &str, task: &Task, seed: Option<String>) -> [Meeting; 2] {
    let person = person.trim().to_lowercase();
    let (intent, sites) = (task.intent.clone(), task.sites.clone());
    [
        Meeting::ByIntent { person: person.clone(), intent, sites },
        Meeting::ById { person, id: task.id.clone(), seed },
    ]
}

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
                "{name} wrote, opened or proved this task, so would not be blind to it; hand the \
                 window to another person"
            )));
        }
        let met = self.peoples_attempts(catalog).await?.met;
        let seed = catalog.id.seed.map(|seed| seed.to_string());
        if meetings(&name, task, seed).iter().any(|meeting| met.contains(meeting)) {
            return Err(AppError::Input(format!(
                "{name} has attempted this task before, so their attempt would not be blind; hand \
                 the window to another person"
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
        let ids = catalog.tasks.iter().map(|task| task.id.clone()).collect();
        let mut attempts = PeoplesAttempts::default();
        for attempt in self.store.persons_attempts(intents, ids).await? {
            let summary = &attempt.entry.summary;
            let is_spoiled = summary.ending.is_none_or(spoils);
            let person = match &attempt.entry.participation {
                // Its session shows no checks, and goes on with a replacement.
                Some(_) if is_spoiled => continue,
                Some(trial) => format!("{}\n{}", trial.study, trial.code),
                None => summary.actor.name.clone(),
            };
            let meetings = meetings(&person, &attempt.task, summary.seed.clone());
            let is_first = !meetings.iter().any(|meeting| attempts.met.contains(meeting));
            attempts.met.extend(meetings);
            if is_first && !is_spoiled {
                let statement = statement_of(catalog, &attempt.task);
                attempts.firsts.entry(statement).or_default().push(attempt);
            }
        }
        Ok(attempts)
    }
}

pub(super) fn blind_among(firsts: &[PersonsAttempt], insiders: &[Insider]) -> Vec<BlindAttempt> {
    let mut blind = Vec::new();
    for PersonsAttempt { entry, verdict, .. } in firsts {
        let (summary, trial) = (&entry.summary, entry.participation.as_ref());
        let person = match trial {
            Some(trial) => format!("{} of {}", trial.code, trial.study_name),
            None => summary.actor.name.clone(),
        };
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
            blind.push(BlindAttempt { attempt, person, verdict: *verdict, at_ms });
        }
    }
    blind
}
