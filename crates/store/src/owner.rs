//! Which processes are alive. Each open store has a folder under `owners/` and locks a file in
//! it; the system frees that lock however the process ends.

use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use uuid::Uuid;

use crate::StoreError;

const OWNERS: &str = "owners";
const LOCK: &str = "lock";

pub(crate) struct Owner {
    pub id: String,
    /// Also holds this process's unfinished files.
    pub folder: PathBuf,
    lock: File,
}

impl Owner {
    /// The caller holds the opening lock, so the folder is never taken for a dead process's.
    pub fn claim(data: &Path) -> Result<Self, StoreError> {
        let id = Uuid::now_v7().to_string();
        let folder = data.join(OWNERS).join(&id);
        let lock = fs::create_dir_all(&folder).and_then(|()| lock(&folder.join(LOCK)));
        Ok(Self { lock: lock.map_err(StoreError::disk(&folder))?, id, folder })
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being started holds a copy of the handle.
        self.lock.unlock().ok();
    }
}

/// Lets one process at a time open the folder, which may mean creating or upgrading it.
pub(crate) fn opening_lock(data: &Path) -> Result<File, StoreError> {
    let owners = data.join(OWNERS);
    fs::create_dir_all(&owners)
        .and_then(|()| lock(&owners.join(LOCK)))
        .map_err(StoreError::disk(data))
}

pub(crate) fn is_alive(data: &Path, id: &str) -> Result<bool, StoreError> {
    if Uuid::try_parse(id).is_err() {
        return Ok(false);
    }
    let path = data.join(OWNERS).join(id).join(LOCK);
    // A shared lock, or two processes that look at once would take each other for the owner.
    match File::open(&path).map(|file| file.try_lock_shared()) {
        Ok(Ok(())) => Ok(false),
        Ok(Err(TryLockError::WouldBlock)) => Ok(true),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) | Ok(Err(TryLockError::Error(error))) => Err(StoreError::disk(&path)(error)),
    }
}

pub(crate) fn any_alive(data: &Path) -> Result<bool, StoreError> {
    Ok(folders(data)?.iter().any(|(_, alive)| *alive))
}

/// Each owner's folder, and whether its process is alive.
pub(crate) fn folders(data: &Path) -> Result<Vec<(PathBuf, bool)>, StoreError> {
    let mut found = Vec::new();
    for entry in fs::read_dir(data.join(OWNERS)).into_iter().flatten().flatten() {
        if let Some(id) = entry.file_name().to_str().filter(|id| Uuid::try_parse(id).is_ok()) {
            found.push((entry.path(), is_alive(data, id)?));
        }
    }
    Ok(found)
}

fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().append(true).read(true).create(true).open(path)?;
    file.lock()?;
    Ok(file)
}
