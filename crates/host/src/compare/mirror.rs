//! A container site's rows in SQLite, so that its rules run as those of the built-in sites do, and
//! cost no exec.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use rusqlite::{Connection, params_from_iter};
use serde_json::{Map, Value};
use tiltyard_container::Contents;
use tiltyard_data::{ColumnKind, DataTable, DatabaseKind::Sqlite};
use tiltyard_model::{QueryError, Rows, WorldQuery};

use crate::world::{query, sql_value};

/// Each query has a limit too, but rules run for every changed row.
const RULES_TIME_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Mirror {
    contents: Arc<Contents>,
    deadline: Option<Instant>,
    /// With the tables that it has so far.
    db: Mutex<Option<(Connection, BTreeSet<String>)>>,
}

impl Mirror {
    pub fn of(contents: Arc<Contents>) -> Self {
        Self { contents, deadline: None, db: Mutex::default() }
    }

    pub fn for_rules(contents: Arc<Contents>) -> Self {
        Self { deadline: Some(Instant::now() + RULES_TIME_LIMIT), ..Self::of(contents) }
    }

    fn load(&self, db: &Connection, table: &DataTable) -> rusqlite::Result<()> {
        let columns: Vec<_> = table.columns.iter().filter(|column| !column.is_noise).collect();
        if columns.is_empty() {
            return Ok(());
        }
        let declared = columns.iter().map(|column| {
            let affinity = if column.kind == ColumnKind::Integer { "INTEGER" } else { "TEXT" };
            format!("{} {affinity}", Sqlite.quote(&column.name))
        });
        let (name, slots) = (Sqlite.quote(&table.name), vec!["?"; columns.len()].join(", "));
        let transaction = db.unchecked_transaction()?;
        db.execute(&format!("CREATE TABLE {name} ({})", Vec::from_iter(declared).join(", ")), [])?;
        let mut insert = db.prepare(&format!("INSERT INTO {name} VALUES ({slots})"))?;
        for row in self.contents.rows(&table.name) {
            let cell = |name| sql_value(row.get(name).unwrap_or(&Value::Null));
            insert.execute(params_from_iter(columns.iter().map(|column| cell(&column.name))))?;
        }
        if let Some(first) = table.key().first() {
            let index = Sqlite.quote(&format!("key of {}", table.name));
            db.execute(&format!("CREATE INDEX {index} ON {name} ({})", Sqlite.quote(first)), [])?;
        }
        transaction.commit()
    }
}

impl WorldQuery for Mirror {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            let seconds = RULES_TIME_LIMIT.as_secs();
            return Err(QueryError(format!("the rules ran for more than {seconds} s in all")));
        }
        let failed = |error| QueryError(format!("the site's rows could not be copied: {error}"));
        let mut opened = self.db.lock();
        let (db, loaded) = match &mut *opened {
            Some(open) => open,
            none => none.insert((Connection::open_in_memory().map_err(failed)?, BTreeSet::new())),
        };
        let text = sql.to_lowercase().replace("\"\"", "\"");
        for table in self.contents.tables().iter().filter(|table| !table.is_noise) {
            if !loaded.contains(&table.name) && text.contains(&table.name.to_lowercase()) {
                self.load(db, table).map_err(failed)?;
                loaded.insert(table.name.clone());
            }
        }
        query::run(db, sql, parameters)
    }
}
