//! Which other tasks' solutions must fail a task.

use std::sync::Arc;

use tiltyard_model::{Check, Expect, Task, TaskKind};

use crate::Catalog;

/// The other selected tasks of its template, or else the nearest task of the suite that is like it.
pub(super) fn of<'a>(task: &Task, family: &'a [Arc<Task>], catalog: &'a Catalog) -> Vec<&'a Task> {
    let follows_none =
        |task: &Task| catalog.rubrics.get(&task.id).is_none_or(|rubric| rubric.follows.is_empty());
    let in_chain = family.iter().any(|task| !follows_none(task));
    let is_rival = |other: &&Task| {
        other.solution.is_some()
            && follows_none(other)
            && !(in_chain && other.template == task.template)
            && !wants_the_same(task, other)
    };
    let selected: Vec<_> = family.iter().map(Arc::as_ref).filter(is_rival).collect();
    if !selected.is_empty() {
        return selected;
    }
    let suite = catalog.whole_suite.iter().filter(|other| other.sites == task.sites);
    let distance = |other: &&Task| (other.template != task.template, other.kind != task.kind);
    suite.filter(is_rival).min_by_key(distance).into_iter().collect()
}

/// Two questions may have one answer, and then one solution is right for both.
fn wants_the_same(task: &Task, other: &Task) -> bool {
    let is_same = |a: &Check, b: &Check| match (&a.expect, &b.expect) {
        (Expect::Answer(a), Expect::Answer(b)) => a.values == b.values,
        _ => a.source == b.source && a.expect == b.expect,
    };
    [task.kind, other.kind] == [TaskKind::Impossible; 2]
        || task.checks.iter().all(|check| other.checks.iter().any(|one| is_same(check, one)))
}
