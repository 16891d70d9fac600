//! Upstream's output folder: a folder a task, named by its id.

use std::fs;
use std::path::{Path, PathBuf};

use super::{SiteUrls, config, read_trace};
use crate::file::TextFile;
use crate::{Place, Problems, SavedAnswer};

pub const RESPONSE_FILE: &str = "agent_response.json";
pub const HAR_FILE: &str = "network.har";
pub const CONFIG_FILE: &str = "run_config.json";
const TRACE_FILES: [&str; 3] = [HAR_FILE, "trace.zip", "trace.network"];
const MOST_LISTED: usize = 10;

/// The tasks' folders. Each is read when it is asked for, since traces are large.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OutputFolder {
    /// Those that have a response and a trace, in the order of their ids.
    pub tasks: Vec<TaskFolder>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TaskFolder {
    pub task_id: String,
    pub path: PathBuf,
    trace: PathBuf,
    sites: SiteUrls,
}

/// A task's folder that lacks an input, which upstream leaves out of its totals.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    pub task_id: String,
    pub why: String,
}

impl OutputFolder {
    /// A task's own folder is read as an output folder with that one task.
    pub fn list(path: &Path) -> Result<Self, Problems> {
        let place = Place::of_file(path.display().to_string());
        let mut folders = task_folders(path)
            .map_err(|error| place.problem(format!("cannot be read: {error}")))?;
        folders.sort();
        if let Some([(id, one), (_, other)]) = folders.windows(2).find(|two| two[0].0 == two[1].0) {
            let message = format!("{} and {} are both task {id}", one.display(), other.display());
            return Err(Place::default().problem(message).hint("move one of them away").into());
        }

        let common_sites = config::read(&path.join(CONFIG_FILE))?;
        let mut problems = Problems::default();
        let mut listed = Self { tasks: Vec::new(), skipped: Vec::new() };
        for (id, path) in folders {
            let task_id = id.to_string();
            match inputs(&path) {
                Err(why) => listed.skipped.push(Skipped { task_id, why }),
                Ok(trace) => {
                    let mut sites = common_sites.clone();
                    let own = problems.keep(config::read(&path.join(CONFIG_FILE)));
                    sites.extend(own.into_iter().flatten());
                    listed.tasks.push(TaskFolder { task_id, path, trace, sites });
                }
            }
        }
        if listed.tasks.is_empty() {
            let message = listed.skipped_note().map_or_else(
                || "holds no task's folder".to_owned(),
                |note| format!("holds nothing to score. {note}"),
            );
            let hint = format!("each task needs ID/{RESPONSE_FILE} and ID/{HAR_FILE}");
            return Err(place.problem(message).hint(hint).into());
        }
        problems.or(listed)
    }

    /// Keeps only the chosen tasks of the folder at `path`, and gives a note on any others.
    pub fn narrow(
        &mut self,
        path: &Path,
        is_chosen: &dyn Fn(&str) -> bool,
    ) -> Result<Option<String>, Problems> {
        self.skipped.retain(|skipped| is_chosen(&skipped.task_id));
        let others = self.tasks.extract_if(.., |task| !is_chosen(&task.task_id));
        let mut others: Vec<_> = others.map(|task| task.task_id).collect();
        let count = others.len();
        if count > MOST_LISTED {
            others.truncate(MOST_LISTED);
            others.push(format!("and {} more", count - MOST_LISTED));
        }
        let others = others.join(", ");
        if self.tasks.is_empty() {
            let message = format!("has none of the chosen tasks; it has {others}");
            let problem = Place::of_file(path.display().to_string()).problem(message);
            return Err(problem.hint("name the folder's task file with `--tasks`").into());
        }
        Ok((count > 0).then(|| format!("Not among the chosen tasks, so not scored: {others}.")))
    }

    /// Names every folder that was skipped, if any was.
    pub fn skipped_note(&self) -> Option<String> {
        let mut causes: Vec<&str> = self.skipped.iter().map(|it| it.why.as_str()).collect();
        causes.sort_unstable();
        causes.dedup();
        let group = |why| {
            let ids = self.skipped.iter().filter(|it| it.why == why).map(|it| it.task_id.as_str());
            format!("{} ({why})", ids.collect::<Vec<_>>().join(", "))
        };
        let groups: Vec<_> = causes.into_iter().map(group).collect();
        let note = format!("Skipped, and left out of the totals: {}", groups.join("; "));
        (!groups.is_empty()).then_some(note)
    }
}

impl TaskFolder {
    /// Upstream scores a task whose inputs cannot be read as an error.
    pub fn read(&self) -> Result<SavedAnswer, Problems> {
        let response = TextFile::read(&self.path.join(RESPONSE_FILE))?;
        let trace = read_trace(&self.trace)?;
        if trace.is_empty() {
            let place = Place::of_file(self.trace.display().to_string());
            return Err(place.problem("holds no requests").into());
        }
        let mut saved = SavedAnswer::blank(self.path.display().to_string(), &self.task_id);
        saved.respond(response.text);
        saved.set_trace(Ok(trace));
        saved.sites = self.sites.clone();
        Ok(saved)
    }
}

fn task_folders(path: &Path) -> std::io::Result<Vec<(u64, PathBuf)>> {
    let id = |path: &Path| {
        let name = path.file_name()?.to_str()?;
        name.parse().ok().filter(|_| name.bytes().all(|b| b.is_ascii_digit()) && path.is_dir())
    };
    if path.join(RESPONSE_FILE).exists()
        && let Some(id) = id(&path.canonicalize()?)
    {
        return Ok(vec![(id, path.to_owned())]);
    }
    let mut folders = Vec::new();
    for entry in fs::read_dir(path)? {
        let path = entry?.path();
        folders.extend(id(&path).map(|id| (id, path)));
    }
    Ok(folders)
}

/// The trace's path, or what the folder lacks.
fn inputs(folder: &Path) -> Result<PathBuf, String> {
    let filled = |name| {
        let path = folder.join(name);
        match path.metadata() {
            Ok(about) if about.is_file() && about.len() > 0 => Ok(path),
            Ok(_) => Err(format!("`{name}` is empty")),
            Err(_) => Err(format!("no `{name}`")),
        }
    };
    filled(RESPONSE_FILE)?;
    TRACE_FILES.into_iter().find_map(|name| filled(name).ok()).map_or_else(|| filled(HAR_FILE), Ok)
}
