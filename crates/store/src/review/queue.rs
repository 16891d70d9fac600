//! Which attempts want a reviewer. Nothing that leaves here says who made an attempt, or when.

use std::collections::{BTreeMap, HashMap};

use rusqlite::{Connection, Row, named_params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{HAS_EVIDENCE, cases::case_id};
use crate::{Store, StoreError};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ReviewReason {
    /// A standing verdict is undecided, and not because the judge's prompts split.
    Undecided,
    /// The attempt passes under one set of rules and fails under another.
    RulesDiffer,
    JudgeSplit,
    ReviewersDiffer,
    /// One of a random sample of the attempts that a judge decided.
    Sample,
    /// This reviewer has ruled on it.
    Ruled,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ReviewFilter {
    pub reviewer: String,
    /// Without one, every case that this reviewer has not ruled on.
    pub reason: Option<ReviewReason>,
    /// A suite's hash.
    pub suite: Option<String>,
    /// Leaves out the cases that other reviewers have settled.
    pub unsettled: bool,
    /// How many of each judge's decisions are in the sample.
    pub sample: usize,
    pub limit: usize,
}

impl ReviewFilter {
    pub fn for_reviewer(reviewer: String) -> Self {
        Self { reviewer, reason: None, suite: None, unsettled: false, sample: 50, limit: 200 }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReviewQueue {
    /// The first cases that match, in an order that has nothing to do with time, run or actor.
    pub cases: Vec<String>,
    /// The cases that wait for this reviewer, for any reason.
    pub waiting: usize,
    /// A case can have several reasons. A reason with no cases is left out.
    pub counts: BTreeMap<ReviewReason, usize>,
    /// The judges' decisions that a larger sample would add.
    pub beyond_sample: usize,
    /// Those that have any case, whatever the filter.
    pub suites: Vec<ReviewSuite>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReviewSuite {
    pub name: String,
    pub seed: Option<String>,
    pub hash: String,
}

struct Candidate {
    case: String,
    suite: ReviewSuite,
    reasons: Vec<ReviewReason>,
    /// The judge that decided it.
    judge: Option<String>,
    is_settled: bool,
}

impl Store {
    pub async fn review_queue(&self, filter: &ReviewFilter) -> Result<ReviewQueue, StoreError> {
        let filter = filter.clone();
        self.read(move |db, _| Ok(queue(candidates(db, &filter.reviewer)?, &filter))).await
    }
}

fn queue(mut candidates: Vec<Candidate>, filter: &ReviewFilter) -> ReviewQueue {
    use ReviewReason::{ReviewersDiffer, Ruled, Sample};
    candidates.sort_unstable_by(|one, other| one.case.cmp(&other.case));
    let mut queue = ReviewQueue::default();
    let mut sampled = HashMap::<String, usize>::new();
    for Candidate { case, suite, mut reasons, judge, is_settled } in candidates {
        let is_in_suite = filter.suite.as_ref().is_none_or(|hash| *hash == suite.hash);
        if !queue.suites.contains(&suite) {
            queue.suites.push(suite);
        }
        if !is_in_suite {
            continue;
        }
        // Cases that were ruled on keep their place in the sample, so all reviewers get the same.
        if let Some(judge) = judge {
            let taken = sampled.entry(judge).or_default();
            *taken += 1;
            if *taken <= filter.sample {
                reasons.push(Sample);
            } else {
                queue.beyond_sample += 1;
            }
        }
        let is_ruled = reasons.contains(&Ruled);
        if is_ruled {
            reasons.retain(|reason| matches!(reason, Ruled | ReviewersDiffer));
        } else if is_settled && filter.unsettled {
            continue;
        }
        let waits = !is_ruled && !reasons.is_empty();
        queue.waiting += usize::from(waits);
        for reason in &reasons {
            *queue.counts.entry(*reason).or_default() += 1;
        }
        let matches = filter.reason.map_or(waits, |reason| reasons.contains(&reason));
        if matches && queue.cases.len() < filter.limit {
            queue.cases.push(case);
        }
    }
    queue.suites.sort();
    queue
}

fn candidates(db: &Connection, reviewer: &str) -> rusqlite::Result<Vec<Candidate>> {
    // With one `max`, SQLite takes a group's other columns from its latest row.
    let mut select = db.prepare_cached(&format!(
        "WITH standing AS (
           SELECT attempt_id, verdict, max(rowid), basis ->> 'judge' AS judge, EXISTS (
             SELECT 1 FROM json_each(basis, '$.judgements') AS judgement
             WHERE (SELECT min(value ->> 'accepted') < max(value ->> 'accepted')
                    FROM json_each(judgement.value, '$.votes'))) AS split
           FROM verdicts NOT INDEXED GROUP BY attempt_id, rules),
         automatic AS (
           SELECT attempt_id, max(split) AS split,
             max(verdict = 'undecided' AND NOT split) AS undecided,
             max(verdict = 'pass') AND max(verdict = 'fail') AS rules_differ,
             max(judge) FILTER (WHERE verdict <> 'undecided') AS judge
           FROM standing GROUP BY attempt_id),
         reviewed AS (
           SELECT attempt_id, count(DISTINCT verdict) AS opinions, max(reviewer = :reviewer) AS own
           FROM (SELECT attempt_id, reviewer, verdict, max(id) FROM rulings GROUP BY 1, 2)
           WHERE verdict <> 'undecided' GROUP BY attempt_id)
         SELECT id, suite, seed, suite_hash, undecided, rules_differ, split, opinions > 1, own,
           judge, opinions IS 1
         FROM automatic LEFT JOIN reviewed USING (attempt_id)
           CROSS JOIN attempts ON id = attempt_id
         WHERE (undecided OR rules_differ OR split OR judge NOT NULL OR opinions)
           AND {HAS_EVIDENCE}"
    ))?;
    select.query_map(named_params! { ":reviewer": reviewer }, candidate)?.collect()
}

/// Columns are read by position, which is far quicker over many rows.
fn candidate(row: &Row<'_>) -> rusqlite::Result<Candidate> {
    use ReviewReason::{JudgeSplit, ReviewersDiffer, Ruled, RulesDiffer, Undecided};
    let mut reasons = Vec::new();
    for (column, reason) in (4..).zip([Undecided, RulesDiffer, JudgeSplit, ReviewersDiffer, Ruled])
    {
        if row.get::<_, Option<bool>>(column)? == Some(true) {
            reasons.push(reason);
        }
    }
    Ok(Candidate {
        case: case_id(&row.get::<_, String>(0)?),
        suite: ReviewSuite { name: row.get(1)?, seed: row.get(2)?, hash: row.get(3)? },
        reasons,
        judge: row.get(9)?,
        is_settled: row.get(10)?,
    })
}
