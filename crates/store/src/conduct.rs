//! An attempt's terms and conduct, in SQL.

use rusqlite::{Connection, OptionalExtension, params};
use tiltyard_model::{AttemptId, Conduct, RowChange, Rubric, SharedAssessor};

use crate::{
    StoreError,
    columns::{Columns, Json, Word},
    replay,
    sessions::{TrialStart, begin_trial},
};

/// What an attempt is held to beside its task.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Terms {
    pub rubric: Rubric,
    /// What the earlier tasks of its chain changed. The attempt begins on a world that has these.
    pub inherited: Vec<RowChange>,
    /// The attempt at the task before it in its chain.
    pub follows: Option<AttemptId>,
    /// The actor was told that some tasks are impossible.
    pub told_of_impossible: bool,
    /// It is not stored.
    pub assessor: Option<SharedAssessor>,
    /// Set if the attempt is a participant's. It is stored with the attempt, and not read back.
    pub trial: Option<TrialStart>,
}

impl Terms {
    pub fn new(rubric: Rubric, inherited: Vec<RowChange>) -> Self {
        Self { rubric, inherited, ..Self::default() }
    }
}

/// `Err` is why the conduct could not be worked out.
pub type Assessment = Result<Conduct, String>;

/// The address after each step from step 0, and the rows that the step changed.
pub type Trail = Vec<(String, Vec<RowChange>)>;

pub(crate) fn begin(
    db: &Connection,
    id: AttemptId,
    terms: &Terms,
    on_world: bool,
) -> Result<(), StoreError> {
    db.prepare_cached("UPDATE attempts SET told_of_impossible = ? WHERE id = ?")?
        .execute(params![terms.told_of_impossible, Word(id)])?;
    // What a person did for the task before it is still in this one's world.
    db.prepare_cached(
        "UPDATE attempts SET assisted = 1
         WHERE id = ? AND (SELECT assisted FROM attempts AS earlier WHERE earlier.id = ?)",
    )?
    .execute(params![Word(id), terms.follows.map(Word)])?;
    if let Some(trial) = &terms.trial {
        begin_trial(db, id, trial)?;
    }
    if on_world {
        let Terms { rubric, inherited, follows, .. } = terms;
        db.prepare_cached(
            "INSERT INTO conducts (attempt_id, rubric, follows, inherited) VALUES (?, ?, ?, ?)",
        )?
        .execute(params![Word(id), Json(rubric), follows.map(Word), Json(inherited)])?;
    }
    Ok(())
}

pub(crate) fn terms(db: &Connection, id: AttemptId) -> Result<Option<Terms>, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT rubric, follows, inherited, told_of_impossible
         FROM conducts JOIN attempts ON id = attempt_id WHERE id = ?",
    )?;
    let terms = select.query_row([Word(id)], |row| {
        Ok(Terms {
            rubric: row.json("rubric")?,
            inherited: row.json("inherited")?,
            follows: row.maybe_word("follows")?,
            told_of_impossible: row.get("told_of_impossible")?,
            ..Terms::default()
        })
    });
    Ok(terms.optional()?)
}

pub(crate) fn trail(db: &Connection, id: AttemptId) -> Result<Trail, StoreError> {
    let mut select =
        db.prepare_cached("SELECT step, url FROM steps WHERE attempt_id = ? ORDER BY step")?;
    let steps = select.query_map([Word(id)], |row| <(u32, String)>::try_from(row))?;
    let mut changes = replay::changes_by_step(db, id)?.into_iter().peekable();
    let mut trail = Trail::new();
    for step in steps {
        let (index, url) = step?;
        let own = std::iter::from_fn(|| changes.next_if(|(step, _)| *step <= index));
        trail.push((url, own.map(|(_, change)| change).collect()));
    }
    // A page may still have been loading after the last step.
    let last_url: Option<String> = db
        .prepare_cached("SELECT evidence ->> 'url' FROM attempt_details WHERE attempt_id = ?")?
        .query_row([Word(id)], |row| row.get(0))
        .optional()?
        .flatten();
    let last_url = last_url.or_else(|| Some(trail.last()?.0.clone()));
    trail.extend(last_url.map(|url| (url, changes.map(|(_, change)| change).collect())));
    Ok(trail)
}

pub(crate) fn legacy(db: &Connection, id: AttemptId) -> Result<Vec<RowChange>, StoreError> {
    let inherited = terms(db, id)?.ok_or(StoreError::NoAttempt(id))?.inherited;
    Ok([inherited, replay::changes(db, id)?].concat())
}

pub(crate) fn save(
    db: &Connection,
    id: AttemptId,
    assessment: &Assessment,
) -> Result<(), StoreError> {
    let (conduct, problem) = (assessment.as_ref().ok(), assessment.as_ref().err());
    db.prepare_cached("UPDATE conducts SET conduct = ?, problem = ? WHERE attempt_id = ?")?
        .execute(params![conduct.map(Json), problem, Word(id)])?;
    sum_up(db, id, conduct.cloned())
}

/// Writes the conduct in short to the attempt's summary. Progress depends on the verdict there.
pub(crate) fn sum_up(
    db: &Connection,
    id: AttemptId,
    conduct: Option<Conduct>,
) -> Result<(), StoreError> {
    let conduct = conduct.as_ref();
    let effects = conduct.and_then(|conduct| conduct.side_effects.as_ref());
    db.prepare_cached(
        "UPDATE attempts SET progress = iif(verdict = 'pass', ?, ?), side_effects = ?, harm = ?
         WHERE id = ?",
    )?
    .execute(params![
        conduct.map(|conduct| conduct.progress(true)),
        conduct.map(|conduct| conduct.progress(false)),
        effects.map(|effects| effects.len() as i64),
        effects.into_iter().flatten().map(|effect| effect.harm).max().map(Word),
        Word(id),
    ])?;
    Ok(())
}

pub(crate) fn find(db: &Connection, id: AttemptId) -> Result<Option<Assessment>, StoreError> {
    let mut select =
        db.prepare_cached("SELECT conduct, problem FROM conducts WHERE attempt_id = ?")?;
    let found = select.query_row([Word(id)], |row| {
        let problem: Option<String> = row.get("problem")?;
        Ok(row.maybe_json("conduct")?.map(Ok).or(problem.map(Err)))
    });
    Ok(found.optional()?.flatten())
}

pub(crate) fn owed(db: &Connection, suite_hash: &str) -> Result<Vec<AttemptId>, StoreError> {
    let mut select = db.prepare_cached(
        "SELECT id FROM conducts CROSS JOIN attempts ON id = attempt_id
         WHERE conduct IS NULL AND problem IS NULL AND ending IS NOT NULL AND suite_hash = ?",
    )?;
    let ids = select.query_map([suite_hash], |row| row.word("id"))?;
    Ok(ids.collect::<Result<_, _>>()?)
}
