//! The tables with a row for each task.

use std::collections::HashMap;

use tiltyard_model::{AttemptId, Verdict};
use tiltyard_store::outcomes::Outcomes;

use super::{
    cell::{Cell, word},
    link::Link,
    table::{Builder, Table},
};
use crate::analysis::{CohortRole, Passes, SuiteAnalysis, TaskFigures, counted};

/// By task, the latest failure by a person, and an agent's attempt to set beside it.
pub(super) type Examples<'a> = HashMap<&'a str, [Option<AttemptId>; 2]>;

pub(super) fn all(suite: &SuiteAnalysis) -> Table<'_> {
    figures("tasks", "Each task", &suite.tasks).done()
}

pub(super) fn suspects<'a>(suite: &'a SuiteAnalysis, examples: Examples<'a>) -> Table<'a> {
    let examples = std::rc::Rc::new(examples);
    let of = move |it: &&TaskFigures| examples.get(it.task.as_str()).copied().unwrap_or_default();
    let of_pair = of.clone();
    figures("suspect_tasks", "Suspect tasks: every person failed them", &suite.suspect_tasks)
        .action("A person’s", "Replay", move |it| of(it)[0].map(Link::Replay))
        .action("With an agent’s", "Side by side", move |it| Link::to_pair(of_pair(it)))
        .note(
            "The intent may be unclear or the check wrong, though one or two failures say little. \
             These tasks stay in every rate.",
        )
        .done()
}

/// For the suite's suspect tasks. An agent's pass is preferred, since it shows what the check wants.
pub(super) fn examples<'a>(suite: &'a SuiteAnalysis, all: &Outcomes) -> Examples<'a> {
    let mut examples: Examples<'a> =
        suite.suspect_tasks.iter().map(|it| (it.task.as_str(), [None; 2])).collect();
    if examples.is_empty() {
        return examples;
    }
    let is_suspect = |task: &tiltyard_store::outcomes::AttemptedTask| {
        all.suites[task.suite].hash == suite.suite_hash && examples.contains_key(task.id.as_str())
    };
    let suspect = Vec::from_iter(all.tasks.iter().map(is_suspect));
    for row in counted(&all.rows).filter(|row| suspect[row.task] && row.attempt.is_some()) {
        let Some([person, agent]) = examples.get_mut(all.tasks[row.task].id.as_str()) else {
            continue;
        };
        match CohortRole::of(&all.entrants[row.entrant]) {
            CohortRole::Person if row.verdict == Verdict::Fail => *person = row.attempt,
            CohortRole::Agent if agent.is_none() || row.verdict == Verdict::Pass => {
                *agent = row.attempt
            }
            _ => {}
        }
    }
    examples
}

fn figures<'a>(
    name: &'static str,
    title: &'static str,
    tasks: &'a [TaskFigures],
) -> Builder<'a, &'a TaskFigures> {
    let passed = |it: Passes| if it.n == 0 { Cell::Empty } else { Cell::Fraction(it.passed, it.n) };
    Table::of(name, title, tasks)
        .column("Task", "task", |it| Cell::text(&it.task))
        .leading_to(|it| Link::to_task(&it.task))
        .data("template", |it| {
            Cell::maybe(Some(&it.template).filter(|it| !it.is_empty()), Cell::text)
        })
        .column("Intent", "intent", |it| Cell::maybe(it.intent.as_ref(), Cell::text))
        .column("Sites", "sites", |it| Cell::list(&it.sites, ", "))
        .column("Kind", "kind", |it| Cell::maybe(it.kind, |kind| Cell::text(word(kind))))
        .column("People passed", "humans_passed humans_n", move |it| passed(it.humans))
        .column("Scripted (not human data)", "scripted_passed scripted_n", move |it| {
            passed(it.scripted)
        })
        .column("Agents passed", "agents_passed agents_n", move |it| passed(it.agents))
        .column("Undecided", "", |it| {
            Cell::Rare(it.humans.undecided + it.scripted.undecided + it.agents.undecided)
        })
        .data("humans_undecided", |it| it.humans.undecided)
        .data("scripted_undecided", |it| it.scripted.undecided)
        .data("agents_undecided", |it| it.agents.undecided)
}
