//! WebArena's task files, and those of WebArena-Verified, which has the same sites.

mod eval;
mod origin;
mod sites;
mod task;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tiltyard_model::{Rules, Suite, SuiteId, Task};

pub(crate) use self::eval::{helper_call, lone_check};
pub(crate) use self::sites::Placeholders;
pub use self::sites::{WEBARENA_SITES, WebArenaSite};
pub(crate) use self::task::{absolute, known_site};
use crate::fields::{Reader, id_text};
use crate::file::TextFile;
use crate::hash::suite_hash;
use crate::json::Entry;
use crate::verified::{self, Subset};
use crate::{Place, Problems, json};

/// Tasks whose texts still hold placeholders such as `__SHOPPING__`.
#[derive(Debug, Clone)]
pub struct WebArenaTasks {
    name: String,
    rules: Rules,
    tasks: Vec<Task>,
    written: BTreeMap<String, String>,
    subset: Option<Subset>,
    file: Option<PathBuf>,
}

impl WebArenaTasks {
    /// `addresses` replace the usual ones, by site name. A subset has only its own tasks, and the
    /// hash of them all, since they are the same tasks.
    pub fn resolve(&self, addresses: &BTreeMap<String, String>) -> Result<Suite, Problems> {
        let known = sites::site_names();
        let unknown = addresses.keys().filter(|name| !known.contains(&name.as_str()));
        Problems(unknown.map(|name| Place::default().unknown("site", name, &known)).collect())
            .or(())?;

        let (placeholders, mut tasks) = (Placeholders::of(addresses), self.tasks.clone());
        let hash = if self.rules == Rules::Verified {
            tasks.retain(|task| self.subset.as_ref().is_none_or(|subset| subset.has(task)));
            tasks.iter_mut().for_each(|task| verified::place(task, &placeholders));
            suite_hash(&verified::hashable(&self.tasks), None)
        } else {
            placeholders.fill_all(&mut tasks);
            suite_hash(&self.tasks, None)
        };
        let id = SuiteId { name: self.name.clone(), hash, seed: None };
        Ok(Suite { id, rules: self.rules, tasks })
    }

    /// `webarena` or `verified`.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Each task's JSON as its file has it, by id.
    pub fn written(&self) -> &BTreeMap<String, String> {
        &self.written
    }

    /// The task file, if they all came from one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(crate) fn read_file(name: String, path: &Path, file: TextFile) -> Result<Self, Problems> {
        Ok(Self { file: Some(path.to_owned()), ..Self::read(name, [Ok(file)])? })
    }

    pub(crate) fn narrowed_to(self, subset: Subset) -> Result<Self, Problems> {
        subset.require_all_in(&self.tasks)?;
        Ok(Self { subset: Some(subset), ..self })
    }

    pub(crate) fn read(
        name: String,
        files: impl IntoIterator<Item = Result<TextFile, Problems>>,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let files: Vec<_> = files.into_iter().filter_map(|file| problems.keep(file)).collect();
        let mut entries = Vec::new();
        for file in &files {
            // A folder may have a subset's file beside the tasks.
            let found = json::entries(file, &mut problems).into_iter();
            let found = found.filter(|entry| !verified::is_subset(&entry.value));
            entries.extend(found.map(|entry| (file, entry)));
        }
        let rules = rules_of(&entries)?;

        let (mut tasks, mut written) = (Vec::new(), BTreeMap::new());
        let mut first_seen = BTreeMap::new();
        for (file, mut entry) in entries {
            if problems.is_full() {
                break;
            }
            let id = entry.value.get("task_id").and_then(id_text);
            let place = Place { task: id.clone(), ..file.place().at_line(entry.line) };
            let here = format!("{}, line {}", file.name, entry.line);
            if let Some(first) = id.and_then(|id| first_seen.insert(id, here)) {
                let place = Place { field: Some("task_id".to_owned()), ..place.clone() };
                let problem = place.problem(format!("is already used in {first}"));
                problems.0.push(problem.hint("give each task its own id"));
            }
            let reader = Reader::new(place, BTreeMap::new());
            let task = read_task(&reader, &mut entry.value, rules);
            written.extend(task.iter().map(|task| (task.id.clone(), entry.written.to_owned())));
            tasks.extend(problems.keep(reader.finish(task)));
        }
        if tasks.is_empty() && problems.0.is_empty() {
            return Err(Place::of_file(name).problem("holds no tasks").into());
        }
        problems.or(Self { name, rules, tasks, written, subset: None, file: None })
    }
}

fn read_task(reader: &Reader, entry: &mut Value, rules: Rules) -> Option<Task> {
    let usual = Placeholders::of(&BTreeMap::new());
    if rules == Rules::Verified {
        entry.get_mut("start_urls").into_iter().for_each(|urls| usual.restore(urls));
        verified::read_task(&reader.root(entry))
    } else {
        usual.restore(entry);
        task::read(&reader.root(entry))
    }
}

/// The two kinds of task share their ids and differ in all else, so a suite has only one kind.
fn rules_of(entries: &[(&TextFile, Entry)]) -> Result<Rules, Problems> {
    let first = |kind| entries.iter().find(|(_, it)| verified::is_task(&it.value) == Some(kind));
    match (first(true), first(false)) {
        (None, _) => Ok(Rules::Webarena),
        (Some(_), None) => Ok(Rules::Verified),
        (Some((file, entry)), Some((other_file, other))) => {
            let message = format!(
                "is a WebArena-Verified task, but {}, line {} is a classic one",
                other_file.name, other.line
            );
            let problem = file.place().at_line(entry.line).problem(message);
            Err(problem.hint("the two are never pooled; give each kind its own file").into())
        }
    }
}
