//! Who took part in a study, for a report's methods section.

use serde_json::{Map, Value};

use crate::{Store, StoreError, columns::Columns};

/// The exclusions that stand: the latest on each attempt and on each whole participant.
macro_rules! standing_exclusions {
    () => {
        "(SELECT * FROM (
            SELECT *, row_number() OVER (
              PARTITION BY participant_id, attempt_id ORDER BY given_at_ms DESC, id DESC) AS age
            FROM exclusions)
          WHERE age = 1 AND excluded)"
    };
}

const EXCLUSIONS: &str = standing_exclusions!();

/// A condition on `trials`.
pub(crate) const IS_EXCLUDED: &str = concat!(
    "(trials.attempt_id IN (SELECT attempt_id FROM ",
    standing_exclusions!(),
    " WHERE attempt_id NOT NULL) OR trials.participant_id IN (SELECT participant_id FROM ",
    standing_exclusions!(),
    " WHERE attempt_id IS NULL))"
);

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StudyPeople {
    pub participants: Vec<Enrolled>,
    /// Pilots' are left out, here and in `withdrawals`.
    pub exclusions: Vec<StandingExclusion>,
    pub withdrawals: u32,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Enrolled {
    pub pilot: bool,
    pub scripted: bool,
    pub finished: bool,
    pub excluded: bool,
    /// Their answers, by question.
    pub background: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StandingExclusion {
    pub code: String,
    /// Absent if it is of the whole participant.
    pub task: Option<String>,
    pub reason: String,
}

impl Store {
    pub async fn study_people(&self, study: &str) -> Result<StudyPeople, StoreError> {
        let study = [study.to_owned()];
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "SELECT *, finished_at_ms NOT NULL AS finished, id IN (
                   SELECT participant_id FROM {EXCLUSIONS} WHERE attempt_id IS NULL) AS excluded
                 FROM participants WHERE study_id = ? ORDER BY id"
            ))?;
            let participants = select.query_map(study.clone(), |row| {
                Ok(Enrolled {
                    pilot: row.get("pilot")?,
                    scripted: row.get("scripted")?,
                    finished: row.get("finished")?,
                    excluded: row.get("excluded")?,
                    background: row.maybe_json("background")?.unwrap_or_default(),
                })
            })?;
            let mut select = db.prepare_cached(&format!(
                "SELECT code, task_id, reason FROM {EXCLUSIONS}
                   JOIN participants ON participants.id = participant_id
                   LEFT JOIN attempts ON attempts.id = attempt_id
                 WHERE study_id = ? AND NOT pilot ORDER BY code, task_id"
            ))?;
            let exclusions = select.query_map(study.clone(), |row| {
                Ok(StandingExclusion { code: row.get(0)?, task: row.get(1)?, reason: row.get(2)? })
            })?;
            let withdrawals = "SELECT count(seat) FROM withdrawals WHERE study_id = ?";
            Ok(StudyPeople {
                participants: participants.collect::<Result<_, _>>()?,
                exclusions: exclusions.collect::<Result<_, _>>()?,
                withdrawals: db.query_row(withdrawals, study, |row| row.get(0))?,
            })
        })
        .await
    }
}
