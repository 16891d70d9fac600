//! Every table as a file. The names are the same whatever the results, so that a second export to a
//! folder leaves nothing of the first, such as the rows of someone who has withdrawn since.

use tiltyard_store::outcomes::Outcomes;

use super::{
    AttemptFilter, attempts, conduct, data, latex, paired, rates, studies, suite_heading,
    table::Table, tasks, who::Entry,
};
use crate::analysis::{Analysis, SuiteAnalysis};

/// `tables.tex` leaves out a longer table, which would take TeX minutes.
const MOST_SET_ROWS: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Csv,
    JsonLines,
    Latex,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct TableFile {
    pub name: String,
    pub rows: usize,
    pub text: String,
}

impl TableFormat {
    pub const ALL: [Self; 3] = [Self::Csv, Self::JsonLines, Self::Latex];
}

/// `analysis` is of `all`.
pub fn table_files(analysis: &Analysis, all: &Outcomes, format: TableFormat) -> Vec<TableFile> {
    let no_suite = [SuiteAnalysis::default()];
    let suites = if analysis.suites.is_empty() { &no_suite[..] } else { &analysis.suites };
    // For each name, the table of each suite.
    let mut groups: Vec<Vec<Table<'_>>> = Vec::new();
    for suite in suites {
        for (at, table) in of_suite(suite, all, format).into_iter().enumerate() {
            match groups.get_mut(at) {
                Some(group) => group.push(table),
                None => groups.push(vec![table]),
            }
        }
    }
    let captions = Vec::from_iter(suites.iter().map(caption));
    let mut files = Vec::from_iter(groups.iter().map(|tables| file(tables, &captions, format)));
    for of_studies in [studies::participation, studies::background, studies::exclusions] {
        files.push(file(&[of_studies(&analysis.studies)], &[String::new()], format));
    }
    if format == TableFormat::Latex {
        let set = files.iter().filter(|file| (1..=MOST_SET_ROWS).contains(&file.rows));
        let rows = set.clone().map(|file| file.rows).sum();
        let text = latex::document(set.map(|file| file.name.as_str()));
        files.push(TableFile { name: "tables.tex".into(), rows, text });
    }
    files
}

fn of_suite<'a>(
    suite: &'a SuiteAnalysis,
    all: &'a Outcomes,
    format: TableFormat,
) -> Vec<Table<'a>> {
    let (leading, participants) = Entry::all(&suite.cohorts);
    // A program can pick its rows by `role`, but a paper has no room for each participant's.
    let entries = match format {
        TableFormat::Latex => leading.clone(),
        _ => [leading.as_slice(), &participants].concat(),
    };
    let mut tables = vec![
        rates::rates(&leading),
        rates::by_rules(&entries),
        paired::differences(&suite.comparisons, &leading),
        paired::shares(&suite.comparisons),
        paired::flipped(&suite.comparisons),
        rates::by_site(&entries),
        rates::by_kind(&entries),
        rates::by_time(&entries),
        rates::repeats(&entries),
        conduct::effort(&entries),
        conduct::harm(&entries),
        conduct::impossible(&entries),
        conduct::false_give_ups(&entries),
        conduct::tags(&entries),
        tasks::suspects(suite, tasks::Examples::new()),
        tasks::all(suite),
        rates::participants(&participants),
        conduct::apart(&entries),
        conduct::conditions(&leading),
    ];
    for table in &mut tables {
        table.insert_constant(table.columns.len(), "suite_label", suite.label.as_deref());
    }
    tables.push(attempts::table(all, AttemptFilter::on_suite(&suite.suite_hash).rows(all)));
    for table in &mut tables {
        table.insert_constant(0, "suite", Some(&suite.suite));
        table.insert_constant(1, "suite_hash", Some(&suite.suite_hash));
        table.insert_constant(2, "seed", suite.seed.as_deref());
    }
    tables
}

fn caption(suite: &SuiteAnalysis) -> String {
    format!("{}. {}", suite_heading(suite), suite.label.as_deref().unwrap_or_default())
}

fn file(tables: &[Table<'_>], captions: &[String], format: TableFormat) -> TableFile {
    let set = |((table, caption), number): ((&Table<'_>, &String), usize)| {
        latex::table(table, caption.trim(), number)
    };
    let (ending, text) = match format {
        TableFormat::Csv => ("csv", data::csv(tables)),
        TableFormat::JsonLines => ("jsonl", data::json_lines(tables)),
        TableFormat::Latex => ("tex", tables.iter().zip(captions).zip(1..).map(set).collect()),
    };
    let rows = tables.iter().map(|table| table.rows).sum();
    TableFile { name: format!("{}.{ending}", tables[0].name), rows, text }
}
