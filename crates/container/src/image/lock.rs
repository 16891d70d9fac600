//! One holder at a time, among all processes that share a downloads folder.

use std::{
    fs::{self, File, TryLockError},
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};

use super::{Stage, file_failure};
use crate::ContainerError;

const PAUSE: Duration = Duration::from_millis(100);

/// It ends when it is dropped, or with its process.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub async fn take(folder: &Path, subject: &str, stage: &Stage) -> Result<Self, ContainerError> {
        let path = folder.join(format!(".{}.lock", hex::encode(&Sha256::digest(subject)[..12])));
        let failure = |error| file_failure("write in", folder, &error);
        fs::create_dir_all(folder).map_err(failure)?;
        let mut told = false;
        loop {
            if let Some(file) = try_lock(&path).map_err(failure)? {
                return Ok(Self { path, _file: file });
            }
            if !std::mem::replace(&mut told, true) {
                stage.tell(Some("Waiting for another job that is doing the same"), None);
            }
            tokio::time::sleep(PAUSE).await;
        }
    }
}

fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).append(true).open(path)?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) => return Err(error),
    }
    // The last holder may have removed this file after it was opened.
    let locked = file.metadata()?.ino();
    Ok(fs::metadata(path).is_ok_and(|named| named.ino() == locked).then_some(file))
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
