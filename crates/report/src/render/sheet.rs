//! A table laid out for people, which HTML and LaTeX both set.

use askama::Template;

use super::{
    cell::{Cell, count},
    chart::Plot,
    link::Linking,
    table::{Column, Table},
};

#[derive(Template)]
#[template(path = "sheet.html")]
pub(super) struct Sheet {
    pub title: &'static str,
    pub heads: Vec<Head>,
    pub rows: Vec<Vec<Shown>>,
    /// Each with its number, from 1.
    pub footnotes: Vec<String>,
    pub notes: Vec<String>,
}

pub(super) struct Head {
    pub label: &'static str,
    pub holds_figures: bool,
    /// Of a column of plots.
    pub scale: Option<[&'static str; 3]>,
    pub groups: bool,
}

#[derive(Default)]
pub(super) struct Shown {
    pub words: String,
    pub marks: Vec<&'static str>,
    /// Their numbers.
    pub footnotes: Vec<usize>,
    pub address: Option<String>,
    pub plot: Option<Box<Plot>>,
    /// It is the same as in the row above, in a column that groups.
    pub repeats: bool,
}

impl Sheet {
    /// Columns with nothing in them are left out.
    pub fn of(table: &Table<'_>, most_rows: usize, linking: Option<&Linking>) -> Self {
        let shown = table.rows.min(most_rows);
        let mut sheet = Self {
            title: table.title,
            heads: Vec::new(),
            rows: (0..shown).map(|_| Vec::new()).collect(),
            footnotes: Vec::new(),
            notes: table.notes.iter().map(|note| (*note).into()).collect(),
        };
        for column in table.columns.iter().filter(|column| !column.label.is_empty()) {
            sheet.add(column, linking);
        }
        if shown < table.rows {
            let [shown, all] = [shown, table.rows].map(|rows| count(rows as u64));
            let cut =
                format!("These are the first {shown} of {all} rows. The exported tables have all.");
            sheet.notes.insert(0, cut);
        }
        sheet
    }

    fn add(&mut self, column: &Column<'_>, linking: Option<&Linking>) {
        let cell = |row| {
            let address = linking.and_then(|to| Some(to.address(column.link.as_ref()?(row)?)));
            match (column.cell)(row) {
                Cell::Action(_) if address.is_none() => (Cell::Empty, None),
                cell => (cell, address),
            }
        };
        let cells = Vec::from_iter((0..self.rows.len()).map(cell));
        if cells.iter().all(|(cell, _)| cell.is_empty()) {
            return;
        }
        self.heads.push(Head {
            label: column.label,
            holds_figures: cells.iter().any(|(cell, _)| cell.is_figure()),
            scale: cells.iter().find_map(|(cell, _)| match cell {
                Cell::Plot(plot) => Some(plot.scale()),
                _ => None,
            }),
            groups: column.groups,
        });
        for (row, (cell, address)) in cells.into_iter().enumerate() {
            let (words, marks) = (cell.words(), cell.marks());
            let above = row.checked_sub(1).and_then(|above| self.rows[above].last());
            let repeats =
                column.groups && above.is_some_and(|it| it.words == words && it.marks == marks);
            let texts = column.footnotes.iter().flat_map(|of| of(row));
            let footnotes = texts.map(|text| self.number_of(text)).collect();
            let plot = if let Cell::Plot(plot) = cell { Some(plot) } else { None };
            self.rows[row].push(Shown { words, marks, footnotes, address, plot, repeats });
        }
    }

    fn number_of(&mut self, footnote: String) -> usize {
        let known = self.footnotes.iter().position(|known| *known == footnote);
        1 + known.unwrap_or_else(|| {
            self.footnotes.push(footnote);
            self.footnotes.len() - 1
        })
    }
}

impl Head {
    fn class(&self) -> &'static str {
        match self {
            Self { scale: Some(_), .. } => "drawn",
            Self { holds_figures: true, .. } => "figure",
            Self { groups: true, .. } => "group",
            _ => "words",
        }
    }
}

impl Shown {
    pub fn footnote_numbers(&self) -> String {
        let mut numbers = self.footnotes.clone();
        numbers.sort_unstable();
        Vec::from_iter(numbers.iter().map(usize::to_string)).join(",")
    }
}
