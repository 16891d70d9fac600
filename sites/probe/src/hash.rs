//! Fingerprints of a world's rows, which pin its data to a site's revision.

use rusqlite::Connection;
use sha2::{Digest, Sha256};
use tiltyard_kit::Sql;

/// One short hash of several tables' names and hashes, as [`crate::World::table_hashes`] lists them.
pub fn combined_hash(tables: impl IntoIterator<Item = (String, String)>) -> String {
    let hashes: String = tables.into_iter().map(|(_, hash)| hash).collect();
    hex::encode(&Sha256::digest(hashes)[..8])
}

/// Leaves out views, indexes for search, and the bookkeeping of the kit and of SQLite.
pub(crate) fn table_hashes(db: &Connection, prefix: &str) -> Vec<(String, String)> {
    let sql = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name GLOB ? || '*'
        AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' ORDER BY name";
    let mut statement = db.prepare(sql).unwrap();
    let tables = statement.query_map([prefix], |row| row.get::<_, String>(0)).unwrap();
    tables.map(Result::unwrap).map(|table| (table.clone(), hash(db, &table))).collect()
}

fn hash(db: &Connection, table: &str) -> String {
    let sql = r#"SELECT group_concat('"' || name || '"') FROM pragma_table_info(?)"#;
    let columns: String = db.value(sql, [table]).unwrap();
    let sql = format!("SELECT json_group_array(json_array({columns}) ORDER BY rowid) FROM {table}");
    hex::encode(Sha256::digest(db.value::<String>(&sql, []).unwrap()))
}
