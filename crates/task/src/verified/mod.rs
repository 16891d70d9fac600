//! WebArena-Verified's files: tasks, subsets, traces and output folders.

mod config;
mod folder;
mod subset;
mod task;
mod trace;

use std::borrow::Cow;

use serde_json::{Map, Value, json};
use tiltyard_model::{Expect, Task, VerifiedEvaluator};

pub(crate) use self::config::SiteUrls;
pub use self::folder::{CONFIG_FILE, HAR_FILE, OutputFolder, RESPONSE_FILE, Skipped, TaskFolder};
pub use self::subset::TASK_FILE;
pub(crate) use self::subset::{Subset, is_subset};
pub(crate) use self::task::{lone_check, read as read_task, task_type_of};
pub(crate) use self::trace::{read_inline as read_inline_trace, read_path as read_trace};
use crate::webarena::Placeholders;

/// A Verified task's evaluators, in order. Any other task has none.
pub fn evaluators(task: &Task) -> impl Iterator<Item = &VerifiedEvaluator> {
    task.checks.iter().filter_map(|check| match &check.expect {
        Expect::Verified(evaluator) => Some(evaluator),
        _ => None,
    })
}

fn evaluators_mut(task: &mut Task) -> impl Iterator<Item = &mut VerifiedEvaluator> {
    task.checks.iter_mut().filter_map(|check| match &mut check.expect {
        Expect::Verified(evaluator) => Some(evaluator),
        _ => None,
    })
}

/// Whether an entry of a task file is a Verified task. `None` if it is too broken to tell.
pub(crate) fn is_task(entry: &Value) -> Option<bool> {
    let has = |pointer| entry.pointer(pointer).is_some();
    if has("/eval/0/evaluator") {
        Some(true)
    } else if has("/eval/eval_types") || has("/start_url") {
        Some(false)
    } else {
        has("/start_urls").then_some(true)
    }
}

/// Gives the task its sites' addresses. Evaluators keep their placeholders, as upstream's do.
pub(crate) fn place(task: &mut Task, placeholders: &Placeholders) {
    task.start_urls.iter_mut().chain([&mut task.intent]).for_each(|text| placeholders.fill(text));
    evaluators_mut(task).for_each(|evaluator| place_evaluator(evaluator, placeholders));
}

pub(crate) fn place_evaluator(evaluator: &mut VerifiedEvaluator, placeholders: &Placeholders) {
    for (placeholder, url) in &mut evaluator.sites {
        url.clone_from(placeholder);
        placeholders.fill(url);
    }
}

/// The task as it is judged where its sites had these addresses. Others stay as they are.
pub(crate) fn moved<'a>(task: &'a Task, urls: &SiteUrls) -> Cow<'a, Task> {
    if urls.is_empty() {
        return Cow::Borrowed(task);
    }
    let mut task = task.clone();
    for evaluator in evaluators_mut(&mut task) {
        let sites = evaluator.sites.drain(..).flat_map(|(placeholder, url)| {
            let urls = urls.get(&placeholder).cloned().unwrap_or_else(|| vec![url]);
            urls.into_iter().map(move |url| (placeholder.clone(), url))
        });
        evaluator.sites = sites.collect();
    }
    Cow::Owned(task)
}

/// Evaluators are hashed as text, since in them `null` and `false` differ from an absent key.
pub(crate) fn hashable(tasks: &[Task]) -> Vec<Task> {
    let mut tasks = tasks.to_vec();
    for evaluator in tasks.iter_mut().flat_map(evaluators_mut) {
        let mut definition = json!(evaluator.definition);
        definition.sort_all_objects();
        evaluator.definition = Map::from_iter([("text".into(), definition.to_string().into())]);
    }
    tasks
}
