//! The packs, read again only when the user's folder has changed.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use parking_lot::Mutex;
use tiltyard_pack::Packs;

/// It also ends a loop of links.
const MOST_STAMPED_FILES: usize = 20_000;

pub(crate) type Stamp = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub(crate) struct Shelf {
    pub folder: PathBuf,
    last: Mutex<Option<(Stamp, Arc<Packs>)>>,
}

impl Shelf {
    pub fn new(data: &Path) -> Self {
        Self { folder: data.join("packs"), last: Mutex::default() }
    }

    /// The same `Arc` for as long as nothing changes.
    pub fn packs(&self) -> Arc<Packs> {
        let stamp = stamp(&self.folder);
        let mut last = self.last.lock();
        match &*last {
            Some((before, packs)) if *before == stamp => packs.clone(),
            _ => last.insert((stamp, Arc::new(Packs::read(&self.folder)))).1.clone(),
        }
    }
}

/// It changes when the file does, or any in the folder.
pub(crate) fn stamp(folder: &Path) -> Stamp {
    if let Some(about) = fs::metadata(folder).ok().filter(fs::Metadata::is_file) {
        return vec![(folder.to_owned(), about.len(), about.modified().ok())];
    }
    let (mut stamp, mut folders) = (Stamp::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop().filter(|_| stamp.len() < MOST_STAMPED_FILES) {
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let Ok(about) = fs::metadata(&path) else { continue };
            if about.is_dir() {
                folders.push(path.clone());
            }
            stamp.push((path, about.len(), about.modified().ok()));
        }
    }
    stamp.sort();
    stamp
}
