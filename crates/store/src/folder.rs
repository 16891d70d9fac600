//! One process's hold on a data folder: its connections, files and lock. Every call here blocks.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use rusqlite::Connection;
use tiltyard_model::{AttemptId, ModelCall, StepDetail};

use crate::{
    StoreError,
    columns::to_json,
    files::{self, Content, Files, Kind},
    owner::{self, Owner},
    record, schema,
    writer::Writer,
};

const IDLE_READERS: usize = 4;

/// Fields drop in order: the writer closes last of the connections, and the lock goes after it.
pub(crate) struct Folder {
    pub path: PathBuf,
    pub files: Files,
    readers: Mutex<Vec<Connection>>,
    /// SQLite's count of others' commits means something only on one and the same connection.
    watcher: Mutex<Connection>,
    /// This process's attempts whose end could not be saved, each with the cause.
    unsaved_ends: Mutex<Vec<(AttemptId, String)>>,
    pub writer: Writer,
    pub owner: Owner,
}

impl Folder {
    pub fn open(data: &Path) -> Result<Self, StoreError> {
        let path = std::path::absolute(data).map_err(StoreError::disk(data))?;
        let opening = owner::opening_lock(&path)?;
        let writer = Writer::start(schema::open_writer(&path)?)?;
        let owner = Owner::claim(&path)?;
        let folder = Self {
            files: Files::open(&path, &owner.folder)?,
            readers: Mutex::default(),
            watcher: Mutex::new(schema::open_reader(&path)?),
            unsaved_ends: Mutex::default(),
            writer,
            owner,
            path,
        };
        folder.recover()?;
        // Leftovers only take up room, so failing to clear them must not keep anyone out.
        if let Err(error) = folder.clear_leftovers() {
            tracing::warn!("unused files could not be removed: {error}");
        }
        for warning in folder.scrub_under(&opening) {
            tracing::warn!("{warning}");
        }
        Ok(folder)
    }

    /// All that `read` sees is from one moment.
    pub fn read<T>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let idle = self.readers.lock().pop();
        let mut connection = idle.map_or_else(|| schema::open_reader(&self.path), Ok)?;
        let result = read(&*connection.transaction()?);
        let mut readers = self.readers.lock();
        if readers.len() < IDLE_READERS {
            readers.push(connection);
        }
        result
    }

    pub fn revision(&self) -> Result<u64, StoreError> {
        let watcher = self.watcher.lock();
        let version: i64 = watcher.pragma_query_value(None, "data_version", |row| row.get(0))?;
        Ok(version.unsigned_abs())
    }

    pub fn recover(&self) -> Result<usize, StoreError> {
        let mut interrupted = 0;
        for id in self.read(record::owners)? {
            if !owner::is_alive(&self.path, &id)? {
                interrupted += self.writer.write(move |db| record::interrupt(db, &id))?;
            }
        }
        Ok(interrupted + self.settle_unsaved_ends()?)
    }

    /// Otherwise it would seem to run, and hold its slot, for as long as this process does.
    pub fn note_unsaved_end(&self, attempt: AttemptId, error: StoreError) -> StoreError {
        let error = error.at(&self.path.join(schema::DATABASE));
        if !matches!(error, StoreError::Ended(_) | StoreError::NoAttempt(_)) {
            let cause = format!("Its end could not be saved: {error}.");
            self.unsaved_ends.lock().push((attempt, cause));
        }
        error
    }

    fn settle_unsaved_ends(&self) -> Result<usize, StoreError> {
        let (mut unsaved, mut interrupted) = (self.unsaved_ends.lock(), 0);
        while let Some((id, cause)) = unsaved.last().cloned() {
            interrupted += self.writer.write(move |db| record::interrupt_one(db, id, &cause))?;
            unsaved.pop();
        }
        Ok(interrupted)
    }

    /// Saves `detail`'s files and `calls`, and then in one transaction what `write` does and the rest of
    /// `detail`, under the step number that `write` returns.
    pub fn write_with_detail(
        &self,
        attempt: AttemptId,
        detail: StepDetail,
        calls: &[ModelCall],
        write: impl Fn(&Connection) -> Result<u32, StoreError> + Send + 'static,
    ) -> Result<(), StoreError> {
        let StepDetail { tree, screenshot, changes, requests } = detail;
        let requests = (!requests.is_empty()).then(|| to_json(&requests)).transpose()?;
        let calls = (!calls.is_empty()).then(|| to_json(&calls)).transpose()?;
        let parts = [
            (Kind::Screenshot, screenshot),
            (Kind::Tree, tree.map(String::into_bytes)),
            (Kind::Requests, requests.map(String::into_bytes)),
            (Kind::Calls, calls.map(String::into_bytes)),
        ];
        let contents: Arc<[Content]> = parts
            .into_iter()
            .filter_map(|(kind, bytes)| Some(Content::new(kind, bytes?)))
            .collect();

        let note = (!contents.is_empty()).then(|| self.files.note(&contents)).transpose()?;
        let (files, referred) = (self.files.clone(), contents.clone());
        let saved = self.files.put_all(&contents).and_then(|()| {
            self.writer.write(move |db| {
                record::add_detail(db, attempt, write(db)?, &changes, &referred)?;
                referred.iter().try_for_each(|content| files.ensure(content))
            })
        });
        let names = || contents.iter().map(|content| content.name.clone()).collect();
        if let Some(note) = note
            && (saved.is_ok() || self.sweep(names()).is_ok())
        {
            fs::remove_file(note).ok();
        }
        saved
    }

    /// Removes those of `names`, and of the files of deleted attempts, that nothing refers to.
    pub fn sweep(&self, names: Vec<String>) -> Result<(), StoreError> {
        let files = self.files.clone();
        self.writer.write(move |db| files.sweep(db, &names))
    }

    /// Finishes what processes that have ended left undone. The caller holds the opening lock.
    pub fn clear_leftovers(&self) -> Result<(), StoreError> {
        let mut dead = owner::folders(&self.path)?;
        dead.retain(|(_, alive)| !alive);
        let names: Vec<_> = dead.iter().flat_map(|(folder, _)| files::noted(folder)).collect();
        let released =
            |db: &Connection| Ok(db.prepare("SELECT 1 FROM released_files")?.exists([])?);
        if !names.is_empty() || self.read(released)? {
            self.sweep(names)?;
        }
        let mut folders = dead.iter().map(|(folder, _)| folder);
        folders.try_for_each(|folder| fs::remove_dir_all(folder).map_err(StoreError::disk(folder)))
    }
}
