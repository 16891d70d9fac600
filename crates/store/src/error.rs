//! Why something could not be saved or read.

use std::{
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use rusqlite::{ErrorCode, ffi};
use tiltyard_model::{AttemptId, RunId};

const DISK_FULL: &str = "the disk is full";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use {}: {cause}. {}", path.display(), remedy(cause))]
    Disk { path: PathBuf, cause: String },
    #[error(
        "{} is not a Tiltyard database, and was left as it is. Move it away, or choose another \
         folder with `--data DIR`", path.display()
    )]
    Foreign { path: PathBuf },
    #[error(
        "{} was written by a newer Tiltyard (format {found}; this one reads up to {known}), and \
         was left as it is. Upgrade Tiltyard, or choose another folder with `--data DIR`",
        path.display()
    )]
    Newer { path: PathBuf, found: i64, known: i64 },
    #[error(
        "{} needs an upgrade, but an older Tiltyard is using it. Close that one first",
        path.display()
    )]
    InUse { path: PathBuf },
    #[error(
        "{} is damaged ({cause}), and was left as it is. Restore it from a backup, or choose \
         another folder with `--data DIR`", path.display()
    )]
    Damaged { path: PathBuf, cause: String },
    #[error("there is no attempt {0}")]
    NoAttempt(AttemptId),
    #[error("there is no run {0}")]
    NoRun(RunId),
    #[error("attempt {0} has already ended")]
    Ended(AttemptId),
    #[error("attempt {0} is still running: finish or abandon it first")]
    Running(AttemptId),
    /// The request itself is at fault.
    #[error("{0}")]
    Refused(String),
    #[error("the database failed: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("the store stopped working ({0}). Restart Tiltyard: what was saved is kept")]
    Stopped(String),
}

impl StoreError {
    /// For `map_err` on an operation on `path`.
    pub(crate) fn disk(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| {
            let is_full = matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded);
            let cause = if is_full { DISK_FULL.into() } else { error.to_string() };
            Self::Disk { path: path.to_owned(), cause }
        }
    }

    /// Adds the file and the remedy to the database errors that a user can act on.
    pub(crate) fn at(self, database: &Path) -> Self {
        let Self::Database(error) = &self else { return self };
        let (path, cause) = (database.to_owned(), error.to_string());
        // SQLite calls it an I/O error if it is the journal's index that cannot grow.
        let code = error.sqlite_error().map(|error| error.extended_code);
        if let Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_SHMSIZE) = code {
            return Self::Disk { path, cause: DISK_FULL.into() };
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign { path },
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged { path, cause },
            Some(ErrorCode::DatabaseBusy) => Self::Refused(format!(
                "another program keeps {} locked. Close it, or end its transaction",
                path.display()
            )),
            Some(
                ErrorCode::CannotOpen
                | ErrorCode::PermissionDenied
                | ErrorCode::ReadOnly
                | ErrorCode::SystemIoFailure,
            ) => Self::Disk { path, cause },
            _ => self,
        }
    }
}

fn remedy(cause: &str) -> &'static str {
    match cause.ends_with(DISK_FULL) {
        true => "Make room on it: what was saved is kept",
        false => {
            "Check its permissions and the free space, or choose another folder with `--data DIR`"
        }
    }
}
