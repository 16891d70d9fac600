//! Which rows changed. Triggers note how each row looked before it was touched; how it looks
//! afterwards is read when the changes are taken.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, config::DbConfig, params_from_iter};
use serde_json::{Map, Value};
use tiltyard_model::RowChange;

use super::sql_value;
use crate::HostError;

pub(super) struct Journal {
    /// The columns of each journalled table.
    tables: BTreeMap<String, Vec<String>>,
}

impl Journal {
    pub fn install(connection: &Connection) -> Result<Self, HostError> {
        // It has no constraint, since a statement's `OR REPLACE` also governs its triggers.
        connection.execute_batch("CREATE TABLE _journal (name TEXT, row INTEGER, old TEXT)")?;
        let journal = Self::of(connection)?;
        for (table, columns) in &journal.tables {
            connection.execute_batch(&triggers(table, columns))?;
        }
        Ok(journal)
    }

    /// For a database that has it installed.
    pub fn of(connection: &Connection) -> Result<Self, HostError> {
        let mut list = connection.prepare(
            "SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type = 'table'
             AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' ORDER BY name",
        )?;
        let found = list.query_map([], |row| <(String, bool)>::try_from(row))?;
        let mut tables = BTreeMap::new();
        for (table, without_rowid) in found.collect::<Result<Vec<_>, _>>()? {
            let mut info = connection.prepare("SELECT name, type FROM pragma_table_info(?)")?;
            let columns = info.query_map([&table], |row| <(String, String)>::try_from(row))?;
            let (columns, types): (Vec<_>, Vec<_>) = columns.collect::<Result<_, _>>()?;
            if without_rowid || types.iter().any(|kind| kind.eq_ignore_ascii_case("blob")) {
                return Err(HostError::World(format!(
                    "changes to the table `{table}` cannot be recorded. Give it a rowid and no \
                     blobs, or start its name with `_`"
                )));
            }
            tables.insert(table, columns);
        }
        Ok(Self { tables })
    }

    pub fn take(&self, connection: &Connection) -> Result<Vec<RowChange>, HostError> {
        let mut touched = connection.prepare_cached(
            "SELECT name, row, old, min(rowid) AS first FROM _journal
             GROUP BY name, row ORDER BY first",
        )?;
        let touched =
            touched.query_map([], |row| <(String, i64, Option<String>)>::try_from(row))?;
        let mut changes = Vec::new();
        for entry in touched {
            let (table, rowid, before) = entry?;
            let now = as_json("t", self.columns(&table)?);
            let after: Option<String> = connection
                .prepare_cached(&format!("SELECT {now} FROM {} t WHERE rowid = ?", name(&table)))?
                .query_row([rowid], |row| row.get(0))
                .optional()?;
            if before != after {
                changes.push(RowChange {
                    table,
                    rowid,
                    before: parse(before)?,
                    after: parse(after)?,
                });
            }
        }
        connection.execute("DELETE FROM _journal", [])?;
        Ok(changes)
    }

    pub fn apply(&self, connection: &Connection, changes: &[RowChange]) -> Result<(), HostError> {
        // What triggers and cascades did is among the changes already.
        let set_reactions = |on| {
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, on)?;
            connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, on)
        };
        set_reactions(false)?;
        let applied = self.write_rows(connection, changes);
        set_reactions(true)?;
        applied
    }

    fn write_rows(&self, connection: &Connection, changes: &[RowChange]) -> Result<(), HostError> {
        let transaction = connection.unchecked_transaction()?;
        for change in changes {
            self.columns(&change.table)?;
            let table = name(&change.table);
            let Some(row) = &change.after else {
                transaction
                    .execute(&format!("DELETE FROM {table} WHERE rowid = ?"), [change.rowid])?;
                continue;
            };
            let columns: String = row.keys().map(|column| format!(", {}", name(column))).collect();
            let slots = ", ?".repeat(row.len());
            let values = std::iter::once(change.rowid.into()).chain(row.values().map(sql_value));
            transaction.execute(
                &format!("INSERT OR REPLACE INTO {table} (rowid{columns}) VALUES (?{slots})"),
                params_from_iter(values),
            )?;
        }
        Ok(transaction.commit()?)
    }

    pub fn tables(&self) -> impl Iterator<Item = &String> {
        self.tables.keys()
    }

    pub fn columns(&self, table: &str) -> Result<&[String], HostError> {
        let columns = self.tables.get(table).map(Vec::as_slice);
        columns.ok_or_else(|| HostError::World(format!("this world has no table `{table}`")))
    }
}

fn triggers(table: &str, columns: &[String]) -> String {
    let (label, old) = (literal(table), as_json("OLD", columns));
    let was_there = format!("INSERT INTO _journal VALUES ({label}, OLD.rowid, {old});");
    let was_absent = format!("INSERT INTO _journal VALUES ({label}, NEW.rowid, NULL);");
    // An update can move a row to another rowid. If it does not, only its first entry counts.
    let bodies = [
        ("INSERT", was_absent.clone()),
        ("UPDATE", format!("{was_there} {was_absent}")),
        ("DELETE", was_there),
    ];
    let statements = bodies.map(|(event, body)| {
        let trigger = name(&format!("_journal_{event}_{table}"));
        format!("CREATE TRIGGER {trigger} AFTER {event} ON {} BEGIN {body} END;", name(table))
    });
    statements.concat()
}

/// SQL for the JSON text of `row`.
fn as_json(row: &str, columns: &[String]) -> String {
    let pairs = columns.iter().map(|column| format!("{}, {row}.{}", literal(column), name(column)));
    format!("json_object({})", pairs.collect::<Vec<_>>().join(", "))
}

fn parse(row: Option<String>) -> Result<Option<Map<String, Value>>, HostError> {
    let parsed = row.map(|text| serde_json::from_str(&text)).transpose();
    parsed.map_err(|error| HostError::World(format!("a changed row is not JSON: {error}")))
}

fn name(identifier: &str) -> String {
    format!("\"{}\"", identifier.replace('"', "\"\""))
}

fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
