//! The folder of a proof's attempts, or of a take. It goes with them, or after a crash with the next one.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use crate::AppError;

const LOCK: &str = "in-use";

pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    /// The system frees it however the process ends.
    _lock: File,
}

impl Scratch {
    pub fn new(data: &Path) -> Result<Self, AppError> {
        let parent = data.join("proofs/scratch");
        Self::make(&parent).map_err(|error| {
            let parent = parent.display();
            AppError::Failed(format!("could not make a scratch folder in {parent}: {error}"))
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    fn make(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        // So that no other process takes the new folder for a dead one before it is locked.
        let turn = File::create(parent.join(LOCK))?;
        turn.lock()?;
        let made = Self::sweep_and_make(parent);
        turn.unlock()?;
        made
    }

    fn sweep_and_make(parent: &Path) -> io::Result<Self> {
        for folder in fs::read_dir(parent)?.flatten().map(|entry| entry.path()) {
            if File::create(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()) {
                fs::remove_dir_all(folder).ok();
            }
        }
        let folder = tempfile::Builder::new().prefix("proof-").tempdir_in(parent)?;
        let lock = File::create(folder.path().join(LOCK))?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }
}
