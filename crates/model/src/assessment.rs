//! What follows an attempt's first verdict: other rules, a judge, a reviewer.

use std::{fmt, sync::Arc};

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{AttemptId, JudgeIdentity, Judgement, Score, Verdict};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Scored {
    pub score: Score,
    pub basis: Basis,
}

/// What a score rests on beside the task, the evidence and the rules.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Basis {
    /// Absent unless the judge was asked something.
    pub judge: Option<JudgeIdentity>,
    pub judgements: Vec<Judgement>,
    /// The reason of each erratum that corrected the task.
    pub errata: Vec<String>,
}

/// A reviewer's verdict. It stands beside the automatic ones, and replaces none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Ruling {
    pub reviewer: String,
    /// `undecided` takes back the reviewer's earlier ruling.
    pub verdict: Verdict,
    pub note: Option<String>,
    pub given_at_ms: i64,
    /// It was given from the queue, where the reviewer had been shown no actor and no verdict.
    pub blind: bool,
}

/// Scores an attempt further once its end is on disk, so that a slow judge cannot lose it.
#[async_trait]
pub trait Assessor: Send + Sync {
    /// The verdict under the attempt's own rules, if it is no longer the one it ended with.
    async fn assess(&self, attempt: AttemptId) -> Option<Verdict>;
}

#[derive(Clone)]
pub struct SharedAssessor(pub Arc<dyn Assessor>);

impl PartialEq for SharedAssessor {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for SharedAssessor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SharedAssessor")
    }
}
