//! A way to read rows that the kit does not have.

use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Result};

/// The first column of every row.
pub fn column<T: FromSql>(db: &Connection, sql: &str, parameters: impl Params) -> Result<Vec<T>> {
    db.prepare_cached(sql)?.query_map(parameters, |row| row.get(0))?.collect()
}
