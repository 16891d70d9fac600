//! A list of some tasks' ids, such as the hard subset.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiltyard_model::Task;

use crate::fields::{Field, Reader};
use crate::file::TextFile;
use crate::{Place, Problems, json};

/// What upstream calls its task file.
pub const TASK_FILE: &str = "webarena-verified.json";
const MOST_LISTED: usize = 10;

#[derive(Debug, Clone)]
pub(crate) struct Subset {
    place: Place,
    ids: BTreeSet<u32>,
}

pub(crate) fn is_subset(entry: &Value) -> bool {
    entry.get("task_ids").is_some()
}

impl Subset {
    pub fn read(file: &TextFile) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let entries = json::entries(file, &mut problems);
        problems.or(())?;
        match &entries[..] {
            [only] if is_subset(&only.value) => {
                let reader = Reader::new(file.place(), BTreeMap::new());
                let ids = reader.finish(ids(&reader.root(&only.value)))?;
                Ok(Self { place: file.place(), ids })
            }
            _ => {
                let problem = file.place().problem("is not a subset file");
                Err(problem.hint(r#"one looks like {"task_ids": [11, 15]}"#).into())
            }
        }
    }

    /// The task file of the subset at `path`. Upstream keeps subsets one folder below it.
    pub fn task_file(&self, path: &Path, fetched: Option<&Path>) -> Result<PathBuf, Problems> {
        let near = [path.with_file_name(TASK_FILE), path.with_file_name("..").join(TASK_FILE)];
        let mut places = near.into_iter().chain(fetched.map(Path::to_owned));
        places.find(|path| path.is_file()).ok_or_else(|| {
            let message = format!("lists only ids, and there is no `{TASK_FILE}` beside it");
            let hint = "run `tiltyard tasks fetch webarena-verified`, or name the task file with \
                        `--tasks` and this one with `--ids`";
            self.place.problem(message).hint(hint).into()
        })
    }

    pub fn has(&self, task: &Task) -> bool {
        task.id.parse().is_ok_and(|id| self.ids.contains(&id))
    }

    /// A score on a part of the subset must not pass for one on all of it.
    pub fn require_all_in(&self, tasks: &[Task]) -> Result<(), Problems> {
        if tasks.iter().any(|task| super::evaluators(task).next().is_none()) {
            let problem = self
                .place
                .problem("is a subset of WebArena-Verified, whose tasks differ from these");
            return Err(problem.hint("use it with `--tasks webarena-verified`").into());
        }
        let known: BTreeSet<u32> = tasks.iter().filter_map(|task| task.id.parse().ok()).collect();
        let lacking: Vec<_> = self.ids.difference(&known).map(u32::to_string).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        let listed = lacking[..lacking.len().min(MOST_LISTED)].join(", ");
        let more = if lacking.len() > MOST_LISTED { ", …" } else { "" };
        let message = format!("the task file lacks {} of its tasks: {listed}{more}", lacking.len());
        Err(self.place.problem(message).hint("use it with the whole task file").into())
    }
}

fn ids(root: &Field) -> Option<BTreeSet<u32>> {
    let table = root.table()?;
    let mut ids = table.required("task_ids", |ids| ids.several(|id| id.whole(0..=u32::MAX)))?;
    ids.sort_unstable();
    table.optional("checksum", |field| {
        let actual = hex::encode(Sha256::digest(json!(ids).to_string()));
        if field.text()?.trim().eq_ignore_ascii_case(&actual) {
            return Some(());
        }
        let problem =
            field.place().problem(format!("is not that of `task_ids`, which is {actual}"));
        field.note(problem.hint("get the file again, or remove `checksum` if the list is your own"))
    });
    table.get("description");
    table.refuse_unknown_keys();
    Some(ids.into_iter().collect())
}
