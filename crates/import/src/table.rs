//! Tables of results. Each format becomes a [`Grid`] of text, whose cells are then read alike.

mod cells;
mod columns;
mod delimited;
mod json;
mod numbers;

use tiltyard_model::{ActorKind, ActorName, Verdict};
use tiltyard_task::{Place, Problem, Problems};

use self::{
    columns::{Column, Layout},
    numbers::Notation,
};
use crate::{
    Batch, NO_SUITE, ReadResult, consistency,
    text::{at_line, decode, quoted},
    unless_any,
};

const MOST_SUITES: usize = 100;

struct Grid {
    header: Row,
    rows: Vec<Row>,
    /// Spreadsheets separate by semicolons where the decimal mark is a comma.
    has_semicolons: bool,
    /// With rows that were left out.
    problems: Vec<Problem>,
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

pub(crate) fn read(name: &str, bytes: &[u8]) -> Result<Vec<Batch>, Problems> {
    let mut notes = Vec::new();
    let file = decode(name, bytes, &mut notes)?;
    if file.text.trim().is_empty() {
        return Err(file.place().problem("is empty").into());
    }
    let Grid { header, rows, has_semicolons, mut problems } =
        if json::is_json(&file.text) { json::grid(&file)? } else { delimited::grid(&file)? };
    let layout = Layout::of(&header.cells, &at_line(&file, header.line), &mut problems);
    let notation =
        |column| Notation::of(rows.iter().map(|row| layout.cell(row, column)), has_semicolons);
    let reader = Reader {
        seconds: notation(Column::Seconds),
        cost: notation(Column::Cost),
        layout: &layout,
    };
    notes.extend(layout.notes());
    if rows.iter().any(|row| reader.is_scripted(row)) {
        notes.push("Scripted attempts are not human data, so their actors count as agents.".into());
    }

    let mut batches: Vec<Batch> = Vec::new();
    for row in &rows {
        let Some(result) = reader.result(row, at_line(&file, row.line), &mut problems) else {
            continue;
        };
        let (suite, hash) = reader.suite(row);
        let at = batches.iter().position(|batch| batch.suite_hash == hash).unwrap_or(batches.len());
        if at == MOST_SUITES {
            return Err(result
                .place
                .problem(format!("names more than {MOST_SUITES} suites"))
                .into());
        }
        if at == batches.len() {
            batches.push(Batch { notes: notes.clone(), ..Batch::new(suite, &hash) });
        }
        batches[at].results.push(result);
    }
    for batch in &mut batches {
        problems.extend(consistency::conflicts(&batch.results));
        consistency::share_templates(&mut batch.results);
    }
    if batches.is_empty() && problems.is_empty() {
        problems.push(file.place().problem("has no results below its header"));
    }
    unless_any(problems, batches)
}

struct Reader<'a> {
    layout: &'a Layout,
    seconds: Notation,
    cost: Notation,
}

impl Reader<'_> {
    /// Every cell is read, so that all of a row's problems are told.
    fn result(&self, row: &Row, place: Place, problems: &mut Vec<Problem>) -> Option<ReadResult> {
        let contradiction = self.contradiction(row).map(|it| place.problem(it));
        problems.extend(contradiction.map(|it| it.hint("correct one, or remove its column")));
        let mut cells = RowReader { layout: self.layout, row, place: &place, problems };
        let name = cells.read(Column::Actor, cells::name);
        let kind = cells.read(Column::Kind, cells::kind);
        let task = cells.read(Column::Task, cells::id);
        let verdict = match self.is_undecided(row) {
            true => Some(Verdict::Undecided),
            false => cells.read(Column::Passed, cells::verdict),
        };
        let template = cells.read(Column::Template, cells::optional_id).flatten();
        let elapsed_ms =
            cells.read(Column::Seconds, |cell| self.seconds.milliseconds(cell)).flatten();
        // A table may have columns of these two names for ends of its own, so they never stop it.
        let steps =
            cells::id(self.layout.cell(row, Column::Steps)).ok().and_then(|it| it.parse().ok());
        let cost_usd = self.cost.amount(self.layout.cell(row, Column::Cost)).ok();
        let attempt = self.layout.cell(row, Column::Attempt).parse().ok();
        let participant =
            attempt.and_then(|_| cells::name(self.layout.cell(row, Column::Enrolment)).ok());
        let was_imported = self.layout.heading(Column::Attempt).is_some()
            && self.layout.cell(row, Column::Source) == "imported";
        let kind = kind.map(|kind| if self.is_scripted(row) { ActorKind::Agent } else { kind });
        let actor = ActorName { name: name?, kind: kind? };
        Some(ReadResult {
            place,
            actor,
            task: task?,
            template,
            verdict: verdict?,
            elapsed_ms,
            steps,
            cost_usd,
            attempt,
            participant,
            was_imported,
        })
    }

    fn is_scripted(&self, row: &Row) -> bool {
        cells::verdict(self.layout.cell(row, Column::Scripted)) == Ok(Verdict::Pass)
    }

    fn contradiction(&self, row: &Row) -> Option<String> {
        let [passed, verdict] =
            [Column::Passed, Column::Verdict].map(|it| self.layout.cell(row, it));
        let is_pass = |cell| cells::verdict(cell).ok().map(|it| it == Verdict::Pass);
        (is_pass(passed)? != is_pass(verdict)?).then(|| {
            format!("`passed` is {}, but `verdict` is {}", quoted(passed), quoted(verdict))
        })
    }

    /// `passed` can only say no, where a `verdict` beside it says that nobody knows.
    fn is_undecided(&self, row: &Row) -> bool {
        let verdict = |column| cells::verdict(self.layout.cell(row, column)).ok();
        verdict(Column::Verdict) == Some(Verdict::Undecided)
            && verdict(Column::Passed) != Some(Verdict::Pass)
    }

    /// A name alone does not say which tasks a suite has, but it keeps two suites apart.
    fn suite<'r>(&self, row: &'r Row) -> (&'r str, String) {
        match (self.layout.cell(row, Column::Suite), self.layout.cell(row, Column::SuiteHash)) {
            ("" | NO_SUITE, "") => (NO_SUITE, NO_SUITE.into()),
            (name, "") => {
                (name, format!("{NO_SUITE}:{}", cells::word(name).replace([' ', '-'], "_")))
            }
            ("", hash) => (hash, hash.into()),
            (name, hash) => (name, hash.into()),
        }
    }
}

struct RowReader<'a> {
    layout: &'a Layout,
    row: &'a Row,
    place: &'a Place,
    problems: &'a mut Vec<Problem>,
}

impl RowReader<'_> {
    /// Nothing if the cell has a problem, or the table lacks the column.
    fn read<T>(
        &mut self,
        column: Column,
        read: impl Fn(&str) -> Result<T, cells::Fault>,
    ) -> Option<T> {
        let heading = self.layout.heading(column)?;
        let cell = self.layout.cell(self.row, column);
        read(cell).map_err(|fault| self.problems.push(fault.at(self.place, heading, cell))).ok()
    }
}
