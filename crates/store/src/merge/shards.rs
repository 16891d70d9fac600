//! A plan holds no settings, so a merge is where its shards are compared.

use rusqlite::Connection;

use super::Result;
use crate::{run_settings, schema::texts};

/// Sides that have any settings in common pass, since one may be a later copy of the other. An open
/// run's clients are free to differ.
pub(super) fn warn_of_other_settings(db: &Connection, source: &Connection) -> Result<()> {
    for run in texts(source, "SELECT id FROM runs WHERE NOT is_open", [])? {
        let (ours, theirs) = (run_settings::of_run(db, &run)?, run_settings::of_run(source, &run)?);
        let pairs = ours.iter().flat_map(|our| theirs.iter().map(|their| our.changes(their)));
        if let Some(changes) = pairs.collect::<Option<Vec<_>>>().into_iter().flatten().next() {
            tracing::warn!("a shard of run {run} was made under other settings: {changes}");
        }
    }
    Ok(())
}
