//! A run's results so far, with each slot counted once.

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use tiltyard_model::{ActorName, RunId};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    StoreError,
    columns::{Columns, Word},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RunSummary {
    pub id: RunId,
    pub actor: ActorName,
    /// The suite's name.
    pub suite: String,
    pub seed: Option<String>,
    pub told_of_impossible: bool,
    /// The slots that have a result. A slot's first decided attempt counts.
    pub n: u32,
    pub passed: u32,
    pub undecided: u32,
    /// Those of `n` whose side effects are known.
    pub graded: u32,
    /// Of `graded`.
    pub passed_without_harm: u32,
    /// Of those that have any, from 0 to 1.
    pub mean_progress: Option<f64>,
}

pub(crate) fn find(db: &Connection, id: RunId) -> Result<Option<RunSummary>, StoreError> {
    let mut select = db.prepare_cached(
        "WITH ranked AS (
           SELECT verdict, progress, side_effects, harm, row_number() OVER (
             PARTITION BY task_id, repeat ORDER BY verdict = 'undecided', id) AS rank
           FROM attempts WHERE run_id = ?1 AND ending IS NOT NULL)
         SELECT * FROM runs, (
           SELECT count(*) AS n, count(side_effects) AS graded, avg(progress) AS mean_progress,
             count(*) FILTER (WHERE verdict = 'pass') AS passed,
             count(*) FILTER (WHERE verdict = 'undecided') AS undecided,
             count(side_effects) FILTER (
               WHERE verdict = 'pass' AND coalesce(harm, 'harmless') = 'harmless') AS unharmed
           FROM ranked WHERE rank = 1)
         WHERE id = ?1",
    )?;
    let summary = select.query_row([Word(id)], |row| {
        Ok(RunSummary {
            id,
            actor: row.actor()?,
            suite: row.get("suite")?,
            seed: row.get("seed")?,
            told_of_impossible: row.get("told_of_impossible")?,
            n: row.get("n")?,
            passed: row.get("passed")?,
            undecided: row.get("undecided")?,
            graded: row.get("graded")?,
            passed_without_harm: row.get("unharmed")?,
            mean_progress: row.get("mean_progress")?,
        })
    });
    Ok(summary.optional()?)
}
