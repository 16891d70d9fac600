//! Templates' tasks, put into the format of WebArena's harness as of its commit `f62e0b9`.

mod address;
mod answer;
mod eval;
mod page;
mod sites;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tiltyard_model::{Evidence, SuiteId, Task, TaskKind};

use self::eval::Eval;
use crate::{Export, TaskReport, file};

/// The suite that the tasks are from.
pub struct Origin<'a> {
    pub suite: &'a SuiteId,
    /// Each site's base URL, as the tasks have it.
    pub addresses: &'a BTreeMap<String, String>,
    pub built_in: &'a BTreeSet<String>,
}

pub struct Candidate<'a> {
    pub task: &'a Task,
    /// What its checks read before anything is done, as far as that is known.
    pub untouched: &'a Evidence,
    /// It goes on where an earlier task of its chain ended.
    pub continues_a_chain: bool,
}

/// With `partial`, a task that loses a deciding check is written too, if doing nothing still fails.
pub fn translate(candidates: &[Candidate], origin: &Origin, partial: bool) -> Export {
    let (mut entries, mut written, mut tasks) = (Vec::new(), Vec::new(), Vec::new());
    for candidate in candidates {
        let eval = Eval::of(candidate, origin);
        let left_out = reason_to_leave_out(candidate, &eval, partial);
        // The harness finds a task by its position, and files its results by its id.
        let task_id = left_out.is_none().then_some(entries.len());
        if let Some(task_id) = task_id {
            entries.push(entry(candidate.task, task_id, &eval, origin));
            written.push(candidate.task);
        }
        tasks.push(TaskReport {
            id: candidate.task.id.clone(),
            task_id: task_id.map(Value::from),
            left_out: left_out.map(str::to_owned),
            differences: eval.differences,
        });
    }
    Export { text: file::of_entries(&entries), tasks, advice: sites::advice(&written, origin) }
}

fn reason_to_leave_out(candidate: &Candidate, eval: &Eval, partial: bool) -> Option<&'static str> {
    // A page is not known to fail at first, but one of them must if they are all that decides.
    let pages_decide = eval.has_pages() && !eval.lost_a_deciding_check;
    if candidate.continues_a_chain {
        Some("it needs the world and the intents of the earlier tasks of its chain")
    } else if !eval.fails_doing_nothing && !pages_decide {
        Some("with the checks that the format can express, doing nothing could pass")
    } else if eval.lost_a_deciding_check && !partial {
        Some("a check that decides it is dropped, so a part of the work would pass")
    } else {
        None
    }
}

fn entry(task: &Task, task_id: usize, eval: &Eval, origin: &Origin) -> Value {
    let start_urls = task.start_urls.iter().map(|url| origin.written(url, task));
    json!({
        "sites": task.sites,
        "task_id": task_id,
        "require_login": !task.logins.is_empty(),
        "storage_state": sites::storage_state(&task.logins),
        "start_url": Vec::from_iter(start_urls).join(" |AND| "),
        "geolocation": task.geolocation,
        "intent_template": task.intent,
        "instantiation_dict": {},
        "intent": task.intent,
        "require_reset": task.kind == TaskKind::Change,
        "eval": eval.to_json(),
        "tiltyard": {
            "id": task.id,
            "template": task.template,
            "kind": task.kind,
            "logins": task.logins,
            "addresses": origin.fixed_addresses(task),
            "suite": origin.suite,
            "differences": eval.differences,
        },
    })
}
