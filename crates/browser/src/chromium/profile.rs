//! Chromium's temporary profile. It is locked for as long as it is in use, so that one which a kill
//! left behind can be told, and removed.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    os::unix::fs::MetadataExt,
    path::Path,
};

use tempfile::TempDir;

/// Folders named `tiltyard-chromium-` are an older Tiltyard's, which locks none.
const PREFIX: &str = "tiltyard-profile-";

/// Nothing may offer to save or fill a form, or look ahead on the network.
const PREFERENCES: &str = r#"{
    "credentials_enable_service": false,
    "autofill": { "profile_enabled": false, "credit_card_enabled": false },
    "alternate_error_pages": { "enabled": false },
    "browser": { "enable_spellchecking": false },
    "net": { "network_prediction_options": 2 },
    "safebrowsing": { "enabled": false },
    "search": { "suggest_enabled": false }
}"#;

pub struct Profile {
    folder: TempDir,
    /// The folder itself. The system frees its lock however this process ends.
    lock: File,
}

impl Profile {
    pub fn new() -> io::Result<Self> {
        let mut made = Self::make();
        // Another process's sweep can take a folder in the moment before it is locked.
        for _ in 0..3 {
            if made.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                made = Self::make();
            }
        }
        made
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes this user's profiles beside it that nobody uses.
    pub fn sweep(&self) -> io::Result<()> {
        let user = self.lock.metadata()?.uid();
        for entry in fs::read_dir(self.path().parent().unwrap_or(self.path()))?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == user)
                && let Ok(folder) = File::open(entry.path())
                && folder.try_lock().is_ok()
            {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        Ok(())
    }

    fn make() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir()?;
        let lock = File::open(folder.path())?;
        // Where a folder cannot be locked, no sweep can lock it either.
        lock.lock().ok();
        fs::create_dir(folder.path().join("Default"))?;
        fs::write(folder.path().join("Default/Preferences"), PREFERENCES)?;
        Ok(Self { folder, lock })
    }
}
