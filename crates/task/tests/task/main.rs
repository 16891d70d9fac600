//! The readers, through the crate's public functions.

mod answers;
mod limits;
mod properties;
mod rubrics;
mod saved_answers;
mod selection;
mod sketches;
mod slots;
mod state;
mod templates;
mod verified;
mod webarena;
mod written;

use std::path::PathBuf;

use tempfile::TempDir;
use tiltyard_task::Problems;

/// The folder lives as long as the first value.
fn saved(name: &str, content: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    (folder, path)
}

/// The same text as editors and other systems save it.
fn as_people_save_it(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\n \n{}\n", text.replace('\n', "\n\n")).into(),
    ]
}

#[track_caller]
fn says<T>(result: Result<T, Problems>, parts: &[&str]) {
    let message =
        result.err().unwrap_or_else(|| panic!("no problem, wanted {parts:?}")).to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
}
