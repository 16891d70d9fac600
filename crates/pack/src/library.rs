//! Finds the packs that ship with Tiltyard, and the user's own.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use tiltyard_task::{Place, Problems, reading::TextFile};

use crate::{
    Pack,
    folder::{Folder, Shipped, is_hidden, shipped_text},
    read,
};

#[derive(Debug, Clone, Default)]
pub struct Packs {
    /// By name. A user's pack replaces a shipped one of the same name, even if it is broken.
    pub packs: Vec<Arc<Pack>>,
    /// The packs that could not be read, by name. One broken file hides no other pack.
    pub broken: Vec<(String, Problems)>,
}

const MAIN_FILE: &str = "pack.toml";

type Found = BTreeMap<String, Result<Arc<Pack>, Problems>>;

impl Packs {
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Packs> = LazyLock::new(|| {
            Packs::of(Shipped::iter().filter_map(|path| shipped(&path)).collect())
        });
        &SHIPPED
    }

    /// The shipped packs and those in `folder`, which is the user's, and need not exist.
    pub fn read(folder: &Path) -> Self {
        let Self { packs, broken } = Self::shipped().clone();
        let mut found: Found =
            packs.into_iter().map(|pack| (pack.name.clone(), Ok(pack))).collect();
        found.extend(broken.into_iter().map(|(name, problems)| (name, Err(problems))));
        match users(folder) {
            Ok(own) => found.extend(own),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => {
                let problem = place(folder).problem(format!("cannot be read: {error}"));
                found.insert(folder.display().to_string(), Err(problem.into()));
            }
        }
        Self::of(found)
    }

    /// The error has a broken pack's problems, or suggests a name.
    pub fn get(&self, name: &str) -> Result<&Arc<Pack>, Problems> {
        if let Some((_, problems)) = self.broken.iter().find(|(broken, _)| broken == name) {
            return Err(problems.clone());
        }
        self.packs.iter().find(|pack| pack.name == name).ok_or_else(|| {
            let names = self.packs.iter().map(|pack| pack.name.as_str());
            let names: Vec<_> = names.chain(self.broken.iter().map(|(name, _)| &**name)).collect();
            Place::default().unknown("pack", name, &names).into()
        })
    }

    fn of(found: Found) -> Self {
        let mut all = Self::default();
        for (name, read) in found {
            match read {
                Ok(pack) => all.packs.push(pack),
                Err(problems) => all.broken.push((name, problems)),
            }
        }
        all
    }
}

impl Pack {
    /// `path` is a `NAME.toml`, a `NAME/pack.toml`, or the folder of the latter.
    pub fn read(path: &Path) -> Result<Self, Problems> {
        let path = if path.is_dir() { path.join(MAIN_FILE) } else { path.to_owned() };
        Self::read_as(&path, &TextFile::read(&path)?)
    }

    /// The pack that `file` would be as the `NAME.toml` or `NAME/pack.toml` at `path`.
    pub fn read_as(path: &Path, file: &TextFile) -> Result<Self, Problems> {
        let path = whole(path);
        let parent = path.parent().unwrap_or(&path).to_owned();
        let (name, folder) = if path.ends_with(MAIN_FILE) {
            (parent.file_name(), Folder::Own(parent.clone()))
        } else {
            (path.file_stem(), Folder::Shared(parent.clone()))
        };
        read::pack(&name.unwrap_or_default().to_string_lossy(), file, Some(path.clone()), &folder)
    }
}

/// A link keeps its own name, so that it can stand for a pack that is kept elsewhere.
fn whole(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let is_named = whole.parent().is_some_and(|parent| parent.file_name().is_some());
    if is_named { whole } else { whole.canonicalize().unwrap_or(whole) }
}

fn place(path: &Path) -> Place {
    Place::of_file(path.display().to_string())
}

/// Absent if `path` is not a pack's main file.
fn shipped(path: &str) -> Option<(String, Result<Arc<Pack>, Problems>)> {
    let name = match path.split_once('/') {
        Some((name, MAIN_FILE)) => name,
        Some(_) => return None,
        None => path.strip_suffix(".toml").filter(|name| !is_hidden(name))?,
    };
    let folder = Folder::Shipped(name.to_owned());
    let pack = shipped_text(path)?.and_then(|file| read::pack(name, &file, None, &folder));
    Some((name.to_owned(), pack.map(Arc::new)))
}

fn users(folder: &Path) -> io::Result<Found> {
    let mut found = Found::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let Some(name) = pack_name(&path) else { continue };
        let read = if found.contains_key(&name) {
            let problem = place(folder).problem(format!("has two packs named `{name}`"));
            Err(problem.hint(format!("keep either `{name}.toml` or `{name}/{MAIN_FILE}`")).into())
        } else if path.ends_with(MAIN_FILE) {
            let problem = place(&path).problem("does not tell the pack's name");
            Err(problem.hint(format!("rename it to `NAME.toml` or `NAME/{MAIN_FILE}`")).into())
        } else {
            Pack::read(&path).map(Arc::new)
        };
        found.insert(name, read);
    }
    Ok(found)
}

fn pack_name(path: &Path) -> Option<String> {
    let name = if path.is_dir() {
        path.file_name().filter(|_| path.join(MAIN_FILE).exists())
    } else {
        path.extension().filter(|found| found.eq_ignore_ascii_case("toml")).and(path.file_stem())
    };
    Some(name?.to_string_lossy().into_owned()).filter(|name| !is_hidden(name))
}
