//! Which column is which.

use tiltyard_task::{Place, Problem, did_you_mean};
use unicode_normalization::UnicodeNormalization;

use super::Row;
use crate::text::{listed, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Actor,
    Kind,
    Task,
    Passed,
    Template,
    Seconds,
    Verdict,
    Steps,
    Cost,
    Suite,
    SuiteHash,
    Attempt,
    Scripted,
    Enrolment,
    Source,
}

/// Each column's own name, then the names that stand in for it where that one is absent.
const NAMES: [(Column, &[&str]); 15] = [
    (
        Column::Actor,
        &["actor", "actorname", "actorid", "participant", "participantid", "agent", "agentname"],
    ),
    (Column::Kind, &["kind", "actorkind", "actortype"]),
    (Column::Task, &["task", "taskid"]),
    (Column::Passed, &["passed", "pass", "success", "succeeded", "solved", "verdict", "result"]),
    (Column::Template, &["template", "templateid", "intenttemplateid"]),
    (
        Column::Seconds,
        &[
            "seconds",
            "secs",
            "secondss",
            "times",
            "timeseconds",
            "durations",
            "durationseconds",
            "elapsedseconds",
        ],
    ),
    (Column::Verdict, &["verdict"]),
    (Column::Steps, &["steps"]),
    (Column::Cost, &["costusd"]),
    (Column::Suite, &["suite"]),
    (Column::SuiteHash, &["suitehash"]),
    (Column::Attempt, &["attempt"]),
    (Column::Scripted, &["scripted"]),
    (Column::Enrolment, &["enrolment"]),
    (Column::Source, &["source"]),
];
/// The first so many of [`NAMES`].
pub(super) const REQUIRED: usize = 4;
pub(super) const WANTED: &str = "a table needs the columns `actor`, `kind`, `task` and `passed`";

/// A heading without its letter case, spacing and punctuation.
pub(super) fn key(heading: &str) -> String {
    heading.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_known(key: &str) -> bool {
    NAMES.iter().any(|(_, names)| names.contains(&key))
}

/// How many of the required columns a row would give as the header.
pub(super) fn required_in(cells: &[String]) -> usize {
    let keys: Vec<String> = cells.iter().map(|cell| key(cell)).collect();
    let is_there = |names: &[&str]| keys.iter().any(|key| names.contains(&key.as_str()));
    NAMES[..REQUIRED].iter().filter(|(_, names)| is_there(names)).count()
}

pub(super) struct Layout {
    headings: Vec<String>,
    found: Vec<(Column, usize)>,
}

impl Layout {
    /// A column that is missing or in doubt is left out, so that the others can still be checked.
    pub fn of(headings: &[String], place: &Place, problems: &mut Vec<Problem>) -> Self {
        let keys: Vec<String> = headings.iter().map(|heading| key(heading)).collect();
        let among = |names: &[&str]| -> Vec<usize> {
            (0..keys.len()).filter(|&at| names.contains(&keys[at].as_str())).collect()
        };
        let mut found = Vec::new();
        for (rank, &(column, names)) in NAMES.iter().enumerate() {
            let (name, exact) = (names[0], among(&names[..1]));
            match &(if exact.is_empty() { among(names) } else { exact })[..] {
                [] if rank < REQUIRED => problems.push(missing(name, headings, place)),
                [] => {}
                [at] => found.push((column, *at)),
                several => {
                    let one =
                        |&at: &usize| format!("{} (column {})", quoted(&headings[at]), at + 1);
                    let all: Vec<String> = several.iter().take(10).map(one).collect();
                    let message =
                        format!("{} could each be the column `{name}`", all.join(" and "));
                    problems.push(
                        place.problem(message).hint(format!("name just one of them `{name}`")),
                    );
                }
            }
        }
        Self { headings: headings.to_vec(), found }
    }

    pub fn heading(&self, column: Column) -> Option<&str> {
        Some(&self.headings[self.index(column)?])
    }

    /// Empty if the table or the row has none.
    pub fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.index(column).and_then(|at| row.cells.get(at)).map_or("", String::as_str)
    }

    /// Which columns stood in for others, and which were not read.
    pub fn notes(&self) -> Vec<String> {
        let stand_ins = NAMES.iter().filter_map(|&(column, names)| {
            let heading = self.heading(column).filter(|heading| key(heading) != names[0])?;
            Some(format!("The column {} was read as `{}`.", quoted(heading), names[0]))
        });
        let is_read = |at| self.found.iter().any(|&(_, it)| it == at);
        let unread =
            self.headings.iter().enumerate().filter(|(at, it)| !is_read(*at) && !it.is_empty());
        let unread: Vec<&String> = unread.map(|(_, heading)| heading).collect();
        let unread = (!unread.is_empty())
            .then(|| format!("Columns that were not read: {}.", listed(&unread)));
        stand_ins.chain(unread).collect()
    }

    fn index(&self, column: Column) -> Option<usize> {
        self.found.iter().find(|(it, _)| *it == column).map(|(_, at)| *at)
    }
}

fn missing(name: &str, headings: &[String], place: &Place) -> Problem {
    let others = headings.iter().map(String::as_str).filter(|heading| !is_known(&key(heading)));
    let hint = match did_you_mean(name, others) {
        Some(guess) => format!("{guess} If so, rename it"),
        None => WANTED.into(),
    };
    place.problem(format!("there is no column `{name}` among {}", listed(headings))).hint(hint)
}
