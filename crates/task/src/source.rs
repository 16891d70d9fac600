//! Finds task files and tells their formats apart.

use std::fs;
use std::path::{Path, PathBuf};

use rust_embed::Embed;

use crate::file::TextFile;
use crate::verified::{Subset, is_subset};
use crate::{Place, Problems, Templates, WebArenaTasks};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TaskSource {
    Builtin,
    /// A template, a WebArena or Verified task file, a folder of these, or a Verified subset.
    Path(PathBuf),
}

#[derive(Debug, Clone)]
pub enum TaskSet {
    Templates(Templates),
    /// Classic or Verified, as [`WebArenaTasks::rules`] says.
    WebArena(WebArenaTasks),
}

pub fn read(source: &TaskSource) -> Result<TaskSet, Problems> {
    read_with(source, None)
}

/// `verified_tasks` is the task file for a subset that has none beside it.
pub fn read_with(source: &TaskSource, verified_tasks: Option<&Path>) -> Result<TaskSet, Problems> {
    let TaskSource::Path(path) = source else {
        let mut names: Vec<_> = Builtin::iter().collect();
        names.sort();
        let files = names.iter().filter_map(|name| {
            Some(TextFile::decode(format!("tasks/{name}"), &Builtin::get(name)?.data))
        });
        return Templates::read("builtin".to_owned(), files).map(TaskSet::Templates);
    };
    let whole = path.canonicalize().unwrap_or_else(|_| path.clone());
    let name = whole.file_name().unwrap_or(whole.as_os_str()).to_string_lossy().into_owned();
    if path.is_dir() {
        return read_folder(name, path);
    }
    let file = TextFile::read(path)?;
    if !is_json(&file) {
        return Templates::read(name, [Ok(file)]).map(TaskSet::Templates);
    }
    let is_object = file.text.trim_start().starts_with('{');
    if !is_object || !serde_json::from_str(&file.text).is_ok_and(|only| is_subset(&only)) {
        return WebArenaTasks::read_file(name, path, file).map(TaskSet::WebArena);
    }
    let subset = Subset::read(&file)?;
    let path = subset.task_file(path, verified_tasks)?;
    let tasks = WebArenaTasks::read_file(name, &path, TextFile::read(&path)?)?;
    tasks.narrowed_to(subset).map(TaskSet::WebArena)
}

/// The templates that reading the folder would take, in its order.
pub fn template_paths(folder: &Path) -> Result<Vec<PathBuf>, Problems> {
    let mut paths = Vec::new();
    list_files(folder, 0, &mut paths)?;
    paths.retain(|path| has_extension(path, "toml"));
    paths.sort();
    Ok(paths)
}

#[derive(Embed)]
#[folder = "../../tasks"]
#[include = "*.toml"]
struct Builtin;

const MOST_FILES: usize = 10_000;
const DEEPEST_FOLDER: usize = 8;

/// TOML may open with a bracket too, but then a key follows.
fn is_json(file: &TextFile) -> bool {
    let mut marks = file.text.chars().filter(|c| !c.is_whitespace());
    match (marks.next(), marks.next()) {
        (Some('{'), _) | (Some('['), Some('{' | ']')) => true,
        _ => has_extension(Path::new(&file.name), "json") && !file.text.contains("intent ="),
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn read_folder(name: String, folder: &Path) -> Result<TaskSet, Problems> {
    let mut paths = Vec::new();
    list_files(folder, 0, &mut paths)?;
    paths.sort();
    let templates: Vec<_> = paths.iter().filter(|path| has_extension(path, "toml")).collect();
    if !templates.is_empty() {
        let files = templates.into_iter().map(|path| TextFile::read(path));
        return Templates::read(name, files).map(TaskSet::Templates);
    }
    // WebArena keeps its per-task files beside the whole file and a folder of examples.
    let number = |path: &Path| path.file_stem()?.to_str()?.parse::<u64>().ok();
    paths.retain(|path| path.parent() == Some(folder) && has_extension(path, "json"));
    if paths.iter().any(|path| number(path).is_some()) {
        paths.retain(|path| number(path).is_some());
        paths.sort_by_key(|path| number(path));
    }
    if paths.is_empty() {
        let problem = Place::of_file(folder.display().to_string()).problem("holds no tasks");
        return Err(problem.hint("name a folder of `.toml` templates or a WebArena file").into());
    }
    WebArenaTasks::read(name, paths.iter().map(|path| TextFile::read(path))).map(TaskSet::WebArena)
}

fn list_files(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>) -> Result<(), Problems> {
    let place = Place::of_file(folder.display().to_string());
    let too = |what: String| place.problem(what).hint("name the folder that holds just the tasks");
    if depth > DEEPEST_FOLDER {
        return Err(too(format!("is more than {DEEPEST_FOLDER} folders deep")).into());
    }
    let unreadable = |error| place.problem(format!("cannot be read: {error}"));
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        // Such as `.git`, editors' lock files, and the `._name` files that macOS adds.
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        if entry.path().is_dir() {
            list_files(&entry.path(), depth + 1, paths)?;
        } else if paths.len() < MOST_FILES {
            paths.push(entry.path());
        } else {
            return Err(too(format!("holds more than {MOST_FILES} files")).into());
        }
    }
    Ok(())
}
