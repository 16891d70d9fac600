//! Differences between texts, commits and trees, line by line.

use std::collections::BTreeMap;

use rusqlite::{Connection, Result};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};
use tiltyard_kit::{Sql, record};

use crate::repository::{Entry, tree};

const CONTEXT_LINES: usize = 3;

pub struct FileDiff {
    pub path: String,
    /// `added`, `deleted` or `modified`.
    pub status: &'static str,
    pub hunks: Vec<Hunk>,
}

pub struct Hunk {
    pub heading: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// Counted from 1. An added line has no old number, and a removed line no new one.
    pub old_number: Option<usize>,
    pub new_number: Option<usize>,
    pub text: String,
}

record! {
    /// A file before and after. `None` means that it is absent.
    pub struct Revision {
        pub path: String,
        pub old: Option<String>,
        pub new: Option<String>,
    }
}

impl Revision {
    pub fn of_commit(db: &Connection, commit_id: i64) -> Result<Vec<Self>> {
        let from = "(SELECT c.path, previous.text AS old, c.text AS new FROM code_changes c
            LEFT JOIN code_changes previous ON previous.id = c.previous_id WHERE c.commit_id = ?) ORDER BY path";
        db.all(from, [commit_id])
    }

    /// The files that differ between the trees of two commits.
    pub fn between(db: &Connection, old_id: Option<i64>, new_id: i64) -> Result<Vec<Self>> {
        let (old, new) = (tree(db, old_id)?, tree(db, Some(new_id))?);
        let mut pairs = BTreeMap::<&str, [Option<&Entry>; 2]>::new();
        for (side, entries) in [&old, &new].into_iter().enumerate() {
            entries
                .iter()
                .for_each(|entry| pairs.entry(&entry.path).or_default()[side] = Some(entry));
        }
        let mut revisions = vec![];
        for (path, [old, new]) in pairs {
            if old.map(|entry| entry.change_id) != new.map(|entry| entry.change_id) {
                let text = |entry: Option<&Entry>| entry.map(|entry| entry.text(db)).transpose();
                revisions.push(Self { path: path.into(), old: text(old)?, new: text(new)? });
            }
        }
        revisions.retain(|revision| revision.old != revision.new);
        Ok(revisions)
    }

    pub fn diff(&self) -> FileDiff {
        let [old, new] =
            [&self.old, &self.new].map(|text| lines(text.as_deref().unwrap_or_default()));
        let groups = group_diff_ops(operations(&old, &new), CONTEXT_LINES);
        FileDiff {
            path: self.path.clone(),
            status: match (&self.old, &self.new) {
                (None, _) => "added",
                (_, None) => "deleted",
                _ => "modified",
            },
            hunks: groups.iter().map(|group| hunk(group, &old, &new)).collect(),
        }
    }
}

impl FileDiff {
    pub fn added(&self) -> usize {
        self.lines().filter(|line| line.old_number.is_none()).count()
    }

    pub fn removed(&self) -> usize {
        self.lines().filter(|line| line.new_number.is_none()).count()
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        self.hunks.iter().flat_map(|hunk| &hunk.lines)
    }
}

/// With their line ends, so that joining them gives the text again.
pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    capture_diff_slices(Algorithm::Myers, old, new)
}

fn hunk(group: &[DiffOp], old: &[&str], new: &[&str]) -> Hunk {
    let line = |old_index: Option<usize>, new_index: Option<usize>, text: &str| Line {
        old_number: old_index.map(|index| index + 1),
        new_number: new_index.map(|index| index + 1),
        text: text.trim_end_matches('\n').into(),
    };
    let mut lines = vec![];
    for (tag, old_range, new_range) in group.iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            lines.extend(
                old_range.zip(new_range).map(|(from, to)| line(Some(from), Some(to), old[from])),
            );
        } else {
            lines.extend(old_range.map(|index| line(Some(index), None, old[index])));
            lines.extend(new_range.map(|index| line(None, Some(index), new[index])));
        }
    }
    let span = |number: fn(&Line) -> Option<usize>| {
        let numbers: Vec<_> = lines.iter().filter_map(number).collect();
        format!("{},{}", numbers.first().unwrap_or(&0), numbers.len())
    };
    let heading =
        format!("@@ -{} +{} @@", span(|line| line.old_number), span(|line| line.new_number));
    Hunk { heading, lines }
}
