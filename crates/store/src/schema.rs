//! Opening the database: telling ours from others, and bringing it to the present format.

use std::{fs, path::Path, time::Duration};

use rusqlite::{Connection, MAIN_DB, OpenFlags, Params, backup::Progress, config::DbConfig};
use rusqlite_migration::{M, Migrations};

use crate::{StoreError, columns::now_ms, files::sync_folder, owner};

pub(crate) const DATABASE: &str = "tiltyard.db";
pub(crate) const BACKUPS: &str = "backups";

/// The format's version is how many of these a database has had.
const MIGRATIONS: [&str; 5] = [
    include_str!("../migrations/0001_attempts.sql"),
    include_str!("../migrations/0002_conduct.sql"),
    include_str!("../migrations/0003_review.sql"),
    include_str!("../migrations/0004_studies.sql"),
    include_str!("../migrations/0005_agents.sql"),
];

pub(crate) const FORMAT: u32 = MIGRATIONS.len() as u32;

pub(crate) const APPLICATION_ID: i64 = 0x5449_4c54;

/// How long to wait for another process's transaction.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// The caller holds the folder's opening lock, or has the folder open already.
pub(crate) fn open_writer(data: &Path) -> Result<Connection, StoreError> {
    open_at_version(data, &MIGRATIONS)
}

pub(crate) fn open_reader(data: &Path) -> rusqlite::Result<Connection> {
    let connection = connect(data)?;
    connection.pragma_update(None, "query_only", true)?;
    Ok(connection)
}

/// The format of the folder's database, if it has one and that is sound. Nothing is written.
pub fn examine(data: &Path) -> Result<Option<u32>, StoreError> {
    let path = data.join(DATABASE);
    let examine = || {
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        let (found, known) = (version(&connection, data)?, i64::from(FORMAT));
        if found > known {
            return Err(StoreError::Newer { path: path.clone(), found, known });
        }
        let faults = "SELECT * FROM pragma_integrity_check WHERE integrity_check <> 'ok'
            UNION ALL SELECT 'a row of ' || \"table\" || ' refers to one of ' || parent ||
              ' that is missing' FROM pragma_foreign_key_check LIMIT 1";
        match texts(&connection, faults, [])?.pop() {
            Some(cause) => Err(StoreError::Damaged { path: path.clone(), cause }),
            None => Ok(Some(found as u32).filter(|format| *format > 0)),
        }
    };
    if path.exists() { examine().map_err(|error| error.at(&path)) } else { Ok(None) }
}

/// Brings a database outside any data folder to that format, and leaves foreign keys off.
pub(crate) fn upgrade(connection: &mut Connection, format: u32) -> Result<(), StoreError> {
    migrate(connection, &MIGRATIONS[..format as usize])
}

/// The first column of a query.
pub(crate) fn texts(
    db: &Connection,
    sql: &str,
    params: impl Params,
) -> rusqlite::Result<Vec<String>> {
    db.prepare(sql)?.query_map(params, |row| row.get(0))?.collect()
}

fn connect(data: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(data.join(DATABASE))?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

fn open_at_version(data: &Path, migrations: &[&str]) -> Result<Connection, StoreError> {
    let mut connection = connect(data)?;
    // Closing would otherwise write to a database that is about to be refused.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let (found, known) = (version(&connection, data)?, migrations.len() as i64);
    if found > known {
        return Err(StoreError::Newer { path: data.join(DATABASE), found, known });
    }
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 16777216",
    )?;
    if found < known {
        if found > 0 {
            back_up(&connection, data, found)?;
        }
        migrate(&mut connection, migrations)?;
    }
    connection.pragma_update(None, "foreign_keys", true)?;
    Ok(connection)
}

/// 0 for a new file.
fn version(connection: &Connection, data: &Path) -> Result<i64, StoreError> {
    let marks = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| <(i64, i64, i64)>::try_from(row),
    )?;
    match marks {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version @ 1.., _) => Ok(version),
        _ => Err(StoreError::Foreign { path: data.join(DATABASE) }),
    }
}

fn back_up(connection: &Connection, data: &Path, version: i64) -> Result<(), StoreError> {
    if owner::any_alive(data)? {
        return Err(StoreError::InUse { path: data.join(DATABASE) });
    }
    let folder = data.join(BACKUPS);
    // A copy that is cut short must never pass for a backup.
    let draft = folder.join("unfinished");
    let copy = || {
        fs::create_dir_all(&folder).map_err(StoreError::disk(&folder))?;
        fs::remove_file(&draft).ok();
        connection.backup(MAIN_DB, &draft, None::<fn(Progress)>)?;
        let whole = folder.join(format!("tiltyard-v{version}-{}.db", now_ms()));
        let placed = fs::rename(&draft, whole).and_then(|()| sync_folder(&folder));
        placed.map_err(StoreError::disk(&folder))
    };
    copy().map_err(|error: StoreError| {
        fs::remove_file(&draft).ok();
        let path = data.join(DATABASE);
        match error.at(&path) {
            StoreError::Disk { cause, .. } => {
                let folder = folder.display();
                let cause = format!(
                    "it is upgraded only after a backup, and none can be made in {folder}: {cause}"
                );
                StoreError::Disk { path, cause }
            }
            other => other,
        }
    })
}

fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<(), StoreError> {
    // Rebuilding a table must not cascade, so references are checked afterwards instead.
    connection.pragma_update(None, "foreign_keys", false)?;
    let steps = migrations.iter().map(|sql| M::up(sql).foreign_key_check()).collect();
    Migrations::new(steps).to_latest(connection).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => StoreError::Refused(format!("the database could not be upgraded: {other}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Store;

    const NEXT: [&str; 2] = [MIGRATIONS[0], "ALTER TABLE runs ADD COLUMN note TEXT"];

    fn version_of(file: &Path) -> i64 {
        let connection = Connection::open(file).unwrap();
        connection.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
    }

    #[test]
    fn an_upgrade_takes_a_backup_first() {
        let data = tempfile::tempdir().unwrap();
        let old = open_at_version(data.path(), &NEXT[..1]).unwrap();
        old.execute("INSERT INTO tasks VALUES ('kept', '{}')", []).unwrap();
        assert!(!data.path().join("backups").exists());

        open_at_version(data.path(), &NEXT).unwrap();
        let backup = fs::read_dir(data.path().join("backups")).unwrap().next().unwrap().unwrap();
        assert_eq!((version_of(&backup.path()), version_of(&data.path().join(DATABASE))), (1, 2));
        let copy = Connection::open(backup.path()).unwrap();
        let kept: String = copy.query_row("SELECT revision FROM tasks", [], |r| r.get(0)).unwrap();
        assert_eq!(kept, "kept");
    }

    #[test]
    fn a_failed_upgrade_changes_nothing() {
        let data = tempfile::tempdir().unwrap();
        let old = open_at_version(data.path(), &NEXT[..1]).unwrap();
        open_at_version(data.path(), &[NEXT[0], "DROP TABLE steps; nonsense"]).unwrap_err();
        assert_eq!(version_of(&data.path().join(DATABASE)), 1);
        assert!(old.table_exists(None::<&str>, "steps").unwrap());
    }

    #[test]
    fn no_upgrade_happens_under_a_running_tiltyard() {
        let data = tempfile::tempdir().unwrap();
        let _running = Store::open(data.path()).unwrap();
        let next = [&MIGRATIONS[..], &["CREATE TABLE later (x)"]].concat();
        let error = open_at_version(data.path(), &next).unwrap_err();
        assert!(matches!(error, StoreError::InUse { .. }), "{error}");
    }
}
