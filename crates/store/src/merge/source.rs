//! Another data folder, which is not trusted. SQLite never opens its database in place, and its
//! rows are moved into tables of our own, so none of its triggers, views or indexes comes along.

mod load;
mod vet;

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use rusqlite::{Connection, ErrorCode, config::DbConfig};

use super::{MergedSource, ProtocolCheck, Result, Scratch};
use crate::{
    StoreError,
    files::{Content, Files},
    folder::Folder,
    oversight::erase,
    record,
    schema::{DATABASE, texts},
};

const STILL_RUNNING: &str = "It had not ended when its data folder was merged.";

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Source {
    /// A data folder, or a database with `files/` beside it.
    pub path: PathBuf,
    /// What messages call it.
    pub name: String,
}

impl Source {
    pub fn new(path: &Path) -> Self {
        Self::named(path, &path.display().to_string())
    }

    pub fn named(path: &Path, name: &str) -> Self {
        Self { path: path.to_owned(), name: name.to_owned() }
    }
}

/// A source's rows in the present format, checked and with every attempt ended.
pub(super) struct Staged {
    pub db: Connection,
    pub summary: MergedSource,
    files: PathBuf,
    /// The files that it is the first to bring.
    wanted: Vec<String>,
}

impl Staged {
    pub fn new(
        folder: &Folder,
        source: &Source,
        scratch: &Scratch,
        check: ProtocolCheck,
    ) -> Result<Self> {
        let stage = || {
            let database = database_of(&source.path, &folder.path)?;
            let (db, format) = load::load(&database, scratch.path())?;
            let still_running = end_running_attempts(&db)?;
            vet::vet(&db, check)?;
            let source = source.name.clone();
            let summary = MergedSource { source, format, still_running, ..Default::default() };
            Ok((db, summary, database.with_file_name("files")))
        };
        let (db, summary, files) =
            stage().map_err(|error| blame(&source.name, unreadable(error)))?;
        Ok(Self { db, summary, files, wanted: Vec::new() })
    }

    pub fn leave_out(&mut self, withdrawn: &BTreeSet<String>) -> Result<()> {
        for participant in withdrawn.intersection(&erase::present(&self.db)?) {
            erase::erase(&self.db, participant)?;
            self.summary.still_holds_withdrawn += 1;
        }
        erase::erase_imported(&self.db, withdrawn)
    }

    /// Those that neither the folder nor an earlier source has.
    pub fn choose_files(
        &mut self,
        ours: &Files,
        chosen: &mut BTreeSet<String>,
    ) -> Result<&[String]> {
        self.wanted = texts(&self.db, "SELECT DISTINCT file FROM step_files", [])?;
        self.wanted.retain(|name| !ours.has(name) && chosen.insert(name.clone()));
        self.summary.files = self.wanted.len() as u32;
        Ok(&self.wanted)
    }

    pub fn bring_files(&self, ours: &Files, dry_run: bool) -> Result<()> {
        for names in self.wanted.chunks(16) {
            let contents = names.iter().map(|name| self.file(name)).collect::<Result<Vec<_>>>()?;
            if !dry_run {
                ours.put_all(&contents)?;
            }
        }
        Ok(())
    }

    /// For the transaction that refers to them, in case another process has swept one away.
    pub fn ensure_files(&self, ours: &Files) -> Result<()> {
        let names = texts(&self.db, "SELECT DISTINCT file FROM step_files", [])?;
        let mut missing = names.iter().filter(|name| !ours.has(name));
        missing.try_for_each(|name| ours.ensure(&self.file(name)?))
    }

    pub fn blame(&self, error: StoreError) -> StoreError {
        blame(&self.summary.source, error)
    }

    fn file(&self, name: &str) -> Result<Content> {
        Content::read(&self.files, name).map_err(|cause| {
            self.blame(StoreError::Refused(format!(
                "files/{name} is missing or damaged ({cause}). Copy the whole data folder again"
            )))
        })
    }
}

fn database_of(path: &Path, data: &Path) -> Result<PathBuf> {
    let refuse = |why: &str| StoreError::Refused(why.to_owned());
    let path = fs::canonicalize(path).map_err(|error| refuse(&error.to_string()))?;
    let database = if path.is_dir() { path.join(DATABASE) } else { path };
    if !database.is_file() {
        return Err(refuse("it is not a data folder, since it has no tiltyard.db"));
    }
    if fs::canonicalize(&database).ok() == fs::canonicalize(data.join(DATABASE)).ok() {
        return Err(refuse("it is the data folder that is being merged into"));
    }
    Ok(database)
}

/// Ends them as interrupted, in a way that depends on nothing but the attempt. Their verdict has
/// the attempt's own id, by which a later merge knows that any real ending replaces it.
fn end_running_attempts(db: &Connection) -> Result<u32> {
    let running = texts(db, "SELECT id FROM attempts WHERE ending IS NULL", [])?;
    for owner in record::owners(db)? {
        record::interrupt(db, &owner)?;
    }
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    for id in &running {
        db.execute(
            "UPDATE verdicts SET id = ?1, cause = ?2,
               given_at_ms = (SELECT started_at_ms FROM attempts WHERE id = ?1)
             WHERE attempt_id = ?1 AND source = 'ending'",
            [id, STILL_RUNNING],
        )?;
    }
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, true)?;
    Ok(running.len() as u32)
}

/// What SQLite says of a source is the source's fault, unless our own disk is full or failing.
fn unreadable(error: StoreError) -> StoreError {
    let StoreError::Database(cause) = &error else { return error };
    match cause.sqlite_error_code() {
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => error,
        Some(ErrorCode::NotADatabase) => load::foreign(),
        _ => damaged(cause),
    }
}

fn damaged(cause: impl std::fmt::Display) -> StoreError {
    StoreError::Refused(format!(
        "its database is damaged ({cause}). Close Tiltyard there, and copy the folder again"
    ))
}

fn blame(source: &str, error: StoreError) -> StoreError {
    match error {
        StoreError::Refused(why) => {
            StoreError::Refused(format!("cannot merge {source}: {why}. Nothing was merged"))
        }
        other => other,
    }
}
