//! Rows of a query as a table. Grids, reports and the dashboard all show one.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::{Connection, Params, Result, Row};
use tiltyard_kit::{Moment, Money, slug, thousands};

pub struct Column {
    /// Its name in SQL and in addresses.
    pub key: &'static str,
    pub label: &'static str,
    pub kind: Kind,
    /// The start of an address, and the column that ends it.
    link: Option<(&'static str, &'static str)>,
    /// A column of ids and their table, if this is the `name` there. Filtering that is faster.
    pub(super) names: Option<(&'static str, &'static str)>,
}

/// How a value is shown and filtered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Id,
    Text,
    /// Text of several sentences, which needs a wide column.
    Prose,
    /// Text that is never broken across lines.
    Code,
    /// Text for which this address suggests values.
    Suggested(&'static str),
    Choice(&'static [&'static str]),
    /// A choice among what this query gives.
    Lookup(&'static str),
    /// A choice that is shown as a badge.
    Status(&'static [&'static str]),
    Number,
    Money,
    Date,
    Time,
    /// `2026`, `2026-03` or `2026-03-18`.
    Period,
    Picture,
}

#[derive(Template)]
#[template(path = "parts/table.html")]
pub struct Table {
    label: &'static str,
    columns: &'static [Column],
    rows: Vec<Vec<Cell>>,
    /// For each column, where its heading leads and its `aria-sort`. Empty if nothing sorts.
    pub(super) sorts: Vec<(String, &'static str)>,
    /// Whether rows have checkboxes, for which the first column is the id.
    pub(super) is_selectable: bool,
    totals: Vec<String>,
}

impl HtmlSafe for Table {}

impl Column {
    pub const fn new(key: &'static str, label: &'static str, kind: Kind) -> Self {
        Self { key, label, kind, link: None, names: None }
    }

    pub const fn to(self, start: &'static str, id_key: &'static str) -> Self {
        Self { link: Some((start, id_key)), ..self }
    }

    pub const fn naming(self, id_key: &'static str, table: &'static str) -> Self {
        Self { names: Some((id_key, table)), ..self }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Prose | Kind::Code | Kind::Suggested(_))
    }

    fn class(&self) -> &'static str {
        match self.kind {
            Kind::Number | Kind::Money => "figure",
            Kind::Text | Kind::Suggested(_) => "text",
            Kind::Prose => "wordy",
            _ => "brief",
        }
    }

    /// The value is at `index`, and the end of its link after it.
    fn read(&self, row: &Row<'_>, index: usize) -> Result<Cell> {
        let mut cell = Cell::default();
        if row.get_ref(index)?.data_type() == rusqlite::types::Type::Null {
            return Ok(cell);
        }
        cell.text = match self.kind {
            Kind::Id => row.get::<_, i64>(index)?.to_string(),
            Kind::Number | Kind::Money => {
                cell.amount = row.get(index)?;
                self.figure(cell.amount)
            }
            Kind::Date => row.get::<_, Moment>(index)?.format("%b %-d, %Y"),
            Kind::Time => row.get::<_, Moment>(index)?.format("%b %-d, %Y %-I:%M %p"),
            Kind::Period => period(row.get(index)?),
            _ => row.get(index)?,
        };
        if let Some((start, _)) = self.link {
            cell.url = row.get::<_, Option<i64>>(index + 1)?.map(|id| format!("{start}{id}"));
        }
        Ok(cell)
    }

    /// Nothing, unless the column holds figures.
    pub(super) fn figure(&self, amount: i64) -> String {
        match self.kind {
            Kind::Money => Money(amount).to_string(),
            Kind::Number => thousands(amount),
            _ => String::new(),
        }
    }
}

impl Table {
    /// `from` is all that follows `SELECT columns FROM`.
    pub fn query(
        db: &Connection,
        label: &'static str,
        columns: &'static [Column],
        from: &str,
        parameters: impl Params,
    ) -> Result<Self> {
        let keys = columns.iter().flat_map(|it| [it.key, it.link.map_or("NULL", |(_, key)| key)]);
        let sql = format!("SELECT {} FROM {from}", keys.collect::<Vec<_>>().join(", "));
        let cells = |row: &Row<'_>| {
            columns.iter().enumerate().map(|(index, column)| column.read(row, index * 2)).collect()
        };
        let rows = db.prepare_cached(&sql)?.query_map(parameters, cells)?.collect::<Result<_>>()?;
        Ok(Self {
            label,
            columns,
            rows,
            sorts: Vec::new(),
            is_selectable: false,
            totals: Vec::new(),
        })
    }

    /// Adds a last row with the sum of each column of figures but the first.
    pub fn with_totals(mut self) -> Self {
        let sum = |index: usize| self.rows.iter().map(|row| row[index].amount).sum();
        let columns = self.columns.iter().enumerate().skip(1);
        self.totals = columns.map(|(index, column)| column.figure(sum(index))).collect();
        self
    }
}

#[derive(Default)]
struct Cell {
    text: String,
    url: Option<String>,
    amount: i64,
}

fn period(text: String) -> String {
    match (Moment::parse_date(&text), Moment::parse_date(&format!("{text}-01"))) {
        (Some(day), _) => day.to_string(),
        (_, Some(month)) => month.format("%B %Y"),
        _ => text,
    }
}
