//! Runs and their slots, in SQL.

use rusqlite::{Connection, OptionalExtension, Row, params};
use tiltyard_model::{ActorName, Run, RunId, Slot, SuiteId};

use crate::{
    StoreError,
    columns::{Columns, Json, Word, now_ms},
};

/// True of a row of `slots` that no attempt runs in, and that none has filled with a result of
/// the actor's own. A result that only lacks a judge fills its slot.
const IS_FREE: &str = "NOT EXISTS (
    SELECT 1 FROM attempts
    WHERE run_id = slots.run_id AND task_id = slots.task_id AND repeat = slots.repeat
    AND (ending IS NULL OR verdict <> 'undecided' OR ending NOT IN ('fault', 'interrupted')))";

pub(crate) fn begin(
    db: &Connection,
    run: &Run,
    slots: &[Slot],
    told: bool,
) -> Result<(), StoreError> {
    db.execute(
        "INSERT INTO runs (id, actor, actor_kind, suite, suite_hash, seed, started_at_ms, is_open,
           told_of_impossible)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            Word(run.id),
            run.actor.name,
            Word(run.actor.kind),
            run.suite.name,
            run.suite.hash,
            run.suite.seed.map(Json),
            run.started_at_ms,
            run.open,
            told,
        ],
    )?;
    slots.iter().try_for_each(|slot| append_slot(db, run.id, &slot.task, slot.repeat))
}

pub(crate) fn find(db: &Connection, id: RunId) -> Result<Option<Run>, StoreError> {
    let mut select = db.prepare_cached("SELECT * FROM runs WHERE id = ?")?;
    Ok(select.query_row([Word(id)], from_row).optional()?)
}

pub(crate) fn all(db: &Connection) -> Result<Vec<Run>, StoreError> {
    let mut select = db.prepare_cached("SELECT * FROM runs ORDER BY id")?;
    Ok(select.query_map([], from_row)?.collect::<Result<_, _>>()?)
}

pub(crate) fn open(
    db: &Connection,
    actor: &ActorName,
    suite: &SuiteId,
    told: bool,
) -> Result<Run, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT * FROM runs WHERE is_open AND actor = ? AND actor_kind = ? AND suite_hash = ?
         AND told_of_impossible = ? AND id NOT IN (SELECT run_id FROM study_runs) ORDER BY id",
    )?;
    let found = select.query_row(params![actor.name, Word(actor.kind), suite.hash, told], from_row);
    if let Some(run) = found.optional()? {
        return Ok(run);
    }
    let (actor, suite) = (actor.clone(), suite.clone());
    let run = Run { id: RunId::generate(), actor, suite, started_at_ms: now_ms(), open: true };
    begin(db, &run, &[], told)?;
    Ok(run)
}

pub(crate) fn add_slot(db: &Connection, id: RunId, task: &str) -> Result<u32, StoreError> {
    let run = find(db, id)?.ok_or(StoreError::NoRun(id))?;
    let (free, next) = free_and_next(db, id, task)?;
    match free {
        Some(repeat) => Ok(repeat),
        None if run.open => append_slot(db, id, task, next).map(|()| next),
        None => Err(no_slot(id, task)),
    }
}

/// The repeat of the task's first pending slot, and the repeat after its last slot.
pub(crate) fn free_and_next(
    db: &Connection,
    id: RunId,
    task: &str,
) -> Result<(Option<u32>, u32), StoreError> {
    let mut select = db.prepare_cached(&format!(
        "SELECT min(repeat) FILTER (WHERE {IS_FREE}), coalesce(max(repeat) + 1, 0)
         FROM slots WHERE run_id = ? AND task_id = ?"
    ))?;
    Ok(select.query_row(params![Word(id), task], |row| row.try_into())?)
}

pub(crate) fn told_of_impossible(db: &Connection, id: RunId) -> Result<bool, StoreError> {
    let mut select = db.prepare_cached("SELECT told_of_impossible FROM runs WHERE id = ?")?;
    select.query_row([Word(id)], |row| row.get(0)).optional()?.ok_or(StoreError::NoRun(id))
}

/// The repeat in which an attempt that asks for `repeat` begins. Two clients of an open run can
/// be given the same free slot; the later then moves on, so that both results count.
pub(crate) fn take_slot(
    db: &Connection,
    id: RunId,
    task: &str,
    repeat: u32,
) -> Result<u32, StoreError> {
    let run = find(db, id)?.ok_or(StoreError::NoRun(id))?;
    let is_free = db
        .prepare_cached(&format!(
            "SELECT {IS_FREE} FROM slots WHERE run_id = ? AND task_id = ? AND repeat = ?"
        ))?
        .query_row(params![Word(id), task, repeat], |row| row.get(0))
        .optional()?;
    match is_free {
        Some(true) => Ok(repeat),
        _ if run.open => add_slot(db, id, task),
        Some(false) => Ok(repeat),
        None => Err(no_slot(id, task)),
    }
}

pub(crate) fn pending_slots(db: &Connection, id: RunId) -> Result<Vec<Slot>, StoreError> {
    find(db, id)?.ok_or(StoreError::NoRun(id))?;
    let mut select = db.prepare_cached(&format!(
        "SELECT task_id, repeat FROM slots WHERE run_id = ? AND {IS_FREE} ORDER BY position"
    ))?;
    let slots =
        select.query_map([Word(id)], |row| Ok(Slot { task: row.get(0)?, repeat: row.get(1)? }))?;
    Ok(slots.collect::<Result<_, _>>()?)
}

fn append_slot(db: &Connection, id: RunId, task: &str, repeat: u32) -> Result<(), StoreError> {
    db.prepare_cached(
        "INSERT INTO slots (run_id, task_id, repeat, position)
         VALUES (?1, ?2, ?3, coalesce((SELECT max(position) FROM slots WHERE run_id = ?1) + 1, 0))",
    )?
    .execute(params![Word(id), task, repeat])?;
    Ok(())
}

fn no_slot(id: RunId, task: &str) -> StoreError {
    StoreError::Refused(format!("run {id} has no slot left for the task `{task}`: start a new run"))
}

fn from_row(row: &Row<'_>) -> rusqlite::Result<Run> {
    Ok(Run {
        id: row.word("id")?,
        actor: row.actor()?,
        suite: row.suite()?,
        started_at_ms: row.get("started_at_ms")?,
        open: row.get("is_open")?,
    })
}
