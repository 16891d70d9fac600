//! A run's results so far, with each slot counted once.

use rusqlite::Connection;
use serde::Serialize;
use tiltyard_model::{ActorName, RunId};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{Rate, ReviewedScore, RulesScore, Scoreboard, StoreError, counting, runs};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RunSummary {
    pub id: RunId,
    pub actor: ActorName,
    /// The suite's name.
    pub suite: String,
    pub seed: Option<String>,
    pub told_of_impossible: bool,
    /// The slots that have an unassisted result. A slot's first decided attempt counts.
    pub n: u32,
    pub passed: u32,
    pub undecided: u32,
    /// Those of `n` whose side effects are known.
    pub graded: u32,
    /// Of `graded`.
    pub passed_without_harm: u32,
    /// Of those that have any, from 0 to 1.
    pub mean_progress: Option<f64>,
    /// Under the run's own rules, and then under `fair` if those are others. Empty until an
    /// attempt has ended.
    pub scores: Vec<RulesScore>,
    /// The fair score with reviewers' rulings in place of its verdicts. Absent if there are none.
    pub reviewed: Option<ReviewedScore>,
    /// The slots whose attempt had help, which are not in `n`.
    pub assisted: u32,
}

pub(crate) fn find(db: &Connection, id: RunId) -> Result<Option<RunSummary>, StoreError> {
    let Some(run) = runs::find(db, id)? else { return Ok(None) };
    let results = counting::results(db, Some(id))?;
    let counted: Vec<_> = results.iter().filter(|result| result.is_in_the_rate()).collect();
    let cards = counted.iter().map(|result| &result.card);
    let Scoreboard { scores, reviewed } =
        results.first().map(|first| Scoreboard::of(first.rules, cards)).unwrap_or_default();
    let Rate { n, passed, undecided, .. } =
        Rate::of(counted.iter().map(|result| result.card.verdict(result.rules)));
    let graded: Vec<_> = counted.iter().filter_map(|it| it.marks.passed_without_harm).collect();
    let progress: Vec<_> = counted.iter().filter_map(|result| result.marks.progress).collect();
    Ok(Some(RunSummary {
        id,
        actor: run.actor,
        suite: run.suite.name,
        seed: run.suite.seed.map(|seed| seed.to_string()),
        told_of_impossible: runs::told_of_impossible(db, id)?,
        n,
        passed,
        undecided,
        graded: graded.len() as u32,
        passed_without_harm: graded.into_iter().map(u32::from).sum(),
        mean_progress: (!progress.is_empty())
            .then(|| progress.iter().sum::<f64>() / progress.len() as f64),
        scores,
        reviewed,
        assisted: results.iter().map(|result| u32::from(result.assisted)).sum(),
    }))
}
