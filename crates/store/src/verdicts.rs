//! All of an attempt's automatic verdicts.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use tiltyard_model::{AttemptId, Rules, RunId, Score, Scored, Slot, Verdict};
use ts_rs::TS;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Store, StoreError,
    columns::{Columns, Json, Word, now_ms},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum VerdictSource {
    /// Given as the attempt ended, with no judge.
    Ending,
    /// Given straight afterwards: with the judge, or under other rules.
    Assessment,
    Rescoring,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StoredVerdict {
    pub source: VerdictSource,
    pub given_at_ms: i64,
    pub scored: Scored,
}

/// The verdict that stands under these rules is the latest. `verdicts` are oldest first.
pub fn standing(verdicts: &[StoredVerdict], rules: Rules) -> Option<&StoredVerdict> {
    verdicts.iter().rfind(|verdict| verdict.scored.score.rules == rules)
}

impl Store {
    pub async fn add_verdict(
        &self,
        id: AttemptId,
        source: VerdictSource,
        scored: &Scored,
    ) -> Result<(), StoreError> {
        let Scored { score, basis } = scored.clone();
        self.write(move |db| {
            db.prepare_cached(
                "INSERT INTO verdicts
                   (id, attempt_id, source, given_at_ms, rules, verdict, cause, checks, basis)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            )?
            .execute(params![
                Word(Uuid::now_v7()),
                Word(id),
                Word(source),
                now_ms(),
                Word(score.rules),
                Word(score.verdict),
                score.cause,
                Json(&score.checks),
                Json(&basis),
            ])?;
            Ok(())
        })
        .await
    }

    /// Oldest first.
    pub async fn verdicts(&self, id: AttemptId) -> Result<Vec<StoredVerdict>, StoreError> {
        self.read(move |db, _| {
            let mut select =
                db.prepare_cached("SELECT * FROM verdicts WHERE attempt_id = ? ORDER BY id")?;
            Ok(select.query_map([Word(id)], stored_verdict)?.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// Each of a run's slots in order, with the attempt that counts for it if one has ended.
    pub async fn counted_attempts(
        &self,
        run: RunId,
    ) -> Result<Vec<(Slot, Option<AttemptId>)>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(
                "SELECT task_id, repeat, (
                   SELECT id FROM attempts
                   WHERE (run_id, task_id, repeat) = (slots.run_id, slots.task_id, slots.repeat)
                     AND ending IS NOT NULL
                   ORDER BY verdict = ?2, ending IN ('fault', 'interrupted'), id) AS attempt
                 FROM slots WHERE run_id = ?1 ORDER BY position",
            )?;
            let slots = select.query_map(params![Word(run), Word(Verdict::Undecided)], |row| {
                let slot = Slot { task: row.get("task_id")?, repeat: row.get("repeat")? };
                Ok((slot, row.maybe_word("attempt")?))
            })?;
            Ok(slots.collect::<Result<_, _>>()?)
        })
        .await
    }
}

fn stored_verdict(row: &Row<'_>) -> rusqlite::Result<StoredVerdict> {
    let score = Score {
        rules: row.word("rules")?,
        verdict: row.word("verdict")?,
        cause: row.get("cause")?,
        checks: row.json("checks")?,
    };
    let scored = Scored { score, basis: row.maybe_json("basis")?.unwrap_or_default() };
    Ok(StoredVerdict { source: row.word("source")?, given_at_ms: row.get("given_at_ms")?, scored })
}
