//! Merging one attempt. A folder that was copied while the attempt ran has a record of it that is
//! cut short, and the fuller record replaces that one whole.

use rusqlite::{Connection, types::Value};
use tiltyard_model::AttemptId;

use super::{
    Result,
    tables::{ATTEMPTS, Effect, PARTS, REMARKS, Row, TASKS, Table, VERDICTS},
};
use crate::{columns::Word, conduct};

#[derive(PartialEq)]
struct Record {
    summary: Row,
    /// For each of [`PARTS`].
    parts: Vec<Vec<Row>>,
    /// Oldest first, since the last stands.
    verdicts: Vec<Row>,
}

/// Two records are of the same ending if these are equal. Otherwise the greater is the fuller.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fullness {
    CutShort {
        steps: u32,
        elapsed_ms: i64,
        /// It was ended in a data folder, and not for the sake of a merge.
        has_own_ending: bool,
        ending_verdict: Option<String>,
    },
    /// Only the process that ran it saves evidence, so two of these must agree.
    WithEvidence,
}

pub(super) fn unite(db: &Connection, source: &Connection, id: &str) -> Result<Effect> {
    let Some(theirs) = Record::read(source, id)? else { return Ok(Effect::None) };
    let Some(ours) = Record::read(db, id)? else {
        return theirs.write(db, id).map(|()| Effect::Added);
    };
    if *ATTEMPTS.value(&ours.summary, "ending") == Value::Null {
        // It runs here, so any other record of it is an earlier copy.
        return Ok(Effect::None);
    }
    let joined = match Fullness::of(db, id)?.cmp(&Fullness::of(source, id)?) {
        std::cmp::Ordering::Greater => return Ok(Effect::None),
        std::cmp::Ordering::Less => theirs,
        std::cmp::Ordering::Equal => ours.join(&theirs)?,
    };
    if joined == ours {
        return Ok(Effect::None);
    }

    // Verdicts cannot be edited or reordered, but leave with their attempt. So does its task.
    let remarks = REMARKS.iter().map(|table| table.of_attempt(db, id));
    let remarks = remarks.collect::<Result<Vec<_>>>()?;
    db.execute("DELETE FROM attempts WHERE id = ?", [id])?;
    let its_task = "revision = (SELECT task_revision FROM attempt_details WHERE attempt_id = ?)";
    for task in TASKS.select(source, its_task, [id])? {
        TASKS.unite_row(db, task)?;
    }
    joined.write(db, id)?;
    REMARKS.iter().zip(&remarks).try_for_each(|(table, rows)| table.insert(db, rows))?;
    Ok(Effect::Updated)
}

impl Record {
    fn read(db: &Connection, id: &str) -> Result<Option<Self>> {
        let Some(summary) = ATTEMPTS.select(db, "id = ?", [id])?.pop() else { return Ok(None) };
        let parts = PARTS.iter().map(|table| table.of_attempt(db, id)).collect::<Result<_>>()?;
        let verdicts = VERDICTS.select(db, "attempt_id = ? ORDER BY rowid", [id])?;
        Ok(Some(Self { summary, parts, verdicts }))
    }

    fn write(&self, db: &Connection, id: &str) -> Result<()> {
        ATTEMPTS.insert(db, std::slice::from_ref(&self.summary))?;
        PARTS.iter().zip(&self.parts).try_for_each(|(table, rows)| table.insert(db, rows))?;
        VERDICTS.insert(db, &self.verdicts)?;
        let mut derive = db.prepare_cached(
            "UPDATE attempts SET verdict = (
               SELECT verdict FROM verdicts WHERE attempt_id = ?1 AND rules = attempts.rules
               ORDER BY rowid DESC)
             WHERE id = ?1 RETURNING id",
        )?;
        let Word(id): Word<AttemptId> = derive.query_row([id], |row| row.get(0))?;
        conduct::sum_up(db, id, conduct::find(db, id)?.and_then(std::result::Result::ok))
    }

    fn join(&self, theirs: &Self) -> Result<Self> {
        let parts = PARTS.iter().zip(self.parts.iter().zip(&theirs.parts));
        let parts = parts.map(|(table, (ours, theirs))| join_rows(table, ours, theirs));
        Ok(Self {
            summary: ATTEMPTS.join(&self.summary, &theirs.summary)?,
            parts: parts.collect::<Result<_>>()?,
            verdicts: join_verdicts(&self.verdicts, &theirs.verdicts)?,
        })
    }
}

impl Fullness {
    fn of(db: &Connection, id: &str) -> Result<Self> {
        let mut select = db.prepare_cached(
            "SELECT EXISTS (
                 SELECT 1 FROM attempt_details WHERE attempt_id = ?1 AND evidence IS NOT NULL),
               (SELECT count(*) FROM steps WHERE attempt_id = ?1),
               (SELECT elapsed_ms FROM attempts WHERE id = ?1),
               (SELECT min(id) FROM verdicts WHERE attempt_id = ?1 AND source = 'ending')",
        )?;
        let (has_evidence, steps, elapsed_ms, ending_verdict): (bool, _, _, Option<String>) =
            select.query_row([id], |row| row.try_into())?;
        let has_own_ending = ending_verdict.as_deref() != Some(id);
        Ok(match has_evidence {
            true => Self::WithEvidence,
            false => Self::CutShort { steps, elapsed_ms, has_own_ending, ending_verdict },
        })
    }
}

fn join_rows(table: &Table, ours: &[Row], theirs: &[Row]) -> Result<Vec<Row>> {
    match (ours, theirs) {
        // Such as a trial, which is written a moment after its attempt.
        ([], rows) | (rows, []) => Ok(rows.to_vec()),
        _ if ours.len() != theirs.len() => Err(table.conflict(&ours[0], "its number of rows")),
        _ => ours.iter().zip(theirs).map(|(ours, theirs)| table.join(ours, theirs)).collect(),
    }
}

/// A side that has them all knows their order, whatever its clock said. If each side has scored
/// the attempt again, they go by time, which is the order of their ids.
fn join_verdicts(ours: &[Row], theirs: &[Row]) -> Result<Vec<Row>> {
    if let (Some(our), Some(their)) = (ours.first(), theirs.first())
        && our[0] != their[0]
    {
        return Err(VERDICTS.conflict(their, "the verdict that its attempt ended with"));
    }
    let mut all = ours.to_vec();
    for verdict in theirs {
        match ours.iter().find(|our| our[0] == verdict[0]) {
            Some(our) => drop(VERDICTS.join(our, verdict)?),
            None => all.push(verdict.clone()),
        }
    }
    if all.len() == ours.len() {
        return Ok(all);
    }
    if all.len() == theirs.len() {
        return Ok(theirs.to_vec());
    }
    let text = |row: &Row, column| match VERDICTS.value(row, column) {
        Value::Text(text) => text.clone(),
        _ => String::new(),
    };
    all.sort_by_cached_key(|row| (text(row, "source") != "ending", text(row, "id")));
    Ok(all)
}
