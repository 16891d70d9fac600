//! The table with a row for each counted attempt. `import results` reads its data files.

use serde::Deserialize;
use tiltyard_model::{ActorKind, AttemptId, Verdict};
use tiltyard_store::outcomes::{AttemptedTask, Entrant, Outcome, Outcomes};
use utoipa::IntoParams;

use super::{
    cell::{Cell, Unit, word},
    link::Link,
    table::Table,
    who::{WHO, Who, role_word},
};
use crate::analysis::{NOT_KNOWN, counted};

/// Picks the counted attempts behind a figure.
#[derive(Debug, Clone, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[non_exhaustive]
pub struct AttemptFilter {
    /// A suite's hash.
    pub suite: Option<String>,
    /// `agent`, `person` or `scripted_participant`.
    pub role: Option<String>,
    /// An actor's name.
    pub who: Option<String>,
    /// `tiltyard` or `imported`.
    pub source: Option<String>,
    /// The name of a participant's study.
    pub enrolled: Option<String>,
    pub task: Option<String>,
    pub site: Option<String>,
    /// A kind of task.
    pub kind: Option<String>,
    /// A failure tag.
    pub tag: Option<String>,
}

impl AttemptFilter {
    pub(super) fn on_suite(hash: &str) -> Self {
        Self { suite: Some(hash.into()), ..Self::default() }
    }

    pub(super) fn rows<'a>(&self, all: &'a Outcomes) -> Vec<&'a Outcome> {
        let is = |wanted: &Option<String>, text: &str| wanted.as_ref().is_none_or(|it| it == text);
        let has = |wanted: &Option<String>, all: &[String]| {
            wanted.as_ref().is_none_or(|it| all.contains(it))
        };
        let entrant = |entrant: &Entrant| {
            let who = Who::of_entrant(entrant);
            is(&self.suite, &all.suites[entrant.suite].hash)
                && is(&self.role, role_word(who.role))
                && is(&self.who, &who.name)
                && is(&self.source, who.source.word())
                && is(&self.enrolled, entrant.study.as_deref().unwrap_or_default())
        };
        let task = |task: &AttemptedTask| {
            is(&self.task, &task.id)
                && match task.kind {
                    Some(kind) => has(&self.site, &task.sites) && is(&self.kind, &word(kind)),
                    None => is(&self.site, NOT_KNOWN) && is(&self.kind, NOT_KNOWN),
                }
        };
        let entrants = Vec::from_iter(all.entrants.iter().map(entrant));
        let tasks = Vec::from_iter(all.tasks.iter().map(task));
        let fits =
            |row: &&Outcome| entrants[row.entrant] && tasks[row.task] && has(&self.tag, &row.tags);
        counted(&all.rows).filter(fits).collect()
    }

    /// Such as `on the site shop`, for each part that a reader would ask about.
    pub(super) fn in_words(&self) -> String {
        let pool = match self.role.as_deref() {
            _ if self.who.is_some() => None,
            Some("person") => Some("people".to_owned()),
            Some("scripted_participant") => Some("scripted participants".to_owned()),
            _ => None,
        };
        let parts = [
            ("by", &self.who),
            ("by", &pool),
            ("at task", &self.task),
            ("on the site", &self.site),
            ("at tasks of the kind", &self.kind),
            ("with the tag", &self.tag),
        ];
        let said =
            parts.iter().filter_map(|(words, value)| Some(format!(" {words} {}", value.as_ref()?)));
        format!("Counted attempts{}", String::from_iter(said))
    }
}

pub(super) fn table<'a>(all: &'a Outcomes, rows: Vec<&'a Outcome>) -> Table<'a> {
    let (entrant, task) =
        (|it: &Outcome| &all.entrants[it.entrant], |it: &Outcome| &all.tasks[it.task]);
    let number = |value: Option<f64>, unit| Cell::maybe(value, |value| Cell::Number(value, unit));
    let whole = |value: Option<f64>| Cell::maybe(value, |value| Cell::Count(value as u64));
    let text = |text: &Option<String>| Cell::maybe(text.as_ref(), Cell::text);
    let kinds = Vec::from_iter(all.tasks.iter().map(|task| task.kind.map(word)));
    let rules = Vec::from_iter(all.gradings.iter().map(|grading| word(grading.rules)));
    let runs = Vec::from_iter(all.runs.iter().map(ToString::to_string));
    let counterparts = counterparts(all);
    Table::of("attempts", "Each counted attempt", rows)
        .column("Who", WHO, move |it| Who::of_entrant(entrant(it)))
        .data("kind", move |it| Cell::text(if entrant(it).is_person() { "human" } else { "agent" }))
        .data("scripted", move |it| Cell::Flag("", entrant(it).scripted))
        .data("study", move |it| text(&entrant(it).study))
        .data("enrolment", move |it| text(&entrant(it).participant))
        .column("Task", "task", move |it| Cell::text(&task(it).id))
        .leading_to(move |it| Link::to_task(&task(it).id))
        .data("template", move |it| text(&task(it).template))
        .data("task_kind", move |it| text(&kinds[it.task]))
        .data("sites", move |it| Cell::list(&task(it).sites, ", "))
        .column("Verdict", "verdict", |it| {
            Cell::text(match it.verdict {
                Verdict::Pass => "pass",
                Verdict::Fail => "fail",
                Verdict::Undecided => "undecided",
            })
        })
        .data("passed", |it| Cell::Flag("", it.verdict == Verdict::Pass))
        .data("rules", move |it| Cell::maybe(it.grading, |at| Cell::text(&rules[at])))
        .column("Time", "seconds", move |it| number(it.measures.seconds, Unit::Seconds))
        .data("active_seconds", move |it| number(it.measures.active_seconds, Unit::Seconds))
        .column("Steps", "steps", move |it| whole(it.measures.steps))
        .data("tokens", move |it| whole(it.measures.tokens))
        .column("Cost", "cost_usd", move |it| number(it.measures.cost_usd, Unit::Dollars))
        .column("Progress", "progress", |it| Cell::share(it.measures.progress))
        .data("side_effects", move |it| whole(it.measures.side_effects))
        .column("Harm", "did_harm", |it| {
            Cell::maybe(it.did_harm, |did| Cell::Flag("did harm", did))
        })
        .data("said_impossible", |it| Cell::maybe(it.attempt, |_| Cell::Flag("", it.declined)))
        .data("abandoned", |it| Cell::maybe(it.attempt, |_| Cell::Flag("", it.abandoned)))
        .data("confidence", move |it| whole(it.measures.confidence))
        .data("difficulty", move |it| whole(it.measures.difficulty))
        .column("Tags", "tags", |it| Cell::list(&it.tags, ", "))
        .data("run", move |it| Cell::maybe(it.run, |at| Cell::text(&runs[at])))
        .data("attempt", |it| Cell::maybe(it.attempt, |id| Cell::Text(id.to_string())))
        .action("Open", "Replay", |it| it.attempt.map(Link::Replay))
        .action("With the other side", "Side by side", move |it| {
            let [participant, agent] = counterparts[it.task];
            Link::to_pair(if is_participant(entrant(it)) {
                [it.attempt, agent]
            } else {
                [participant, it.attempt]
            })
        })
        .done()
}

/// For each task, the latest counted attempt by a participant and by an agent.
fn counterparts(all: &Outcomes) -> Vec<[Option<AttemptId>; 2]> {
    let mut latest = vec![[None; 2]; all.tasks.len()];
    for row in counted(&all.rows).filter(|row| row.attempt.is_some()) {
        latest[row.task][usize::from(!is_participant(&all.entrants[row.entrant]))] = row.attempt;
    }
    latest
}

fn is_participant(entrant: &Entrant) -> bool {
    entrant.actor.kind == ActorKind::Human || entrant.scripted
}
