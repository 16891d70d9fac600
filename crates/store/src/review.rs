//! Reviewers' rulings.

use rusqlite::params;
use tiltyard_model::{AttemptId, Ruling, Verdict};
use uuid::Uuid;

use crate::{
    Store, StoreError,
    columns::{Columns, Word},
};

/// What the reviewers make of an attempt, each by their latest ruling: `undecided` if they differ,
/// and absent if none has ruled. `rulings` are oldest first.
pub fn ruled(rulings: &[Ruling]) -> Option<Verdict> {
    let latest: std::collections::BTreeMap<_, _> =
        rulings.iter().map(|ruling| (&ruling.reviewer, ruling.verdict)).collect();
    let decided = latest.into_values().filter(|verdict| *verdict != Verdict::Undecided);
    decided.reduce(|all, next| if all == next { all } else { Verdict::Undecided })
}

impl Store {
    pub async fn add_ruling(&self, id: AttemptId, ruling: &Ruling) -> Result<(), StoreError> {
        let Ruling { reviewer, verdict, note, given_at_ms } = ruling.clone();
        self.write(move |db| {
            db.prepare_cached(
                "INSERT INTO rulings (id, attempt_id, reviewer, given_at_ms, verdict, note)
                 VALUES (?, ?, ?, ?, ?, ?)",
            )?
            .execute(params![
                Word(Uuid::now_v7()),
                Word(id),
                reviewer,
                given_at_ms,
                Word(verdict),
                note
            ])?;
            Ok(())
        })
        .await
    }

    /// Oldest first.
    pub async fn rulings(&self, id: AttemptId) -> Result<Vec<Ruling>, StoreError> {
        self.read(move |db, _| {
            let mut select =
                db.prepare_cached("SELECT * FROM rulings WHERE attempt_id = ? ORDER BY id")?;
            let rulings = select.query_map([Word(id)], |row| {
                Ok(Ruling {
                    reviewer: row.get("reviewer")?,
                    verdict: row.word("verdict")?,
                    note: row.get("note")?,
                    given_at_ms: row.get("given_at_ms")?,
                })
            })?;
            Ok(rulings.collect::<Result<_, _>>()?)
        })
        .await
    }
}
