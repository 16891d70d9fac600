//! Judges that stand in for another, or in front of it.

use std::sync::OnceLock;

use async_trait::async_trait;
use tiltyard_model::{Basis, Judge, JudgeIdentity, JudgeQuestion, Vote};

/// Gives the votes that a verdict rests on. One attempt has one answer, so a question is told by
/// its reference.
pub(super) struct Recorded<'a>(pub &'a Basis);

#[async_trait]
impl Judge for Recorded<'_> {
    async fn accepts(&self, question: &JudgeQuestion) -> Result<bool, String> {
        Ok(self.poll(question).await?.first().is_some_and(|vote| vote.accepted))
    }

    async fn poll(&self, question: &JudgeQuestion) -> Result<Vec<Vote>, String> {
        let recorded = self.0.judgements.iter().find(|it| it.reference == question.reference);
        let unasked = || "no judge is set, and no votes on this question are recorded".to_owned();
        recorded.map(|judgement| judgement.votes.clone()).ok_or_else(unasked)
    }

    fn identity(&self) -> Option<JudgeIdentity> {
        self.0.judge.clone()
    }
}

/// Notes the first time that a judge gives no verdict.
pub(super) struct Watched<'a> {
    judge: &'a dyn Judge,
    failure: OnceLock<String>,
}

impl<'a> Watched<'a> {
    pub fn new(judge: &'a dyn Judge) -> Self {
        Self { judge, failure: OnceLock::new() }
    }

    pub fn failure(self) -> Option<String> {
        self.failure.into_inner()
    }

    fn note<T>(&self, reply: Result<T, String>) -> Result<T, String> {
        reply.inspect_err(|cause| {
            let cause = cause.trim_end_matches('.');
            self.failure.get_or_init(|| format!("cannot be judged again: {cause}"));
        })
    }
}

#[async_trait]
impl Judge for Watched<'_> {
    async fn accepts(&self, question: &JudgeQuestion) -> Result<bool, String> {
        self.note(self.judge.accepts(question).await)
    }

    async fn poll(&self, question: &JudgeQuestion) -> Result<Vec<Vote>, String> {
        self.note(self.judge.poll(question).await)
    }

    fn identity(&self) -> Option<JudgeIdentity> {
        self.judge.identity()
    }
}
