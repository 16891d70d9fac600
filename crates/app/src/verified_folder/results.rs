//! Upstream's result files. Their stamps say that Tiltyard's scorer made them.

use std::{collections::BTreeMap, path::Path};

use serde::Serialize;
use serde_json::{Map, Value, json};
use tiltyard_model::{Evidence, Task, VerifiedEvaluator};
use tiltyard_task::verified::evaluators;
use tiltyard_verified::{Evaluation, Status, evaluate};

use super::{LeftOut, Report};
use crate::{AppError, workspace::write_whole};

pub(super) const RESULT_FILE: &str = "eval_result.json";
pub(super) const SUMMARY_FILE: &str = "eval_results.json";
pub(super) const LOG_FILE: &str = "eval_log.txt";

const SCORER: &str = concat!("tiltyard-", env!("CARGO_PKG_VERSION"));
const LOG_OPENING: &str = "Scored by Tiltyard";

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct TaskResult {
    pub task: String,
    /// Upstream's word: `success`, `failure` or `error`.
    pub status: &'static str,
    /// Why it is no success, a line a cause.
    pub faults: Vec<String>,
    #[serde(skip)]
    sites: String,
}

impl TaskResult {
    pub fn passed(&self) -> bool {
        self.status == word(Status::Success)
    }
}

pub(super) struct Stamps {
    /// The SHA-256 of the task file, if it is known.
    pub data_checksum: Option<String>,
}

impl Stamps {
    pub fn write_result(
        &self,
        folder: &Path,
        task: &Task,
        evidence: &Evidence,
    ) -> Result<TaskResult, AppError> {
        let response = evidence.answer.as_deref().unwrap_or_default();
        let trace = evidence.trace().unwrap_or_default();
        let done: Vec<_> = evaluators(task).map(|it| (it, evaluate(it, response, trace))).collect();
        let mut worst = [Status::Error, Status::Failure].into_iter();
        let status = worst.find(|status| done.iter().any(|(_, it)| it.status == *status));
        let status = status.unwrap_or(Status::Success);
        let results: Vec<_> = done.iter().map(|(one, done)| evaluator_result(one, done)).collect();
        self.write_task(folder, task, status, json!({ "evaluators_results": results }))?;
        let faults = done.into_iter().flat_map(|(_, done)| done.faults).map(|(_, line)| line);
        Ok(task_result(task, status, faults.collect()))
    }

    /// For a task whose inputs cannot be read.
    pub fn write_error(
        &self,
        folder: &Path,
        task: &Task,
        why: String,
    ) -> Result<TaskResult, AppError> {
        let detail = json!({ "evaluators_results": [], "error_msg": why });
        self.write_task(folder, task, Status::Error, detail)?;
        Ok(task_result(task, Status::Error, vec![why]))
    }

    pub fn write_summary(&self, folder: &Path, report: &Report) -> Result<(), AppError> {
        let mut by_site = BTreeMap::<_, Vec<_>>::new();
        report.results.iter().for_each(|it| by_site.entry(&it.sites).or_default().push(it));
        let per_site: Map<_, _> = by_site
            .into_iter()
            .map(|(sites, results)| (sites.clone(), joined([counts(&results), ids(&results)])))
            .collect();
        let overall = counts(&Vec::from_iter(&report.results));
        let now = jiff::Timestamp::now().to_string();
        let summary = joined([
            json!({ "timestamp": now }),
            self.json(),
            json!({
                "summary": { "overall": overall, "per_site": per_site },
                "tiltyard": { "left_out": report.left_out, "notes": report.notes },
            }),
        ]);
        write_whole(&folder.join(LOG_FILE), log(&now, report).as_bytes())?;
        write_json(&folder.join(SUMMARY_FILE), &summary)
    }

    fn write_task(
        &self,
        folder: &Path,
        task: &Task,
        status: Status,
        detail: Value,
    ) -> Result<(), AppError> {
        let head = json!({
            "task_id": number(&task.id),
            "intent_template_id": task.covers.first().map_or(-1, |&id| i64::from(id)),
            "sites": task.sites,
            "task_revision": evaluators(task).next().map(|first| first.task_revision),
            "status": word(status),
            "score": score(status),
        });
        write_json(&folder.join(RESULT_FILE), &joined([head, detail, self.json()]))
    }

    fn json(&self) -> Value {
        json!({
            "webarena_verified_version": SCORER,
            "webarena_verified_evaluator_checksum": "none: scored by Tiltyard, not by upstream's code",
            "webarena_verified_data_checksum": self.data_checksum.as_deref().unwrap_or("unknown"),
        })
    }
}

/// Whether a file of results is one that Tiltyard wrote, in any version.
pub(super) fn is_ours(path: &Path) -> bool {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let stamp = serde_json::from_str::<Value>(&text).unwrap_or_default();
    let stamp = stamp["webarena_verified_version"].as_str().unwrap_or_default();
    text.starts_with(LOG_OPENING) || stamp.starts_with("tiltyard-")
}

pub(super) fn write_json(path: &Path, value: &Value) -> Result<(), AppError> {
    write_whole(path, format!("{value:#}\n").as_bytes())
}

fn task_result(task: &Task, status: Status, faults: Vec<String>) -> TaskResult {
    let mut sites = task.sites.clone();
    sites.sort();
    TaskResult { task: task.id.clone(), status: word(status), faults, sites: sites.join("-") }
}

fn evaluator_result(evaluator: &VerifiedEvaluator, done: &Evaluation) -> Value {
    let assertion = |(name, line): &(String, String)| json!({ "assertion_name": name, "status": word(done.status), "assertion_msgs": [line] });
    let assertions: Vec<_> = done.faults.iter().map(assertion).collect();
    let error = done.faults.first().filter(|_| done.status == Status::Error);
    json!({
        "evaluator_name": evaluator.definition.get("evaluator"),
        "status": word(done.status),
        "score": score(done.status),
        "actual": done.actual,
        "actual_normalized": done.actual_normalized,
        "expected": done.expected,
        "assertions": (!assertions.is_empty()).then_some(assertions),
        "error_msg": error.map(|(_, line)| line),
        "should_not_exist": evaluator.definition.get("should_not_exist"),
    })
}

fn having<'a>(results: &[&'a TaskResult], status: Status) -> Vec<&'a TaskResult> {
    results.iter().copied().filter(|result| result.status == word(status)).collect()
}

fn counts(results: &[&TaskResult]) -> Value {
    let count = |status| having(results, status).len();
    json!({
        "total": results.len(),
        "success_count": count(Status::Success),
        "failure_count": count(Status::Failure),
        "error_count": count(Status::Error),
        "failed_or_error_count": results.len() - count(Status::Success),
    })
}

fn ids(results: &[&TaskResult]) -> Value {
    let ids = |status| Vec::from_iter(having(results, status).iter().map(|it| number(&it.task)));
    json!({
        "success_task_ids": ids(Status::Success),
        "failed_task_ids": ids(Status::Failure),
        "error_task_ids": ids(Status::Error),
    })
}

fn log(now: &str, report: &Report) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut lines = vec![format!("{LOG_OPENING} {version} at {now}, not by upstream's code.\n")];
    for TaskResult { task, status, faults, .. } in &report.results {
        lines.push(format!("Task {task}: {status}"));
        lines.extend(faults.iter().map(|fault| format!("  {}", fault.replace('\n', " "))));
    }
    let left_out = |LeftOut { task, why }: &LeftOut| format!("Task {task}: left out ({why})");
    lines.extend(report.left_out.iter().map(left_out));
    lines.push(format!("\n{}", report.totals()));
    lines.extend(report.notes.iter().cloned());
    lines.join("\n") + "\n"
}

fn joined<const N: usize>(objects: [Value; N]) -> Value {
    let fields = objects.into_iter().filter_map(|object| match object {
        Value::Object(fields) => Some(fields),
        _ => None,
    });
    Value::Object(fields.flatten().collect())
}

fn number(id: &str) -> Value {
    id.parse::<u64>().map_or_else(|_| id.into(), Value::from)
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Success => "success",
        Status::Failure => "failure",
        Status::Error => "error",
    }
}

fn score(status: Status) -> f64 {
    f64::from(status == Status::Success)
}
