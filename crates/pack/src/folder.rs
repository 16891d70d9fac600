//! The files beside a pack's own, on disk or inside Tiltyard.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use rust_embed::Embed;
use tiltyard_task::{Problems, reading::TextFile};

use crate::{BuildFile, PackTasks};

#[derive(Embed)]
#[folder = "../../sites/packs"]
pub(crate) struct Shipped;

pub(crate) enum Folder {
    /// The name of a shipped pack.
    Shipped(String),
    /// It holds a `pack.toml`, and so belongs to that pack alone.
    Own(PathBuf),
    /// It holds a `NAME.toml`, perhaps among others.
    Shared(PathBuf),
}

const MOST_CONTEXT_MEGABYTES: u64 = 64;
const MOST_CONTEXT_FILES: usize = 10_000;
const DEEPEST_FOLDER: usize = 32;
/// What file managers and Git leave in a folder. It would change the revision for nothing.
const LITTER: [&str; 4] = [".git", ".DS_Store", "Thumbs.db", "desktop.ini"];

impl Folder {
    pub fn on_disk(&self) -> Option<&Path> {
        match self {
            Self::Shipped(_) => None,
            Self::Own(path) | Self::Shared(path) => Some(path),
        }
    }

    pub fn tasks(&self, pack: &str) -> Option<PackTasks> {
        let folder = match self {
            Self::Shipped(name) => {
                shipped_under(&format!("{name}/tasks/")).next()?;
                None
            }
            Self::Own(path) => {
                let tasks = path.join("tasks");
                let mut entries = fs::read_dir(&tasks).ok()?.flatten();
                entries.find(|entry| !is_hidden(&entry.file_name().to_string_lossy()))?;
                Some(tasks)
            }
            Self::Shared(_) => return None,
        };
        Some(PackTasks { pack: pack.to_owned(), folder })
    }

    pub fn shipped_tasks(&self) -> Option<PackTasks> {
        if let Self::Shipped(name) = self { self.tasks(name) } else { None }
    }

    /// The files under `parts`, which are plain names, in the order of their paths. The error is
    /// a sentence about that folder.
    pub fn context(&self, parts: &[&str]) -> Result<Vec<BuildFile>, String> {
        let mut files = match self {
            Self::Shipped(name) => {
                let prefix: String = parts.iter().map(|part| format!("{part}/")).collect();
                let prefix = format!("{name}/{prefix}");
                let file = |path: String| {
                    Some(build_file(&path[prefix.len()..], Shipped::get(&path)?.data.into_owned()))
                };
                shipped_under(&prefix).filter_map(file).collect()
            }
            Self::Own(root) | Self::Shared(root) => {
                let mut path = root.clone();
                for part in parts {
                    path.push(part);
                    if path.is_symlink() {
                        return Err(format!("`{part}` is a link; copy the folder into the pack"));
                    }
                }
                let mut walk = Walk { files: Vec::new(), bytes_left: MOST_CONTEXT_MEGABYTES << 20 };
                walk.folder(&path, "")?;
                walk.files
            }
        };
        files.retain(|file| !file.path.split('/').any(is_litter));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}

/// Such as `.git`, editors' lock files, and the `._name` files that macOS adds.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

fn is_litter(name: &str) -> bool {
    LITTER.contains(&name) || name.starts_with("._")
}

pub(crate) fn shipped_text(path: &str) -> Option<Result<TextFile, Problems>> {
    Some(TextFile::decode(format!("sites/packs/{path}"), &Shipped::get(path)?.data))
}

/// The TOML files whose paths start with `prefix`.
pub(crate) fn shipped_texts(prefix: &str) -> impl Iterator<Item = Result<TextFile, Problems>> {
    let paths = shipped_under(prefix).filter(|path| path.ends_with(".toml"));
    paths.filter_map(|path| shipped_text(&path))
}

fn shipped_under(prefix: &str) -> impl Iterator<Item = String> {
    Shipped::iter().filter(move |path| path.starts_with(prefix)).map(String::from)
}

/// Modes and line endings do not survive embedding, archives or Windows. So a script is told by
/// its first line, and gets the endings without which it could not run.
fn build_file(path: &str, mut bytes: Vec<u8>) -> BuildFile {
    let text = str::from_utf8(&bytes).ok().map(|text| text.trim_start_matches('\u{feff}'));
    let is_script = text.is_some_and(|text| text.starts_with("#!"));
    if let Some(text) = text.filter(|_| is_script || path == "Dockerfile" || path.ends_with(".sh"))
    {
        bytes = text.replace("\r\n", "\n").into_bytes();
    }
    let executable = bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
    BuildFile { path: path.to_owned(), bytes, executable }
}

struct Walk {
    files: Vec<BuildFile>,
    bytes_left: u64,
}

impl Walk {
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), String> {
        if prefix.matches('/').count() > DEEPEST_FOLDER {
            return Err(format!("is more than {DEEPEST_FOLDER} folders deep"));
        }
        let unreadable = |error| format!("{} cannot be read: {error}", folder.display());
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name().into_string();
            let name = name.map_err(|name| format!("the name {name:?} is not UTF-8"))?;
            let (path, kind) = (format!("{prefix}{name}"), entry.file_type().map_err(unreadable)?);
            if is_litter(&name) {
                continue;
            } else if kind.is_dir() {
                self.folder(&entry.path(), &format!("{path}/"))?;
            } else if kind.is_file() {
                self.file(&entry.path(), &path)?;
            } else {
                // A link could hand any of the user's files to the image.
                return Err(format!("`{path}` is a link or a device; put the file itself there"));
            }
        }
        Ok(())
    }

    fn file(&mut self, source: &Path, path: &str) -> Result<(), String> {
        if self.files.len() == MOST_CONTEXT_FILES {
            return Err(format!("holds more than {MOST_CONTEXT_FILES} files"));
        }
        let mut bytes = Vec::new();
        fs::File::open(source)
            .and_then(|file| file.take(self.bytes_left + 1).read_to_end(&mut bytes))
            .map_err(|error| format!("`{path}` cannot be read: {error}"))?;
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(|| {
            format!("holds more than {MOST_CONTEXT_MEGABYTES} MB; give large files as `volumes`")
        })?;
        self.files.push(build_file(path, bytes));
        Ok(())
    }
}
