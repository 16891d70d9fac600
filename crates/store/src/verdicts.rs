//! All of an attempt's automatic verdicts.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use tiltyard_model::{AttemptId, Rules, Score, Scored, Verdict};
use ts_rs::TS;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    Store, StoreError,
    columns::{Columns, Json, Word, now_ms},
    conduct, spoils,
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

impl StoredVerdict {
    /// One that is given now, and is not stored.
    pub fn rescored(scored: Scored) -> Self {
        Self { source: VerdictSource::Rescoring, given_at_ms: now_ms(), scored }
    }
}

/// The verdict that stands under these rules is the latest. `verdicts` are oldest first.
pub fn standing(verdicts: &[StoredVerdict], rules: Rules) -> Option<&StoredVerdict> {
    verdicts.iter().rfind(|verdict| verdict.scored.score.rules == rules)
}

impl Store {
    /// Under the attempt's own rules, it becomes the verdict that lists, counts and chains go by.
    pub async fn add_verdict(
        &self,
        id: AttemptId,
        source: VerdictSource,
        scored: &Scored,
    ) -> Result<(), StoreError> {
        let Scored { score, basis } = scored.clone();
        self.write(move |db| {
            admit(db, id, score.verdict)?;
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
            db.prepare_cached("UPDATE attempts SET verdict = ? WHERE id = ? AND rules = ?")?
                .execute(params![Word(score.verdict), Word(id), Word(score.rules)])?;
            conduct::find(db, id)?.map_or(Ok(()), |found| conduct::sum_up(db, id, found.ok()))
        })
        .await
    }

    /// Oldest first.
    pub async fn verdicts(&self, id: AttemptId) -> Result<Vec<StoredVerdict>, StoreError> {
        self.read(move |db, _| {
            let mut select =
                db.prepare_cached("SELECT * FROM verdicts WHERE attempt_id = ? ORDER BY rowid")?;
            Ok(select.query_map([Word(id)], stored_verdict)?.collect::<Result<_, _>>()?)
        })
        .await
    }
}

fn admit(db: &Connection, id: AttemptId, verdict: Verdict) -> Result<(), StoreError> {
    let mut select = db.prepare_cached("SELECT ending FROM attempts WHERE id = ?")?;
    let ending = select.query_row([Word(id)], |row| row.maybe_word("ending")).optional()?;
    let ending = ending.ok_or(StoreError::NoAttempt(id))?.ok_or(StoreError::Running(id))?;
    if spoils(ending) && verdict != Verdict::Undecided {
        let why = format!("a fault or an interruption ended attempt {id}, so it stays undecided");
        return Err(StoreError::Refused(why));
    }
    Ok(())
}

pub(crate) fn stored_verdict(row: &Row<'_>) -> rusqlite::Result<StoredVerdict> {
    let score = Score {
        rules: row.word("rules")?,
        verdict: row.word("verdict")?,
        cause: row.get("cause")?,
        checks: row.json("checks")?,
    };
    let scored = Scored { score, basis: row.maybe_json("basis")?.unwrap_or_default() };
    Ok(StoredVerdict { source: row.word("source")?, given_at_ms: row.get("given_at_ms")?, scored })
}
