//! A report as HTML, and its tables as files. The app's page and a saved file are made of the same
//! sections, in which templates escape all text.

mod attempts;
mod cell;
mod chart;
mod conduct;
mod data;
mod files;
mod latex;
mod link;
mod methods;
mod paired;
mod rates;
mod results;
mod sheet;
mod studies;
mod table;
mod tasks;
mod who;

use std::path::Path;

use askama::Template;
use tiltyard_store::outcomes::Outcomes;

pub use self::{
    attempts::AttemptFilter,
    files::{TableFile, TableFormat, table_files},
    results::suite_heading,
};
use self::{chart::Chart, link::Linking, paired::Card, sheet::Sheet, table::Table};
use crate::analysis::{Analysis, Comparison};

/// Enough for a row for each of WebArena's tasks.
const MOST_ROWS: usize = 1000;

const STYLE: &str = concat!(
    include_str!("../../../ui/styles/tokens.css"),
    include_str!("../../../ui/report/paper.css"),
    include_str!("../../../ui/report/charts.css"),
    include_str!("../templates/file.css"),
);

/// The study and the run that a page is limited to, which its links keep.
#[derive(Debug, Clone, Copy)]
pub struct Limits<'a> {
    pub study: Option<&'a str>,
    pub run: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "file.html")]
struct File {
    title: String,
    made: String,
    sections: Sections,
}

#[derive(Template)]
#[template(path = "sections.html")]
struct Sections(Vec<Section>);

struct Section {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Template)]
#[template(path = "block.html")]
enum Block {
    Heading(String),
    Paragraph(String),
    Note(&'static str),
    Caution(String),
    Points(Vec<String>),
    Facts(Vec<(&'static str, String)>),
    Table(Sheet),
    Charts(Vec<Chart>),
    Card(Box<Card>),
    Verbatim(String),
    /// Hidden until its summary is clicked.
    Folded(String, Box<Block>),
}

/// A whole document, which loads nothing and has no script. `first` goes before all else.
pub fn file(analysis: &Analysis, first: Option<&Comparison>, made_at: &str) -> String {
    let mut sections = Vec::from_iter(first.map(|it| results::compared(it, None)));
    sections.extend(report(analysis, None));
    let title = match (&analysis.study, &analysis.run) {
        (Some(study), Some(run)) => format!("{study}, with the run {run}"),
        (Some(study), None) => study.clone(),
        (None, Some(run)) => format!("Run {run}"),
        (None, None) => "Results".into(),
    };
    let made = format!("Made by Tiltyard {} at {made_at}.", env!("CARGO_PKG_VERSION"));
    File { title, made, sections: Sections(sections) }.to_string()
}

/// The body of [`file`], with links into the app. `analysis` is of `all`.
pub fn page(analysis: &Analysis, all: &Outcomes, limits: Limits<'_>) -> String {
    let linking = Linking::within(limits.study, limits.run);
    Sections(report(analysis, Some((&linking, all)))).to_string()
}

/// For the app.
pub fn comparison(comparison: &Comparison) -> String {
    let linking = Linking::within(None, None);
    Sections(vec![results::compared(comparison, Some(&linking))]).to_string()
}

/// For the app: the counted attempts behind a figure.
pub fn attempt_list(all: &Outcomes, filter: &AttemptFilter, limits: Limits<'_>) -> String {
    let mut linking = Linking::within(limits.study, limits.run);
    if let Some(hash) = &filter.suite {
        linking = linking.on_suite(hash);
    }
    let listed = sheet(&attempts::table(all, filter.rows(all)), Some(&linking));
    let block = listed.map_or_else(|| Block::Paragraph("There are none.".into()), Block::Table);
    Sections(vec![Section { title: filter.in_words(), blocks: vec![block] }]).to_string()
}

fn report(analysis: &Analysis, app: Option<(&Linking, &Outcomes)>) -> Vec<Section> {
    let mut sections = Vec::from_iter(analysis.suites.iter().map(|it| results::section(it, app)));
    if sections.is_empty() {
        let blocks = vec![Block::Paragraph("No attempt has ended yet.".into())];
        sections.push(Section { title: "No results".into(), blocks });
    }
    sections.push(methods::section(analysis));
    sections
}

/// Absent if the table has no rows.
fn sheet(table: &Table<'_>, linking: Option<&Linking>) -> Option<Sheet> {
    (table.rows > 0).then(|| Sheet::of(table, MOST_ROWS, linking))
}

/// A report is for others to read, so it gives a path's last part alone.
fn suite_title(source: &str) -> &str {
    match source {
        "builtin" => "Tiltyard’s built-in suite",
        path => Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path),
    }
}
