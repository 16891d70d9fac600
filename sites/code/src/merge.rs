//! Three-way merging of trees, and of the lines of a file that both sides changed.

use std::ops::Range;

use rusqlite::{Connection, Result};
use similar::{DiffOp, DiffTag};

use crate::diff::{Revision, lines, operations};
use crate::repository::{FileChange, merge_base, paths_clash, tree};

/// What merging one commit into another would do.
pub struct Merge {
    /// What the source changed since the two parted.
    pub offered: Vec<Revision>,
    /// What that does to the target.
    pub changes: Vec<FileChange>,
    /// The paths that cannot be merged.
    pub conflicts: Vec<String>,
}

impl Merge {
    pub fn plan(db: &Connection, target_id: i64, source_id: i64) -> Result<Self> {
        let offered = Revision::between(db, merge_base(db, target_id, source_id)?, source_id)?;
        let target = tree(db, Some(target_id))?;
        let is_removed = |path: &str| offered.iter().any(|it| it.path == path && it.new.is_none());
        let (mut changes, mut conflicts) = (vec![], vec![]);
        for Revision { path, old: base, new: theirs } in &offered {
            let entry = target.iter().find(|entry| entry.path == *path);
            let ours = entry.map(|entry| entry.text(db)).transpose()?;
            let is_blocked = theirs.is_some()
                && target
                    .iter()
                    .any(|entry| paths_clash(&entry.path, path) && !is_removed(&entry.path));
            let merged = match (base, &ours, theirs) {
                _ if is_blocked => None,
                _ if ours == *theirs => continue,
                _ if ours == *base => Some(theirs.clone()),
                (Some(base), Some(ours), Some(theirs)) => merge_lines(base, ours, theirs).map(Some),
                _ => None,
            };
            match merged {
                Some(text) => changes.push((path.clone(), text)),
                None => conflicts.push(path.clone()),
            }
        }
        Ok(Self { offered, changes, conflicts })
    }
}

/// `None` if the two sides changed the same or neighbouring lines differently.
fn merge_lines(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let base = lines(base);
    let mut edits = [edits_to(&base, ours), edits_to(&base, theirs)].concat();
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    edits.dedup();
    if edits.windows(2).any(|pair| pair[0].0.end >= pair[1].0.start) {
        return None;
    }
    let (mut merged, mut next) = (String::new(), 0);
    for (range, replacement) in edits {
        merged += &(base[next..range.start].concat() + &replacement);
        next = range.end;
    }
    Some(merged + &base[next..].concat())
}

/// The runs of `base` that `changed` replaces, and what with.
fn edits_to(base: &[&str], changed: &str) -> Vec<(Range<usize>, String)> {
    let changed = lines(changed);
    (operations(base, &changed).iter().map(DiffOp::as_tag_tuple))
        .filter(|(tag, ..)| *tag != DiffTag::Equal)
        .map(|(_, old, new)| (old, changed[new].concat()))
        .collect()
}
