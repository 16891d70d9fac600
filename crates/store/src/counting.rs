//! Which attempts count, and what each adds to the scores.

use std::collections::HashMap;

use rusqlite::{Connection, Row, params_from_iter};
use tiltyard_model::{
    ActorName, AttemptId, Ending, Mode, Rules, Ruling, RunId, Scored, Slot, SuiteId,
};

use crate::{
    Marks, Scorecard, Store, StoreError,
    columns::{Columns, Word},
    history, ruled,
};

/// Of a slot's attempts, the first in this order counts, under all rules alike.
const FIRST_DECIDED: &str = "verdict = 'undecided', ending IN ('fault', 'interrupted'), id";

/// An attempt's standing verdicts, as JSON. Only a judge's votes make its checks matter to a score.
const STANDING: &str = "(
    SELECT json_group_array(json_object(
      'score', json_object('rules', rules, 'verdict', verdict, 'cause', cause,
        'checks', json(iif(json_array_length(basis, '$.judgements'), checks, '[]'))),
      'basis', json(coalesce(basis, '{}'))))
    FROM verdicts WHERE rowid IN (
      SELECT max(rowid) FROM verdicts WHERE attempt_id = attempts.id GROUP BY rules))";

pub(crate) const RULINGS: &str = "(
    SELECT json_group_array(json_object(
      'reviewer', reviewer, 'verdict', verdict, 'given_at_ms', given_at_ms,
      'blind', json(iif(blind, 'true', 'false'))) ORDER BY id)
    FROM rulings WHERE attempt_id = attempts.id)";

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CountedAttempt {
    pub id: AttemptId,
    pub run: Option<RunId>,
    pub actor: ActorName,
    pub suite: SuiteId,
    pub task: String,
    /// Those that it was made under.
    pub rules: Rules,
    pub mode: Mode,
    pub assisted: bool,
    pub marks: Marks,
    /// A verdict that no judge had a part in comes without its checks.
    pub card: Scorecard,
}

impl CountedAttempt {
    /// Practice and assisted attempts are counted apart.
    pub fn is_in_the_rate(&self) -> bool {
        self.mode == Mode::Measured && !self.assisted
    }
}

/// Whether the state that such an attempt left says nothing of its actor.
pub fn spoils(ending: Ending) -> bool {
    matches!(ending, Ending::Fault | Ending::Interrupted)
}

impl Store {
    /// Each of a run's slots in order, with the attempt that counts for it if one has ended.
    pub async fn counted_attempts(
        &self,
        run: RunId,
    ) -> Result<Vec<(Slot, Option<AttemptId>)>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT task_id, repeat, (
                   SELECT id FROM attempts
                   WHERE (run_id, task_id, repeat) = (slots.run_id, slots.task_id, slots.repeat)
                     AND ending IS NOT NULL
                   ORDER BY {FIRST_DECIDED}) AS attempt
                 FROM slots WHERE run_id = ? ORDER BY position"
            ))?;
            let slots = select.query_map([Word(run)], |row| {
                let slot = Slot { task: row.get("task_id")?, repeat: row.get("repeat")? };
                Ok((slot, row.maybe_word("attempt")?))
            })?;
            Ok(slots.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// How many slots each run has.
    pub async fn slot_counts(&self) -> Result<HashMap<RunId, usize>, StoreError> {
        self.read(|db, _| {
            let mut select = db.prepare_cached("SELECT run_id, count(*) FROM slots GROUP BY 1")?;
            let count = |row: &Row<'_>| Ok((row.word("run_id")?, row.get::<_, u32>(1)? as usize));
            Ok(select.query_map([], count)?.collect::<Result<_, _>>()?)
        })
        .await
    }

    /// Whether the other kind of actor took one of its steps.
    pub async fn was_assisted(&self, id: AttemptId) -> Result<bool, StoreError> {
        self.read(move |db, _| {
            let mut select =
                db.prepare_cached("SELECT 1 FROM attempts WHERE id = ? AND assisted")?;
            Ok(select.exists([Word(id)])?)
        })
        .await
    }

    /// The attempts that count in one run or in the whole folder, oldest first. Outside runs, an
    /// actor has one slot for each task, and every practice or assisted attempt has its own.
    pub async fn results(&self, run: Option<RunId>) -> Result<Vec<CountedAttempt>, StoreError> {
        self.read(move |db, _| results(db, run)).await
    }
}

pub(crate) fn results(
    db: &Connection,
    run: Option<RunId>,
) -> Result<Vec<CountedAttempt>, StoreError> {
    let scope = if run.is_some() { "run_id = ?" } else { "1" };
    let mut select = db.prepare_cached(&format!(
        "WITH ranked AS (
           SELECT *, row_number() OVER (
             PARTITION BY run_id, actor, actor_kind, suite_hash, task_id, repeat,
               iif(run_id IS NULL AND (assisted OR mode <> 'measured'), id, NULL)
             ORDER BY {FIRST_DECIDED}) AS rank
           FROM attempts WHERE {scope} AND ending IS NOT NULL)
         SELECT *, {STANDING} AS standing, {RULINGS} AS rulings
         FROM ranked AS attempts WHERE rank = 1 ORDER BY id"
    ))?;
    let counted = select.query_map(params_from_iter(run.map(Word)), counted_attempt)?;
    Ok(counted.collect::<Result<_, _>>()?)
}

fn counted_attempt(row: &Row<'_>) -> rusqlite::Result<CountedAttempt> {
    let (standing, rulings): (Vec<Scored>, Vec<Ruling>) =
        (row.json("standing")?, row.json("rulings")?);
    Ok(CountedAttempt {
        id: row.word("id")?,
        run: row.maybe_word("run_id")?,
        actor: row.actor()?,
        suite: row.suite()?,
        task: row.get("task_id")?,
        rules: row.word("rules")?,
        mode: row.word("mode")?,
        assisted: row.get("assisted")?,
        marks: history::marks(row)?,
        card: Scorecard::new(standing, spoils(row.word("ending")?), ruled(&rulings)),
    })
}
