//! BrowserGym's result folders. Only their names and `summary_info.json` are read, never a pickle.

mod experiment;

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
    path::{Path, PathBuf},
};

use tiltyard_task::{Place, Problems};

use self::experiment::{Experiment, Remark};
use crate::{Batch, consistency, text::listed, unless_any};

pub(crate) const SUMMARY: &str = "summary_info.json";
/// It is written before an experiment starts, so even one that never ran has it.
const ARGUMENTS: &str = "exp_args.pkl";
const MOST_FOLDERS: usize = 100_000;

pub(crate) fn read(root: &Path) -> Result<Vec<Batch>, Problems> {
    let (folders, hidden) = experiment_folders(root)?;
    if folders.is_empty() {
        let message = format!(
            "holds no BrowserGym experiment: no folder in it has `{SUMMARY}` or `{ARGUMENTS}`"
        );
        return Err(place_of(root)
            .problem(message)
            .hint("to import a table, give its file")
            .into());
    }
    let mut problems = Vec::new();
    let mut benchmarks: BTreeMap<String, Vec<Experiment>> = BTreeMap::new();
    for folder in folders {
        match Experiment::read(&folder) {
            Ok(it) => benchmarks.entry(it.benchmark.clone()).or_default().push(it),
            Err(found) => problems.extend(found.0),
        }
    }
    let mut batches = Vec::new();
    for (benchmark, experiments) in benchmarks {
        let mut batch = experiment::empty_batch(&benchmark);
        batch.notes.extend(Remark::ALL.iter().filter_map(|remark| {
            let count = experiments.iter().filter(|it| it.remark == Some(*remark)).count();
            (count > 0).then(|| format!("{}: {count}.", remark.words()))
        }));
        if !hidden.is_empty() {
            let (count, names) = (hidden.len(), listed(&hidden[..hidden.len().min(3)]));
            batch.notes.push(format!("Hidden folders, such as those that a rerun replaced, were skipped: {count}, with {names}."));
        }
        batch.results = experiments.into_iter().map(|it| it.result).collect();
        problems.extend(consistency::conflicts(&batch.results));
        batches.push(batch);
    }
    unless_any(problems, batches)
}

/// In the order of their names, which begin with their time. Also gives the names that it skipped.
fn experiment_folders(root: &Path) -> Result<(Vec<PathBuf>, Vec<String>), Problems> {
    let (mut found, mut hidden) = (Vec::new(), Vec::new());
    let (mut pending, mut seen) = (vec![root.to_owned()], HashSet::new());
    while let Some(folder) = pending.pop() {
        let unreadable =
            |error: io::Error| place_of(&folder).problem(format!("cannot be read: {error}"));
        // Links are followed, but lead to each folder once.
        let real = folder.canonicalize().map_err(unreadable)?;
        if !seen.insert(real.clone()) {
            continue;
        }
        if seen.len() > MOST_FOLDERS {
            let message = format!("has more than {MOST_FOLDERS} folders");
            return Err(place_of(root).problem(message).hint("give one study's folder").into());
        }
        if [SUMMARY, ARGUMENTS].iter().any(|name| real.join(name).is_file()) {
            found.push(real);
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            match (path.is_dir(), name.starts_with(['_', '.'])) {
                (true, true) => hidden.push(name),
                (true, false) => pending.push(path),
                (false, _) => {}
            }
        }
    }
    found.sort();
    hidden.sort();
    Ok((found, hidden))
}

fn place_of(path: &Path) -> Place {
    Place::of_file(path.display().to_string())
}
