//! Counting and grouping that the other modules share.

use std::collections::BTreeMap;

use serde::Serialize;
use tiltyard_model::Verdict;
use tiltyard_stats::Count;
use tiltyard_store::outcomes::Outcome;

use super::{Passes, Rate};

impl Passes {
    pub fn of(rows: &[&Outcome]) -> Self {
        let mut passes = Self::default();
        for row in rows {
            passes.add(row.verdict);
        }
        passes
    }

    pub fn rate(self) -> Rate {
        Rate::new(self.n, self.passed, self.undecided)
    }

    pub(super) fn add(&mut self, verdict: Verdict) {
        self.n += 1;
        match verdict {
            Verdict::Pass => self.passed += 1,
            Verdict::Undecided => self.undecided += 1,
            Verdict::Fail => {}
        }
    }

    pub(super) fn count(self) -> Count {
        Count { n: self.n, passed: self.passed }
    }
}

/// Those that are in rates.
pub fn counted<'a>(
    rows: impl IntoIterator<Item = &'a Outcome>,
) -> impl Iterator<Item = &'a Outcome> {
    rows.into_iter().filter(|row| row.apart.is_none())
}

/// In rising order.
pub fn distinct(places: impl Iterator<Item = usize>) -> Vec<usize> {
    rising(places.collect())
}

/// Apart from [`distinct`], so that it is compiled here, with optimisation, and not in each caller.
fn rising(mut places: Vec<usize>) -> Vec<usize> {
    places.sort_unstable();
    places.dedup();
    places
}

pub(super) fn by_task<'a>(rows: &[&'a Outcome]) -> BTreeMap<usize, Vec<&'a Outcome>> {
    let mut tasks = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        tasks.entry(row.task).or_default().push(*row);
    }
    tasks
}

pub(super) fn commonest_first<T: Ord>(
    items: impl Iterator<Item = T>,
) -> impl Iterator<Item = (T, u32)> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts.into_iter()
}

/// Official tasks go by their numbers, so that 9 comes before 10.
pub(super) fn task_order(id: &str) -> (u64, String) {
    (id.parse().unwrap_or(u64::MAX), id.to_owned())
}

/// An enum's name as JSON has it.
pub(crate) fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).unwrap_or_default().as_str().unwrap_or_default().to_owned()
}
