//! What the data browser asks of a site's data.

use serde_json::Value;
use tiltyard_data::DataColumn;
use tiltyard_model::Rows;
use tiltyard_task::{did_you_mean, slots::Variables};

use super::{
    Data,
    data::{arguments, is_numeric},
    facts::numbered,
};

/// The browser shows no more of a cell.
pub const LONGEST_CELL: usize = 300;

impl Data<'_> {
    /// Its error comes with a hint, if there is one.
    pub fn ask_for_author(&self, sql: &str, arguments: &Variables) -> Result<Rows, String> {
        self.ask(sql, arguments).map_err(|error| {
            let hint = match self.dialect {
                None => tiltyard_task::sql_hint(&error, sql, self.source),
                Some(_) => self.hint_of_names(sql, &error),
            };
            hint.map_or(error.clone(), |hint| format!("{error}\nHint: {hint}"))
        })
    }

    /// Each database complains in its own words, but all name what they did not find.
    fn hint_of_names(&self, sql: &str, error: &str) -> Option<String> {
        let code = super::sql::code(sql, self.kind());
        let names = Vec::from_iter(code.iter().filter_map(|token| token.name()));
        let own = self.tables.iter().filter(|table| names.contains(&table.name.as_str()));
        let columns = own.clone().flat_map(|table| &table.columns).map(|it| it.name.as_str());
        let known = Vec::from_iter(self.tables.iter().map(|it| it.name.as_str()).chain(columns));
        let is_blamed = |name: &str| {
            let starts = ['\'', '"', '.'].map(|mark| format!("{mark}{name}"));
            let is_quoted = |start: &String| {
                ["'", "\""].iter().any(|end| error.contains(&format!("{start}{end}")))
            };
            starts.iter().any(is_quoted) || error.contains(&format!(": {name}"))
        };
        let mut unwritten =
            own.filter(|table| is_blamed(&table.name) && table.sql_name.contains('.'));
        unwritten.next().map(|table| format!("write the table as {}", table.sql_name)).or_else(
            || {
                let mut unknown =
                    names.iter().filter(|name| is_blamed(name) && !known.contains(name));
                unknown.find_map(|name| did_you_mean(name, known.iter().copied()))
            },
        )
    }

    /// For each table in turn.
    pub fn row_counts(&self) -> Result<Vec<u32>, String> {
        let clauses = self.tables.iter().map(|table| format!("FROM {}", table.sql_name));
        self.counts(&Vec::from_iter(clauses), &Variables::new())
    }

    /// Some rows of a table and how many there are, or of those that a search found in a column.
    /// Long cells are cut, and secret ones are left out.
    pub fn page(
        &self,
        table: &str,
        found: Option<(&str, &str)>,
        range: std::ops::Range<usize>,
    ) -> Result<(Rows, u32), String> {
        let table = self.table(table)?;
        let (mut from, mut given) = (format!("FROM {}", table.sql_name), Variables::new());
        if let Some((column, value)) = found {
            given = arguments(&value.into());
            let condition = self.has(Self::column(table, column)?, &given, true);
            from += &format!(" WHERE {}", condition.as_deref().unwrap_or("1 = 0"));
        }
        let columns = self.columns(table);
        let cell = |column: &&DataColumn| match is_numeric(column) {
            true => column.sql_name.clone(),
            false => format!("substr({}, 1, {LONGEST_CELL})", self.as_text(&column.sql_name)),
        };
        let cells = Vec::from_iter(columns.iter().map(cell)).join(", ");
        let key = table.key().iter().filter_map(|name| Some(table.column(name)?.sql_name.as_str()));
        let order = Some(Vec::from_iter(key).join(", ")).filter(|key| !key.is_empty());
        let order = order.map(|key| format!(" ORDER BY {key}")).unwrap_or_default();
        let sql =
            format!("SELECT {cells} {from}{order} LIMIT {} OFFSET {}", range.len(), range.start);
        let typed = |(cell, column): (Value, &&DataColumn)| {
            if is_numeric(column) { numbered(cell) } else { cell }
        };
        let row = |row: Vec<Value>| row.into_iter().zip(&columns).map(typed).collect();
        let rows = self.ask(&sql, &given)?.rows.into_iter().map(row).collect();
        let columns = columns.iter().map(|column| column.name.clone()).collect();
        Ok((Rows { columns, rows }, self.counts(&[from], &given)?[0]))
    }
}
