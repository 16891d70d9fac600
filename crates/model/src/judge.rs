//! What is asked of a judge, and what it says.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// Decides what no rule can: whether two texts mean the same. `Err` is the cause of a judge that
/// could not decide.
#[async_trait]
pub trait Judge: Send + Sync {
    /// One prompt, as `webarena` rules ask.
    async fn accepts(&self, question: &JudgeQuestion) -> Result<bool, String>;

    /// Several differently worded prompts, as `fair` rules ask.
    async fn poll(&self, question: &JudgeQuestion) -> Result<Vec<Vote>, String> {
        Ok(vec![Vote { prompt: "only".into(), accepted: self.accepts(question).await? }])
    }

    fn identity(&self) -> Option<JudgeIdentity> {
        None
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JudgeQuestion {
    pub topic: JudgeTopic,
    pub intent: String,
    pub reference: String,
    pub answer: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JudgeTopic {
    SameAnswer,
    SameReasonForImpossible,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct Vote {
    /// The prompt's name.
    pub prompt: String,
    pub accepted: bool,
}

/// All that can make one judge's verdicts differ from another's. It holds no key and no address.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct JudgeIdentity {
    /// `openai` or `anthropic`.
    pub api: String,
    pub model: String,
    /// The SHA-256 of all its prompts.
    pub prompts_hash: String,
    /// The name of the user's file, if it replaces Tiltyard's prompts for `webarena` rules.
    pub prompt_file: Option<String>,
}

/// The judge's votes on one question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Judgement {
    /// The check's position in its task.
    pub check: usize,
    pub reference: String,
    pub votes: Vec<Vote>,
}

impl Judgement {
    /// The share of prompts that accepted.
    pub fn mean(&self) -> f64 {
        let accepted = self.votes.iter().filter(|vote| vote.accepted).count();
        accepted as f64 / self.votes.len().max(1) as f64
    }

    /// The votes' standard deviation, from 0 when they agree to 0.5.
    pub fn spread(&self) -> f64 {
        (self.mean() * (1.0 - self.mean())).sqrt()
    }

    pub fn is_split(&self) -> bool {
        self.spread() > 0.0
    }
}
