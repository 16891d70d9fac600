//! Finding the attempt whose world a later task of a chain begins on.

use rusqlite::{Connection, OptionalExtension, Row, params};
use tiltyard_model::{ActorName, AttemptId, RunId, Verdict};

use crate::{
    StoreError,
    columns::{Columns, Word},
};

/// The attempts that may continue one another's worlds.
#[derive(Debug, Clone, PartialEq)]
pub enum Lineage {
    /// Those of one repeat of a run. The first that is decided counts.
    Run(RunId, u32),
    /// An actor's attempts outside any run. The latest that is decided counts.
    Alone { actor: ActorName, suite_hash: String },
}

/// The attempt that counts, or else the latest. Its verdict is absent while it runs.
pub(crate) fn attempt_at(
    db: &Connection,
    lineage: &Lineage,
    task: &str,
) -> Result<Option<(AttemptId, Option<Verdict>)>, StoreError> {
    let read = |row: &Row<'_>| Ok((row.word("id")?, row.maybe_word("verdict")?));
    let found = match lineage {
        Lineage::Run(run, repeat) => db
            .prepare_cached(
                "SELECT id, verdict FROM attempts WHERE run_id = ? AND task_id = ? AND repeat = ?
                 ORDER BY iif(verdict <> 'undecided', id, NULL) NULLS LAST, id DESC",
            )?
            .query_row(params![Word(run), task, repeat], read),
        Lineage::Alone { actor, suite_hash } => db
            .prepare_cached(
                "SELECT id, verdict FROM attempts
                 WHERE suite_hash = ? AND actor_kind = ? AND task_id = ? AND actor = ?
                   AND run_id IS NULL
                 ORDER BY coalesce(verdict <> 'undecided', 0) DESC, id DESC",
            )?
            .query_row(params![suite_hash, Word(actor.kind), task, actor.name], read),
    };
    Ok(found.optional()?)
}
