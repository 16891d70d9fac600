//! Whether the process that created something still lives. It does while it holds its file's lock.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use rustix::{io::Errno, process::Pid};

use super::names::{self, Labels, label};
use crate::ContainerError;

/// This process, as an owner.
pub struct Owner {
    path: PathBuf,
    process: String,
    _lock: File,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Alive,
    Dead,
    /// Such as a process in a container of its own. What it made is left alone.
    Unknown,
}

impl Owner {
    /// `prefix` tells the files of one engine and scope from all others.
    pub fn new(prefix: &str) -> Result<Self, ContainerError> {
        let [usual, spare] = folders();
        Self::lock_in(&usual, prefix).or_else(|error| {
            Self::lock_in(&spare, prefix).map_err(|_| {
                ContainerError::Failed(format!(
                    "could not lock a file in {} ({error}); make that folder writable, or free \
                     some space for it",
                    usual.display()
                ))
            })
        })
    }

    fn lock_in(folder: &Path, prefix: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        // Locked before it has its name, so that it is never taken for a dead process's.
        let id = names::new_id();
        let (new, path) = (folder.join(format!("new-{id}")), folder.join(format!("{prefix}-{id}")));
        let lock = File::create_new(&new)?;
        lock.lock()?;
        fs::rename(&new, &path)?;
        let id = std::process::id();
        let process = id_space().zip(start_time(id));
        let process = process.map(|(space, start)| format!("{space} {id} {start}"));
        Ok(Self { path, process: process.unwrap_or_default(), _lock: lock })
    }

    pub fn label(&self, labels: &Labels) -> Labels {
        let path = self.path.to_string_lossy();
        names::with(labels, [(names::OWNER, &path), (names::PROCESS, &self.process)])
    }

    /// For an owner that leaves nothing to be cleared.
    pub fn retire(self) {
        fs::remove_file(&self.path).ok();
    }
}

/// Of the owner that these labels name.
pub fn life(labels: &Labels) -> Life {
    match life_by_lock(Path::new(label(labels, names::OWNER))) {
        Life::Unknown => life_by_process(label(labels, names::PROCESS)).unwrap_or(Life::Unknown),
        known => known,
    }
}

/// The files that this user's dead owners left.
pub fn abandoned_files(prefix: &str) -> Vec<PathBuf> {
    let entries = folders().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
    ours.map(|entry| entry.path()).filter(|path| life_by_lock(path) == Life::Dead).collect()
}

/// The first outlasts a restart of the machine, as containers do.
fn folders() -> [PathBuf; 2] {
    let user = rustix::process::getuid().as_raw();
    let spare = std::env::temp_dir().join(format!("tiltyard-owners-{user}"));
    let cache = dirs::cache_dir().filter(|cache| cache.is_absolute());
    [cache.map_or_else(|| spare.clone(), |cache| cache.join("tiltyard/owners")), spare]
}

/// A file that is gone proves nothing: a cache may be emptied under a living process.
fn life_by_lock(path: &Path) -> Life {
    match path.is_file().then(|| File::open(path).map(|file| file.try_lock_shared())) {
        Some(Ok(Ok(()))) => Life::Dead,
        Some(Ok(Err(TryLockError::WouldBlock))) => Life::Alive,
        _ => Life::Unknown,
    }
}

fn life_by_process(process: &str) -> Option<Life> {
    let [space, id, start] = process.split(' ').collect::<Vec<_>>().try_into().ok()?;
    if space != id_space()? {
        return None;
    }
    let id: u32 = id.parse().ok()?;
    if rustix::process::test_kill_process(Pid::from_raw(id.try_into().ok()?)?) == Err(Errno::SRCH) {
        return Some(Life::Dead);
    }
    Some(if start_time(id)? == start { Life::Alive } else { Life::Dead })
}

/// Process ids mean the same only within one boot and one namespace.
fn id_space() -> Option<String> {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let namespace = fs::read_link("/proc/self/ns/pid").ok()?;
    Some(format!("{}/{}", boot.trim(), namespace.display()))
}

/// Tells a process from a later one with the same id.
fn start_time(id: u32) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let (_, after_name) = status.rsplit_once(')')?;
    after_name.split_whitespace().nth(19).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_owner_lives_while_it_holds_its_lock() {
        let folder = tempfile::tempdir().unwrap();
        let owner = Owner::lock_in(folder.path(), "test").unwrap();
        let labels = owner.label(&Labels::new());
        assert_eq!(life(&labels), Life::Alive);
        owner._lock.unlock().unwrap();
        assert_eq!(life(&labels), Life::Dead);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn without_its_file_an_owner_is_dead_only_on_proof() {
        let folder = tempfile::tempdir().unwrap();
        let owner = Owner::lock_in(folder.path(), "test").unwrap();
        let labels = owner.label(&Labels::new());
        drop(folder);
        let life_of = |process: &str| life(&names::with(&labels, [(names::PROCESS, process)]));
        assert_eq!(life(&labels), Life::Alive);
        assert_eq!(life_of(&format!("{}1", owner.process)), Life::Dead);
        assert_eq!(life_of(&format!("elsewhere{}1", owner.process)), Life::Unknown);
        assert_eq!(life_of(""), Life::Unknown);
    }
}
