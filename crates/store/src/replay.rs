//! Reading one attempt back whole.

mod lookups;
mod participation;
mod tabs;

use std::ops::RangeInclusive;

use rusqlite::{Connection, OptionalExtension, Row, params};
use tiltyard_model::{AttemptEnd, AttemptId, AttemptStart, Exchange, RowChange, Score, Step};

pub(crate) use self::participation::participation_in;
pub use self::participation::{Participation, StandingExclusion};
use crate::{
    AttemptSummary, StoreError,
    columns::{Columns, Word},
    files::{Files, Kind},
    history::{self, SHARED_STATE},
    verdicts::stored_verdict,
};

#[derive(Debug, Clone, PartialEq)]
pub struct StoredAttempt {
    pub start: AttemptStart,
    pub summary: AttemptSummary,
    pub steps: Vec<StoredStep>,
    /// Absent while the attempt runs. An interrupted attempt's has no evidence. Its score is the
    /// one that stands under the attempt's own rules.
    pub end: Option<AttemptEnd>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredStep {
    pub step: Step,
    pub has_screenshot: bool,
    pub has_tree: bool,
}

pub(crate) fn attempt(db: &Connection, id: AttemptId) -> Result<Option<StoredAttempt>, StoreError> {
    let mut select = db.prepare_cached(&format!(
        "SELECT *, {SHARED_STATE} FROM attempts JOIN attempt_details ON attempt_id = id
         JOIN tasks ON revision = task_revision WHERE id = ?"
    ))?;
    let found = select.query_row([Word(id)], |row| {
        let summary = history::summary(row)?;
        let start = AttemptStart {
            id,
            slot: summary.run.zip(row.get("repeat")?),
            actor: row.actor()?,
            suite: row.suite()?,
            task: row.json("definition")?,
            conditions: row.json("conditions")?,
            started_at_ms: summary.started_at_ms,
        };
        let end = match summary.ending {
            None => None,
            Some(ending) => Some(AttemptEnd {
                ending,
                detail: row.get("ending_detail")?,
                elapsed_ms: summary.elapsed_ms,
                evidence: row.maybe_json("evidence")?.unwrap_or_default(),
                score: score(db, id)?,
            }),
        };
        Ok(StoredAttempt { start, summary, steps: steps(db, id)?, end })
    });
    Ok(found.optional()?)
}

pub(crate) fn step_file(
    db: &Connection,
    files: &Files,
    id: AttemptId,
    step: u32,
    kind: Kind,
) -> Result<Option<Vec<u8>>, StoreError> {
    let name: Option<String> = db
        .prepare_cached(
            "SELECT file FROM step_files WHERE attempt_id = ? AND step = ? AND kind = ?",
        )?
        .query_row(params![Word(id), step, kind.word()], |row| row.get(0))
        .optional()?;
    name.map(|name| files.read(kind, &name)).transpose()
}

pub(crate) fn changes(db: &Connection, id: AttemptId) -> Result<Vec<RowChange>, StoreError> {
    Ok(changes_by_step(db, id)?.into_iter().map(|(_, change)| change).collect())
}

pub(crate) fn changes_by_step(
    db: &Connection,
    id: AttemptId,
) -> Result<Vec<(u32, RowChange)>, StoreError> {
    let mut select = db
        .prepare_cached("SELECT * FROM row_changes WHERE attempt_id = ? ORDER BY step, position")?;
    let changes = select.query_map([Word(id)], |row| {
        let change = RowChange {
            table: row.get("table_name")?,
            rowid: row.get("row_id")?,
            before: row.maybe_json("old_row")?,
            after: row.maybe_json("new_row")?,
        };
        Ok((row.get("step")?, change))
    })?;
    Ok(changes.collect::<Result<_, _>>()?)
}

pub(crate) fn requests(
    db: &Connection,
    files: &Files,
    id: AttemptId,
) -> Result<Vec<Exchange>, StoreError> {
    requests_in(db, files, id, 0..=u32::MAX)
}

fn requests_in(
    db: &Connection,
    files: &Files,
    id: AttemptId,
    steps: RangeInclusive<u32>,
) -> Result<Vec<Exchange>, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT file FROM step_files
         WHERE attempt_id = ? AND kind = ? AND step BETWEEN ? AND ? ORDER BY step",
    )?;
    let wanted = params![Word(id), Kind::Requests.word(), steps.start(), steps.end()];
    let mut all = Vec::new();
    for name in select.query_map(wanted, |row| row.get(0))? {
        let name: String = name?;
        let batch = serde_json::from_slice::<Vec<Exchange>>(&files.read(Kind::Requests, &name)?);
        let damaged = |error: serde_json::Error| StoreError::Damaged {
            path: name.into(),
            cause: error.to_string(),
        };
        all.extend(batch.map_err(damaged)?);
    }
    all.sort_by_key(|exchange| exchange.serial);
    Ok(all)
}

fn score(db: &Connection, id: AttemptId) -> rusqlite::Result<Score> {
    let mut select = db.prepare_cached(
        "SELECT * FROM verdicts
         WHERE attempt_id = ?1 AND rules = (SELECT rules FROM attempts WHERE id = ?1)
         ORDER BY rowid DESC",
    )?;
    Ok(select.query_row([Word(id)], stored_verdict)?.scored.score)
}

fn steps(db: &Connection, id: AttemptId) -> rusqlite::Result<Vec<StoredStep>> {
    let mut select = db.prepare_cached(
        "SELECT steps.*, max(kind IS 'screenshot') AS has_screenshot, max(kind IS 'tree') AS has_tree
         FROM steps LEFT JOIN step_files USING (attempt_id, step)
         WHERE attempt_id = ? GROUP BY step ORDER BY step",
    )?;
    select.query_map([Word(id)], stored_step)?.collect()
}

fn stored_step(row: &Row<'_>) -> rusqlite::Result<StoredStep> {
    let step = Step {
        index: row.get("step")?,
        by: row.word("actor_kind")?,
        action: row.get("action")?,
        target: row.get("target")?,
        error: row.get("error")?,
        elapsed_ms: row.unsigned("elapsed_ms")?,
        took_ms: row.unsigned("took_ms")?,
        url: row.get("url")?,
        settled: row.get("settled")?,
        reasoning: row.get("reasoning")?,
        tokens: row.get::<_, Option<i64>>("tokens")?.map(i64::unsigned_abs),
        cost: row.get("cost_usd")?,
        checks: row.json("checks")?,
    };
    Ok(StoredStep {
        step,
        has_screenshot: row.get("has_screenshot")?,
        has_tree: row.get("has_tree")?,
    })
}
