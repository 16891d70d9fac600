//! All that a bundle's manifest works out from its attempts. A recheck works it out again.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use tiltyard_model::{AttemptId, Conditions, Ending, Rules, Verdict, WayIn};
use tiltyard_store::{Scoreboard, Scorecard, side_by_side};

use super::{Departure, Subject, departures::departures, record::Record};
use crate::{chains::grouped, wording::word};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    #[serde(flatten)]
    pub board: Scoreboard,
    /// The suite's tasks at which no attempt ended.
    pub missing: Vec<String>,
    /// By rules.
    pub undecided: BTreeMap<String, Vec<String>>,
    /// The tasks with an attempt that had help, and is left out of the scores.
    pub assisted: Vec<String>,
    pub departures: Vec<Departure>,
    /// Each different set, without its sites.
    pub conditions: Vec<Conditions>,
    pub attempts: Vec<AttemptEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AttemptEntry {
    pub folder: String,
    pub attempt: AttemptId,
    pub task: String,
    pub repeat: u32,
    pub ending: Ending,
    /// False if another attempt at the same task and repeat counts instead.
    pub counts: bool,
    pub assisted: bool,
    /// By rules.
    pub verdicts: BTreeMap<String, Verdict>,
    /// What its reviewers make of it.
    pub ruled: Option<Verdict>,
}

/// What the results need of a record, so that evidence need not stay in memory.
pub(super) struct Digest {
    pub entry: AttemptEntry,
    pub card: Scorecard,
    pub conditions: Conditions,
    pub way: Option<WayIn>,
}

impl Digest {
    pub fn of(folder: String, record: Record, own: Rules) -> Self {
        let card = record.card(own);
        let verdicts = side_by_side(own).into_iter().map(|it| (word(&it), card.verdict(it)));
        let entry = AttemptEntry {
            folder,
            attempt: record.id,
            task: record.task,
            repeat: record.repeat,
            ending: record.case.ending,
            counts: false,
            assisted: record.assisted,
            verdicts: verdicts.collect(),
            ruled: card.ruled,
        };
        Self {
            entry,
            card,
            conditions: record.conditions,
            way: record.agent.map(|profile| profile.way),
        }
    }
}

impl Results {
    pub(super) fn of(subject: &Subject, mut all: Vec<Digest>) -> Self {
        let own = subject.suite.rules;
        all.sort_by_key(|digest| digest.entry.attempt);
        mark_counted(&mut all, own);
        let (assisted, counted): (Vec<_>, Vec<_>) =
            all.iter().filter(|it| it.entry.counts).partition(|it| it.entry.assisted);
        let undecided = side_by_side(own).into_iter().map(|rules| {
            let undecided =
                counted.iter().filter(|it| it.card.verdict(rules) == Verdict::Undecided);
            (word(&rules), tasks_of(undecided.copied()))
        });
        let attempted: HashSet<_> = all.iter().map(|digest| &digest.entry.task).collect();
        let missing = subject.suite.task_ids.iter().filter(|id| !attempted.contains(id));
        let mut conditions = Vec::new();
        for digest in &counted {
            let plain = Conditions { sites: Vec::new(), ..digest.conditions.clone() };
            if !conditions.contains(&plain) {
                conditions.push(plain);
            }
        }
        let mut results = Self {
            board: Scoreboard::of(own, counted.iter().map(|digest| &digest.card)),
            missing: missing.cloned().collect(),
            undecided: undecided.collect(),
            assisted: tasks_of(assisted.into_iter()),
            departures: Vec::new(),
            conditions,
            attempts: all.iter().map(|digest| digest.entry.clone()).collect(),
        };
        results.departures = departures(subject, &results, &counted);
        results
    }
}

/// A slot's first decided attempt counts, as in the store. `all` are oldest first.
fn mark_counted(all: &mut [Digest], own: Rules) {
    for slot in grouped(all, |it| (it.entry.task.clone(), it.entry.repeat)) {
        let rank = |it: &&mut Digest| (it.card.verdict(own) == Verdict::Undecided, it.card.spoiled);
        if let Some(first) = slot.into_iter().min_by_key(rank) {
            first.entry.counts = true;
        }
    }
}

fn tasks_of<'a>(digests: impl Iterator<Item = &'a Digest>) -> Vec<String> {
    let groups = grouped(digests, |digest| &digest.entry.task);
    groups.iter().map(|group| group[0].entry.task.clone()).collect()
}
