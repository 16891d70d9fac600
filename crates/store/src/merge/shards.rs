//! A plan holds no settings, so a merge is where its shards are held to each other's.

use rusqlite::Connection;

use super::Result;
use crate::{StoreError, run_settings, schema::texts};

/// Sides that have any settings in common pass, since one may be a later copy of the other. An open
/// run's clients are free to differ.
pub(super) fn require_same_settings(db: &Connection, source: &Connection) -> Result<()> {
    for run in texts(source, "SELECT id FROM runs WHERE NOT is_open", [])? {
        let (ours, theirs) = (run_settings::of_run(db, &run)?, run_settings::of_run(source, &run)?);
        let pairs = ours.iter().flat_map(|our| theirs.iter().map(|their| our.changes(their)));
        if let Some(changes) = pairs.collect::<Option<Vec<_>>>().into_iter().flatten().next() {
            return Err(StoreError::Refused(format!(
                "it went on with run {run} under other settings ({changes}). Leave it out, and \
                 make its attempts again with `run --resume`"
            )));
        }
    }
    Ok(())
}
