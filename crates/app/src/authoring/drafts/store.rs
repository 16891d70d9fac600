//! `drafts/` in the data folder. The files are the only copy, and one lock on the folder takes
//! this process's requests and other processes in turn.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use serde_json::Value;
use tiltyard_engine::now_ms;
use uuid::Uuid;

use super::{
    DamagedDraft,
    own_file::Standing,
    record::{FORMAT, Record},
};
use crate::{AppError, threads::try_blocking, workspace::write_whole};

#[derive(Clone)]
pub(super) struct DraftStore {
    folder: PathBuf,
    pub author_folder: PathBuf,
}

/// A draft, and how it stands to its file.
pub(super) struct Kept {
    pub id: String,
    pub record: Record,
    pub standing: Standing,
}

/// While it lives, no other draft operation runs.
pub(super) struct Held {
    pub kept: Kept,
    pub store: DraftStore,
    stored: Record,
    _lock: File,
}

pub(super) fn drafts_folder(data: &Path) -> PathBuf {
    data.join("drafts")
}

impl DraftStore {
    pub fn new(data: &Path, author_folder: PathBuf) -> Self {
        Self { folder: drafts_folder(data), author_folder }
    }

    pub fn backups(&self) -> PathBuf {
        self.folder.join("replaced")
    }

    pub async fn hold(self, id: &str) -> Result<Held, AppError> {
        let id = checked(id)?;
        try_blocking(move || {
            let lock = self.lock()?;
            let kept = self.load(&id)?;
            Ok(Held { stored: kept.record.clone(), kept, store: self, _lock: lock })
        })
        .await
    }

    pub async fn all(self) -> Result<(Vec<Kept>, Vec<DamagedDraft>), AppError> {
        try_blocking(move || {
            let _lock = self.folder.exists().then(|| self.lock()).transpose()?;
            let (mut kept, mut damaged) = (Vec::new(), Vec::new());
            for id in self.ids() {
                match self.load(&id) {
                    Ok(draft) => kept.push(draft),
                    Err(error) => {
                        let path = self.path(&id).display().to_string();
                        damaged.push(DamagedDraft { id, path, problem: error.to_string() });
                    }
                }
            }
            Ok((kept, damaged))
        })
        .await
    }

    /// Gives the draft that its file has already, if there is one.
    pub async fn add(self, record: Record) -> Result<Kept, AppError> {
        try_blocking(move || {
            let _lock = self.lock()?;
            let real = |record: &Record| record.file.as_ref()?.path.canonicalize().ok();
            let twin = real(&record).and_then(|file| {
                let is_twin = |other: Record| real(&other).is_some_and(|own| own == file);
                self.ids().into_iter().find(|id| self.read(id).is_ok_and(is_twin))
            });
            match twin {
                Some(id) => self.load(&id),
                None => self.keep(Uuid::now_v7().to_string(), &Record::default(), record),
            }
        })
        .await
    }

    pub async fn remove(self, id: &str) -> Result<(), AppError> {
        let id = checked(id)?;
        try_blocking(move || {
            let (_lock, path) = (self.lock()?, self.path(&id));
            fs::remove_file(&path).map_err(|error| failure(&id, "remove", &path, &error))
        })
        .await
    }

    /// Those that drafts were opened from or saved to.
    pub fn linked_files(&self) -> Vec<PathBuf> {
        let own_file = |id: &String| self.read(id).ok()?.file.map(|link| link.path);
        self.ids().iter().filter_map(own_file).collect()
    }

    pub fn stored_files(&self) -> Vec<PathBuf> {
        self.ids().iter().map(|id| self.path(id)).collect()
    }

    fn ids(&self) -> Vec<String> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let id =
            |entry: fs::DirEntry| checked(entry.file_name().to_str()?.strip_suffix(".json")?).ok();
        let mut ids = Vec::from_iter(names.filter_map(id));
        ids.sort();
        ids
    }

    fn path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    fn lock(&self) -> Result<File, AppError> {
        let path = self.folder.join(".lock");
        let lock = || {
            fs::create_dir_all(&self.folder)?;
            let file = File::options().create(true).append(true).open(&path)?;
            file.lock().map(|()| file)
        };
        lock().map_err(|error| {
            AppError::Failed(format!("could not lock {}: {error}", path.display()))
        })
    }

    fn read(&self, id: &str) -> Result<Record, AppError> {
        let path = self.path(id);
        let bytes = fs::read(&path).map_err(|error| failure(id, "read", &path, &error))?;
        let damaged = |error| {
            AppError::Failed(format!(
                "the draft in {} is damaged ({error}); its `text` can be copied out by hand",
                path.display()
            ))
        };
        let value: Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            let path = path.display();
            return Err(AppError::Conflict(format!("the draft in {path} needs a newer Tiltyard")));
        }
        serde_json::from_value(value).map_err(damaged)
    }

    fn load(&self, id: &str) -> Result<Kept, AppError> {
        let record = self.read(id)?;
        self.keep(id.to_owned(), &record.clone(), record)
    }

    /// Brings it up to date with its file, and stores it as a new revision if it has changed.
    fn keep(&self, id: String, stored: &Record, mut record: Record) -> Result<Kept, AppError> {
        let standing = Standing::follow(&mut record, &stored.text, &self.author_folder);
        if record != *stored {
            record.revision += 1;
            record.edited_at_ms = now_ms();
            if record.text != stored.text {
                record.text_revision = record.revision;
            }
            let json = serde_json::to_vec_pretty(&record);
            write_whole(&self.path(&id), &json.map_err(|it| AppError::Failed(it.to_string()))?)?;
        }
        Ok(Kept { id, record, standing })
    }
}

impl Held {
    pub async fn release(mut self) -> Result<Kept, AppError> {
        try_blocking(move || self.commit().map(|()| self.kept)).await
    }

    /// Stores it, which also settles its name, and goes on holding it.
    pub async fn committed(mut self) -> Result<Self, AppError> {
        try_blocking(move || self.commit().map(|()| self)).await
    }

    pub fn commit(&mut self) -> Result<(), AppError> {
        self.kept =
            self.store.keep(self.kept.id.clone(), &self.stored, self.kept.record.clone())?;
        self.stored = self.kept.record.clone();
        Ok(())
    }
}

/// An id becomes a file's name, so nothing else may pass for one.
fn checked(id: &str) -> Result<String, AppError> {
    Uuid::try_parse(id)
        .ok()
        .map(|id| id.to_string())
        .filter(|own| own == id)
        .ok_or_else(|| missing(id))
}

fn missing(id: &str) -> AppError {
    AppError::NotFound(format!("there is no draft `{id}`"))
}

fn failure(id: &str, verb: &str, path: &Path, error: &io::Error) -> AppError {
    match error.kind() {
        io::ErrorKind::NotFound => missing(id),
        _ => AppError::Failed(format!("could not {verb} {}: {error}", path.display())),
    }
}
