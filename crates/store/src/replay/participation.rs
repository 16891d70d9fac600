//! What a study has on record about one of its participants' attempts.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::Serialize;
use tiltyard_model::AttemptId;
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    Store, StoreError,
    columns::{Columns, Word},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Participation {
    pub study: String,
    pub study_name: String,
    pub code: String,
    pub pilot: bool,
    /// A program gave the input, so this is not human data.
    pub scripted: bool,
    pub practice: bool,
    /// In the participant's session, from 0.
    pub position: u32,
    /// The interrupted or broken attempt that it stands in for.
    pub replaces: Option<AttemptId>,
    pub replaced_by: Option<AttemptId>,
    /// `answered`, `impossible`, `gave_up`, `timed_out`, `broken` or `interrupted`.
    pub outcome: Option<String>,
    /// These three sum to the time on the clock.
    pub active_ms: u64,
    pub idle_ms: u64,
    pub unfocused_ms: u64,
    pub break_ms: u64,
    /// From 1 to 5, as is `difficulty`.
    pub confidence: Option<u8>,
    pub difficulty: Option<u8>,
    pub comment: Option<String>,
    pub exclusion: Option<StandingExclusion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StandingExclusion {
    pub reason: String,
    pub given_at_ms: i64,
    /// It covers all of the participant's attempts.
    pub of_participant: bool,
}

impl Store {
    /// Absent unless a participant made the attempt.
    pub async fn participation(&self, id: AttemptId) -> Result<Option<Participation>, StoreError> {
        self.read(move |db, _| Ok(participation_in(db, id)?)).await
    }
}

pub(crate) fn participation_in(
    db: &Connection,
    id: AttemptId,
) -> rusqlite::Result<Option<Participation>> {
    let mut select = db.prepare_cached(
        "SELECT trials.*, study_id, studies.name, code, pilot, scripted, (
           SELECT attempt_id FROM trials AS later
           WHERE later.participant_id = trials.participant_id
             AND later.replaces = trials.attempt_id) AS replaced_by
         FROM trials JOIN participants ON participants.id = participant_id
         JOIN studies ON studies.id = study_id
         WHERE attempt_id = ?",
    )?;
    select.query_row([Word(id)], |row| participation(db, row)).optional()
}

fn participation(db: &Connection, row: &Row<'_>) -> rusqlite::Result<Participation> {
    let participant: String = row.get("participant_id")?;
    let own = exclusion(db, &participant, Some(row.word("attempt_id")?))?;
    Ok(Participation {
        study: row.get("study_id")?,
        study_name: row.get("name")?,
        code: row.get("code")?,
        pilot: row.get("pilot")?,
        scripted: row.get("scripted")?,
        practice: row.get("practice")?,
        position: row.get("position")?,
        replaces: row.maybe_word("replaces")?,
        replaced_by: row.maybe_word("replaced_by")?,
        outcome: row.get("outcome")?,
        active_ms: row.unsigned("active_ms")?,
        idle_ms: row.unsigned("idle_ms")?,
        unfocused_ms: row.unsigned("unfocused_ms")?,
        break_ms: row.unsigned("break_ms")?,
        confidence: row.get("confidence")?,
        difficulty: row.get("difficulty")?,
        comment: row.get("comment")?,
        exclusion: exclusion(db, &participant, None)?.or(own),
    })
}

/// The one that stands on an attempt or, if none is named, on the whole participant.
fn exclusion(
    db: &Connection,
    participant: &str,
    attempt: Option<AttemptId>,
) -> rusqlite::Result<Option<StandingExclusion>> {
    let mut select = db.prepare_cached(
        "SELECT reason, given_at_ms FROM (
           SELECT * FROM exclusions WHERE participant_id = ? AND attempt_id IS ?
           ORDER BY given_at_ms DESC, id DESC LIMIT 1)
         WHERE excluded",
    )?;
    let standing = select.query_row(params![participant, attempt.map(Word)], |row| {
        let of_participant = attempt.is_none();
        Ok(StandingExclusion { reason: row.get(0)?, given_at_ms: row.get(1)?, of_participant })
    });
    standing.optional()
}
