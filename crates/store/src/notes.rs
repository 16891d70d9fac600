//! Remarks and failure tags on attempts. One that is taken back keeps its row.

use rusqlite::params;
use serde::Serialize;
use tiltyard_model::AttemptId;
use ts_rs::TS;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Store, StoreError,
    columns::{Word, now_ms},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct Remark {
    /// Absent if it is on the whole attempt.
    pub step: Option<u32>,
    pub author: String,
    pub tag: Option<String>,
    pub text: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AttemptNote {
    pub id: String,
    pub given_at_ms: i64,
    #[serde(flatten)]
    pub remark: Remark,
}

impl Store {
    /// It does nothing if the very same remark already stands.
    pub async fn add_note(&self, id: AttemptId, remark: Remark) -> Result<(), StoreError> {
        let Remark { step, author, tag, text } = remark;
        self.write(move |db| {
            if !db.prepare_cached("SELECT 1 FROM attempts WHERE id = ?")?.exists([Word(id)])? {
                return Err(StoreError::NoAttempt(id));
            }
            db.prepare_cached(
                "INSERT INTO notes (id, attempt_id, step, author, tag, text, given_at_ms)
                 SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS (
                   SELECT 1 FROM notes WHERE attempt_id = ?2 AND removed_at_ms IS NULL
                     AND (step, author, tag, text) IS (?3, ?4, ?5, ?6))",
            )?
            .execute(params![
                Word(Uuid::now_v7()),
                Word(id),
                step,
                author,
                tag,
                text,
                now_ms()
            ])?;
            Ok(())
        })
        .await
    }

    /// False if the attempt never had this note.
    pub async fn take_back_note(&self, id: AttemptId, note: &str) -> Result<bool, StoreError> {
        let note = note.to_owned();
        self.write(move |db| {
            let mut update = db.prepare_cached(
                "UPDATE notes SET removed_at_ms = coalesce(removed_at_ms, ?)
                 WHERE id = ? AND attempt_id = ?",
            )?;
            Ok(update.execute(params![now_ms(), note, Word(id)])? > 0)
        })
        .await
    }

    /// Those that stand: the whole attempt's first, and then by step.
    pub async fn notes(&self, id: AttemptId) -> Result<Vec<AttemptNote>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(
                "SELECT * FROM notes WHERE attempt_id = ? AND removed_at_ms IS NULL
                 ORDER BY step, id",
            )?;
            let notes = select.query_map([Word(id)], |row| {
                let remark = Remark {
                    step: row.get("step")?,
                    author: row.get("author")?,
                    tag: row.get("tag")?,
                    text: row.get("text")?,
                };
                Ok(AttemptNote { id: row.get("id")?, given_at_ms: row.get("given_at_ms")?, remark })
            })?;
            Ok(notes.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// In the order of their first use, so that a new one does not move the others.
    pub async fn tags_in_use(&self) -> Result<Vec<String>, StoreError> {
        self.read(|db, _| {
            let mut select = db.prepare_cached(
                "SELECT tag FROM notes WHERE tag NOT NULL
                 GROUP BY tag HAVING max(removed_at_ms IS NULL) ORDER BY min(id)",
            )?;
            Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
        .await
    }
}
