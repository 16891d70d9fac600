//! Steps, time and tokens: what is left, and when it is time to answer.

use std::time::Duration;

use tiltyard_model::Limits;

use crate::{Budgets, MIN_CONTEXT_TOKENS, text::count};

/// For the last step itself, after the last reply.
const LAST_STEP: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub(crate) struct Budget {
    steps: Option<u32>,
    time: Option<Duration>,
    tokens: Option<u64>,
    pub steps_taken: u32,
    pub elapsed: Duration,
    /// The part of `elapsed` that went on a server's faults.
    pub lost: Duration,
    tokens_used: u64,
    last_call_tokens: u64,
    slowest_call: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spent {
    Steps,
    Time,
    Tokens,
    /// The model keeps replying without acting.
    Patience,
}

impl Spent {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Steps => "the steps have run out",
            Self::Time => "the time is running out",
            Self::Tokens => "the tokens are running out",
            Self::Patience => "too many replies have led to no action",
        }
    }
}

impl Budget {
    pub fn new(budgets: Budgets, limits: Limits) -> Self {
        let lower = |a: Option<u32>, b| a.into_iter().chain(b).min();
        let seconds = lower(budgets.seconds, limits.seconds);
        Self {
            steps: lower(budgets.steps, limits.steps),
            time: seconds.map(|seconds| Duration::from_secs(seconds.into())),
            tokens: budgets.tokens,
            ..Self::default()
        }
    }

    pub fn pay(&mut self, tokens: u64, took: Duration) {
        self.tokens_used = self.tokens_used.saturating_add(tokens);
        self.last_call_tokens = tokens;
        self.slowest_call = self.slowest_call.max(Some(took));
    }

    /// A request was still open when the time ran out. Once the model has answered in this
    /// attempt, its slowness is its own.
    pub fn wait_in_vain(&mut self, waited: Duration) {
        if self.slowest_call.is_none() {
            self.lost += waited;
        }
    }

    pub fn tokens_left(&self) -> Option<u64> {
        self.tokens.map(|tokens| tokens.saturating_sub(self.tokens_used))
    }

    /// Until a reply would come too late to be acted on.
    pub fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| (time - LAST_STEP.min(time / 5)).saturating_sub(self.elapsed))
    }

    /// Whether faults took so much of the time that the result would say little of the model.
    pub fn is_spoilt(&self) -> bool {
        self.time.is_some_and(|time| self.lost >= time / 4)
    }

    /// What would run out if the agent took one more step before it answered.
    pub fn nearly_spent(&self) -> Option<Spent> {
        let two_calls = self.last_call_tokens.max(MIN_CONTEXT_TOKENS.into()).saturating_mul(2);
        let two_waits = self.slowest_call.unwrap_or_default().mul_f64(2.5);
        let two_waits = two_waits.max(LAST_STEP).min(self.time.unwrap_or_default() / 3);
        if self.steps.is_some_and(|steps| self.steps_taken + 1 >= steps) {
            Some(Spent::Steps)
        } else if self.time_left().is_some_and(|left| left <= two_waits) {
            Some(Spent::Time)
        } else {
            self.tokens_left().filter(|&left| left < two_calls).map(|_| Spent::Tokens)
        }
    }

    /// Such as `12 steps, 340 seconds`.
    pub fn in_words(&self) -> String {
        let left = [
            (self.steps.map(|it| it.saturating_sub(self.steps_taken).into()), "step"),
            (self.time_left().map(|it| it.as_secs()), "second"),
            (self.tokens_left(), "token"),
        ];
        let left = left.into_iter().filter_map(|(left, noun)| Some(count(left? as usize, noun)));
        left.collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_kept_for_the_answer_and_faults_spoil_it() {
        let seconds = Duration::from_secs;
        let mut budget =
            Budget::new(Budgets { seconds: Some(600), ..Budgets::default() }, Limits::STANDARD);
        budget.pay(100, seconds(20));
        budget.elapsed = seconds(540);
        assert_eq!((budget.nearly_spent(), &*budget.in_words()), (None, "100 steps, 57 seconds"));
        budget.elapsed = seconds(550);
        assert_eq!((budget.nearly_spent(), budget.is_spoilt()), (Some(Spent::Time), false));
        budget.wait_in_vain(seconds(500));
        assert!(!budget.is_spoilt(), "a slow reply is no fault");
        budget.lost = seconds(150);
        assert!(budget.is_spoilt());
    }
}
