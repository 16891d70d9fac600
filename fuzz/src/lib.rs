//! What the fuzz targets share.

use std::{collections::BTreeMap, env, fs, panic, path::PathBuf, process};

use tiltyard_model::Task;
use tiltyard_task::{Problems, TaskSet, TaskSource};

/// For readers that take a path. Each call replaces the file.
pub fn saved(content: impl AsRef<[u8]>) -> PathBuf {
    let path = env::temp_dir().join(format!("tiltyard-fuzz-{}.json", process::id()));
    // Some file systems write to the disk at once when a file is truncated.
    let _ = fs::remove_file(&path);
    fs::write(&path, content).expect("the temporary folder can be written");
    path
}

/// Of a WebArena or Verified task file.
pub fn official_tasks(file: &serde_json::Value) -> Result<Vec<Task>, Problems> {
    match tiltyard_task::read(&TaskSource::Path(saved(file.to_string())))? {
        TaskSet::WebArena(tasks) => Ok(tasks.resolve(&BTreeMap::new())?.tasks),
        TaskSet::Templates(_) => unreachable!("JSON is no template"),
    }
}

/// The product turns MiniJinja's panics into errors. One that it lets through still ends the run.
pub fn allow_caught_panics() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !info.location().is_some_and(|place| place.file().contains("minijinja")) {
            abort(info);
        }
    }));
}

pub fn assert_explained(problems: &Problems) {
    assert!(!problems.0.is_empty() && !problems.to_string().is_empty());
}
