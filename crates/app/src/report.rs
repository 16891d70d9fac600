//! Every actor's scores, and the runs that they come from. Suites are never pooled.

use std::path::Path;

use serde::Serialize;
use tiltyard_model::{ActorName, Mode, Rules, Run, RunId, SuiteId};
use tiltyard_store::{CountedAttempt, Rate, Scoreboard, Store};

use crate::{AppError, chains::grouped, scoring::find_run};

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// One for each actor and suite, in the order of their first attempts.
    pub actors: Vec<ActorScores>,
    /// Oldest first.
    pub runs: Vec<RunEntry>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ActorScores {
    #[serde(flatten)]
    pub actor: ActorName,
    #[serde(flatten)]
    pub suite: SuiteName,
    /// The suite's own, which `rate` is under.
    pub rules: Rules,
    #[serde(flatten)]
    pub rate: Rate,
    #[serde(flatten)]
    pub board: Scoreboard,
    /// How many different tasks are among `n`.
    pub tasks: usize,
    /// How many of `n` were made by an actor who was told that some tasks are impossible.
    pub told_of_impossible: usize,
    pub practice: Rate,
    /// Measured attempts in which the other kind of actor took a step.
    pub assisted: Rate,
    pub runs: Vec<RunId>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RunEntry {
    pub id: RunId,
    #[serde(flatten)]
    pub actor: ActorName,
    #[serde(flatten)]
    pub suite: SuiteName,
    /// In UTC, as RFC 3339 writes it.
    pub started: String,
    #[serde(flatten)]
    pub rate: Rate,
    /// Its slots in which no attempt has ended.
    pub unattempted: usize,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SuiteName {
    pub suite: String,
    pub suite_hash: String,
    pub seed: Option<String>,
}

/// Of the whole data folder, or of the run whose id begins with `run`.
pub async fn report(data: &Path, run: Option<&str>) -> Result<Report, AppError> {
    let (store, runs, only) = match run {
        Some(run) => {
            let (store, run) = find_run(data, run).await?;
            (store, vec![run.clone()], Some(run.id))
        }
        None if !Store::exists(data) => return Ok(Report::default()),
        None => {
            let store = Store::open(data)?;
            (store.clone(), store.runs().await?, None)
        }
    };
    let results = store.results(only).await?;
    let groups = grouped(&results, |it| (&it.actor.name, it.actor.kind as u8, &it.suite.hash));
    let actors = groups.iter().map(|group| ActorScores::of(group)).collect();
    let mut report = Report { actors, runs: Vec::new() };
    for Run { id, actor, suite, started_at_ms, .. } in runs {
        let slots = store.counted_attempts(id).await?;
        report.runs.push(RunEntry {
            id,
            actor,
            suite: SuiteName::of(&suite),
            started: time_text(started_at_ms),
            rate: rate(results.iter().filter(|it| it.run == Some(id) && it.is_in_the_rate())),
            unattempted: slots.iter().filter(|(_, attempt)| attempt.is_none()).count(),
        });
    }
    Ok(report)
}

impl ActorScores {
    /// `results` are one actor's on one suite, and not empty.
    fn of(results: &[&CountedAttempt]) -> Self {
        let (first, all) = (results[0], results.iter().copied());
        let counted = all.clone().filter(|result| result.is_in_the_rate());
        let runs = grouped(all.clone().filter_map(|result| result.run), |run| *run);
        Self {
            actor: first.actor.clone(),
            suite: SuiteName::of(&first.suite),
            rules: first.rules,
            rate: rate(counted.clone()),
            board: Scoreboard::of(first.rules, counted.clone().map(|result| &result.card)),
            tasks: grouped(counted.clone(), |result| &result.task).len(),
            told_of_impossible: counted.filter(|result| result.marks.told_of_impossible).count(),
            practice: rate(all.clone().filter(|result| result.mode == Mode::Practice)),
            assisted: rate(all.filter(|result| result.mode == Mode::Measured && result.assisted)),
            runs: runs.iter().map(|group| group[0]).collect(),
        }
    }
}

impl SuiteName {
    pub(crate) fn of(SuiteId { name, hash, seed }: &SuiteId) -> Self {
        let seed = seed.map(|seed| seed.to_string());
        Self { suite: name.clone(), suite_hash: hash.clone(), seed }
    }
}

fn rate<'a>(results: impl Iterator<Item = &'a CountedAttempt>) -> Rate {
    Rate::of(results.map(|result| result.card.verdict(result.rules)))
}

pub(crate) fn time_text(at_ms: i64) -> String {
    jiff::Timestamp::from_second(at_ms / 1000).unwrap_or_default().to_string()
}
