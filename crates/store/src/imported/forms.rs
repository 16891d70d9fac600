//! One table in several forms. One that has grown, gained columns or been given its suite must not
//! count twice, and neither must a folder whose undecided experiments were run again.
//!
//! Which form stays depends on the imports alone, and not on the order in which they arrive.

use std::collections::BTreeSet;

use rusqlite::{Connection, OptionalExtension, params};

use crate::{
    StoreError,
    columns::{Columns, Json},
    outcomes::UNKNOWN_SUITE,
    schema::texts,
};

type Result<T> = std::result::Result<T, StoreError>;

/// An import that was removed, since another holds all of its results.
pub(crate) struct Dropped {
    pub id: String,
    pub source: String,
}

struct Form {
    id: String,
    source: String,
    names: BTreeSet<String>,
    suite_hash: String,
    results: u32,
    /// Of two with the same results, the one with more templates stays, or else the later one.
    rank: (u32, i64),
}

/// Removes whatever holds no more than the import `id`, or that import if another holds all of it.
pub(crate) fn settle(db: &Connection, id: &str) -> Result<Vec<Dropped>> {
    let mut dropped = Vec::new();
    let mut others = texts(db, "SELECT id FROM imports WHERE id != ? ORDER BY id", [id])?;
    let mut at = 0;
    while let (Some(own), Some(other)) = (form(db, id)?, others.get(at)) {
        let Some(other) = form(db, other)? else { break };
        let mut pair = [own, other];
        pair.sort_by(|a, b| (a.rank, &a.id).cmp(&(b.rank, &b.id)));
        let [lesser, greater] = pair;
        let (gone, kept) = if holds(db, &greater, &lesser)? {
            (lesser, greater)
        } else if holds(db, &lesser, &greater)? {
            (greater, lesser)
        } else {
            at += 1;
            continue;
        };
        db.execute("DELETE FROM imports WHERE id = ?", [&gone.id])?;
        add_names(db, &kept.id, gone.names)?;
        dropped.push(Dropped { id: gone.id, source: gone.source });
        if kept.id != id {
            dropped.extend(settle(db, &kept.id)?);
        }
        // Its new names may tie it to one that was passed over.
        others.remove(at);
        at = 0;
    }
    Ok(dropped)
}

pub(crate) fn add_names(db: &Connection, id: &str, mut names: BTreeSet<String>) -> Result<()> {
    names.extend(form(db, id)?.into_iter().flat_map(|form| form.names));
    db.execute("UPDATE imports SET names = ? WHERE id = ?", params![Json(&names), id])?;
    Ok(())
}

fn form(db: &Connection, id: &str) -> Result<Option<Form>> {
    let mut select = db.prepare_cached(
        "SELECT imports.*, count(*) AS results, count(template) AS templates
         FROM imports CROSS JOIN imported_results ON import_id = id WHERE id = ? GROUP BY id",
    )?;
    let form = select.query_row([id], |row| {
        Ok(Form {
            id: id.to_owned(),
            source: row.get("source")?,
            names: row.json("names")?,
            suite_hash: row.get("suite_hash")?,
            results: row.get("results")?,
            rank: (row.get("templates")?, row.get("imported_at_ms")?),
        })
    });
    Ok(form.optional()?)
}

/// Under another name, only the very same results are the same table.
fn holds(db: &Connection, whole: &Form, part: &Form) -> Result<bool> {
    let is_unknown = |form: &Form| form.suite_hash.starts_with(UNKNOWN_SUITE);
    let suits = whole.suite_hash == part.suite_hash || is_unknown(part) && !is_unknown(whole);
    let share_a_name = !whole.names.is_disjoint(&part.names);
    if !suits || part.results > whole.results || part.results < whole.results && !share_a_name {
        return Ok(false);
    }
    // A column that the part lacks is left out of the comparison.
    let mut lacks_a_result = db.prepare_cached(
        "SELECT 1 FROM imported_results, (
           SELECT count(elapsed_ms) AS timed, count(steps) AS stepped, count(cost_usd) AS priced,
             count(attempt_id) AS traced
           FROM imported_results WHERE import_id = ?1)
         WHERE import_id IN (?1, ?2) AND (NOT ?3 OR verdict != 'undecided')
         GROUP BY actor, actor_kind, task_id, verdict, iif(timed, elapsed_ms, 0),
           iif(stepped, steps, 0), iif(priced, cost_usd, 0), iif(traced, attempt_id, 0)
         HAVING sum(import_id = ?1) > sum(import_id = ?2)
         UNION ALL
         SELECT 1 FROM imported_results WHERE import_id IN (?1, ?2) GROUP BY actor, task_id
         HAVING sum(import_id = ?1) > sum(import_id = ?2)",
    )?;
    Ok(!lacks_a_result.exists(params![part.id, whole.id, share_a_name])?)
}
