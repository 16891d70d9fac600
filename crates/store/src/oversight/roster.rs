//! Who took part in a study, and what they did, as it is stored.

use rusqlite::{Connection, Row};
use serde::Serialize;
use tiltyard_model::{AttemptId, Verdict};
use ts_rs::TS;
use utoipa::ToSchema;

use super::scrub;
use crate::{Store, StoreError, columns::Columns, sessions::TrialEnding};

#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Roster {
    /// By seat, with pilots last.
    pub participants: Vec<RosterEntry>,
    pub withdrawals: Vec<Tombstone>,
    /// A withdrawal could not yet clear the disk.
    pub traces_remain: bool,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RosterEntry {
    pub id: String,
    pub code: String,
    pub seat: u32,
    pub pilot: bool,
    pub scripted: bool,
    pub started_at_ms: i64,
    pub consented_at_ms: Option<i64>,
    pub finished_at_ms: Option<i64>,
    /// Oldest first. The last stands.
    pub exclusions: Vec<Exclusion>,
    pub trials: Vec<RosterTrial>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RosterTrial {
    pub attempt: AttemptId,
    pub task: String,
    pub practice: bool,
    /// Null while it runs.
    pub outcome: Option<TrialEnding>,
    pub verdict: Option<Verdict>,
    pub steps: u32,
    pub active_ms: u64,
    pub idle_ms: u64,
    pub unfocused_ms: u64,
    pub break_ms: u64,
    pub comment: Option<String>,
    /// The interrupted or broken attempt that it stands in for.
    pub replaces: Option<String>,
    /// Oldest first. The last stands.
    pub exclusions: Vec<Exclusion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[ts(rename = "ExclusionRecord")]
#[schema(as = ExclusionRecord)]
#[non_exhaustive]
pub struct Exclusion {
    /// False if it takes an exclusion back.
    pub excluded: bool,
    pub reason: String,
    pub given_at_ms: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Tombstone {
    pub participant: String,
    /// Null for a pilot.
    pub seat: Option<u32>,
    pub withdrawn_at_ms: i64,
}

/// A code that several people began a session with, on different machines.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct SharedCode {
    /// Its name.
    pub study: String,
    pub code: String,
    pub participants: Vec<String>,
    /// How many more had it, and withdrew.
    pub withdrawn: u32,
}

impl Exclusion {
    pub fn stands(history: &[Self]) -> bool {
        history.last().is_some_and(|latest| latest.excluded)
    }
}

impl Store {
    pub async fn roster(&self, study: &str) -> Result<Roster, StoreError> {
        self.recover().await?;
        let study = study.to_owned();
        self.read(move |db, _| read(db, &study)).await
    }
}

pub(crate) fn read(db: &Connection, study: &str) -> Result<Roster, StoreError> {
    let mut select = db
        .prepare_cached("SELECT * FROM participants WHERE study_id = ? ORDER BY pilot, seat, id")?;
    let participants =
        select.query_map([study], |row| entry(db, row))?.collect::<Result<_, _>>()?;
    let mut select = db.prepare_cached(
        "SELECT participant_id, seat, withdrawn_at_ms FROM withdrawals WHERE study_id = ?
         ORDER BY withdrawn_at_ms",
    )?;
    let withdrawals = select.query_map([study], |row| {
        let (participant, seat, withdrawn_at_ms) = row.try_into()?;
        Ok(Tombstone { participant, seat, withdrawn_at_ms })
    })?;
    let withdrawals = withdrawals.collect::<Result<_, _>>()?;
    Ok(Roster { participants, withdrawals, traces_remain: !scrub::owed(db)?.is_empty() })
}

/// It goes by seats, since a tombstone keeps no code. Pilots are not counted, so theirs may repeat.
pub(crate) fn shared_codes(db: &Connection) -> Result<Vec<SharedCode>, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT name, min(code) AS code, json_group_array(p.id ORDER BY p.id) AS ids,
           (SELECT count(*) FROM withdrawals WHERE study_id = s.id AND seat = p.seat) AS withdrawn
         FROM participants p JOIN studies s ON s.id = study_id WHERE NOT pilot
         GROUP BY s.id, seat HAVING count(*) + withdrawn > 1 ORDER BY name, seat",
    )?;
    let shared = select.query_map([], |row| {
        let (study, code, withdrawn) = (row.get("name")?, row.get("code")?, row.get("withdrawn")?);
        Ok(SharedCode { study, code, participants: row.json("ids")?, withdrawn })
    })?;
    Ok(shared.collect::<Result<_, _>>()?)
}

fn entry(db: &Connection, row: &Row<'_>) -> rusqlite::Result<RosterEntry> {
    let id: String = row.get("id")?;
    let mut select = db.prepare_cached(
        "SELECT t.*, task_id, verdict, steps FROM trials t JOIN attempts ON id = attempt_id
         WHERE participant_id = ? ORDER BY position, attempt_id",
    )?;
    let trials = select.query_map([&id], |row| trial(db, &id, row))?.collect::<Result<_, _>>()?;
    Ok(RosterEntry {
        code: row.get("code")?,
        seat: row.get("seat")?,
        pilot: row.get("pilot")?,
        scripted: row.get("scripted")?,
        started_at_ms: row.get("started_at_ms")?,
        consented_at_ms: row.get("consented_at_ms")?,
        finished_at_ms: row.get("finished_at_ms")?,
        exclusions: exclusions(db, &id, None)?,
        trials,
        id,
    })
}

fn trial(db: &Connection, participant: &str, row: &Row<'_>) -> rusqlite::Result<RosterTrial> {
    Ok(RosterTrial {
        attempt: row.word("attempt_id")?,
        task: row.get("task_id")?,
        practice: row.get("practice")?,
        outcome: row.maybe_word("outcome")?,
        verdict: row.maybe_word("verdict")?,
        steps: row.get("steps")?,
        active_ms: row.unsigned("active_ms")?,
        idle_ms: row.unsigned("idle_ms")?,
        unfocused_ms: row.unsigned("unfocused_ms")?,
        break_ms: row.unsigned("break_ms")?,
        comment: row.get("comment")?,
        replaces: row.get("replaces")?,
        exclusions: exclusions(db, participant, Some(row.get("attempt_id")?))?,
    })
}

fn exclusions(
    db: &Connection,
    participant: &str,
    attempt: Option<String>,
) -> rusqlite::Result<Vec<Exclusion>> {
    let mut select = db.prepare_cached(
        "SELECT excluded, reason, given_at_ms FROM exclusions
         WHERE participant_id = ? AND attempt_id IS ? ORDER BY given_at_ms, id",
    )?;
    let history = select.query_map((participant, attempt), |row| {
        let (excluded, reason, given_at_ms) = row.try_into()?;
        Ok(Exclusion { excluded, reason, given_at_ms })
    })?;
    history.collect()
}
