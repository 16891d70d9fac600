//! Bulky content, kept outside the database in files that are named by their hash.
//!
//! A file is removed only inside a write transaction that finds no reference to it, and a
//! reference is added only inside one that finds the file. So no process can remove a file that
//! another is about to refer to.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    thread,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rusqlite::Connection;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::StoreError;

const NOTE: &str = "pending";

/// Far above anything that is recorded. A file from elsewhere could unpack without end.
const LARGEST_BYTES: u64 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Screenshot,
    Tree,
    /// All of one step's requests, with their bodies.
    Requests,
    /// The model calls that led to one step.
    Calls,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Screenshot => "screenshot",
            Self::Tree => "tree",
            Self::Requests => "requests",
            Self::Calls => "calls",
        }
    }

    /// Absent unless `name` has the form of a stored file's.
    pub fn of_file(name: &str) -> Option<Self> {
        let (_, extension) = name.split_once('.').filter(|_| is_file_name(name))?;
        let kinds = [Self::Screenshot, Self::Tree, Self::Requests, Self::Calls];
        kinds.into_iter().find(|kind| kind.extension() == extension)
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Screenshot => "png",
            Self::Tree => "txt.gz",
            Self::Requests => "json.gz",
            Self::Calls => "calls.json.gz",
        }
    }
}

pub(crate) struct Content {
    pub kind: Kind,
    /// A path under `files/`.
    pub name: String,
    bytes: Vec<u8>,
}

impl Content {
    pub fn new(kind: Kind, bytes: Vec<u8>) -> Self {
        Self { kind, name: file_name(kind, &bytes), bytes }
    }

    /// From the `files/` of any data folder. The error says what is wrong with the file.
    pub fn read(root: &Path, name: &str) -> Result<Self, String> {
        let kind = Kind::of_file(name).ok_or("the database names a file that is not Tiltyard's")?;
        let (path, mut bytes) = (root.join(name), Vec::new());
        if !path.metadata().map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a plain file".into());
        }
        let read = File::open(&path).and_then(|file| match kind {
            Kind::Screenshot => file.take(LARGEST_BYTES).read_to_end(&mut bytes),
            _ => GzDecoder::new(file).take(LARGEST_BYTES).read_to_end(&mut bytes),
        });
        read.map_err(|error| error.to_string())?;
        let content = Self::new(kind, bytes);
        if content.name != name {
            return Err("its content does not match its hash".into());
        }
        Ok(content)
    }
}

#[derive(Clone)]
pub(crate) struct Files {
    root: PathBuf,
    /// This process's own folder, for files that are not whole yet.
    scratch: PathBuf,
}

impl Files {
    pub fn open(data: &Path, scratch: &Path) -> Result<Self, StoreError> {
        let root = data.join("files");
        create_folder(&root).map_err(StoreError::disk(&root))?;
        Ok(Self { root, scratch: scratch.to_owned() })
    }

    /// Those of a copied database, for sweeping alone.
    pub fn beside(database: &Path) -> Self {
        Self { root: database.with_file_name("files"), scratch: PathBuf::new() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    /// Notes down files that no row refers to yet, so that a kill leaves none behind for good.
    /// The caller removes the note once they are referred to or released.
    pub fn note(&self, contents: &[Content]) -> Result<PathBuf, StoreError> {
        self.note_names(&Vec::from_iter(contents.iter().map(|content| content.name.clone())))
    }

    pub fn note_names(&self, names: &[String]) -> Result<PathBuf, StoreError> {
        let note = self.scratch_path(NOTE);
        fs::write(&note, names.join("\n")).map_err(StoreError::disk(&note))?;
        Ok(note)
    }

    /// Makes them durable side by side, so that a step waits for the disk once and not for each.
    pub fn put_all(&self, contents: &[Content]) -> Result<(), StoreError> {
        let Some((first, rest)) = contents.split_first() else { return Ok(()) };
        thread::scope(|scope| {
            let others: Vec<_> = rest.iter().map(|other| scope.spawn(|| self.put(other))).collect();
            self.put(first)?;
            let mut results = others.into_iter().map(|other| other.join());
            results.try_for_each(|put| put.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// For use in the transaction that refers to `content`, in case it was swept since it was put.
    pub fn ensure(&self, content: &Content) -> Result<(), StoreError> {
        if self.has(&content.name) { Ok(()) } else { self.put(content) }
    }

    pub fn read(&self, kind: Kind, name: &str) -> Result<Vec<u8>, StoreError> {
        let damaged = |cause| StoreError::Damaged { path: self.root.join(name), cause };
        let content = Content::read(&self.root, name).map_err(damaged)?;
        if content.kind != kind {
            return Err(damaged(format!("it is not a step's {}", kind.word())));
        }
        Ok(content.bytes)
    }

    /// Releases `names`, then removes each released file that nothing refers to.
    pub fn sweep(&self, transaction: &Connection, names: &[String]) -> Result<(), StoreError> {
        for name in names {
            transaction.execute("INSERT OR IGNORE INTO released_files VALUES (?)", [name])?;
        }
        let mut unused = transaction.prepare_cached(
            "SELECT file FROM released_files
             WHERE NOT EXISTS (SELECT 1 FROM step_files WHERE file = released_files.file)",
        )?;
        for name in unused.query_map([], |row| row.get::<_, String>(0))? {
            let name = name?;
            let path = self.root.join(&name);
            if is_file_name(&name)
                && let Err(error) = fs::remove_file(&path)
                && error.kind() != ErrorKind::NotFound
            {
                return Err(StoreError::disk(&path)(error));
            }
        }
        transaction.execute("DELETE FROM released_files WHERE file IS NOT NULL", [])?;
        Ok(())
    }

    fn put(&self, content: &Content) -> Result<(), StoreError> {
        let path = self.root.join(&content.name);
        let write = || {
            let folder = path.parent().unwrap_or(&self.root);
            if self.read(content.kind, &content.name).is_err() {
                let draft = self.scratch_path("draft");
                let placed = write_durably(&draft, content)
                    .and_then(|()| create_folder(folder))
                    .and_then(|()| fs::rename(&draft, &path));
                placed.inspect_err(|_| drop(fs::remove_file(&draft)))?;
            }
            // Even if the file was there: whoever put it may not have got this far yet.
            sync_folder(folder)
        };
        write().map_err(StoreError::disk(&path))
    }

    pub fn scratch_path(&self, extension: &str) -> PathBuf {
        self.scratch.join(format!("{}.{extension}", Uuid::now_v7()))
    }
}

/// The files that a process had noted down in its folder `scratch` when it died.
pub(crate) fn noted(scratch: &Path) -> Vec<String> {
    let paths = fs::read_dir(scratch).into_iter().flatten().flatten().map(|entry| entry.path());
    let notes = paths.filter(|path| path.extension().is_some_and(|extension| extension == NOTE));
    let texts: Vec<_> = notes.filter_map(|note| fs::read_to_string(note).ok()).collect();
    texts.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Makes the names in a folder durable. Only Unix needs and allows it.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

fn file_name(kind: Kind, bytes: &[u8]) -> String {
    let hash = sha256(bytes);
    format!("{}/{hash}.{}", &hash[..2], kind.extension())
}

/// A database may come from anywhere, so a name in it must not lead out of the folder.
fn is_file_name(name: &str) -> bool {
    name.split_once('/').is_some_and(|(shard, file)| {
        shard.len() == 2
            && shard.bytes().all(|byte| byte.is_ascii_hexdigit())
            && file.starts_with(shard)
            && file.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'.')
    })
}

fn write_durably(path: &Path, content: &Content) -> io::Result<()> {
    let mut file = File::create(path)?;
    if content.kind == Kind::Screenshot {
        file.write_all(&content.bytes)?;
    } else {
        let mut encoder = GzEncoder::new(&file, Compression::new(4));
        encoder.write_all(&content.bytes)?;
        encoder.finish()?;
    }
    file.sync_data()
}

fn create_folder(folder: &Path) -> io::Result<()> {
    match fs::create_dir(folder) {
        Ok(()) => folder.parent().map_or(Ok(()), sync_folder),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}
