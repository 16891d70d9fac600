//! A table of texts, as it was on the page.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::text::{clip, count, one_line};

const MOST_ROWS: usize = 20_000;
const MOST_CELL_TOKENS: usize = 400;

/// Every row has a cell for each column, and no two columns share a name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(headings: &[String], rows: &[Vec<String>]) -> Self {
        let width = rows.iter().map(Vec::len).fold(headings.len(), usize::max);
        let mut columns: Vec<String> = Vec::new();
        for index in 0..width {
            let heading = headings.get(index).map(|it| one_line(it)).unwrap_or_default();
            // The arrow of the sorted column would make it another column on the next page.
            let name = heading.trim_matches(|c| "▲▼△▽▴▾↑↓↕⇅ ".contains(c));
            columns.push(match name {
                "" => format!("column {}", index + 1),
                _ if columns.iter().any(|taken| taken == name) => format!("{name} {}", index + 1),
                _ => name.to_owned(),
            });
        }
        let cell = |row: &[String], index| row.get(index).map(|it: &String| one_line(it));
        let row =
            |row: &Vec<String>| (0..width).map(|it| cell(row, it).unwrap_or_default()).collect();
        Self { columns, rows: rows.iter().map(row).collect() }
    }

    pub fn of_records(records: &[Vec<(String, String)>]) -> Self {
        let mut columns: Vec<String> = Vec::new();
        for (name, _) in records.iter().flatten() {
            if !columns.contains(name) {
                columns.push(name.clone());
            }
        }
        let row = |record: &Vec<(String, String)>| -> Vec<String> {
            let cell =
                |column: &String| record.iter().find(|it| it.0 == *column).map(|it| it.1.clone());
            columns.iter().map(|column| cell(column).unwrap_or_default()).collect()
        };
        Self::new(&columns, &records.iter().map(row).collect::<Vec<_>>())
    }

    pub fn is_rectangular(&self) -> bool {
        self.rows.iter().all(|row| row.len() == self.columns.len())
    }

    /// Matches columns by name. A page that is saved twice counts once, but rows that only look
    /// alike are kept, since they may be different things.
    pub fn append(&mut self, more: Self, is_same_page: bool) -> Result<String, String> {
        if self.rows.len() + more.rows.len() > MOST_ROWS {
            return Err(format!("a table holds at most {MOST_ROWS} rows"));
        }
        let place_of = |columns: &[String], name: &str| {
            columns.iter().position(|known| known.eq_ignore_ascii_case(name))
        };
        let shared = more.columns.iter().filter(|it| place_of(&self.columns, it).is_some()).count();
        if shared == 0 && !self.rows.is_empty() && !more.rows.is_empty() {
            let (old, new) = (self.columns.join(", "), more.columns.join(", "));
            return Err(format!("that table has the columns {old}, not {new}; use another name"));
        }
        let old_width = self.columns.len();
        let mut places = Vec::new();
        for name in more.columns {
            places.push(place_of(&self.columns[..old_width], &name).unwrap_or_else(|| {
                self.columns.push(name);
                self.columns.len() - 1
            }));
        }
        let width = self.columns.len();
        self.rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let align = |cells: Vec<String>| {
            let mut row = vec![String::new(); width];
            places.iter().zip(cells).for_each(|(&place, cell)| row[place] = cell);
            row
        };
        let rows: Vec<Vec<String>> = more.rows.into_iter().map(align).collect();
        let known: HashSet<&Vec<String>> = self.rows.iter().collect();
        let repeats = rows.iter().filter(|row| known.contains(row)).count();
        let mut said = format!("Added {}.", count(rows.len(), "row"));
        // A lone row from another page may well be another thing.
        let may_be_repeat = rows.len() > usize::from(!is_same_page);
        if may_be_repeat && self.rows.windows(rows.len()).any(|run| run == rows) {
            said = "These very rows are in the table already, so none was added.".into();
        } else {
            if repeats > 0 {
                said += &format!(" {repeats} of them equal earlier rows; `distinct` drops such.");
            }
            self.rows.extend(rows);
        }
        Ok(format!("{said} The table has {}.", count(self.rows.len(), "row")))
    }

    /// By its name in any case, or by a part that only one name has.
    pub fn column(&self, name: &str) -> Result<usize, String> {
        let wanted = name.trim().trim_matches(['"', '\'', '`']).to_lowercase();
        let names: Vec<String> = self.columns.iter().map(|it| it.to_lowercase()).collect();
        let partly: Vec<usize> =
            (0..names.len()).filter(|&it| names[it].contains(&wanted)).collect();
        let only = (partly.len() == 1).then(|| partly[0]);
        names.iter().position(|it| *it == wanted).or(only).ok_or_else(|| {
            format!("`{}` is not one of the columns: {}", name.trim(), self.columns.join(", "))
        })
    }

    pub fn render(&self, most_rows: usize) -> String {
        let line = |cells: &Vec<String>| {
            let cells = cells.iter().map(|cell| clip(cell, MOST_CELL_TOKENS).replace('|', "\\|"));
            cells.collect::<Vec<_>>().join(" | ")
        };
        let rows = self.rows.iter().take(most_rows);
        let mut lines: Vec<String> = [&self.columns].into_iter().chain(rows).map(line).collect();
        let left = self.rows.len().saturating_sub(most_rows);
        if left > 0 {
            lines.push(format!("({})", count(left, "more row")));
        }
        lines.join("\n")
    }
}
