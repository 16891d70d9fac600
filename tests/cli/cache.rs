//! The built-in suite is the same whether it is made or comes from the cache, in any state of that.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    thread,
};

use reqwest::Method;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, Tiltyard};

/// Every task, with its checks.
fn exported(cache: &Path) -> String {
    let tiltyard = Tiltyard::new();
    let out = tiltyard.file("tasks.json", "");
    let mut export =
        tiltyard.command(&["tasks", "export", "--format", "webarena", "--out", &out, "--replace"]);
    let ran = Ran::of(export.env("TILTYARD_CACHE", cache));
    assert_eq!(ran.code, 0, "{ran:#?}");
    fs::read_to_string(out).unwrap()
}

/// With its inode, which changes when it is written again.
fn only_entry(cache: &Path) -> (PathBuf, u64) {
    let files = fs::read_dir(cache).unwrap().map(|entry| entry.unwrap().path());
    let [file] = files.collect::<Vec<_>>().try_into().unwrap();
    let inode = file.metadata().unwrap().ino();
    (file, inode)
}

#[test]
fn the_cached_suite_and_world_are_those_that_were_made() {
    let cache = TempDir::new().unwrap();
    let made = exported(cache.path());
    let entry = only_entry(cache.path());
    assert!(exported(cache.path()) == made);

    let tiltyard = Tiltyard::new();
    let cached = |args: &[&str]| {
        let mut command = tiltyard.command(args);
        command.env("TILTYARD_CACHE", cache.path());
        command
    };
    let served = Tiltyard::start_as(cached(&["serve"]));
    let status = served.operator(Method::GET, "/status", Value::Null);
    let released = "b8be7eff7c0f7cd9366a52daaa9e1d602518fe4b984fba325fdb7a5a9f1d7c52";
    assert_eq!(status["suite"]["hash"], released);
    let ran =
        Ran::of(&mut cached(&["run", "--agent", "solution", "--ids", "shop/add-to-wish-list.0"]));
    assert_eq!(ran.lines[0]["verdict"], "pass", "{ran:#?}");
    assert_eq!(only_entry(cache.path()), entry, "the suite was made again");

    let mut bytes = fs::read(&entry.0).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&entry.0, bytes).unwrap();
    assert!(exported(cache.path()) == made);
    assert_ne!(only_entry(cache.path()), entry, "the damaged entry stayed");
}

#[test]
fn first_starts_at_once_and_one_with_no_usable_cache_agree() {
    if !tiltyard_probe::is_full_test() {
        return;
    }
    let cache = TempDir::new().unwrap();
    let made = exported(Path::new("off"));
    let under_a_file = tempfile::NamedTempFile::new().unwrap();
    assert!(exported(&under_a_file.path().join("cache")) == made);
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(exported(cache.path()) == made));
        }
    });
    let entry = only_entry(cache.path());
    assert!(exported(cache.path()) == made);
    assert_eq!(only_entry(cache.path()), entry);
}
