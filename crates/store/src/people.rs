//! People's attempts at given tasks, in whatever suite.

use rusqlite::Row;
use tiltyard_model::{Task, Verdict};

use crate::{
    HistoryEntry, Store, StoreError,
    columns::{Columns, Json},
    history::{self, SHARED_STATE},
};

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PersonsAttempt {
    pub entry: HistoryEntry,
    pub task: Task,
    /// The one that stands under its own rules, which a judge may have given after its end.
    pub verdict: Verdict,
}

impl Store {
    /// Those that have ended, at tasks with any of these intents or ids, oldest first.
    pub async fn persons_attempts(
        &self,
        intents: Vec<String>,
        ids: Vec<String>,
    ) -> Result<Vec<PersonsAttempt>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT *, {SHARED_STATE}, coalesce((
                   SELECT verdict FROM verdicts
                   WHERE attempt_id = attempts.id AND rules = attempts.rules
                   ORDER BY rowid DESC), verdict) AS standing
                 FROM attempts JOIN attempt_details ON attempt_id = id
                 JOIN tasks ON revision = task_revision
                 WHERE actor_kind = 'human' AND ending IS NOT NULL
                   AND (intent IN (SELECT value FROM json_each(?))
                     OR task_id IN (SELECT value FROM json_each(?)))
                 ORDER BY id"
            ))?;
            let attempt = |row: &Row<'_>| {
                let (task, verdict) = (row.json("definition")?, row.word("standing")?);
                Ok(PersonsAttempt { entry: history::entry(db, row)?, task, verdict })
            };
            Ok(select
                .query_map([Json(&intents), Json(&ids)], attempt)?
                .collect::<Result<_, _>>()?)
        })
        .await
    }
}
