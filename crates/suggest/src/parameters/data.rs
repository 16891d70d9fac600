//! A site's data, and the search for a value in it.

use serde::Serialize;
use serde_json::Value;
use tiltyard_data::{ColumnKind, DataColumn, DataTable, DatabaseKind};
use tiltyard_model::{Rows, WorldQuery};
use tiltyard_task::slots::{self, Variables};
use ts_rs::TS;
use utoipa::ToSchema;

use super::forms::{forms, is_amount};

pub struct Data<'a> {
    pub tables: &'a [DataTable],
    /// Absent for the built-in sites, the only ones that a draw can query.
    pub dialect: Option<DatabaseKind>,
    pub source: &'a dyn WorldQuery,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct Sighting {
    pub table: String,
    pub column: String,
    /// How many rows have the value there.
    pub rows: u32,
}

/// One way to read a column, such as cents as dollars.
#[derive(Debug, Clone)]
pub(super) struct Reading {
    pub sql: String,
    pub sort: ReadingSort,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ReadingSort {
    Stored,
    Dollars,
    Tenths,
    Day,
    Month,
    Spaced,
}

/// Far below any database's limit on the arms of a union.
const ARMS: usize = 60;

pub(super) fn is_numeric(column: &DataColumn) -> bool {
    matches!(column.kind, ColumnKind::Integer | ColumnKind::Decimal)
}

pub(super) fn count_in(cell: &Value) -> u32 {
    slots::plain(cell).and_then(|text| text.parse().ok()).unwrap_or_default()
}

/// What [`Data::holds`] takes.
pub(super) fn arguments(value: &Value) -> Variables {
    let mut all = Variables::from_iter([("text".to_owned(), slots::plain(value).into())]);
    for form in
        forms("it", value).into_iter().filter(|it| ["number", "date", "month"].contains(&it.sort))
    {
        all.insert(form.sort.to_owned(), form.value);
    }
    all
}

impl Data<'_> {
    pub(super) fn kind(&self) -> DatabaseKind {
        self.dialect.unwrap_or(DatabaseKind::Sqlite)
    }

    pub(super) fn ask(&self, sql: &str, arguments: &Variables) -> Result<Rows, String> {
        self.source.query(sql, arguments).map_err(|error| error.to_string())
    }

    pub fn table(&self, name: &str) -> Result<&DataTable, String> {
        let found = self.tables.iter().find(|table| table.name == name);
        found.ok_or_else(|| format!("the site has no table `{name}`"))
    }

    pub(super) fn column<'t>(table: &'t DataTable, name: &str) -> Result<&'t DataColumn, String> {
        let found = table.column(name).filter(|column| Self::is_readable(column));
        found.ok_or_else(|| format!("`{}` has no column `{name}` that can be read", table.name))
    }

    fn is_readable(column: &DataColumn) -> bool {
        !column.is_secret && !column.name.contains("password")
    }

    /// Those that may hold what a page shows. The built-in sites keep no text as bytes.
    pub(super) fn columns<'t>(&self, table: &'t DataTable) -> Vec<&'t DataColumn> {
        let has_text = |it: &DataColumn| self.dialect.is_some() || it.kind != ColumnKind::Bytes;
        table.columns.iter().filter(|it| Self::is_readable(it) && has_text(it)).collect()
    }

    pub(super) fn as_text(&self, sql: &str) -> String {
        match self.kind() {
            DatabaseKind::Mysql => format!("CONVERT({sql} USING utf8mb4)"),
            _ => format!("CAST({sql} AS TEXT)"),
        }
    }

    /// `lead` goes before the column's name, as `p.` does.
    pub(super) fn readings(&self, lead: &str, column: &DataColumn) -> Vec<Reading> {
        use ReadingSort::{Day, Dollars, Month, Spaced, Stored, Tenths};
        let (sql, name) = (format!("{lead}{}", column.sql_name), &column.name);
        let text = if self.dialect.is_some() { self.as_text(&sql) } else { sql.clone() };
        let mut all = match column.kind {
            ColumnKind::Integer if name.ends_with("cents") => {
                vec![(format!("{sql} / 100.0"), Dollars)]
            }
            ColumnKind::Integer if name.ends_with("tenths") => {
                vec![(format!("{sql} / 10.0"), Tenths)]
            }
            kind if kind == ColumnKind::Time || name.ends_with("_at") && !is_numeric(column) => {
                vec![
                    (format!("substr({text}, 1, 10)"), Day),
                    (format!("substr({text}, 1, 7)"), Month),
                ]
            }
            ColumnKind::Bytes => vec![(format!("replace({text}, '_', ' ')"), Spaced)],
            _ => Vec::new(),
        };
        all.push((if column.kind == ColumnKind::Bytes { text } else { sql }, Stored));
        all.into_iter().map(|(sql, sort)| Reading { sql, sort }).collect()
    }

    /// A condition that the reading is the value of these [`arguments`], if it can be.
    pub(super) fn holds(
        &self,
        column: &DataColumn,
        reading: &Reading,
        arguments: &Variables,
    ) -> Option<String> {
        let sql = &reading.sql;
        let equals = |name: &str| arguments.contains_key(name).then(|| format!("{sql} = :{name}"));
        match (reading.sort, self.kind()) {
            (ReadingSort::Day, _) => equals("date"),
            (ReadingSort::Month, _) => equals("month"),
            _ if is_numeric(column) => equals("number"),
            (_, DatabaseKind::Sqlite) => Some(format!("{sql} = :text COLLATE NOCASE")),
            _ => Some(format!("lower({}) = lower(:text)", self.as_text(sql))),
        }
    }

    /// A condition that the column is the value or, if that is not a number, has it as a part.
    pub(super) fn has(
        &self,
        column: &DataColumn,
        arguments: &Variables,
        in_part: bool,
    ) -> Option<String> {
        let readings = self.readings("", column);
        let mut ways =
            Vec::from_iter(readings.iter().filter_map(|it| self.holds(column, it, arguments)));
        if in_part && !is_numeric(column) && !is_amount(&arguments["text"]) {
            let find = if self.kind() == DatabaseKind::Postgresql { "strpos" } else { "instr" };
            ways.push(format!(
                "{find}(lower({}), lower(:text)) > 0",
                self.as_text(
                    &readings
                        .iter()
                        .find(|it| it.sort == ReadingSort::Spaced)
                        .or(readings.last())?
                        .sql
                )
            ));
        }
        (!ways.is_empty()).then(|| ways.join(" OR "))
    }

    /// One count for each `FROM …` clause, in few queries: each is a command in a container.
    pub(super) fn counts(
        &self,
        clauses: &[String],
        arguments: &Variables,
    ) -> Result<Vec<u32>, String> {
        let mut counts = vec![0; clauses.len()];
        let arms = clauses
            .iter()
            .enumerate()
            .map(|(at, it)| format!("SELECT {at} AS place, count(*) AS total {it}"));
        for arms in Vec::from_iter(arms).chunks(ARMS) {
            for row in self.ask(&arms.join(" UNION ALL "), arguments)?.rows {
                if let Some(count) = counts.get_mut(count_in(&row[0]) as usize) {
                    *count = count_in(&row[1]);
                }
            }
        }
        Ok(counts)
    }

    /// The columns that have the value, in any case and as a date or amount in any form. Those
    /// where it names one row come first.
    pub fn sightings(&self, value: &Value, in_part: bool) -> Result<Vec<Sighting>, String> {
        let (arguments, mut places, mut clauses) = (arguments(value), Vec::new(), Vec::new());
        for table in self.tables.iter().filter(|table| in_part || !table.is_noise) {
            for column in self.columns(table) {
                if let Some(condition) = self.has(column, &arguments, in_part) {
                    places.push((table, column));
                    clauses.push(format!("FROM {} WHERE {condition}", table.sql_name));
                }
            }
        }
        let mut found = Vec::from_iter(places.into_iter().zip(self.counts(&clauses, &arguments)?));
        found.retain(|(_, rows)| *rows > 0);
        found.sort_by_key(|((table, column), rows)| {
            let is_name = ["name", "title"].iter().any(|it| column.name.ends_with(it));
            let is_pointed_at = self
                .tables
                .iter()
                .flat_map(|it| &it.foreign_keys)
                .any(|key| key.table == table.name);
            (*rows > 1, !is_name, !table.is_view, !is_pointed_at)
        });
        let sighting = |((table, column), rows): ((&DataTable, &DataColumn), u32)| Sighting {
            table: table.name.clone(),
            column: column.name.clone(),
            rows,
        };
        Ok(found.into_iter().map(sighting).collect())
    }
}
