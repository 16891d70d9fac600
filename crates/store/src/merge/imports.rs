//! Merging imported results, so that none counts twice.

use std::collections::BTreeSet;

use rusqlite::Connection;

use super::{
    Result,
    tables::{Effect, IMPORTED_RESULTS, IMPORTS, Row},
};
use crate::{imported::forms, schema::texts};

/// A table that was imported again in a fuller form on one side replaces the other side's.
pub(super) fn unite(db: &Connection, source: &Connection) -> Result<Vec<Effect>> {
    let theirs = ids(source)?;
    let mut effects = Vec::new();
    for (id, effect) in theirs.iter().zip(IMPORTS.unite(db, source)?) {
        let is_reordered = unite_results(db, source, id)? && effect == Effect::None;
        effects.push((id, if is_reordered { Effect::Updated } else { effect }));
    }
    for id in &theirs {
        forms::settle(db, id)?;
    }
    let kept = ids(db)?;
    Ok(effects.into_iter().filter(|(id, _)| kept.contains(*id)).map(|(_, it)| it).collect())
}

fn ids(db: &Connection) -> Result<BTreeSet<String>> {
    Ok(BTreeSet::from_iter(texts(db, "SELECT id FROM imports", [])?))
}

/// An id is a hash of the results in any order, so the two tables may have been sorted differently.
/// Of two orders, the lesser is kept. Tells whether `db` changed.
fn unite_results(db: &Connection, source: &Connection, import: &str) -> Result<bool> {
    let results = |db| IMPORTED_RESULTS.select(db, "import_id = ? ORDER BY position", [import]);
    let (ours, theirs) = (results(db)?, results(source)?);
    if let Some(first) = ours.first() {
        let (mut our_lines, mut their_lines) = (lines(&ours), lines(&theirs));
        let keeps_ours = our_lines <= their_lines;
        our_lines.sort_unstable();
        their_lines.sort_unstable();
        if our_lines != their_lines {
            return Err(IMPORTED_RESULTS.conflict(first, "its results"));
        }
        if keeps_ours {
            return Ok(false);
        }
        db.execute("DELETE FROM imported_results WHERE import_id = ?", [import])?;
    }
    IMPORTED_RESULTS.insert(db, &theirs)?;
    Ok(!theirs.is_empty())
}

fn lines(results: &[Row]) -> Vec<String> {
    results.iter().map(|row| format!("{:?}", &row[IMPORTED_RESULTS.key_of(row).len()..])).collect()
}
