//! Rebuilding a source's database in a scratch folder.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, config::DbConfig};

use super::damaged;
use crate::{
    StoreError,
    merge::Result,
    schema::{self, APPLICATION_ID, FORMAT, texts},
};

const COPY_TRIES: usize = 5;
const WAL_HEADER_BYTES: u64 = 32;

/// Gives it in the present format, and the format that it had.
pub(super) fn load(database: &Path, scratch: &Path) -> Result<(Connection, u32)> {
    let copy = scratch.join("source.db");
    copy_with_journal(database, &copy)?;

    let mut db = Connection::open(scratch.join("staged.db"))?;
    db.set_prepared_statement_cache_capacity(64);
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    db.execute_batch(
        "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cell_size_check = ON;
         PRAGMA ignore_check_constraints = ON",
    )?;
    db.execute("ATTACH ? AS source", [copy.to_string_lossy()])?;
    let format = format(&db)?;
    schema::upgrade(&mut db, format)?;
    for table in texts(&db, "SELECT name FROM main.sqlite_schema WHERE type = 'table'", [])? {
        copy_table(&db, &table)?;
    }
    db.execute_batch("DETACH source")?;
    if let Some(table) = texts(&db, "PRAGMA foreign_key_check", [])?.first() {
        return Err(damaged(format!("a row of `{table}` refers to one that is missing")));
    }
    schema::upgrade(&mut db, FORMAT)?;
    db.pragma_update(None, "foreign_keys", true)?;
    Ok((db, format))
}

pub(super) fn foreign() -> StoreError {
    StoreError::Refused("it is not a Tiltyard database".into())
}

fn format(db: &Connection) -> Result<u32> {
    let mark = |name| db.query_row(&format!("PRAGMA source.{name}"), [], |row| row.get(0));
    let (application, version): (i64, i64) = (mark("application_id")?, mark("user_version")?);
    match u32::try_from(version) {
        Ok(found @ 1..=FORMAT) if application == APPLICATION_ID => Ok(found),
        Ok(found @ 1..) if application == APPLICATION_ID => Err(StoreError::Refused(format!(
            "it was written by a newer Tiltyard (format {found}; this one reads up to {FORMAT}). \
             Upgrade Tiltyard"
        ))),
        _ => Err(foreign()),
    }
}

/// `table` is a name from our own schema.
fn copy_table(db: &Connection, table: &str) -> Result<()> {
    let kind = "SELECT type || wr FROM pragma_table_list(?) WHERE schema = ?";
    let columns = "SELECT name || iif(hidden, ' (computed)', '') FROM pragma_table_xinfo(?, ?)";
    // The kind comes first, so that a view is never looked into.
    for shape in [kind, columns] {
        if texts(db, shape, [table, "source"])? != texts(db, shape, [table, "main"])? {
            return Err(damaged(format!("`{table}` is not the table that Tiltyard makes")));
        }
    }
    let check = texts(db, &format!("PRAGMA source.quick_check({table})"), [])?;
    if let Some(problem) = check.iter().find(|line| *line != "ok") {
        return Err(damaged(problem.replace('\n', " ")));
    }
    let order = if table == "verdicts" { "ORDER BY rowid" } else { "" };
    let rows = format!("SELECT * FROM source.{table} NOT INDEXED WHERE 1 {order}");
    Ok(db.execute_batch(&format!("INSERT INTO main.{table} {rows}"))?)
}

/// A Tiltyard may be running there. A checkpoint may tear the copy of the database, but the
/// journal then still has those pages, unless it began anew meanwhile, which changes its header.
fn copy_with_journal(database: &Path, copy: &Path) -> Result<()> {
    let unreadable = |error| StoreError::Refused(format!("it cannot be copied ({error})"));
    let state = || -> io::Result<_> {
        let mut header = Vec::new();
        if let Some(journal) = open_journal(database)? {
            journal.take(WAL_HEADER_BYTES).read_to_end(&mut header)?;
        }
        let modified = header.is_empty().then(|| database.metadata()?.modified()).transpose()?;
        Ok((header, modified))
    };
    // Not `fs::copy`, which would make the copy of a read-only file read-only.
    let is_copied = || -> io::Result<bool> {
        let before = state()?;
        io::copy(&mut File::open(database)?, &mut File::create(copy)?)?;
        let mut journal_copy = File::create(journal_of(copy))?;
        if let Some(mut journal) = open_journal(database)? {
            io::copy(&mut journal, &mut journal_copy)?;
        }
        Ok(state()? == before)
    };
    for _ in 0..COPY_TRIES {
        if is_copied().map_err(unreadable)? {
            return Ok(());
        }
    }
    Err(StoreError::Refused("it keeps changing. Close Tiltyard there, or try again".into()))
}

fn open_journal(database: &Path) -> io::Result<Option<File>> {
    let path = journal_of(database);
    let opened =
        fs::metadata(&path).and_then(|it| it.is_file().then(|| File::open(&path)).transpose());
    opened.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

fn journal_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}
