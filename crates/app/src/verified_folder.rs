//! Writes WebArena-Verified's output folders: a whole one from a run, or the results of one that
//! has the inputs.

mod har;
mod results;
mod run;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Serialize;
use tiltyard_model::{Evidence, Rules, Task, Verdict};
use tiltyard_task::verified::{OutputFolder, TaskFolder};

use self::results::{LOG_FILE, RESULT_FILE, SUMMARY_FILE, Stamps, is_ours};
pub use self::{results::TaskResult, run::export_run};
pub use crate::fetch::{VERIFIED_URL, fetch_verified};
use crate::{
    AppError, Catalog, Options, answers::catalog_for_scoring, catalog::BUILTIN, fetch::sha256,
};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    pub results: Vec<TaskResult>,
    /// Upstream has no word for these, and leaves them out of its totals.
    pub left_out: Vec<LeftOut>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    pub task: String,
    pub why: String,
}

impl Report {
    /// It gives the count with what was left out too, since leaving out can only flatter.
    pub fn totals(&self) -> String {
        let passed = self.results.iter().filter(|result| result.passed()).count();
        let (scored, left_out) = (self.results.len(), self.left_out.len());
        let totals = format!("{passed} of {scored} succeed.");
        match left_out {
            0 => totals,
            _ => format!(
                "{totals} With the {left_out} left out of upstream's totals, it is {passed} of {}.",
                scored + left_out
            ),
        }
    }

    fn leave_out(&mut self, task: &str, why: String) {
        self.left_out.push(LeftOut { task: task.to_owned(), why });
    }

    /// Scores a task's folder from its files, and writes the result into it.
    async fn score(
        &mut self,
        folder: &TaskFolder,
        task: &Task,
        stamps: &Stamps,
    ) -> Result<(), AppError> {
        let result = match folder.read() {
            Err(problems) => stamps.write_error(&folder.path, task, problems.to_string())?,
            Ok(mut saved) => {
                let task = saved.fit(task)?;
                if let Some(why) = why_undecided(&task, &saved.evidence).await {
                    self.leave_out(&task.id, why);
                    return Ok(());
                }
                stamps.write_result(&folder.path, &task, &saved.evidence)?
            }
        };
        self.results.push(result);
        Ok(())
    }
}

/// As upstream's `eval-tasks` does. Another scorer's results are replaced only if `replace` is set.
pub async fn score_folder(
    options: &Options,
    path: &Path,
    replace: bool,
) -> Result<Report, AppError> {
    let mut folder = OutputFolder::list(path)?;
    let catalog = verified_tasks(options).await?;
    let tasks: BTreeMap<_, _> = catalog.tasks.iter().map(|task| (&*task.id, task)).collect();
    let others = folder.narrow(path, &|id| tasks.contains_key(id))?;

    let mut report = Report::default();
    let files = folder.tasks.iter().map(|it| it.path.join(RESULT_FILE));
    let files = files.chain([SUMMARY_FILE, LOG_FILE].map(|name| path.join(name)));
    report.notes.extend(replacing(files.filter(|file| file.exists()).collect(), replace)?);
    report.notes.extend(others);
    for skipped in &folder.skipped {
        report.leave_out(&skipped.task_id, skipped.why.clone());
    }
    let stamps = stamps_of(&catalog);
    for task in &folder.tasks {
        report.score(task, tasks[&*task.task_id], &stamps).await?;
    }
    stamps.write_summary(path, &report)?;
    Ok(report)
}

/// What to say of the result files that are there, unless they must stay.
fn replacing(files: Vec<PathBuf>, replace: bool) -> Result<Option<String>, AppError> {
    if !replace && let Some(foreign) = files.iter().find(|file| !is_ours(file)) {
        return Err(AppError::Input(format!(
            "{} was not written by Tiltyard, so nothing was changed\n\nhint: pass `--replace` to \
             write over it, or use `tiltyard score --answers DIR`, which writes nothing",
            foreign.display()
        )));
    }
    Ok((!files.is_empty()).then(|| format!("Earlier result files replaced: {}.", files.len())))
}

async fn why_undecided(task: &Task, evidence: &Evidence) -> Option<String> {
    let score = tiltyard_score::score(task, evidence, Rules::Verified, None).await;
    (score.verdict == Verdict::Undecided).then(|| undecided(score.cause.as_deref()))
}

fn undecided(cause: Option<&str>) -> String {
    cause.map_or_else(|| "undecided".to_owned(), |cause| format!("undecided: {cause}"))
}

/// Those that `--tasks` names, or else the fetched ones.
async fn verified_tasks(options: &Options) -> Result<Catalog, AppError> {
    let mut options = options.clone();
    if options.source == BUILTIN {
        options.source = "webarena-verified".into();
    }
    let catalog = catalog_for_scoring(&options).await?;
    if catalog.rules != Rules::Verified {
        return Err(AppError::Input(format!(
            "`{}` is not a WebArena-Verified task file; name one with `--tasks`",
            catalog.id.name
        )));
    }
    Ok(catalog)
}

fn stamps_of(catalog: &Catalog) -> Stamps {
    let bytes = catalog.file.as_ref().and_then(|file| std::fs::read(file).ok());
    Stamps { data_checksum: bytes.map(|bytes| sha256(&bytes)) }
}
