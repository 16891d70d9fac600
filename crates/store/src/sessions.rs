//! Participants and their trials. A trigger gives a trial its outcome as its attempt ends.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use tiltyard_model::AttemptId;
use ts_rs::TS;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Store, StoreError,
    columns::{Columns, Json, Word, now_ms, signed},
};

type Result<T> = std::result::Result<T, StoreError>;

/// What is known of a participant before they consent.
#[derive(Debug, Clone, PartialEq)]
pub struct Enrolment {
    pub study: String,
    pub code: String,
    pub seat: u32,
    pub pilot: bool,
    pub scripted: bool,
    pub known_templates: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Participant {
    pub id: String,
    pub enrolment: Enrolment,
    /// Absent until they have been asked.
    pub background: Option<BTreeMap<String, String>>,
    pub finished: bool,
}

/// Makes an attempt a participant's.
#[derive(Debug, Clone, PartialEq)]
pub struct TrialStart {
    pub participant: String,
    pub practice: bool,
    pub position: u32,
    pub replaces: Option<AttemptId>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    pub attempt: AttemptId,
    pub task: String,
    pub template: String,
    pub practice: bool,
    pub replaces: Option<AttemptId>,
    /// Absent while it runs.
    pub outcome: Option<TrialEnding>,
    pub rated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TrialEnding {
    Answered,
    Impossible,
    GaveUp,
    TimedOut,
    Broken,
    Interrupted,
}

impl TrialEnding {
    /// It says nothing of the participant, so another task stands in for it.
    pub fn is_spoiled(self) -> bool {
        matches!(self, Self::Broken | Self::Interrupted)
    }
}

/// The first three sum to the time on the clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TrialTimes {
    pub active_ms: u64,
    pub idle_ms: u64,
    pub unfocused_ms: u64,
    pub break_ms: u64,
}

/// What a participant says of a task that they have just done.
#[derive(Debug, Clone, PartialEq, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TrialRating {
    pub attempt: AttemptId,
    /// From 1 to 5, as is the difficulty.
    pub confidence: u8,
    pub difficulty: u8,
    pub comment: Option<String>,
}

impl Store {
    /// They have consented. Unless they are a pilot, this freezes the protocol, which must still be
    /// the one with `protocol_hash`. Gives their id.
    pub async fn enrol(&self, enrolment: &Enrolment, protocol_hash: &str) -> Result<String> {
        let (enrolment, hash) = (enrolment.clone(), protocol_hash.to_owned());
        self.write(move |db| enrol(db, &enrolment, &hash)).await
    }

    pub async fn participant(&self, id: &str) -> Result<Option<Participant>> {
        let id = id.to_owned();
        self.read(move |db, _| {
            let select = "SELECT * FROM participants WHERE id = ?";
            Ok(db.query_row(select, [id], participant).optional()?)
        })
        .await
    }

    /// Oldest first.
    pub async fn participants_of(&self, study: &str) -> Result<Vec<Participant>> {
        let study = study.to_owned();
        self.read(move |db, _| {
            let mut select =
                db.prepare("SELECT * FROM participants WHERE study_id = ? ORDER BY id")?;
            Ok(select.query_map([study], participant)?.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }

    pub async fn withdrawn_seats(&self, study: &str) -> Result<Vec<u32>> {
        let study = study.to_owned();
        self.read(move |db, _| {
            let mut select =
                db.prepare("SELECT seat FROM withdrawals WHERE study_id = ? AND seat IS NOT NULL")?;
            Ok(select.query_map([study], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }

    /// Those that a person of this name has attempted, in a study or outside one.
    pub async fn templates_attempted_by(&self, name: &str) -> Result<Vec<String>> {
        let name = name.to_owned();
        self.read(move |db, _| {
            let mut select = db.prepare(
                "SELECT DISTINCT template FROM attempts
                 WHERE actor_kind = 'human' AND actor = ? COLLATE NOCASE",
            )?;
            let templates = select.query_map([name], |row| row.get(0))?;
            Ok(templates.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }

    /// A participant who was scripted for any part of their session stays marked.
    pub async fn readmit(&self, id: &str, known: &[String], scripted: bool) -> Result<()> {
        let (id, known) = (id.to_owned(), known.to_vec());
        self.write(move |db| {
            let update =
                "UPDATE participants SET known_templates = ?, scripted = scripted OR ? WHERE id = ?";
            Ok(db.execute(update, params![Json(&known), scripted, id]).map(drop)?)
        })
        .await
    }

    pub async fn save_background(&self, id: &str, answers: BTreeMap<String, String>) -> Result<()> {
        let id = id.to_owned();
        self.write(move |db| {
            let update = "UPDATE participants SET background = ? WHERE id = ?";
            Ok(db.execute(update, params![Json(&answers), id]).map(drop)?)
        })
        .await
    }

    pub async fn finish_session(&self, id: &str) -> Result<()> {
        let id = id.to_owned();
        self.write(move |db| {
            let update =
                "UPDATE participants SET finished_at_ms = coalesce(finished_at_ms, ?) WHERE id = ?";
            Ok(db.execute(update, params![now_ms(), id]).map(drop)?)
        })
        .await
    }

    /// In the order that they were begun.
    pub async fn trials_of(&self, participant: &str) -> Result<Vec<Trial>> {
        let participant = participant.to_owned();
        self.read(move |db, _| {
            let mut select = db.prepare_cached(
                "SELECT trials.*, task_id, template FROM trials JOIN attempts ON id = attempt_id
                 WHERE participant_id = ? ORDER BY position",
            )?;
            Ok(select.query_map([participant], trial)?.collect::<rusqlite::Result<_>>()?)
        })
        .await
    }

    /// While the attempt runs this also moves its clock on, so that a crash keeps the time. Once it
    /// has ended, only times that sum to its clock are taken.
    pub async fn save_trial_times(&self, id: AttemptId, times: TrialTimes) -> Result<()> {
        let TrialTimes { active_ms, idle_ms, unfocused_ms, break_ms } = times;
        let [active, idle, unfocused, breaks] =
            [active_ms, idle_ms, unfocused_ms, break_ms].map(signed);
        let clock = active + idle + unfocused;
        self.write(move |db| {
            db.prepare_cached(
                "UPDATE attempts SET elapsed_ms = max(elapsed_ms, ?) WHERE id = ? AND ending IS NULL",
            )?
            .execute(params![clock, Word(id)])?;
            db.prepare_cached(
                "UPDATE trials SET active_ms = ?, idle_ms = ?, unfocused_ms = ?, break_ms = ?
                 FROM attempts
                 WHERE id = attempt_id AND id = ? AND (ending IS NULL OR elapsed_ms = ?)",
            )?
            .execute(params![active, idle, unfocused, breaks, Word(id), clock])?;
            Ok(())
        })
        .await
    }

    pub async fn rate_trial(&self, rating: TrialRating) -> Result<()> {
        self.write(move |db| {
            let TrialRating { attempt, confidence, difficulty, comment } = &rating;
            let update =
                "UPDATE trials SET confidence = ?, difficulty = ?, comment = ? WHERE attempt_id = ?";
            db.execute(update, params![confidence, difficulty, comment, Word(attempt)])?;
            Ok(())
        })
        .await
    }
}

/// Part of the transaction that begins the attempt.
pub(crate) fn begin_trial(db: &Connection, id: AttemptId, trial: &TrialStart) -> Result<()> {
    let TrialStart { participant, practice, position, replaces } = trial;
    let begun = db.execute(
        "INSERT INTO trials (attempt_id, participant_id, practice, position, replaces)
         SELECT ?1, ?2, ?3, ?4, ?5
         WHERE NOT EXISTS (SELECT 1 FROM trials WHERE participant_id = ?2 AND outcome IS NULL)",
        params![Word(id), participant, practice, position, replaces.map(Word)],
    )?;
    match begun {
        0 => Err(StoreError::Refused("this participant has a task open in another window".into())),
        _ => Ok(()),
    }
}

fn enrol(db: &Connection, enrolment: &Enrolment, protocol_hash: &str) -> Result<String> {
    let Enrolment { study, code, seat, pilot, scripted, known_templates } = enrolment;
    let mut begun = db.prepare("SELECT 1 FROM participants WHERE study_id = ? AND code = ?")?;
    if begun.exists([study, code])? {
        return Err(StoreError::Refused(format!("`{code}` has already begun this study")));
    }
    let (id, now) = (Uuid::now_v7().to_string(), now_ms());
    let unchanged = db.execute(
        "UPDATE studies SET frozen_at_ms = coalesce(frozen_at_ms, ?) WHERE id = ? AND hash = ?",
        params![(!pilot).then_some(now), study, protocol_hash],
    )?;
    if unchanged == 0 {
        let problem = "the study was changed meanwhile; the operator must begin the session again";
        return Err(StoreError::Refused(problem.into()));
    }
    db.execute(
        "INSERT INTO participants (id, study_id, code, seat, pilot, scripted, known_templates,
           started_at_ms, consented_at_ms)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?8)",
        params![id, study, code, seat, pilot, scripted, Json(known_templates), now],
    )?;
    Ok(id)
}

fn participant(row: &Row<'_>) -> rusqlite::Result<Participant> {
    Ok(Participant {
        id: row.get("id")?,
        enrolment: Enrolment {
            study: row.get("study_id")?,
            code: row.get("code")?,
            seat: row.get("seat")?,
            pilot: row.get("pilot")?,
            scripted: row.get("scripted")?,
            known_templates: row.json("known_templates")?,
        },
        background: row.maybe_json("background")?,
        finished: row.get::<_, Option<i64>>("finished_at_ms")?.is_some(),
    })
}

fn trial(row: &Row<'_>) -> rusqlite::Result<Trial> {
    Ok(Trial {
        attempt: row.word("attempt_id")?,
        task: row.get("task_id")?,
        template: row.get("template")?,
        practice: row.get("practice")?,
        replaces: row.maybe_word("replaces")?,
        outcome: row.maybe_word("outcome")?,
        rated: row.get::<_, Option<u8>>("confidence")?.is_some(),
    })
}
