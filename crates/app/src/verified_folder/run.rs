//! A stored run as an output folder. Its results are scored from the files as they were written,
//! so that whoever scores them again gets the same.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Map, Value, json};
use tiltyard_model::{AttemptId, Evidence, Rules, RunId, Task, Verdict};
use tiltyard_store::{Store, spoils, standing};
use tiltyard_task::{
    Selection,
    verified::{CONFIG_FILE, HAR_FILE, OutputFolder, RESPONSE_FILE, evaluators},
};

use super::{
    Report,
    har::har,
    results::{Stamps, write_json},
    stamps_of, undecided, verified_tasks,
};
use crate::{AppError, Options, workspace::write_whole};

/// Upstream names a task's folder with no inputs as skipped, where it would not miss an absent one.
const REASON_FILE: &str = "left_out.txt";

struct Decided {
    id: AttemptId,
    task: Task,
    evidence: Evidence,
    verdict: Verdict,
    started_at_ms: i64,
}

/// The folder holds one attempt a task: that of `repeat`, counting from 0. `out` must be new or empty.
pub async fn export_run(
    options: &Options,
    id: RunId,
    repeat: u32,
    out: &Path,
) -> Result<Report, AppError> {
    let no_run = || AppError::Input(format!("there is no run {id} in {}", options.data.display()));
    if !Store::exists(&options.data) {
        return Err(no_run());
    }
    let store = Store::open(&options.data)?;
    let run = store.run(id).await?.ok_or_else(no_run)?;
    let mut report = Report::default();
    report.notes.push(format!("These are the attempts of `{}` in run {id}.", run.actor.name));
    let slots = slots(&store, id, repeat, &mut report).await?;
    require_empty(out)?;

    let stamps = stamps_for(options, &run.suite.hash).await.unwrap_or_else(|| {
        let note = "The task file's checksum is unknown; name the run's file with `--tasks`.";
        report.notes.push(note.into());
        Stamps { data_checksum: None }
    });
    let counted = store.results(Some(id)).await?.into_iter();
    let apart: Vec<_> = counted.filter(|it| !it.is_in_the_rate()).map(|it| it.id).collect();
    for (task, attempt) in slots.into_values() {
        let folder = out.join(&task);
        match decided(&store, attempt, &apart).await? {
            Ok(attempt) => export(&store, &attempt, &folder, &stamps, &mut report).await?,
            Err(why) => {
                write_whole(&folder.join(REASON_FILE), format!("{why}\n").as_bytes())?;
                report.leave_out(&task, why);
            }
        }
    }
    stamps.write_summary(out, &report)?;
    Ok(report)
}

/// The tasks of one repeat by their numbers, each with the attempt that counts.
async fn slots(
    store: &Store,
    run: RunId,
    repeat: u32,
    report: &mut Report,
) -> Result<BTreeMap<u64, (String, Option<AttemptId>)>, AppError> {
    let all = store.counted_attempts(run).await?;
    let first = match all.iter().find_map(|(_, attempt)| *attempt) {
        Some(attempt) => store.attempt(attempt).await?,
        None => None,
    };
    let first =
        first.ok_or_else(|| AppError::Input(format!("no attempt of run {run} has ended")))?.start;
    let not_verified = || {
        AppError::Input(format!(
            "run {run} is on `{}`, whose tasks are not WebArena-Verified's\n\nhint: `tiltyard \
             export submission` writes any run",
            first.suite.name
        ))
    };
    evaluators(&first.task).next().ok_or_else(not_verified)?;

    let last = all.iter().map(|(slot, _)| slot.repeat).max().unwrap_or_default();
    if repeat > last {
        return Err(AppError::Input(format!("run {run} has only the repeats 0 to {last}")));
    }
    if last > 0 {
        report.notes.push(format!(
            "A folder holds one attempt a task. This is repeat {repeat} of 0 to {last}; `--repeat` \
             picks another."
        ));
    }
    let chosen = all.into_iter().filter(|(slot, _)| slot.repeat == repeat);
    chosen
        .map(|(slot, attempt)| {
            Ok((slot.task.parse().map_err(|_| not_verified())?, (slot.task, attempt)))
        })
        .collect()
}

fn require_empty(out: &Path) -> Result<(), AppError> {
    if !out.exists() || out.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(());
    }
    Err(AppError::Input(format!(
        "{} is there already, and is not an empty folder; name a new one with `--out`",
        out.display()
    )))
}

/// A run keeps its tasks but not their file, so the file counts only if its tasks are the run's.
async fn stamps_for(options: &Options, suite_hash: &str) -> Option<Stamps> {
    let options = Options { selection: Selection::default(), ..options.clone() };
    let catalog = verified_tasks(&options).await.ok()?;
    (catalog.id.hash == suite_hash).then(|| stamps_of(&catalog))
}

/// The attempt, or why it has no place in the folder.
async fn decided(
    store: &Store,
    id: Option<AttemptId>,
    apart: &[AttemptId],
) -> Result<Result<Decided, String>, AppError> {
    let attempt = match id {
        Some(id) => store.attempt(id).await?,
        None => None,
    };
    let Some((start, end)) = attempt.and_then(|it| Some((it.start, it.end?))) else {
        return Ok(Err("no attempt has ended".into()));
    };
    let verdicts = store.verdicts(start.id).await?;
    let score = standing(&verdicts, Rules::Verified).map_or(&end.score, |it| &it.scored.score);
    Ok(if spoils(end.ending) || score.verdict == Verdict::Undecided {
        Err(undecided(score.cause.as_deref()))
    } else if apart.contains(&start.id) {
        Err("assisted and practice attempts are counted apart".into())
    } else {
        Ok(Decided {
            id: start.id,
            verdict: score.verdict,
            started_at_ms: start.started_at_ms,
            task: start.task,
            evidence: end.evidence,
        })
    })
}

async fn export(
    store: &Store,
    attempt: &Decided,
    folder: &Path,
    stamps: &Stamps,
    report: &mut Report,
) -> Result<(), AppError> {
    let Decided { id, task, evidence, verdict, started_at_ms } = attempt;
    // Upstream skips an empty file, which would take a failure out of the totals.
    let response = evidence.answer.as_deref().filter(|text| !text.trim().is_empty());
    write_whole(&folder.join(RESPONSE_FILE), response.unwrap_or("null").as_bytes())?;
    let requests = store.requests(*id).await?;
    write_json(&folder.join(HAR_FILE), &har(&requests, evidence.trace(), *started_at_ms))?;
    write_json(&folder.join(CONFIG_FILE), &config(task))?;

    for written in OutputFolder::list(folder)?.tasks {
        report.score(&written, task, stamps).await?;
    }
    let result = report.results.last().filter(|result| result.task == task.id);
    if result.is_some_and(|result| result.passed() != (*verdict == Verdict::Pass)) {
        report
            .notes
            .push(format!("Task {} does not score as its stored attempt, {id}, did.", task.id));
    }
    Ok(())
}

fn config(task: &Task) -> Value {
    let sites = evaluators(task).take(1).flat_map(|evaluator| &evaluator.sites);
    let sites = sites.map(|(placeholder, url)| (placeholder.clone(), json!({ "urls": [url] })));
    json!({ "environments": sites.collect::<Map<_, _>>() })
}
