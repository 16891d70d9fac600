//! Documents, through the crate's public functions.

mod edits;
mod files;
mod random;

use std::{fs, path::Path};

use serde_json::Value;
use tiltyard_draft::{Document, EditError};

fn apply(document: &mut Document, edits: Value) -> Result<(), EditError> {
    document.apply(&serde_json::from_value::<Vec<_>>(edits).unwrap())
}

/// The built-in templates and those of the shipped packs.
fn shipped_templates() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let paths = ["tasks", "sites/packs"]
        .map(|folder| tiltyard_task::template_paths(&root.join(folder)).unwrap());
    let templates = paths.iter().flatten().filter(|path| !path.ends_with("pack.toml"));
    let texts = Vec::from_iter(templates.map(|path| fs::read_to_string(path).unwrap()));
    assert!(texts.len() > 100, "only {} templates were found", texts.len());
    texts
}
