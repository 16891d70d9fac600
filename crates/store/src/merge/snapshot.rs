//! A copy of the database for carrying to another machine.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::{Result, Scratch};
use crate::{
    Store,
    schema::{self, DATABASE, texts},
};

/// In an order that leaves no reference dangling. `?1` is the study to keep.
const ALL_BUT_ONE_STUDY: [&str; 7] = [
    "attempts WHERE id NOT IN (
       SELECT attempt_id FROM trials JOIN participants p ON p.id = participant_id
       WHERE study_id = ?1
       UNION SELECT id FROM attempts JOIN study_runs USING (run_id) WHERE study_id = ?1)",
    "participants WHERE study_id <> ?1",
    "withdrawals WHERE study_id <> ?1",
    "runs WHERE id NOT IN (SELECT run_id FROM study_runs WHERE study_id = ?1)",
    "studies WHERE id <> ?1",
    "suites WHERE hash NOT IN (SELECT suite_hash FROM studies WHERE id = ?1)",
    "imports WHERE ?1 NOT NULL",
];

/// The copy is removed when this is dropped.
#[non_exhaustive]
pub struct Snapshot {
    /// It has no free pages and no journal.
    pub database: PathBuf,
    /// Those that it refers to, as paths within the data folder.
    pub files: Vec<String>,
    pub participants: u32,
    pub attempts: u32,
    pub still_running: u32,
    _scratch: Scratch,
}

impl Store {
    /// Of the whole database, or of one study with its participants and its runs.
    pub async fn snapshot(&self, study: Option<&str>) -> Result<Snapshot> {
        let study = study.map(str::to_owned);
        self.blocking(move |folder| {
            folder.recover()?;
            let scratch = Scratch::new(folder)?;
            let database = scratch.path().join(DATABASE);
            let copy = copy(&folder.path, &database, study.as_deref())?;
            let (participants, attempts, still_running) = copy.query_row(
                "SELECT (SELECT count(*) FROM participants), count(*), count(*) - count(ending)
                 FROM attempts",
                [],
                |row| row.try_into(),
            )?;
            let files = "SELECT DISTINCT 'files/' || file FROM step_files ORDER BY file";
            let files = texts(&copy, files, [])?;
            Ok(Snapshot {
                database,
                files,
                participants,
                attempts,
                still_running,
                _scratch: scratch,
            })
        })
        .await
    }
}

fn copy(data: &Path, to: &Path, study: Option<&str>) -> Result<Connection> {
    schema::open_writer(data)?.execute("VACUUM INTO ?", [to.to_string_lossy()])?;
    let copy = Connection::open(to)?;
    if let Some(study) = study {
        copy.execute_batch(
            "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = ON",
        )?;
        for rows in ALL_BUT_ONE_STUDY {
            copy.execute(&format!("DELETE FROM {rows}"), [study])?;
        }
        copy.execute_batch("DELETE FROM released_files; VACUUM")?;
    }
    Ok(copy)
}
