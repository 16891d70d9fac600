//! Every actor's scores, and the runs that they come from. Suites are never pooled.

mod sides;

use std::{collections::HashMap, path::Path};

use serde::Serialize;
use tiltyard_model::{ActorName, Rules, Run, RunId, SuiteId};
pub use tiltyard_report::analysis::{
    Analysis, Breakdown, Cohort, CohortRole, ComparedSide, Comparison, CountedApart, Effort,
    Estimate, Spread, StudyFacts, SuiteAnalysis, TimePoint,
};
use tiltyard_report::analysis::{Passes, distinct, scoreboard};
use tiltyard_store::{
    Rate, Scoreboard, Store,
    outcomes::{Apart, Entrant, Outcome, Outcomes, Scope},
};

pub use self::sides::compare_on;
use crate::{
    AppError, score_label,
    scoring::find_run,
    studies::{Protocol, Study, find_study},
};

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// One for each actor and suite, in the order of their first attempts.
    pub actors: Vec<ActorScores>,
    /// Oldest first.
    pub runs: Vec<RunEntry>,
    #[serde(skip_serializing_if = "Analysis::is_empty")]
    pub analysis: Analysis,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ActorScores {
    #[serde(flatten)]
    pub actor: ActorName,
    #[serde(flatten)]
    pub suite: SuiteName,
    /// The suite's own, which `rate` is under. It means nothing if `imported`.
    #[serde(skip)]
    pub rules: Rules,
    /// Absent if `imported`.
    #[serde(rename = "rules")]
    pub known_rules: Option<Rules>,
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
    /// A participant's.
    pub study: Option<String>,
    /// A participant whose input a program gave. Their kind is `agent`.
    pub scripted: bool,
    pub imported: bool,
    pub apart: CountedApart,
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

/// The results in a scope, with the study and the run that it names.
struct Selected {
    store: Store,
    study: Option<Study>,
    run: Option<Run>,
    outcomes: Outcomes,
}

/// Of the whole data folder, or of the run whose id begins with `run`.
pub async fn report(data: &Path, run: Option<&str>) -> Result<Report, AppError> {
    study_report(data, None, run).await
}

/// A study has its participants and its runs. Given a run too, it has that run in their place.
pub async fn study_report(
    data: &Path,
    study: Option<&str>,
    run: Option<&str>,
) -> Result<Report, AppError> {
    let Some(selected) = select(data, study, run).await? else { return Ok(Report::default()) };
    let all = &selected.outcomes;
    let actors = all.entrants.iter().zip(all.by_entrant());
    Ok(Report {
        actors: actors.map(|(entrant, rows)| ActorScores::of(all, entrant, &rows)).collect(),
        runs: selected.runs().await?,
        analysis: selected.analysis().await?,
    })
}

/// The part of [`study_report`] that pages and tables show, and the results that it counts.
pub async fn analysis_with_outcomes(
    data: &Path,
    study: Option<&str>,
    run: Option<&str>,
) -> Result<(Analysis, Outcomes), AppError> {
    match select(data, study, run).await? {
        Some(selected) => Ok((selected.analysis().await?, selected.outcomes)),
        None => Ok(Default::default()),
    }
}

pub(crate) async fn outcomes(
    data: &Path,
    study: Option<&str>,
    run: Option<&str>,
) -> Result<Outcomes, AppError> {
    Ok(select(data, study, run).await?.map(|it| it.outcomes).unwrap_or_default())
}

/// Absent if the folder has no database, which is then not made.
async fn select(
    data: &Path,
    study: Option<&str>,
    run: Option<&str>,
) -> Result<Option<Selected>, AppError> {
    let (store, run) = match run {
        Some(run) => find_run(data, run).await.map(|(store, run)| (store, Some(run)))?,
        None if study.is_none() && !Store::exists(data) => return Ok(None),
        None => (open(data)?, None),
    };
    let study = named_study(&store, study).await?;
    let scope = Scope::new(study.as_ref().map(|it| it.id.clone()), run.as_ref().map(|it| it.id));
    Ok(Some(Selected { outcomes: store.outcomes(&scope).await?, store, study, run }))
}

fn open(data: &Path) -> Result<Store, AppError> {
    if !Store::exists(data) {
        let folder = data.display();
        return Err(AppError::Input(format!("there are no results and no studies in {folder}")));
    }
    Ok(Store::open(data)?)
}

async fn named_study(store: &Store, named: Option<&str>) -> Result<Option<Study>, AppError> {
    Ok(match named {
        Some(named) => Some(find_study(store, named).await?),
        None => None,
    })
}

impl Selected {
    async fn analysis(&self) -> Result<Analysis, AppError> {
        let mut analysis = Analysis::of(&self.outcomes);
        analysis.study = self.study.as_ref().map(|study| study.name.clone());
        analysis.run = self.run.as_ref().map(|run| run.id.to_string());
        for suite in &mut analysis.suites {
            suite.label = score_label(&suite.suite).map(str::to_owned);
        }
        for study in self.store.studies().await?.iter().rev() {
            let is_named = self.study.as_ref().is_some_and(|named| named.id == study.id);
            if !is_named && (self.study.is_some() || self.run.is_some()) {
                continue;
            }
            let people = self.store.study_people(&study.id).await?;
            if is_named || !people.participants.is_empty() || people.withdrawals > 0 {
                let protocol = Protocol::from_json(&study.protocol).map_err(|error| {
                    AppError::Failed(format!("cannot read the study `{}`: {error}", study.name))
                })?;
                let asked = protocol.design.questions.iter();
                let asked: Vec<_> = asked.map(|it| (it.id.as_str(), it.text.as_str())).collect();
                analysis.studies.push(StudyFacts::of(study, &asked, &people));
            }
        }
        Ok(analysis)
    }

    async fn runs(&self) -> Result<Vec<RunEntry>, AppError> {
        let mut rows = vec![Vec::new(); self.outcomes.runs.len()];
        for row in &self.outcomes.rows {
            if let Some(run) = row.run {
                rows[run].push(row);
            }
        }
        let mut rows: HashMap<_, _> = self.outcomes.runs.iter().zip(rows).collect();
        let (slots, mut entries) = (self.store.slot_counts().await?, Vec::new());
        for Run { id, actor, suite, started_at_ms, .. } in self.store.runs().await? {
            let is_selected = match (&self.run, &self.study) {
                (Some(run), _) => run.id == id,
                (None, Some(it)) => self.store.study_of_run(id).await?.as_ref() == Some(&it.id),
                (None, None) => true,
            };
            if is_selected {
                let rows = rows.remove(&id).unwrap_or_default();
                entries.push(RunEntry {
                    id,
                    actor,
                    suite: SuiteName::of(&suite),
                    started: time_text(started_at_ms),
                    rate: Passes::of(&those(&rows, None)).rate(),
                    unattempted: slots.get(&id).unwrap_or(&0).saturating_sub(rows.len()),
                });
            }
        }
        Ok(entries)
    }
}

impl ActorScores {
    /// `rows` are all of the entrant's, and not empty.
    fn of(all: &Outcomes, entrant: &Entrant, rows: &[&Outcome]) -> Self {
        let counted = those(rows, None);
        let rules = rows[0].grading.map(|place| all.gradings[place].rules);
        let was_told =
            |row: &&&Outcome| row.setting.is_some_and(|at| all.settings[at].told_of_impossible);
        let runs = distinct(rows.iter().filter_map(|row| row.run));
        let mut board = scoreboard(all, &counted);
        if let Some(rules) = rules.filter(|_| counted.is_empty()) {
            board = Scoreboard::of(rules, []);
        }
        Self {
            actor: entrant.actor.clone(),
            suite: SuiteName::of(&all.suites[entrant.suite]),
            rules: rules.unwrap_or(Rules::Fair),
            known_rules: rules,
            rate: Passes::of(&counted).rate(),
            board,
            tasks: distinct(counted.iter().map(|row| row.task)).len(),
            told_of_impossible: counted.iter().filter(was_told).count(),
            practice: Passes::of(&those(rows, Some(Apart::Practice))).rate(),
            assisted: Passes::of(&those(rows, Some(Apart::Assisted))).rate(),
            runs: runs.into_iter().map(|place| all.runs[place]).collect(),
            study: entrant.study.clone(),
            scripted: entrant.scripted,
            imported: entrant.imported,
            apart: CountedApart::of(rows),
        }
    }
}

impl SuiteName {
    pub(crate) fn of(SuiteId { name, hash, seed }: &SuiteId) -> Self {
        let seed = seed.map(|seed| seed.to_string());
        Self { suite: name.clone(), suite_hash: hash.clone(), seed }
    }
}

fn those<'a>(rows: &[&'a Outcome], apart: Option<Apart>) -> Vec<&'a Outcome> {
    rows.iter().copied().filter(|row| row.apart == apart).collect()
}

pub(crate) fn time_text(at_ms: i64) -> String {
    jiff::Timestamp::from_second(at_ms / 1000).unwrap_or_default().to_string()
}
