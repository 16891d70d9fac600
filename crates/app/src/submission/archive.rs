//! A zip file with the SHA-256 of each of its files. Nothing is ever unpacked to disk.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::{File, Permissions},
    io::{self, BufReader, BufWriter, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::AppError;

/// In the form that `sha256sum --check` reads.
const SUMS: &str = "SHA256SUMS";

const MEGABYTE: u64 = 1 << 20;
const LARGEST_FILE: u64 = 128 * MEGABYTE;
const LARGEST_TOTAL: u64 = 16 * 1024 * MEGABYTE;
const MOST_FILES: usize = 500_000;

/// Nothing is at its path until it is finished.
pub(super) struct Writer {
    zip: ZipWriter<BufWriter<NamedTempFile>>,
    path: PathBuf,
    sums: String,
    size: Size,
}

pub(super) struct Reader {
    zip: ZipArchive<BufReader<File>>,
    path: PathBuf,
    /// Each file's place in the zip, by its name within the bundle.
    files: BTreeMap<String, usize>,
}

#[derive(Default)]
struct Size {
    files: usize,
    bytes: u64,
}

impl Size {
    /// `Err` is the limit that this file passes.
    fn add(&mut self, name: &str, bytes: u64) -> Result<(), String> {
        (self.files, self.bytes) = (self.files + 1, self.bytes.saturating_add(bytes));
        if bytes > LARGEST_FILE {
            Err(format!(
                "`{name}` is over the {} MB that one file may have",
                LARGEST_FILE / MEGABYTE
            ))
        } else if self.bytes > LARGEST_TOTAL {
            Err(format!("it unpacks to over {} GB", LARGEST_TOTAL / MEGABYTE / 1024))
        } else if self.files > MOST_FILES {
            Err(format!("it has over {MOST_FILES} files"))
        } else {
            Ok(())
        }
    }
}

impl Writer {
    /// It replaces an earlier bundle, but no other file.
    pub fn create(path: &Path) -> Result<Self, AppError> {
        let refuse = |why: &dyn Display| {
            AppError::Input(format!("cannot write {}: {why}; give another `--out`", path.display()))
        };
        let is_empty_file = path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0);
        if path.exists() && !is_empty_file && (!path.is_file() || Reader::open(path).is_err()) {
            return Err(refuse(&"something that is not a submission is there"));
        }
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let folder = folder.unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(refuse(&"its folder does not exist"));
        }
        let mut builder = tempfile::Builder::new();
        let file = builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
        let zip = ZipWriter::new(BufWriter::new(file.map_err(|error| refuse(&error.kind()))?));
        Ok(Self { zip, path: path.to_owned(), sums: String::new(), size: Size::default() })
    }

    pub fn add(&mut self, name: &str, content: &[u8]) -> Result<(), AppError> {
        self.size.add(name, content.len() as u64).map_err(|limit| {
            AppError::Input(format!("the submission would be too large: {limit}"))
        })?;
        self.sums += &format!("{}  {name}\n", sha256(content));
        let is_packed = name.ends_with(".png");
        let method =
            if is_packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let options = SimpleFileOptions::default().compression_method(method);
        let started = self.zip.start_file(name, options).map_err(io::Error::from);
        started.and_then(|()| self.zip.write_all(content)).map_err(unwritten(&self.path))
    }

    pub fn finish(mut self) -> Result<(), AppError> {
        let sums = std::mem::take(&mut self.sums);
        self.add(SUMS, sums.as_bytes())?;
        let save = || -> io::Result<_> {
            let file = self.zip.finish()?.into_inner()?;
            file.as_file().sync_all()?;
            Ok(file.persist(&self.path)?)
        };
        save().map(drop).map_err(unwritten(&self.path))
    }
}

impl Reader {
    /// A bundle that was unpacked and zipped again inside a folder reads the same.
    pub fn open(path: &Path) -> Result<Self, AppError> {
        if path.is_dir() {
            return Err(unusable(path, "it is a folder; give the zip file"));
        }
        let file = File::open(path).map_err(|error| unusable(path, error))?;
        let damaged = |error| unusable(path, format!("it is damaged, or not a zip file ({error})"));
        let zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if zip.has_duplicate_names() {
            return Err(unusable(path, "it has two files of the same name"));
        }
        let (mut files, mut size) = (BTreeMap::new(), Size::default());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.into_owned();
            size.add(&name, entry.size())
                .map_err(|it| unusable(path, format!("too large: {it}")))?;
            if !entry.is_dir() && !name.starts_with("__MACOSX/") && !name.ends_with(".DS_Store") {
                files.insert(name, index);
            }
        }
        let roots = files.keys().filter_map(|name| name.strip_suffix(SUMS));
        let root = roots.min_by_key(|root| root.len()).map(str::to_owned);
        let root = root.ok_or_else(|| unusable(path, format!("it has no `{SUMS}`")))?;
        let inside = |name: &str| name.strip_prefix(&root).unwrap_or(name).to_owned();
        let files = files.into_iter().map(|(name, index)| (inside(&name), index)).collect();
        Ok(Self { zip, path: path.to_owned(), files })
    }

    pub fn names(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, AppError> {
        let Some(&index) = self.files.get(name) else { return Ok(None) };
        let mut read = || -> io::Result<_> {
            let file = self.zip.by_index(index)?;
            let (stated, mut content) = (file.size(), Vec::new());
            file.take(stated + 1).read_to_end(&mut content)?;
            if content.len() as u64 != stated {
                return Err(io::Error::other("it is not of its stated size"));
            }
            Ok(Some(content))
        };
        read().map_err(|error| self.unusable(format!("`{name}` in it is damaged ({error})")))
    }

    /// Each file that is changed, missing or added, in a sentence.
    pub fn check_hashes(&mut self) -> Result<Vec<String>, AppError> {
        let sums = String::from_utf8_lossy(&self.read(SUMS)?.unwrap_or_default()).into_owned();
        let mut unlisted = self.files.clone();
        unlisted.remove(SUMS);
        let mut differences = Vec::new();
        for (number, line) in (1..).zip(sums.lines()).filter(|(_, line)| !line.is_empty()) {
            let Some((sum, name)) = line.split_once("  ") else {
                differences.push(format!("{SUMS}, line {number}, is not a hash and a name"));
                continue;
            };
            let content = if unlisted.remove(name).is_some() { self.read(name)? } else { None };
            differences.extend(match content {
                None => Some(format!("{name} is missing, or listed twice in {SUMS}")),
                Some(content) if sha256(&content) == sum => None,
                Some(_) => Some(format!("{name} has another SHA-256 than {SUMS} gives")),
            });
        }
        differences.extend(unlisted.keys().map(|name| format!("{name} is not listed in {SUMS}")));
        Ok(differences)
    }

    pub fn unusable(&self, why: impl Display) -> AppError {
        unusable(&self.path, why)
    }
}

fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

fn unusable(path: &Path, why: impl Display) -> AppError {
    AppError::Input(format!("{} cannot be read as a submission: {why}", path.display()))
}

fn unwritten(path: &Path) -> impl Fn(io::Error) -> AppError {
    move |error| AppError::Failed(format!("{} was not written: {error}", path.display()))
}
