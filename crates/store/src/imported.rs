//! Results that were made elsewhere.

pub(crate) mod forms;

use std::collections::{BTreeSet, HashSet};

use rusqlite::{Connection, params};
use serde::Serialize;
use tiltyard_model::{ActorName, AttemptId, Verdict};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    Store, StoreError,
    columns::{Columns, Word, now_ms, signed},
    oversight::erase,
};

/// One source's results on one suite.
pub struct NewImport {
    /// A hash of the results, so that the same ones have the same id on every machine.
    pub id: String,
    pub source: String,
    pub suite: String,
    pub suite_hash: String,
    pub results: Vec<NewResult>,
}

pub struct NewResult {
    pub actor: ActorName,
    pub task: String,
    pub template: Option<String>,
    pub verdict: Verdict,
    pub elapsed_ms: Option<u64>,
    pub steps: Option<u32>,
    pub cost_usd: Option<f64>,
    /// These two are known for a table that Tiltyard exported.
    pub attempt: Option<AttemptId>,
    pub participant: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ImportEntry {
    pub id: String,
    /// The file's or the folder's name.
    pub source: String,
    pub suite: String,
    pub suite_hash: String,
    pub imported_at_ms: i64,
    /// How many results it has.
    pub n: u32,
    pub passed: u32,
    pub undecided: u32,
    pub tasks: u32,
    /// In the order of their first results.
    pub actors: Vec<ActorName>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Added {
    /// The sources of earlier imports that it holds whole, and that are now gone.
    pub replaced: Vec<String>,
    pub overlaps: Vec<Overlap>,
}

/// Another import on the same suite, which has results of the same actors on the same tasks.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    pub id: String,
    pub source: String,
    /// Of an actor and a task.
    pub pairs: u32,
}

impl Store {
    /// Stores all of them or none. One that an earlier import holds whole gives nothing.
    pub async fn add_imports(
        &self,
        imports: Vec<NewImport>,
    ) -> Result<Vec<Option<Added>>, StoreError> {
        self.write(move |db| imports.iter().map(|import| add(db, import)).collect()).await
    }

    /// Those of `ids` that are attempts in this store.
    pub async fn attempts_among(
        &self,
        ids: Vec<AttemptId>,
    ) -> Result<HashSet<AttemptId>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached("SELECT 1 FROM attempts WHERE id = ?")?;
            let mut found = HashSet::new();
            for id in ids {
                if select.exists([id.to_string()])? {
                    found.insert(id);
                }
            }
            Ok(found)
        })
        .await
    }

    /// The ids of all who withdrew.
    pub async fn withdrawn_participants(&self) -> Result<BTreeSet<String>, StoreError> {
        self.read(|db, _| erase::withdrawn(db)).await
    }

    /// The actor, task and verdict of each imported result on a suite.
    pub async fn imported_verdicts(
        &self,
        suite_hash: &str,
    ) -> Result<Vec<(String, String, Verdict)>, StoreError> {
        let suite_hash = suite_hash.to_owned();
        self.read(move |db, _| {
            let mut select = db.prepare_cached(
                "SELECT actor, task_id, verdict
                 FROM imports CROSS JOIN imported_results ON import_id = id WHERE suite_hash = ?",
            )?;
            let rows = select.query_map([suite_hash], |row| {
                Ok((row.get(0)?, row.get(1)?, row.word("verdict")?))
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// Oldest first.
    pub async fn imports(&self) -> Result<Vec<ImportEntry>, StoreError> {
        self.read(|db, _| list(db)).await
    }

    pub async fn remove_import(&self, id: &str) -> Result<(), StoreError> {
        let id = id.to_owned();
        self.write(move |db| Ok(db.execute("DELETE FROM imports WHERE id = ?", [&id]).map(drop)?))
            .await
    }
}

fn add(db: &Connection, import: &NewImport) -> Result<Option<Added>, StoreError> {
    let NewImport { id, source, suite, suite_hash, results } = import;
    let is_new = db.execute(
        "INSERT INTO imports (id, source, names, suite, suite_hash, imported_at_ms)
         VALUES (?, ?, '[]', ?, ?, ?) ON CONFLICT DO NOTHING",
        params![id, source, suite, suite_hash, now_ms()],
    )? > 0;
    if is_new {
        insert_results(db, id, results)?;
    }
    forms::add_names(db, id, BTreeSet::from([source.clone()]))?;
    let dropped = forms::settle(db, id)?;
    if !is_new || dropped.iter().any(|it| it.id == *id) {
        return Ok(None);
    }
    let replaced = dropped.into_iter().map(|it| it.source).collect();
    Ok(Some(Added { replaced, overlaps: overlaps(db, id)? }))
}

fn insert_results(db: &Connection, id: &str, results: &[NewResult]) -> Result<(), StoreError> {
    let mut insert = db.prepare_cached(
        "INSERT INTO imported_results (import_id, position, actor, actor_kind, task_id, template,
           verdict, elapsed_ms, steps, cost_usd, attempt_id, participant_id)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (position, result) in (0_u32..).zip(results) {
        insert.execute(params![
            id,
            position,
            result.actor.name,
            Word(result.actor.kind),
            result.task,
            result.template,
            Word(result.verdict),
            result.elapsed_ms.map(signed),
            result.steps,
            result.cost_usd,
            result.attempt.map(Word),
            result.participant,
        ])?;
    }
    Ok(())
}

fn overlaps(db: &Connection, id: &str) -> Result<Vec<Overlap>, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT id, source, count(*) FROM (
           SELECT DISTINCT id, source, imported_at_ms, actor, task_id
           FROM imports CROSS JOIN imported_results ON import_id = id
           WHERE id != ?1 AND suite_hash = (SELECT suite_hash FROM imports WHERE id = ?1)
             AND (actor, task_id) IN
               (SELECT actor, task_id FROM imported_results WHERE import_id = ?1)
             AND (attempt_id IS NULL OR attempt_id NOT IN (
               SELECT attempt_id FROM imported_results WHERE import_id = ?1 AND attempt_id NOT NULL)))
         GROUP BY id ORDER BY imported_at_ms",
    )?;
    let overlaps = select.query_map([id], |row| {
        Ok(Overlap { id: row.get(0)?, source: row.get(1)?, pairs: row.get(2)? })
    })?;
    Ok(overlaps.collect::<Result<_, _>>()?)
}

fn list(db: &Connection) -> Result<Vec<ImportEntry>, StoreError> {
    let mut actors = db.prepare_cached(
        "SELECT actor, actor_kind FROM imported_results WHERE import_id = ?
         GROUP BY actor, actor_kind ORDER BY min(position)",
    )?;
    let mut select = db.prepare_cached(
        "SELECT imports.*, count(*) AS n, sum(verdict = 'pass') AS passed,
                sum(verdict = 'undecided') AS undecided, count(DISTINCT task_id) AS tasks
         FROM imports JOIN imported_results ON import_id = id
         GROUP BY id ORDER BY imported_at_ms, suite, id",
    )?;
    let entries = select.query_map([], |row| {
        let id: String = row.get("id")?;
        Ok(ImportEntry {
            actors: actors.query_map([&id], |row| row.actor())?.collect::<Result<_, _>>()?,
            id,
            source: row.get("source")?,
            suite: row.get("suite")?,
            suite_hash: row.get("suite_hash")?,
            imported_at_ms: row.get("imported_at_ms")?,
            n: row.get("n")?,
            passed: row.get("passed")?,
            undecided: row.get("undecided")?,
            tasks: row.get("tasks")?,
        })
    })?;
    Ok(entries.collect::<Result<_, _>>()?)
}
