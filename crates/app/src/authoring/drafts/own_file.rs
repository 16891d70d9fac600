//! How a draft stands to its file in the author's folder, which others may change at any time.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use serde_json::Value;
use tiltyard_draft::{Document, LARGEST_TEMPLATE_BYTES, check_name, suggested_name};
use tiltyard_task::{reading::TextFile, template_paths};

use super::{DraftSaving, record::Record};
use crate::AppError;

/// With room for UTF-16 and CRLF.
const LARGEST_FILE_BYTES: u64 = 4 * LARGEST_TEMPLATE_BYTES as u64;

pub(super) struct Standing {
    /// Where a save writes.
    pub path: PathBuf,
    pub saving: DraftSaving,
    /// In a conflict, unless the file cannot be read.
    pub file_text: Option<String>,
    /// What stands in a save's way, other than a plain conflict.
    pub obstacle: Option<String>,
}

pub(super) struct OwnFile {
    pub bytes: Vec<u8>,
    pub text: String,
}

impl Standing {
    /// Takes in the file's changes if the draft has none of its own, and keeps its name and its
    /// folder in step with its text, which was `earlier`.
    pub fn follow(record: &mut Record, earlier: &str, folder: &Path) -> Self {
        let (mut saving, file_text, mut obstacle) = match record.file.take() {
            None => (DraftSaving::Unsaved, None, None),
            Some(mut link) => {
                let found = match OwnFile::read(&link.path) {
                    Err(error) => (DraftSaving::Conflict, None, Some(error.to_string())),
                    Ok(None) => (DraftSaving::Gone, None, None),
                    Ok(Some(file)) if file.text == record.text || link.text == record.text => {
                        record.take_in(&file.text);
                        link.text = file.text;
                        (DraftSaving::Saved, None, None)
                    }
                    Ok(Some(file)) if file.text == link.text => (DraftSaving::Changed, None, None),
                    Ok(Some(file)) => (DraftSaving::Conflict, Some(file.text), None),
                };
                record.file = Some(link);
                found
            }
        };
        if record.text != earlier || !record.is_named {
            follow_text(record, folder);
        }
        let path = destination(record, folder);
        if record.file.as_ref().is_none_or(|link| link.path != path) {
            if saving == DraftSaving::Saved {
                saving = DraftSaving::Changed;
            }
            obstacle = obstacle.or_else(|| is_taken(&path, &record.text).then(|| taken(&path)));
        }
        Self { path, saving, file_text, obstacle }
    }
}

impl OwnFile {
    /// Nothing if it is not there.
    pub fn read(path: &Path) -> Result<Option<Self>, AppError> {
        let name = path.display().to_string();
        let read = || {
            // Opening a pipe would wait for ever.
            if !fs::metadata(path)?.is_file() {
                return Err(io::Error::other("it is not a file"));
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(LARGEST_FILE_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
        };
        match read() {
            Ok(bytes) => Ok(Some(Self { text: plain_text(&name, &bytes)?, bytes })),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(AppError::Input(format!("{name} cannot be read: {error}"))),
        }
    }
}

/// As a draft keeps it.
pub(super) fn plain_text(name: &str, bytes: &[u8]) -> Result<String, AppError> {
    let fits = bytes.len() as u64 <= LARGEST_FILE_BYTES;
    let file = fits.then(|| TextFile::decode(name.into(), bytes)).transpose()?;
    file.map(|file| file.text).filter(|text| text.len() <= LARGEST_TEMPLATE_BYTES).ok_or_else(
        || AppError::Input(format!("{name} is larger than 1 MB, the limit for a template")),
    )
}

pub(super) fn taken(path: &Path) -> String {
    format!("{} is there already; give this template another name", path.display())
}

/// Other files in the author's folder with its name and site. `--tasks` would refuse the folder.
pub(super) fn namesakes(record: &Record, folder: &Path, path: &Path) -> Vec<PathBuf> {
    let is_new = path.starts_with(folder) && !path.exists();
    let mut paths = is_new.then(|| template_paths(folder).ok()).flatten().unwrap_or_default();
    let home = |other: &Path| {
        let document = Document::parse(&OwnFile::read(other).ok()??.text).ok()?;
        Some(home_of(document.json()))
    };
    paths
        .retain(|it| it.file_stem() == path.file_stem() && home(it).as_ref() == Some(&record.home));
    paths
}

/// A file with this very text is the draft's own, as after a crash in the middle of a save.
fn is_taken(path: &Path, text: &str) -> bool {
    path.symlink_metadata().is_ok()
        && !OwnFile::read(path).is_ok_and(|file| file.is_some_and(|file| file.text == text))
}

fn follow_text(record: &mut Record, folder: &Path) {
    let template = Document::parse(&record.text).ok();
    let template = template.as_ref().map(Document::json);
    if let Some(template) = template {
        record.home = home_of(template);
    }
    if record.is_named || (template.is_none() && !record.name.is_empty()) {
        return;
    }
    let intent = template.and_then(|it| it["intent"].as_str().or(it["task"][0]["intent"].as_str()));
    let name = suggested_name(intent.unwrap_or_default());
    for copy in 1.. {
        record.name = if copy == 1 { name.clone() } else { format!("{name}-{copy}") };
        if !is_taken(&destination(record, folder), &record.text) {
            break;
        }
    }
}

/// Empty unless it is fit to be a folder's name.
fn home_of(template: &Value) -> String {
    let site = template["sites"][0].as_str().or(template["task"].is_array().then_some("chains"));
    site.filter(|site| check_name(site).is_ok_and(|name| name == *site)).unwrap_or_default().into()
}

/// A file stays in its folder, unless that is the folder of a site that it no longer starts on.
fn destination(record: &Record, folder: &Path) -> PathBuf {
    let (home, file_name) = (folder.join(&record.home), format!("{}.toml", record.name));
    let Some(link) = &record.file else { return home.join(file_name) };
    let parent = link.path.parent().unwrap_or(folder);
    let was_at_home =
        || Document::parse(&link.text).is_ok_and(|it| parent == folder.join(home_of(it.json())));
    if parent != home && !record.home.is_empty() && was_at_home() {
        return home.join(file_name);
    }
    if link.stem() == record.name { link.path.clone() } else { parent.join(file_name) }
}
