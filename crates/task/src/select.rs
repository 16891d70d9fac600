//! Choosing some of a suite's tasks.

use std::collections::BTreeSet;
use std::path::Path;

use globset::Glob;
use tiltyard_model::{Suite, Task, TaskKind};

use crate::file::TextFile;
use crate::verified::Subset;
use crate::{Place, Problem, Problems, did_you_mean};

/// A task must match some entry of each filter that has any.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    /// Globs on the task's id or its template's name.
    pub only: Vec<String>,
    pub sites: Vec<String>,
    pub kinds: Vec<TaskKind>,
    /// Lists of ids and ranges, such as `3,7,10-20`, or paths of Verified subset files.
    pub ids: Vec<String>,
    /// The shard's index, from 0, and the number of shards.
    pub shard: Option<(u32, u32)>,
}

type Filter<'a> = Box<dyn Fn(&Task) -> bool + 'a>;

impl Selection {
    /// The tasks in suite order. A filter that matches nothing is a problem, since it is likely a
    /// slip, but a shard may be empty.
    pub fn apply(&self, suite: &Suite) -> Result<Vec<Task>, Problems> {
        let tasks = &suite.tasks;
        let (files, lists): (Vec<_>, Vec<_>) = self.ids.iter().partition(|it| is_file(it, tasks));
        let ids = lists.into_iter().flat_map(|list| list.split(',')).map(str::trim);
        let ids = ids.filter(|id| !id.is_empty()).map(|id| by_id(id, tasks));
        let kind = |kind| Ok(Box::new(move |task: &Task| task.kind == kind) as Filter);
        let groups: [Vec<Result<Filter, Problems>>; 4] = [
            self.only.iter().map(|glob| by_glob(glob, tasks)).collect(),
            self.sites.iter().map(|site| by_site(site, tasks)).collect(),
            self.kinds.iter().copied().map(kind).collect(),
            ids.chain(files.into_iter().map(|file| by_subset(file, tasks))).collect(),
        ];
        let mut problems = Problems::default();
        let groups = groups.map(|group| {
            group.into_iter().filter_map(|filter| problems.keep(filter)).collect::<Vec<_>>()
        });
        let (index, count) = self.shard.unwrap_or((0, 1));
        if index >= count {
            let problem = Place::default().problem(format!("there is no shard {index}/{count}"));
            problems.0.push(problem.hint("shards count from 0, so two are 0/2 and 1/2"));
        }
        problems.or(())?;

        let passes = |task: &&Task| {
            groups.iter().all(|group| group.is_empty() || group.iter().any(|filter| filter(task)))
        };
        let chosen: Vec<_> = tasks.iter().filter(passes).collect();
        if chosen.is_empty() {
            let problem = Place::default().problem("no task matches all the filters");
            return Err(problem.hint("leave one out").into());
        }
        Ok(chosen.into_iter().skip(index as usize).step_by(count as usize).cloned().collect())
    }
}

fn by_glob<'a>(pattern: &str, tasks: &[Task]) -> Result<Filter<'a>, Problems> {
    let glob = Glob::new(pattern).map_err(|error| Place::default().problem(error.to_string()))?;
    let glob = glob.compile_matcher();
    // An official task's template is a number too, and must not be taken for an id.
    let filter = move |task: &Task| {
        glob.is_match(&task.id)
            || (task.id.starts_with(&format!("{}.", task.template))
                && glob.is_match(&task.template))
    };
    matching_some(Box::new(filter), pattern, tasks)
}

fn by_site<'a>(site: &'a str, tasks: &[Task]) -> Result<Filter<'a>, Problems> {
    let known: BTreeSet<_> =
        tasks.iter().flat_map(|task| &task.sites).map(String::as_str).collect();
    if !known.contains(site) {
        return Err(Place::default().unknown("site", site, &Vec::from_iter(known)).into());
    }
    Ok(Box::new(move |task| task.sites.iter().any(|name| name == site)))
}

fn by_id<'a>(id: &'a str, tasks: &[Task]) -> Result<Filter<'a>, Problems> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let range = id.split_once('-').and_then(|(low, high)| Some(number(low)?..=number(high)?));
    let in_range = move |task: &Task| Some(range.as_ref()?.contains(&number(&task.id)?));
    matching_some(Box::new(move |task| task.id == id || in_range(task) == Some(true)), id, tasks)
}

/// Ids win over a file that happens to have their name.
fn is_file(written: &str, tasks: &[Task]) -> bool {
    let is_ids = written.chars().all(|c| c.is_ascii_digit() || ",- ".contains(c))
        || tasks.iter().any(|task| task.id == written);
    !is_ids && (written.ends_with(".json") || Path::new(written).is_file())
}

fn by_subset<'a>(path: &str, tasks: &[Task]) -> Result<Filter<'a>, Problems> {
    let subset = Subset::read(&TextFile::read(Path::new(path))?)?;
    subset.require_all_in(tasks)?;
    Ok(Box::new(move |task| subset.has(task)))
}

fn matching_some<'a>(
    filter: Filter<'a>,
    written: &str,
    tasks: &[Task],
) -> Result<Filter<'a>, Problems> {
    if tasks.iter().any(&filter) {
        return Ok(filter);
    }
    let names = tasks.iter().flat_map(|task| [task.id.as_str(), &task.template]);
    let hint = did_you_mean(written, names.filter(|name| name.parse::<u64>().is_err()))
        .or_else(|| tasks.first().map(|task| format!("this suite's ids look like `{}`", task.id)));
    Err(Problem { hint, ..Place::default().problem(format!("no task matches `{written}`")) }.into())
}
