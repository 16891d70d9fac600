//! What a replay reads besides the attempt itself.

use rusqlite::params;
use tiltyard_model::{ActorKind, AttemptId, Exchange};

use crate::{
    HistoryEntry, Store, StoreError,
    columns::Word,
    history::{self, SHARED_STATE},
};

impl Store {
    /// In the order they began. The last step also has those that followed it.
    pub async fn step_requests(
        &self,
        id: AttemptId,
        step: u32,
    ) -> Result<Vec<Exchange>, StoreError> {
        self.read(move |db, files| {
            let last: Option<u32> = db
                .prepare_cached("SELECT max(step) FROM steps WHERE attempt_id = ?")?
                .query_row([Word(id)], |row| row.get(0))?;
            let until = if last == Some(step) { u32::MAX } else { step };
            super::requests_in(db, files, id, step..=until)
        })
        .await
    }

    /// The latest other attempts by this kind of actor at the same task of the same suite.
    pub async fn attempts_beside(
        &self,
        id: AttemptId,
        kind: ActorKind,
        limit: u32,
    ) -> Result<Vec<HistoryEntry>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT *, {SHARED_STATE} FROM attempts WHERE id IN (
                   SELECT other.id FROM attempts AS own
                   JOIN attempts AS other USING (suite_hash, task_id)
                   WHERE own.id = ? AND other.actor_kind = ? AND other.id <> own.id
                   ORDER BY other.id DESC LIMIT ?)
                 ORDER BY id DESC"
            ))?;
            let found = select
                .query_map(params![Word(id), Word(kind), limit], |row| history::entry(db, row))?;
            Ok(found.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// Those made by hand that have ended, in this study or anywhere, oldest first. An attempt in
    /// which an agent took a step is not among them.
    pub async fn attempts_by_hand(
        &self,
        study: Option<String>,
    ) -> Result<Vec<HistoryEntry>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT *, {SHARED_STATE} FROM attempts
                 WHERE actor_kind = 'human' AND ending IS NOT NULL AND NOT assisted
                   AND (?1 IS NULL OR id IN (
                     SELECT attempt_id FROM trials
                     JOIN participants ON participants.id = participant_id WHERE study_id = ?1))
                 ORDER BY id"
            ))?;
            Ok(select
                .query_map([study], |row| history::entry(db, row))?
                .collect::<Result<_, _>>()?)
        })
        .await
    }
}
