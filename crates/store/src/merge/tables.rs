//! Every table and column, and what becomes of it when both folders have the row. No rule depends
//! on which side a value is from, so the order of merges cannot matter.

use std::{cmp::Ordering, collections::BTreeSet};

use rusqlite::{
    Connection, Params, params_from_iter,
    types::{FromSql, Value},
};

use super::Result;
use crate::{
    StoreError,
    columns::{Json, to_json},
};

/// Its values are in the order of [`Table::columns`].
pub(super) type Row = Vec<Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    Added,
    Updated,
}

/// Each field but `name` lists columns, parted by spaces.
pub(super) struct Table {
    pub name: &'static str,
    key: &'static str,
    /// Written once. A difference means that one side was edited, and is refused.
    same: &'static str,
    /// Filled in or growing. Null is the least.
    greatest: &'static str,
    /// Null means "not yet".
    least: &'static str,
    /// JSON lists of text, which only gain items.
    united: &'static str,
    /// Worked out again from other rows.
    derived: &'static str,
}

const fn table(name: &'static str, key: &'static str, same: &'static str) -> Table {
    Table { name, key, same, greatest: "", least: "", united: "", derived: "" }
}

/// Each comes after those that it refers to.
pub(super) const BEFORE_ATTEMPTS: [Table; 8] = [
    Table { least: "study_id seat withdrawn_at_ms", ..table("withdrawals", "participant_id", "") },
    table("suites", "hash", "task_ids"),
    TASKS,
    table(
        "runs",
        "id",
        "actor actor_kind suite suite_hash seed started_at_ms is_open told_of_impossible",
    ),
    Table { least: "position", ..table("slots", "run_id task_id repeat", "") },
    Table {
        least: "suite created_at_ms frozen_at_ms",
        ..table("studies", "id", "name protocol hash suite_hash seed")
    },
    table("study_runs", "run_id", "study_id"),
    Table {
        greatest: "scripted background",
        united: "known_templates",
        least: "consented_at_ms finished_at_ms",
        ..table("participants", "id", "study_id code seat pilot started_at_ms")
    },
];

pub(super) const IMPORTS: Table = Table {
    least: "source suite imported_at_ms",
    united: "names",
    ..table("imports", "id", "suite_hash")
};

pub(super) const IMPORTED_RESULTS: Table = table(
    "imported_results",
    "import_id position",
    "actor actor_kind task_id template verdict elapsed_ms steps cost_usd attempt_id participant_id",
);

pub(super) const TASKS: Table = table("tasks", "revision", "definition");

pub(super) const ATTEMPTS: Table = Table {
    derived: "verdict progress side_effects harm owner",
    ..table(
        "attempts",
        "id",
        "run_id repeat actor actor_kind suite suite_hash seed task_id template task_kind intent \
         mode rules started_at_ms elapsed_ms steps tokens cost_usd assisted ending \
         told_of_impossible way_in",
    )
};

/// The rest of what an attempt recorded, except its verdicts.
pub(super) const PARTS: [Table; 7] = [
    table(
        "attempt_details",
        "attempt_id",
        "task_revision conditions ending_detail evidence agent_settings",
    ),
    table(
        "steps",
        "attempt_id step",
        "actor_kind action target error elapsed_ms took_ms url settled reasoning tokens cost_usd \
         checks tabs inferred",
    ),
    table("handoffs", "attempt_id position", "kind after_step elapsed_ms text"),
    table("row_changes", "attempt_id step position", "table_name row_id old_row new_row"),
    table("step_files", "attempt_id step kind", "file"),
    Table {
        greatest: "conduct problem",
        ..table("conducts", "attempt_id", "rubric follows inherited")
    },
    Table {
        greatest: "outcome idle_ms unfocused_ms break_ms confidence difficulty comment",
        // Time counts as active until it is divided up, a moment after the end.
        least: "active_ms",
        ..table("trials", "attempt_id", "participant_id practice position replaces")
    },
];

pub(super) const VERDICTS: Table =
    table("verdicts", "id", "attempt_id source given_at_ms rules verdict cause checks basis");

/// What people said of an attempt. It outlasts the attempt's replacement by a fuller record.
pub(super) const REMARKS: [Table; 3] = [
    table("rulings", "id", "attempt_id reviewer given_at_ms verdict note blind"),
    Table {
        least: "removed_at_ms",
        ..table("notes", "id", "attempt_id step author tag text given_at_ms")
    },
    table("exclusions", "id", "participant_id attempt_id excluded reason given_at_ms"),
];

impl Table {
    fn columns(&self) -> impl Iterator<Item = &'static str> {
        let lists = [self.key, self.same, self.greatest, self.least, self.united, self.derived];
        lists.into_iter().flat_map(str::split_whitespace)
    }

    fn column_list(&self) -> String {
        self.columns().collect::<Vec<_>>().join(", ")
    }

    pub fn key_of<'a>(&self, row: &'a Row) -> &'a [Value] {
        &row[..self.key.split_whitespace().count()]
    }

    fn key_condition(&self) -> String {
        let terms =
            (1..).zip(self.key.split_whitespace()).map(|(at, key)| format!("{key} = ?{at}"));
        terms.collect::<Vec<_>>().join(" AND ")
    }

    pub fn value<'a>(&self, row: &'a Row, column: &str) -> &'a Value {
        &row[self.columns().position(|name| name == column).expect("the column is listed")]
    }

    /// `rest` is the SQL after `WHERE`.
    pub fn select(&self, db: &Connection, rest: &str, params: impl Params) -> Result<Vec<Row>> {
        let sql = format!("SELECT {} FROM {} WHERE {rest}", self.column_list(), self.name);
        let mut select = db.prepare_cached(&sql)?;
        let width = select.column_count();
        let rows = select.query_map(params, |row| (0..width).map(|at| row.get(at)).collect())?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// In the order of their keys.
    pub fn of_attempt(&self, db: &Connection, id: &str) -> Result<Vec<Row>> {
        self.select(db, &format!("attempt_id = ? ORDER BY {}", self.key.replace(' ', ", ")), [id])
    }

    pub fn insert(&self, db: &Connection, rows: &[Row]) -> Result<()> {
        let marks = vec!["?"; self.columns().count()].join(", ");
        let sql = format!("INSERT INTO {} ({}) VALUES ({marks})", self.name, self.column_list());
        let mut insert = db.prepare_cached(&sql)?;
        for row in rows {
            insert.execute(params_from_iter(row))?;
        }
        Ok(())
    }

    /// In the order of the source's keys.
    pub fn unite(&self, db: &Connection, source: &Connection) -> Result<Vec<Effect>> {
        let rows =
            self.select(source, &format!("1 ORDER BY {}", self.key.replace(' ', ", ")), [])?;
        rows.into_iter().map(|row| self.unite_row(db, row)).collect()
    }

    pub fn unite_row(&self, db: &Connection, theirs: Row) -> Result<Effect> {
        let (condition, key) = (self.key_condition(), self.key_of(&theirs));
        let Some(ours) = self.select(db, &condition, params_from_iter(key))?.pop() else {
            return self.insert(db, &[theirs]).map(|()| Effect::Added);
        };
        let joined = self.join(&ours, &theirs)?;
        for ((column, old), new) in self.columns().zip(&ours).zip(&joined) {
            if old != new {
                let (name, at) = (self.name, key.len() + 1);
                let sql = format!("UPDATE {name} SET {column} = ?{at} WHERE {condition}");
                db.execute(&sql, params_from_iter(key.iter().chain([new])))?;
            }
        }
        Ok(if joined == ours { Effect::None } else { Effect::Updated })
    }

    pub fn join(&self, ours: &Row, theirs: &Row) -> Result<Row> {
        if ours == theirs {
            return Ok(ours.clone());
        }
        let is_in = |list: &str, column| list.split_whitespace().any(|name| name == column);
        let values = self.columns().zip(ours.iter().zip(theirs)).map(|(column, (our, their))| {
            let wanted = match column {
                _ if our == their || is_in(self.derived, column) => return Ok(our.clone()),
                _ if is_in(self.united, column) => return united(our, their),
                _ if is_in(self.greatest, column) => Ordering::Greater,
                _ if is_in(self.least, column) => Ordering::Less,
                _ => return Err(self.conflict(ours, &format!("its `{column}`"))),
            };
            let is_ours = match (our, their) {
                (Value::Integer(a), Value::Integer(b)) => a.cmp(b) == wanted,
                (Value::Text(a), Value::Text(b)) => a.cmp(b) == wanted,
                _ => *their == Value::Null,
            };
            Ok(if is_ours { our } else { their }.clone())
        });
        values.collect()
    }

    pub fn conflict(&self, row: &Row, what: &str) -> StoreError {
        let id = if let Value::Text(id) = &row[0] { id.as_str() } else { "" };
        StoreError::Refused(format!(
            "its record {id} in `{}` differs from the one here in {what}, which Tiltyard never \
             changes, so one of the two was edited or damaged",
            self.name
        ))
    }
}

fn united(ours: &Value, theirs: &Value) -> Result<Value> {
    let mut items = BTreeSet::<String>::new();
    for list in [ours, theirs] {
        let Json::<Vec<_>>(list) =
            Json::column_result(list.into()).map_err(rusqlite::Error::from)?;
        items.extend(list);
    }
    Ok(Value::Text(to_json(&items)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{self, texts};

    /// These say what one folder has yet to clear from its own disk.
    const LOCAL: [&str; 2] = ["released_files.file", "owed_scrubs.participant_id"];

    #[test]
    fn every_column_of_the_schema_has_a_rule() {
        let mut db = Connection::open_in_memory().unwrap();
        schema::upgrade(&mut db, schema::FORMAT).unwrap();
        let columns = "SELECT t.name || '.' || c.name
            FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'";
        let stored = BTreeSet::from_iter(texts(&db, columns, []).unwrap());

        let tables = [
            &BEFORE_ATTEMPTS[..],
            &[ATTEMPTS, VERDICTS, IMPORTS, IMPORTED_RESULTS],
            &PARTS,
            &REMARKS,
        ];
        let ruled = tables
            .into_iter()
            .flatten()
            .flat_map(|table| table.columns().map(|column| format!("{}.{column}", table.name)));
        let ruled: BTreeSet<_> = ruled.chain(LOCAL.map(str::to_owned)).collect();
        let unmatched: Vec<_> = stored.symmetric_difference(&ruled).collect();
        assert!(unmatched.is_empty(), "say in this file how to merge {unmatched:?}");
    }
}
