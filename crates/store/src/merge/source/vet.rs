//! Reading all of a source once, as the app will. One row that cannot be read would otherwise
//! break the history and the reports of the folder that it is merged into.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use tiltyard_model::{ActorKind, AttemptId, Tab, Verdict};
use uuid::Uuid;

use super::damaged;
use crate::{
    agents,
    columns::{Json, Word},
    conduct,
    files::{Kind, sha256},
    merge::{ProtocolCheck, Result},
    oversight::roster,
    replay, runs,
    schema::texts,
    sessions::TrialEnding,
    studies::stored_study,
    verdicts::stored_verdict,
};

/// What Tiltyard never writes, and what would move a figure.
const IMPOSSIBLE_ROWS: [(&str, &str); 5] = [
    (
        "handoffs JOIN attempts ON id = attempt_id WHERE kind <> 'asked_for_help' AND NOT assisted",
        "an attempt that had help is not marked as assisted",
    ),
    (
        "trials WHERE confidence NOT BETWEEN 1 AND 5 OR difficulty NOT BETWEEN 1 AND 5",
        "a rating is not from 1 to 5",
    ),
    (
        "exclusions e LEFT JOIN trials t USING (attempt_id, participant_id)
         WHERE e.attempt_id NOT NULL AND t.position IS NULL",
        "an exclusion names someone else's attempt",
    ),
    (
        "attempts WHERE NOT EXISTS (
           SELECT 1 FROM verdicts WHERE attempt_id = attempts.id AND rules = attempts.rules)",
        "an attempt has no verdict",
    ),
    (
        "verdicts v JOIN attempts a ON a.id = attempt_id
         WHERE ending IN ('fault', 'interrupted') AND v.verdict <> 'undecided'",
        "an attempt that was cut short has a verdict",
    ),
];

pub(super) fn vet(db: &Connection, check: ProtocolCheck) -> Result<()> {
    for Word::<AttemptId>(id) in all(db, "SELECT id FROM attempts", |row| row.get(0))? {
        replay::attempt(db, id)?.ok_or_else(|| damaged(format!("attempt {id} is not whole")))?;
        replay::changes(db, id)?;
        agents::agent_record(db, id)?;
        conduct::terms(db, id)?;
        conduct::find(db, id)?;
    }
    runs::all(db)?;
    all(db, "SELECT * FROM verdicts", |row| stored_verdict(row).map(drop))?;
    words::<Verdict>(db, "SELECT verdict FROM rulings UNION SELECT verdict FROM imported_results")?;
    words::<ActorKind>(db, "SELECT DISTINCT actor_kind FROM imported_results")?;
    words::<TrialEnding>(db, "SELECT DISTINCT outcome FROM trials")?;
    words::<Uuid>(db, "SELECT id FROM participants UNION SELECT participant_id FROM withdrawals")?;
    words::<Uuid>(db, "SELECT id FROM notes UNION SELECT id FROM studies")?;
    words::<Uuid>(db, "SELECT replaces FROM trials WHERE replaces NOT NULL")?;
    let counts = "SELECT step FROM notes UNION SELECT steps FROM imported_results";
    all(db, counts, |row| row.get::<_, Option<u32>>(0))?;
    for (rows, problem) in IMPOSSIBLE_ROWS {
        if db.prepare(&format!("SELECT 1 FROM {rows}"))?.exists([])? {
            return Err(damaged(problem));
        }
    }
    all(db, "SELECT tabs FROM steps WHERE tabs NOT NULL", |row| {
        row.get::<_, Json<Vec<Tab>>>(0).map(drop)
    })?;
    let lists = "SELECT task_ids FROM suites UNION SELECT known_templates FROM participants";
    all(db, lists, |row| row.get::<_, Json<Vec<String>>>(0))?;
    let backgrounds = "SELECT background FROM participants WHERE background IS NOT NULL";
    all(db, backgrounds, |row| row.get::<_, Json<BTreeMap<String, String>>>(0))?;

    for study in all(db, "SELECT * FROM studies", stored_study)? {
        let name = &study.name;
        if sha256(study.protocol.as_bytes()) != study.hash {
            return Err(damaged(format!("the protocol of `{name}` does not match its hash")));
        }
        check(&study.protocol)
            .map_err(|why| damaged(format!("the protocol of `{name}` cannot be read: {why}")))?;
        roster::read(db, &study.id)?;
    }
    let is_intact = |row: &rusqlite::Row<'_>| {
        Ok(sha256(row.get::<_, String>(1)?.as_bytes()) == row.get::<_, String>(0)?)
    };
    if all(db, "SELECT revision, definition FROM tasks", is_intact)?.contains(&false) {
        return Err(damaged("a task does not match its hash"));
    }
    for pair in texts(db, "SELECT DISTINCT kind || ' ' || file FROM step_files", [])? {
        let (kind, file) = pair.split_once(' ').unwrap_or_default();
        if Kind::of_file(file).is_none_or(|found| found.word() != kind) {
            return Err(damaged(format!("it names a file that is not Tiltyard's: {file:.100}")));
        }
    }
    Ok(())
}

fn words<T: DeserializeOwned>(db: &Connection, sql: &str) -> Result<()> {
    all(db, sql, |row| row.get::<_, Word<T>>(0)).map(drop)
}

fn all<T>(
    db: &Connection,
    sql: &str,
    read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare(sql)?.query_map([], read)?.collect::<rusqlite::Result<_>>()?)
}
