//! Deleting a participant's rows. What they leave on the disk is `scrub`'s to clear.

use std::collections::BTreeSet;

use rusqlite::Connection;

use crate::{StoreError, schema::texts};

const THEIR_ATTEMPTS: &str = "SELECT attempt_id FROM trials WHERE participant_id = ?1";

pub(crate) fn withdrawn(db: &Connection) -> Result<BTreeSet<String>, StoreError> {
    Ok(BTreeSet::from_iter(texts(db, "SELECT participant_id FROM withdrawals", [])?))
}

pub(crate) fn present(db: &Connection) -> Result<BTreeSet<String>, StoreError> {
    Ok(BTreeSet::from_iter(texts(db, "SELECT id FROM participants", [])?))
}

/// Refuses while an attempt of theirs runs, since its process would go on writing.
pub(crate) fn erase(db: &Connection, participant: &str) -> Result<u32, StoreError> {
    let running =
        format!("SELECT actor FROM attempts WHERE ending IS NULL AND id IN ({THEIR_ATTEMPTS})");
    if let Some(code) = texts(db, &running, [participant])?.first() {
        return Err(StoreError::Refused(format!(
            "`{code}` cannot be erased in the middle of a task, and nothing was changed. Withdraw \
             them in the window that they are using, or close it and try again"
        )));
    }
    db.execute("INSERT OR IGNORE INTO owed_scrubs VALUES (?)", [participant])?;
    delete_rows(db, participant)
}

/// Gives the number of their attempts. Foreign keys must be on, for they do most of the work.
pub(super) fn delete_rows(db: &Connection, participant: &str) -> Result<u32, StoreError> {
    let attempts = format!("DELETE FROM attempts WHERE id IN ({THEIR_ATTEMPTS})");
    let attempts = db.execute(&attempts, [participant])?;
    db.execute("DELETE FROM participants WHERE id = ?", [participant])?;
    delete_imported(db, participant)?;
    Ok(attempts as u32)
}

/// A folder may hold their rows of an exported table without ever having held them.
pub(crate) fn erase_imported(
    db: &Connection,
    withdrawn: &BTreeSet<String>,
) -> Result<(), StoreError> {
    for participant in withdrawn {
        if delete_imported(db, participant)? {
            db.execute("INSERT OR IGNORE INTO owed_scrubs VALUES (?)", [participant])?;
        }
    }
    Ok(())
}

fn delete_imported(db: &Connection, participant: &str) -> Result<bool, StoreError> {
    let rows =
        db.execute("DELETE FROM imported_results WHERE participant_id = ?", [participant])?;
    if rows > 0 {
        db.execute(
            "DELETE FROM imports WHERE id NOT IN (SELECT import_id FROM imported_results)",
            [],
        )?;
    }
    Ok(rows > 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema;

    /// These hold nothing that a participant did or said, but for what `delete_imported` takes.
    const IMPERSONAL: [&str; 11] = [
        "imported_results",
        "imports",
        "owed_scrubs",
        "released_files",
        "runs",
        "slots",
        "studies",
        "study_runs",
        "suites",
        "tasks",
        "withdrawals",
    ];

    #[test]
    fn every_table_leaves_with_the_participant_or_holds_nothing_of_them() {
        let mut db = Connection::open_in_memory().unwrap();
        schema::upgrade(&mut db, schema::FORMAT).unwrap();
        let kept = "SELECT name FROM sqlite_schema t
            WHERE type = 'table' AND name NOT IN ('attempts', 'participants') AND NOT EXISTS (
              SELECT 1 FROM pragma_foreign_key_list(t.name)
              WHERE on_delete = 'CASCADE' AND \"table\" IN ('attempts', 'participants'))
            ORDER BY name";
        assert_eq!(texts(&db, kept, []).unwrap(), IMPERSONAL, "a withdrawal must handle each");
    }
}
