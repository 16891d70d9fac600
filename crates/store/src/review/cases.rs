//! A case is an attempt under an id that says nothing of it.

use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};
use tiltyard_model::AttemptId;

use super::HAS_EVIDENCE;
use crate::{
    Store, StoreError,
    columns::{Columns, Word},
};

const CASE_ID_BYTES: usize = 10;

/// An attempt's own id holds the time at which it began, and opens its page.
pub(super) fn case_id(attempt: &str) -> String {
    hex::encode(digest(attempt))
}

fn digest(attempt: &str) -> [u8; CASE_ID_BYTES] {
    let whole = Sha256::digest(attempt);
    std::array::from_fn(|at| whole[at])
}

impl Store {
    pub async fn attempt_of_case(&self, case: &str) -> Result<Option<AttemptId>, StoreError> {
        let Ok(wanted) = hex::decode(case) else { return Ok(None) };
        self.read(move |db, _| {
            let mut select = db.prepare_cached("SELECT id FROM attempts")?;
            let mut rows = select.query([])?;
            while let Some(row) = rows.next()? {
                if wanted == digest(&row.get::<_, String>(0)?) {
                    return Ok(Some(row.word("id")?));
                }
            }
            Ok(None)
        })
        .await
    }

    /// The step of the attempt's last screenshot, if showing it tells nothing of the actor. People's
    /// attempts always have screenshots and agents' may not, and each browser draws in its own way.
    /// So every attempt on the suite must have them, from the same browser and viewport.
    pub async fn blind_screenshot_step(&self, id: AttemptId) -> Result<Option<u32>, StoreError> {
        self.read(move |db, _| {
            let mut select = db.prepare_cached(&format!(
                "WITH looks AS NOT MATERIALIZED (
                   SELECT id, suite_hash, json_extract(conditions, '$.browser', '$.viewport') AS look,
                     (SELECT max(step) FROM step_files
                      WHERE attempt_id = id AND kind = 'screenshot') AS step
                   FROM attempts JOIN attempt_details ON attempt_id = id WHERE {HAS_EVIDENCE})
                 SELECT step FROM looks AS own WHERE id = ? AND step NOT NULL AND NOT EXISTS (
                   SELECT 1 FROM looks
                   WHERE suite_hash = own.suite_hash AND (step IS NULL OR look <> own.look))"
            ))?;
            Ok(select.query_row([Word(id)], |row| row.get(0)).optional()?)
        })
        .await
    }
}
