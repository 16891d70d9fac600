//! The reader, through the crate's public functions.

mod comparison;
mod files;
mod format;
mod library;
mod official;
mod outside;
mod refusals;
mod revision;
mod sql;
mod tasks;

use std::{fs, path::PathBuf};

use tempfile::TempDir;
use tiltyard_pack::Pack;
use tiltyard_task::Problems;

/// It has every key of the format.
const FULL: &str = include_str!("full.toml");
const SMALLEST: &str = r#"address = "http://notes.localhost:8100"

[ready]
contains = "Notes"

[[container]]
name = "web"
image = "notes:1"
port = 80
"#;

/// A user's folder of packs.
struct Shelf(TempDir);

impl Shelf {
    /// It has the folder `notes`, with the files that [`FULL`] names.
    fn new() -> Self {
        let shelf = Self(tempfile::tempdir().unwrap());
        shelf.put("notes/image/Dockerfile", "ARG BASE\nFROM $BASE\n");
        shelf.put("notes/seed.txt", "first note");
        shelf
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn read(&self, content: impl AsRef<[u8]>) -> Result<Pack, Problems> {
        Pack::read(&self.put("notes/pack.toml", content))
    }

    #[track_caller]
    fn pack(&self, content: impl AsRef<[u8]>) -> Pack {
        self.read(content).unwrap_or_else(|problems| panic!("{problems}"))
    }
}

/// [`FULL`], with the one place that has `old` changed.
#[track_caller]
fn full_with(old: &str, new: &str) -> String {
    assert_eq!(FULL.matches(old).count(), 1, "{old:?}");
    FULL.replace(old, new)
}

#[track_caller]
fn says<T>(result: Result<T, Problems>, parts: &[&str]) {
    let Err(problems) = result else { panic!("no problem, wanted {parts:?}") };
    let message = problems.to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
}
