//! Making sure that two folders mean the same by a study.

use rusqlite::Connection;
use serde_json::Value;

use super::Result;
use crate::{
    StoreError,
    studies::{StoredStudy, stored_study},
};

const MOST_DIFFERENCES: usize = 6;
const LONGEST_VALUE: usize = 40;

/// Refuses a study that has one id or name and two protocols. One protocol that was created twice
/// is one study, and takes the lesser id on both sides. Tells whether an id changed in `db`.
pub(super) fn reconcile(db: &Connection, source: &Connection) -> Result<bool> {
    let mut changed = false;
    for theirs in studies(source)? {
        for ours in studies(db)? {
            if ours.hash == theirs.hash && ours.id > theirs.id {
                renumber(db, &ours.id, &theirs.id)?;
                changed = true;
            } else if ours.hash == theirs.hash && ours.id < theirs.id {
                renumber(source, &theirs.id, &ours.id)?;
            } else if ours.hash != theirs.hash
                && (ours.id == theirs.id || ours.name.to_lowercase() == theirs.name.to_lowercase())
            {
                return Err(different(&ours, &theirs));
            }
        }
    }
    Ok(changed)
}

fn studies(db: &Connection) -> Result<Vec<StoredStudy>> {
    let mut select = db.prepare_cached("SELECT * FROM studies ORDER BY id")?;
    Ok(select.query_map([], stored_study)?.collect::<rusqlite::Result<_>>()?)
}

fn renumber(db: &Connection, from: &str, to: &str) -> Result<()> {
    db.execute_batch("SAVEPOINT renumber; PRAGMA defer_foreign_keys = ON")?;
    db.execute("UPDATE studies SET id = ?2 WHERE id = ?1", [from, to])?;
    for table in ["participants", "study_runs", "withdrawals"] {
        db.execute(&format!("UPDATE {table} SET study_id = ?2 WHERE study_id = ?1"), [from, to])?;
    }
    Ok(db.execute_batch("RELEASE renumber")?)
}

fn different(ours: &StoredStudy, theirs: &StoredStudy) -> StoreError {
    let parsed = |study: &StoredStudy| serde_json::from_str(&study.protocol).unwrap_or_default();
    let mut found = Vec::new();
    compare("protocol", &parsed(ours), &parsed(theirs), &mut found);
    if found.len() > MOST_DIFFERENCES {
        let rest = found.split_off(MOST_DIFFERENCES).len();
        found.push(format!("and {rest} more"));
    }
    StoreError::Refused(format!(
        "its study `{}` has a different protocol (hash {:.12} there, {:.12} here), so their \
         results cannot be pooled:\n  {}\nKeep it in a data folder of its own",
        theirs.name,
        theirs.hash,
        ours.hash,
        found.join("\n  ")
    ))
}

fn compare(path: &str, ours: &Value, theirs: &Value, found: &mut Vec<String>) {
    match (ours, theirs) {
        _ if ours == theirs => {}
        (Value::Object(our), Value::Object(their)) => {
            let only_theirs = their.keys().filter(|key| !our.contains_key(*key));
            for key in our.keys().chain(only_theirs) {
                let is_top = matches!(path, "protocol" | "design");
                let inner = if is_top { key.clone() } else { format!("{path}.{key}") };
                compare(&inner, &ours[key], &theirs[key], found);
            }
        }
        (Value::Array(our), Value::Array(their)) => {
            let (there, here) = (their.len(), our.len());
            let shared = our.iter().filter(|item| their.contains(item)).count();
            found.push(format!("`{path}`: {there} there, {here} here, {shared} of them the same"));
        }
        _ => {
            let (there, here) = (theirs.to_string(), ours.to_string());
            found.push(match there.len().max(here.len()) > LONGEST_VALUE {
                true => format!("`{path}` differs"),
                false => format!("`{path}`: {there} there, {here} here"),
            });
        }
    }
}
