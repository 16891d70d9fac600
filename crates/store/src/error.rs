//! Why something could not be saved or read.

use std::{
    io,
    path::{Path, PathBuf},
};

use rusqlite::ErrorCode;
use tiltyard_model::{AttemptId, RunId};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "cannot use {}: {cause}. Check its permissions and the free space, or choose another \
         folder with `--data DIR`", path.display()
    )]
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
        move |cause| Self::Disk { path: path.to_owned(), cause: cause.to_string() }
    }

    /// Adds the file and the remedy to the database errors that a user can act on.
    pub(crate) fn at(self, database: &Path) -> Self {
        let Self::Database(error) = &self else { return self };
        let (path, cause) = (database.to_owned(), error.to_string());
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign { path },
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged { path, cause },
            Some(ErrorCode::DatabaseBusy) => Self::Refused(format!(
                "another program keeps {} locked. Close it, or end its transaction",
                path.display()
            )),
            Some(
                ErrorCode::CannotOpen
                | ErrorCode::DiskFull
                | ErrorCode::PermissionDenied
                | ErrorCode::ReadOnly
                | ErrorCode::SystemIoFailure,
            ) => Self::Disk { path, cause },
            _ => self,
        }
    }
}
