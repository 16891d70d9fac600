//! What must hold between the results of a batch. Each conflict is told once.

use std::collections::{HashMap, HashSet};

use tiltyard_task::Problem;
use unicode_normalization::UnicodeNormalization;

use crate::{ReadResult, text::quoted};

pub(crate) fn conflicts(results: &[ReadResult]) -> Vec<Problem> {
    let kinds = disagreements(results, |it| Some((it.actor.name.clone(), it.actor.kind))).map(
        |(first, it)| {
            let message = format!("{} is both a human and an agent", quoted(&it.actor.name));
            conflict(first, it, &message, "correct the kind, or give them different names")
        },
    );
    let templates = disagreements(results, |it| Some((it.task.clone(), it.template.as_ref()?)))
        .map(|(first, it)| {
            let message = format!("task {} is of two templates", quoted(&it.task));
            conflict(first, it, &message, "give each task an id that no other template uses")
        });
    let actors = spellings(results, "actor", |it| &it.actor.name);
    let tasks = spellings(results, "task", |it| &it.task);
    kinds.chain(templates).chain(actors).chain(tasks).collect()
}

/// A template that any result gives for a task holds for all results of that task.
pub(crate) fn share_templates(results: &mut [ReadResult]) {
    let given = results.iter().filter_map(|it| Some((it.task.clone(), it.template.clone()?)));
    let templates: HashMap<String, String> = given.collect();
    for result in results.iter_mut().filter(|result| result.template.is_none()) {
        result.template = templates.get(&result.task).cloned();
    }
}

/// Names that differ only as a slip of the hand would, and would be counted apart.
fn spellings(results: &[ReadResult], what: &str, name: fn(&ReadResult) -> &String) -> Vec<Problem> {
    let loosely = |name: &str| name.trim_end_matches('.').nfkc().collect::<String>().to_lowercase();
    let found = disagreements(results, |it| Some((loosely(name(it)), name(it))));
    let problem = |(first, it)| {
        let message =
            format!("{} may be the same {what} as {}", quoted(name(it)), quoted(name(first)));
        conflict(first, it, &message, "spell them alike if so, and more differently if not")
    };
    found.map(problem).collect()
}

/// The first result of a key, with the first that gives the key another value.
fn disagreements<'a, V: PartialEq>(
    results: &'a [ReadResult],
    entry: impl Fn(&'a ReadResult) -> Option<(String, V)>,
) -> impl Iterator<Item = (&'a ReadResult, &'a ReadResult)> {
    let (mut firsts, mut told) = (HashMap::<String, (&ReadResult, V)>::new(), HashSet::new());
    results.iter().filter_map(move |result| {
        let (key, value) = entry(result)?;
        match firsts.get(&key) {
            Some((first, known)) => {
                (*known != value && told.insert(key)).then_some((*first, result))
            }
            None => {
                firsts.insert(key, (result, value));
                None
            }
        }
    })
}

fn conflict(first: &ReadResult, second: &ReadResult, message: &str, hint: &str) -> Problem {
    let other = first.place.line.map_or(String::new(), |line| format!(" (see line {line})"));
    second.place.problem(format!("{message}{other}")).hint(hint)
}
