//! Reviewers' rulings.

mod cases;
mod queue;

use std::collections::BTreeMap;

use rusqlite::{OptionalExtension, params};
use tiltyard_model::{AttemptId, Ruling, Verdict};
use uuid::Uuid;

pub use self::queue::{ReviewFilter, ReviewQueue, ReviewReason, ReviewSuite};
use crate::{
    Store, StoreError,
    columns::{Columns, Word},
};

/// A condition on `attempts`. It is null, and so does not hold, while one runs.
const HAS_EVIDENCE: &str = "ending NOT IN ('fault', 'interrupted')";

/// Each reviewer's latest ruling, by name, unless they took it back. `rulings` are oldest first.
pub fn standing_rulings(rulings: &[Ruling]) -> Vec<&Ruling> {
    let latest: BTreeMap<_, _> = rulings.iter().map(|ruling| (&ruling.reviewer, ruling)).collect();
    latest.into_values().filter(|ruling| ruling.verdict != Verdict::Undecided).collect()
}

/// What the reviewers make of an attempt, each by their latest ruling: `undecided` if they differ,
/// and absent if none has ruled. `rulings` are oldest first.
pub fn ruled(rulings: &[Ruling]) -> Option<Verdict> {
    let decided = standing_rulings(rulings).into_iter().map(|ruling| ruling.verdict);
    decided.reduce(|all, next| if all == next { all } else { Verdict::Undecided })
}

impl Store {
    pub async fn add_ruling(&self, id: AttemptId, ruling: &Ruling) -> Result<(), StoreError> {
        let Ruling { reviewer, verdict, note, given_at_ms, blind } = ruling.clone();
        self.write(move |db| {
            db.prepare_cached(
                "INSERT INTO rulings (id, attempt_id, reviewer, given_at_ms, verdict, note, blind)
                 VALUES (?, ?, ?, ?, ?, ?, ?)",
            )?
            .execute(params![
                Word(Uuid::now_v7()),
                Word(id),
                reviewer,
                given_at_ms,
                Word(verdict),
                note,
                blind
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
                    blind: row.get("blind")?,
                })
            })?;
            Ok(rulings.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// Whether there is anything to rule on. Absent if there is no such attempt.
    pub async fn has_evidence(&self, id: AttemptId) -> Result<Option<bool>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT ({HAS_EVIDENCE}) IS TRUE FROM attempts WHERE id = ?"
            ))?;
            Ok(select.query_row([Word(id)], |row| row.get(0)).optional()?)
        })
        .await
    }

    /// Those that have any ruling, on the suite with this hash or on all.
    pub async fn reviewed_attempts(
        &self,
        suite: Option<&str>,
    ) -> Result<Vec<AttemptId>, StoreError> {
        let suite = suite.map(str::to_owned);
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT id FROM attempts WHERE id IN (SELECT attempt_id FROM rulings)
                   AND suite_hash = coalesce(?, suite_hash) AND {HAS_EVIDENCE} ORDER BY id"
            ))?;
            Ok(select.query_map([suite], |row| row.word("id"))?.collect::<Result<_, _>>()?)
        })
        .await
    }
}
