//! Clearing what deleted rows leave behind in a data folder. The debt is recorded together with
//! the deletion and struck out last, so whoever next opens the folder finishes after a crash.

use std::{
    collections::BTreeSet,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags};

use super::erase;
use crate::{
    StoreError,
    files::Files,
    folder::Folder,
    owner,
    schema::{self, APPLICATION_ID, BACKUPS, texts},
};

/// A judge's reply may quote an answer, and its file does not say whose. So all of them go.
const JUDGE_CACHE: &str = "judge-cache";

/// Nobody can write while a checkpoint waits for readers, so it must not wait long.
const READER_PATIENCE: Duration = Duration::from_secs(5);

impl Folder {
    /// Does nothing unless it is owed. Gives a sentence for each thing that it could not clear.
    pub(crate) fn scrub(&self) -> Vec<String> {
        let scrub = || match self.read(owed)?.is_empty() {
            true => Ok(Vec::new()),
            false => Ok(self.scrub_under(&owner::opening_lock(&self.path)?)),
        };
        scrub().unwrap_or_else(|error| self.unfinished(error))
    }

    pub(crate) fn scrub_under(&self, _opening: &fs::File) -> Vec<String> {
        self.pay_debts().unwrap_or_else(|error| self.unfinished(error))
    }

    fn pay_debts(&self) -> Result<Vec<String>, StoreError> {
        let participants = self.read(owed)?;
        if participants.is_empty() {
            return Ok(Vec::new());
        }
        let warnings = self.clear_traces()?;
        self.writer.write(move |db| {
            let mut settle = db.prepare("DELETE FROM owed_scrubs WHERE participant_id = ?")?;
            Ok(participants.iter().try_for_each(|id| settle.execute([id]).map(drop))?)
        })?;
        Ok(warnings)
    }

    fn unfinished(&self, error: StoreError) -> Vec<String> {
        vec![format!(
            "a withdrawn participant's rows are deleted, but traces of them remain on the disk: \
             {}. Tiltyard tries again whenever it opens this data folder",
            error.at(&self.path.join(schema::DATABASE))
        )]
    }

    fn clear_traces(&self) -> Result<Vec<String>, StoreError> {
        self.clear_leftovers()?;
        remove_judge_cache(&self.path)?;
        let withdrawn = self.read(erase::withdrawn)?;
        let backups = backups_in(&self.path.join(BACKUPS));
        let warnings = backups.iter().filter_map(|backup| {
            let error = clear_backup(backup, &withdrawn).err()?;
            Some(format!(
                "{} could not be checked or cleared ({error}). Delete it if it may hold someone \
                 who withdrew",
                backup.display()
            ))
        });
        let warnings = warnings.collect();
        rewrite(&schema::open_writer(&self.path)?)?;
        Ok(warnings)
    }
}

pub(super) fn owed(db: &Connection) -> Result<Vec<String>, StoreError> {
    Ok(texts(db, "SELECT participant_id FROM owed_scrubs", [])?)
}

fn remove_judge_cache(data: &Path) -> Result<(), StoreError> {
    let cache = data.join(JUDGE_CACHE);
    match fs::remove_dir_all(&cache) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(StoreError::disk(&cache)(error)),
        _ => Ok(()),
    }
}

/// `secure_delete` is not enough: a row that SQLite once moved can linger in the page that it left.
fn rewrite(db: &Connection) -> Result<(), StoreError> {
    db.execute_batch("VACUUM")?;
    db.busy_timeout(READER_PATIENCE)?;
    let is_busy: bool = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    let why = "another program is in the middle of reading the database, so its journal cannot be \
               emptied. Close that program";
    if is_busy { Err(StoreError::Refused(why.into())) } else { Ok(()) }
}

/// Every file in `folder` however deep, less journals and what belongs to a copied data folder.
fn backups_in(folder: &Path) -> Vec<PathBuf> {
    let is_data_folder = folder.join(schema::DATABASE).is_file();
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            if !(is_data_folder && ["files", "owners", JUDGE_CACHE].contains(&name.as_str())) {
                found.extend(backups_in(&entry.path()));
            }
        } else if !name.ends_with("-wal") && !name.ends_with("-shm") {
            found.push(entry.path());
        }
    }
    found
}

/// A backup keeps everybody else, and gains the tombstones.
fn clear_backup(path: &Path, withdrawn: &BTreeSet<String>) -> Result<(), StoreError> {
    if !path.symlink_metadata().map_err(StoreError::disk(path))?.is_file() {
        return Err(StoreError::Refused("it is not a plain file".into()));
    }
    let mut db = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if db.pragma_query_value(None, "application_id", |row| row.get::<_, i64>(0))? != APPLICATION_ID
    {
        return Err(StoreError::Refused("it is not a Tiltyard database".into()));
    }
    // Formats 1 to 3 have no participants.
    if !db.table_exists(None::<&str>, "participants")? {
        return Ok(());
    }
    db.pragma_update(None, "foreign_keys", true)?;
    let transaction = db.transaction()?;
    for participant in withdrawn.intersection(&erase::present(&transaction)?) {
        super::bury(&transaction, participant)?;
        erase::delete_rows(&transaction, participant)?;
    }
    erase::erase_imported(&transaction, withdrawn)?;
    Files::beside(path).sweep(&transaction, &[])?;
    transaction.commit()?;
    path.parent().map_or(Ok(()), remove_judge_cache)?;
    rewrite(&db)
}
