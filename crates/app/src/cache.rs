//! Files that spare this very program work that it has done before. One that is missing, damaged or
//! another program's is a miss, and a write that fails is only logged.
//!
//! Each is encrypted under a key made of the program and the entry's name. So it tells nothing to
//! a search of the disk, nor to whoever lacks a secret seed that is part of the name.

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Write},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::SystemTime,
};

use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use sha2::{Digest, Sha256};

/// The folder, or `off`.
const VARIABLE: &str = "TILTYARD_CACHE";
/// Other files in the folder are left alone. Files that are still being written have it too.
const SUFFIX: &str = ".tiltyard-cache";
const FILES_KEPT: usize = 4;
const LARGEST_FILE: u64 = 64 << 20;
/// The rest of a disk is for results.
const LEAST_FREE_BYTES: u64 = 1 << 30;
/// Enough of a program for the hash of its content that the linker left there.
const HEAD_BYTES: u64 = 4096;

#[derive(Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
    program: Vec<u8>,
}

impl Cache {
    /// Absent if it is turned off, or the system cannot say which program is running.
    pub fn of_this_program() -> Option<Self> {
        let folder = match env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) if folder == "off" => return None,
            Some(folder) => folder.into(),
            None => dirs::cache_dir().filter(|it| it.is_absolute())?.join("tiltyard/suites"),
        };
        // Unlike its path, this leads to the running program even after an upgrade.
        let program = Path::new("/proc/self/exe");
        fs::read_link(program).ok().filter(|file| holds_this_code(file))?;
        Some(Self { folder, program: identity(program).ok()? })
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path(name);
        fs::metadata(&path).ok().filter(|it| it.is_file() && it.len() <= LARGEST_FILE)?;
        let mut bytes = fs::read(&path).ok()?;
        let nonce = bytes.split_off(bytes.len().checked_sub(NONCE_LEN)?);
        let nonce = Nonce::try_assume_unique_for_key(&nonce).ok()?;
        let length = self.key(name).open_in_place(nonce, Aad::empty(), &mut bytes).ok()?.len();
        bytes.truncate(length);
        let _ = File::open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    pub fn write(&self, name: &str, content: Vec<u8>) {
        if let Err(error) = self.try_write(name, content) {
            tracing::debug!("nothing is cached in {}: {error}", self.folder.display());
        }
    }

    /// It needs no sync, since a file that a power cut tore is a miss.
    fn try_write(&self, name: &str, mut bytes: Vec<u8>) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let disk = rustix::fs::statvfs(&self.folder)?;
        if disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let sealed = self.key(name).seal_in_place_append_tag(Aad::empty(), &mut bytes);
        let nonce = sealed.map_err(io::Error::other)?;
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(&bytes)?;
        file.write_all(nonce.as_ref())?;
        file.persist(self.path(name))?;
        self.remove_least_used()
    }

    fn remove_least_used(&self) -> io::Result<()> {
        let ours = fs::read_dir(&self.folder)?
            .flatten()
            .filter(|entry| entry.file_name().as_encoded_bytes().ends_with(SUFFIX.as_bytes()));
        let dated = ours.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path())));
        let mut files: Vec<_> = dated.collect();
        files.sort();
        for (_, path) in files.iter().rev().skip(FILES_KEPT) {
            // Another process may have been first.
            let _ = fs::remove_file(path);
        }
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(hex::encode(&self.digest("file", name)[..16]) + SUFFIX)
    }

    fn key(&self, name: &str) -> RandomizedNonceKey {
        RandomizedNonceKey::new(&AES_256_GCM, &self.digest("key", name)).expect("it has 256 bits")
    }

    fn digest(&self, purpose: &str, name: &str) -> [u8; 32] {
        let program = Sha256::new().chain_update(&self.program);
        program.chain_update(format!("\n{purpose}\n{name}")).finalize().into()
    }
}

/// If Tiltyard is started through `ld.so`, as for a newer C library, the system names the loader as
/// the program, and that stays the same through an upgrade.
fn holds_this_code(file: &Path) -> bool {
    let here = holds_this_code as *const () as usize;
    let is_here = |mapping: &&str| {
        let mut ends = mapping.split(['-', ' ']).map(|end| usize::from_str_radix(end, 16).ok());
        let (from, to) = (ends.next().flatten(), ends.next().flatten());
        from.zip(to).is_some_and(|(from, to)| (from..to).contains(&here))
    };
    let maps = fs::read("/proc/self/maps").unwrap_or_default();
    let (maps, file) = (String::from_utf8_lossy(&maps), file.to_string_lossy());
    maps.lines().find(is_here).is_some_and(|mapping| mapping.ends_with(&*file))
}

/// Hashing a whole program would take much of the time that the cache saves.
fn identity(program: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(program)?;
    let it = file.metadata()?;
    let stamps = [it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
    let mut identity = format!("{} {} {stamps:?}", it.ino(), it.len()).into_bytes();
    file.take(HEAD_BYTES).read_to_end(&mut identity)?;
    Ok(identity)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tempfile::TempDir;

    use super::*;

    const CONTENT: &[u8] = b"the expected answer";

    fn cache_in(folder: &Path, program: &str) -> Cache {
        Cache { folder: folder.to_owned(), program: program.into() }
    }

    fn filled() -> (TempDir, Cache) {
        let folder = TempDir::new().unwrap();
        let cache = cache_in(folder.path(), "ours");
        cache.try_write("seed 1", CONTENT.into()).unwrap();
        (folder, cache)
    }

    #[test]
    fn an_entry_is_for_its_program_and_name_alone() {
        let (folder, cache) = filled();
        assert_eq!(cache.read("seed 1").unwrap(), CONTENT);
        let stored = fs::read(cache.path("seed 1")).unwrap();
        assert!(!stored.windows(6).any(|part| part == b"answer"));
        for (other, name) in [(cache.clone(), "seed 2"), (cache_in(folder.path(), "new"), "seed 1")]
        {
            assert_eq!(other.read(name), None);
            fs::write(other.path(name), &stored).unwrap();
            assert_eq!(other.read(name), None);
        }
    }

    #[test]
    fn any_damage_is_a_miss() {
        let (_folder, cache) = filled();
        let stored = fs::read(cache.path("seed 1")).unwrap();
        for at in 0..stored.len() {
            let mut flipped = stored.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &stored[..at]] {
                fs::write(cache.path("seed 1"), damaged).unwrap();
                assert_eq!(cache.read("seed 1"), None, "at {at}");
            }
        }
    }

    #[test]
    fn only_the_least_used_of_its_own_files_are_removed() {
        let (folder, cache) = filled();
        let aged = |path: &Path, minutes: u64| {
            let then = SystemTime::now() - Duration::from_secs(60 * minutes);
            File::options()
                .create(true)
                .append(true)
                .open(path)
                .unwrap()
                .set_modified(then)
                .unwrap();
        };
        let [foreign, unfinished] =
            ["notes.txt", &format!(".tmp{SUFFIX}")].map(|it| folder.path().join(it));
        aged(&foreign, 100);
        aged(&unfinished, 90);
        aged(&cache.path("seed 1"), 80);
        cache.read("seed 1").unwrap();
        for seed in 2..=5 {
            let name = format!("seed {seed}");
            cache.write(&name, CONTENT.into());
            aged(&cache.path(&name), 10 - seed);
        }
        let kept = (1..=5).filter(|seed| cache.read(&format!("seed {seed}")).is_some());
        assert_eq!(Vec::from_iter(kept), [1, 3, 4, 5]);
        assert_eq!((foreign.exists(), unfinished.exists()), (true, false));
    }

    #[test]
    fn a_loader_is_not_taken_for_the_program() {
        assert!(holds_this_code(&env::current_exe().unwrap()));
        let maps = fs::read_to_string("/proc/self/maps").unwrap();
        let loader = maps.split_whitespace().find(|word| word.contains("/ld-")).unwrap();
        assert!(!holds_this_code(Path::new(loader)));
    }

    #[test]
    fn a_program_that_is_replaced_by_its_like_is_another() {
        let folder = TempDir::new().unwrap();
        let [program, upgrade] = ["program", "upgrade"].map(|name| folder.path().join(name));
        for (path, last) in [(&program, 1), (&upgrade, 2)] {
            fs::write(path, [vec![0; 2 * HEAD_BYTES as usize], vec![last]].concat()).unwrap();
            File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        let before = identity(&program).unwrap();
        assert_eq!(identity(&program).unwrap(), before);
        fs::rename(upgrade, &program).unwrap();
        assert_ne!(identity(&program).unwrap(), before);
    }
}
