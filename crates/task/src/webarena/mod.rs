//! WebArena's task files.

mod eval;
mod sites;
mod task;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tiltyard_model::{Rules, Suite, SuiteId, Task};

pub use self::sites::{WEBARENA_SITES, WebArenaSite};
use crate::fields::{Reader, id_text};
use crate::file::TextFile;
use crate::hash::suite_hash;
use crate::{Place, Problems, json};

/// Tasks whose texts still hold placeholders such as `__SHOPPING__`.
#[derive(Debug, Clone)]
pub struct WebArenaTasks {
    name: String,
    tasks: Vec<Task>,
}

impl WebArenaTasks {
    /// `addresses` replace the usual ones, by site name.
    pub fn resolve(&self, addresses: &BTreeMap<String, String>) -> Result<Suite, Problems> {
        let known = sites::site_names();
        let unknown = addresses.keys().filter(|name| !known.contains(&name.as_str()));
        Problems(unknown.map(|name| Place::default().unknown("site", name, &known)).collect())
            .or(())?;

        let replacements = WEBARENA_SITES.map(|site| {
            let address = addresses.get(site.name).map_or(site.address, String::as_str);
            (site.placeholder(), address.trim_end_matches('/'))
        });
        let mut tasks = json!(self.tasks);
        sites::edit_texts(&mut tasks, &|text| {
            if text.contains("__") {
                replacements.iter().for_each(|(from, to)| *text = text.replace(from, to));
            }
        });
        let tasks = serde_json::from_value(tasks)
            .map_err(|error| Place::of_file(&self.name).problem(error.to_string()))?;
        let hash = suite_hash(&self.tasks, None);
        let id = SuiteId { name: self.name.clone(), hash, seed: None };
        Ok(Suite { id, rules: Rules::Webarena, tasks })
    }

    pub(crate) fn read(
        name: String,
        files: impl IntoIterator<Item = Result<TextFile, Problems>>,
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let mut tasks = Vec::new();
        let mut first_seen = BTreeMap::new();
        for file in files {
            let Some(file) = problems.keep(file) else { continue };
            let entries = json::entries(&file, &mut problems);
            if entries.iter().any(|entry| is_verified(&entry.value)) {
                let problem = "this is a WebArena-Verified file, and that format is not supported";
                let hint = "use `test.raw.json` from WebArena itself";
                problems.0.push(file.place().problem(problem).hint(hint));
                continue;
            }
            for mut entry in entries {
                sites::restore_placeholders(&mut entry.value);
                let id = entry.value.get("task_id").and_then(id_text);
                let place = Place { task: id.clone(), ..file.place().at_line(entry.line) };
                let here = format!("{}, line {}", file.name, entry.line);
                if let Some(first) = id.and_then(|id| first_seen.insert(id, here)) {
                    let place = Place { field: Some("task_id".to_owned()), ..place.clone() };
                    let problem = place.problem(format!("is already used in {first}"));
                    problems.0.push(problem.hint("give each task its own id"));
                }
                let reader = Reader::new(place, BTreeMap::new());
                let task = task::read(&reader.root(&entry.value));
                tasks.extend(problems.keep(reader.finish(task)));
            }
        }
        if tasks.is_empty() && problems.0.is_empty() {
            return Err(Place::of_file(name).problem("holds no tasks").into());
        }
        problems.or(Self { name, tasks })
    }
}

/// One of its tasks, or its list of a subset's ids.
fn is_verified(entry: &Value) -> bool {
    entry.pointer("/eval/0/evaluator").is_some() || entry.get("task_ids").is_some()
}
