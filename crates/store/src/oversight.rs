//! Looking after a study's participants: what each has done, exclusions and withdrawals.

pub(crate) mod erase;
pub(crate) mod roster;
mod scrub;

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use tiltyard_model::AttemptId;
use ts_rs::TS;
use utoipa::ToSchema;
use uuid::{NoContext, Timestamp, Uuid};

pub(crate) use self::roster::shared_codes;
pub use self::roster::{Exclusion, Roster, RosterEntry, RosterTrial, SharedCode, Tombstone};
use crate::{
    Store, StoreError,
    columns::{Word, now_ms},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Withdrawal {
    pub participant: String,
    /// How many were erased just now.
    pub attempts: u32,
    /// Each says where traces of them may remain. Empty if none do.
    pub warnings: Vec<String>,
}

impl Store {
    /// Erases the participant from the whole data folder, and leaves a tombstone. For one who has
    /// withdrawn already, it clears the folder again. Absent if the id is unknown.
    pub async fn withdraw(&self, participant: &str) -> Result<Option<Withdrawal>, StoreError> {
        let participant = participant.to_owned();
        self.blocking(move |folder| {
            folder.recover()?;
            let id = participant.clone();
            let erased = folder.writer.write(move |db| {
                bury(db, &id)?;
                erase::withdrawn(db)?.contains(&id).then(|| erase::erase(db, &id)).transpose()
            })?;
            let Some(attempts) = erased else { return Ok(None) };
            Ok(Some(Withdrawal { participant, attempts, warnings: folder.scrub() }))
        })
        .await
    }

    /// Records that one attempt of theirs, or without one the whole participant, is left out of
    /// the figures or is back in them.
    pub async fn set_excluded(
        &self,
        participant: &str,
        attempt: Option<AttemptId>,
        excluded: bool,
        reason: &str,
    ) -> Result<(), StoreError> {
        let (participant, reason) = (participant.to_owned(), reason.to_owned());
        self.write(move |db| {
            let attempt = attempt.map(Word);
            let latest = "SELECT (
                  SELECT max(given_at_ms) FROM exclusions
                  WHERE participant_id = ?1 AND attempt_id IS ?2)
                FROM participants WHERE id = ?1 AND (
                  ?2 IS NULL OR ?2 IN (SELECT attempt_id FROM trials WHERE participant_id = ?1))";
            let latest = db.query_row(latest, params![participant, attempt], |row| row.get(0));
            let latest: Option<i64> = latest.optional()?.ok_or_else(|| {
                StoreError::Refused("there is no such participant, or no such attempt of theirs".into())
            })?;
            // It must stand even over a decision from a laptop whose clock is ahead.
            let at_ms = now_ms().max(latest.map_or(0, |latest| latest.saturating_add(1)));
            let (seconds, nanos) = (at_ms as u64 / 1000, (at_ms % 1000) as u32 * 1_000_000);
            let id = Uuid::new_v7(Timestamp::from_unix(NoContext, seconds, nanos));
            db.execute(
                "INSERT INTO exclusions (id, participant_id, attempt_id, excluded, reason, given_at_ms)
                 VALUES (?, ?, ?, ?, ?, ?)",
                params![Word(id), participant, attempt, excluded, reason, at_ms],
            )?;
            Ok(())
        })
        .await
    }
}

fn bury(db: &Connection, participant: &str) -> Result<(), StoreError> {
    db.execute(
        "INSERT OR IGNORE INTO withdrawals (participant_id, study_id, seat, withdrawn_at_ms)
         SELECT id, study_id, iif(pilot, NULL, seat), ? FROM participants WHERE id = ?",
        params![now_ms(), participant],
    )?;
    Ok(())
}
