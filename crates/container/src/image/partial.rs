//! A download that is under way: `NAME.part`, and beside it a note of where its bytes came from.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::file_failure;
use crate::ContainerError;

pub(super) struct Partial {
    pub path: PathBuf,
    note: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Source {
    /// The mirror, without any login.
    pub url: String,
    /// A strong `ETag`, or else `Last-Modified`.
    pub validator: Option<String>,
    pub total_bytes: Option<u64>,
}

impl Partial {
    pub fn new(folder: &Path, file: &str) -> Self {
        let [path, note] = ["part", "part.json"].map(|end| folder.join(format!("{file}.{end}")));
        Self { path, note }
    }

    pub fn bytes(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |file| file.len())
    }

    pub fn source(&self) -> Option<Source> {
        serde_json::from_slice(&fs::read(&self.note).ok()?).ok()
    }

    pub fn note(&self, source: &Source) -> Result<(), ContainerError> {
        let text = serde_json::to_vec(source).map_err(io::Error::from);
        let written = text.and_then(|text| fs::write(&self.note, text));
        written.map_err(|error| file_failure("write", &self.note, &error))
    }

    pub fn discard(&self) -> Result<(), ContainerError> {
        [&self.path, &self.note].into_iter().try_for_each(|path| match fs::remove_file(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(file_failure("remove", path, &error))
            }
            _ => Ok(()),
        })
    }

    /// A file has its own name only once all of it is on the disk.
    pub async fn finish(&self, whole: &Path) -> Result<(), ContainerError> {
        let moved = async {
            tokio::fs::File::open(&self.path).await?.sync_all().await?;
            fs::rename(&self.path, whole)
        };
        moved.await.map_err(|error| file_failure("write", whole, &error))?;
        self.discard()
    }
}
