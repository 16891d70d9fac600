//! Writing an attempt, from its beginning to its end or deletion, in SQL.

use rusqlite::{Connection, OptionalExtension, params};
use tiltyard_model::{
    AttemptEnd, AttemptId, AttemptStart, CheckResult, Ending, RowChange, Score, Step, Verdict,
};
use uuid::Uuid;

use crate::{
    StoreError,
    columns::{Columns, Json, Word, now_ms, signed, to_json},
    files::{Content, sha256},
    runs,
};

const INTERRUPTED: &str = "Tiltyard stopped before the attempt ended.";

/// Returns the repeat that it was given, if it is part of a run.
pub(crate) fn begin(
    db: &Connection,
    start: &AttemptStart,
    owner: &str,
) -> Result<Option<u32>, StoreError> {
    let AttemptStart { id, slot, actor, suite, task, conditions, started_at_ms } = start;
    let repeat =
        slot.map(|(run, repeat)| runs::take_slot(db, run, &task.id, repeat)).transpose()?;
    db.prepare_cached(
        "INSERT INTO attempts (id, run_id, repeat, actor, actor_kind, suite, suite_hash, seed,
           task_id, template, task_kind, intent, mode, rules, started_at_ms, owner)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        Word(id),
        slot.map(|(run, _)| Word(run)),
        repeat,
        actor.name,
        Word(actor.kind),
        suite.name,
        suite.hash,
        suite.seed.map(Json),
        task.id,
        task.template,
        Word(task.kind),
        task.intent,
        Word(conditions.mode),
        Word(conditions.rules),
        started_at_ms,
        owner,
    ])?;
    let definition = to_json(task)?;
    let revision = sha256(definition.as_bytes());
    db.prepare_cached("INSERT OR IGNORE INTO tasks (revision, definition) VALUES (?, ?)")?
        .execute([&revision, &definition])?;
    db.prepare_cached(
        "INSERT INTO attempt_details (attempt_id, task_revision, conditions) VALUES (?, ?, ?)",
    )?
    .execute(params![Word(id), revision, Json(conditions)])?;
    Ok(repeat)
}

/// Returns the step's number.
pub(crate) fn add_step(db: &Connection, id: AttemptId, step: &Step) -> Result<u32, StoreError> {
    let next = next_step(db, id)?;
    if step.index < next {
        let last = next - 1;
        return Err(StoreError::Refused(format!(
            "attempt {id} has reached step {last}, so it cannot take step {}",
            step.index
        )));
    }
    db.prepare_cached(
        "INSERT INTO steps (attempt_id, step, actor_kind, action, target, error, elapsed_ms,
           took_ms, url, settled, reasoning, tokens, cost_usd, checks)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        Word(id),
        step.index,
        Word(step.by),
        step.action,
        step.target,
        step.error,
        signed(step.elapsed_ms),
        signed(step.took_ms),
        step.url,
        step.settled,
        step.reasoning,
        step.tokens.map(signed),
        step.cost,
        Json(&step.checks),
    ])?;
    db.prepare_cached(
        "UPDATE attempts SET steps = steps + ?2, assisted = assisted OR (?2 AND actor_kind <> ?3),
           elapsed_ms = max(elapsed_ms, ?4)
         WHERE id = ?1",
    )?
    .execute(params![
        Word(id),
        step.index > 0,
        Word(step.by),
        signed(step.elapsed_ms.saturating_add(step.took_ms)),
    ])?;
    spend(db, id, step.tokens, step.cost)?;
    Ok(step.index)
}

pub(crate) fn spend(
    db: &Connection,
    id: AttemptId,
    tokens: Option<u64>,
    cost: Option<f64>,
) -> Result<(), StoreError> {
    // The cast makes a sum that overflows stay at the largest integer.
    db.prepare_cached(
        "UPDATE attempts SET tokens = coalesce(CAST(tokens + ?2 AS INTEGER), tokens, ?2),
           cost_usd = coalesce(cost_usd + ?3, cost_usd, ?3)
         WHERE id = ?1",
    )?
    .execute(params![Word(id), tokens.map(signed), cost])?;
    Ok(())
}

pub(crate) fn add_detail(
    db: &Connection,
    id: AttemptId,
    step: u32,
    changes: &[RowChange],
    contents: &[Content],
) -> Result<(), StoreError> {
    let mut insert = db.prepare_cached(
        "INSERT INTO row_changes (attempt_id, step, position, table_name, row_id, old_row, new_row)
         VALUES (?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (position, RowChange { table, rowid, before, after }) in (0_i64..).zip(changes) {
        let (before, after) = (before.as_ref().map(Json), after.as_ref().map(Json));
        insert.execute(params![Word(id), step, position, table, rowid, before, after])?;
    }
    let mut insert = db.prepare_cached(
        "INSERT INTO step_files (attempt_id, step, kind, file) VALUES (?, ?, ?, ?)",
    )?;
    for content in contents {
        insert.execute(params![Word(id), step, content.kind.word(), content.name])?;
    }
    Ok(())
}

/// Returns the number after the last step's.
pub(crate) fn end(db: &Connection, id: AttemptId, end: &AttemptEnd) -> Result<u32, StoreError> {
    let next = next_step(db, id)?;
    db.prepare_cached("UPDATE attempts SET elapsed_ms = ? WHERE id = ?")?
        .execute(params![signed(end.elapsed_ms), Word(id)])?;
    db.prepare_cached(
        "UPDATE attempt_details SET ending_detail = ?, evidence = ? WHERE attempt_id = ?",
    )?
    .execute(params![end.detail, Json(&end.evidence), Word(id)])?;
    close(db, id, end.ending, &end.score)?;
    Ok(next)
}

/// The owners of the attempts that have not ended.
pub(crate) fn owners(db: &Connection) -> Result<Vec<String>, StoreError> {
    let mut select = db
        .prepare_cached("SELECT DISTINCT coalesce(owner, '') FROM attempts WHERE ending IS NULL")?;
    let owners = select.query_map([], |row| row.get(0))?;
    Ok(owners.collect::<Result<_, _>>()?)
}

/// Ends the attempts of an owner that is dead, and counts them.
pub(crate) fn interrupt(db: &Connection, owner: &str) -> Result<usize, StoreError> {
    interrupt_where(db, "coalesce(owner, '')", owner, INTERRUPTED)
}

/// 0 if it has ended.
pub(crate) fn interrupt_one(
    db: &Connection,
    id: AttemptId,
    cause: &str,
) -> Result<usize, StoreError> {
    interrupt_where(db, "id", &id.to_string(), cause)
}

fn interrupt_where(
    db: &Connection,
    column: &str,
    value: &str,
    cause: &str,
) -> Result<usize, StoreError> {
    let mut select = db.prepare(&format!(
        "SELECT id, rules, (
           SELECT json_group_array(value ->> 'label')
           FROM attempt_details JOIN tasks ON revision = task_revision,
             json_each(definition, '$.checks')
           WHERE attempt_id = attempts.id) AS labels
         FROM attempts WHERE ending IS NULL AND {column} = ?",
    ))?;
    let unread = |label| CheckResult {
        label,
        verdict: Verdict::Undecided,
        expected: String::new(),
        actual: String::new(),
        note: Some(cause.to_owned()),
    };
    let found = select.query_map([value], |row| {
        let checks = row.json::<Vec<String>>("labels")?.into_iter().map(unread).collect();
        let (rules, cause) = (row.word("rules")?, Some(cause.to_owned()));
        Ok((row.word("id")?, Score { rules, verdict: Verdict::Undecided, cause, checks }))
    })?;
    let found: Vec<_> = found.collect::<Result<_, _>>()?;
    for (id, score) in &found {
        close(db, *id, Ending::Interrupted, score)?;
    }
    Ok(found.len())
}

pub(crate) fn delete(db: &Connection, id: AttemptId) -> Result<(), StoreError> {
    if is_running(db, id)? {
        return Err(StoreError::Running(id));
    }
    if db.prepare("SELECT 1 FROM trials WHERE attempt_id = ?")?.exists([Word(id)])? {
        return Err(StoreError::Refused(format!(
            "attempt {id} is a participant's, so deleting it would be an exclusion with no record. \
             Use `study exclude` with a reason, or `study withdraw` if they ask to be erased"
        )));
    }
    db.execute("DELETE FROM attempts WHERE id = ?", [Word(id)])?;
    Ok(())
}

fn close(db: &Connection, id: AttemptId, ending: Ending, score: &Score) -> Result<(), StoreError> {
    db.prepare_cached(
        "UPDATE attempts SET ending = ?, verdict = ?, rules = ?, owner = NULL WHERE id = ?",
    )?
    .execute(params![Word(ending), Word(score.verdict), Word(score.rules), Word(id)])?;
    db.prepare_cached(
        "INSERT INTO verdicts (id, attempt_id, source, given_at_ms, rules, verdict, cause, checks)
         VALUES (?, ?, 'ending', ?, ?, ?, ?, ?)",
    )?
    .execute(params![
        Word(Uuid::now_v7()),
        Word(id),
        now_ms(),
        Word(score.rules),
        Word(score.verdict),
        score.cause,
        Json(&score.checks),
    ])?;
    Ok(())
}

fn is_running(db: &Connection, id: AttemptId) -> Result<bool, StoreError> {
    let mut select = db.prepare_cached("SELECT ending IS NULL FROM attempts WHERE id = ?")?;
    select.query_row([Word(id)], |row| row.get(0)).optional()?.ok_or(StoreError::NoAttempt(id))
}

/// Refuses an attempt that has ended.
pub(crate) fn next_step(db: &Connection, id: AttemptId) -> Result<u32, StoreError> {
    if !is_running(db, id)? {
        return Err(StoreError::Ended(id));
    }
    let mut select =
        db.prepare_cached("SELECT coalesce(max(step) + 1, 0) FROM steps WHERE attempt_id = ?")?;
    Ok(select.query_row([Word(id)], |row| row.get(0))?)
}
