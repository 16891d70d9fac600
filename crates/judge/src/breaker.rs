//! Stops questions for a while once it is plain that they would all fail.

use std::time::{Duration, Instant};

use tiltyard_chat::{ChatError, ErrorKind};

/// More than the prompts of one poll, so that one awkward question does not stop the others.
const FAILURES_IN_A_ROW: u32 = 4;
const MOST_DOUBLINGS: u32 = 3;

pub(crate) struct Breaker {
    pause: Duration,
    failures: u32,
    pauses: u32,
    stopped: Option<(Instant, ChatError)>,
}

impl Breaker {
    pub fn new(pause: Duration) -> Self {
        Self { pause, failures: 0, pauses: 0, stopped: None }
    }

    /// The error that stopped the questions, while they are stopped.
    pub fn cause(&self, now: Instant) -> Option<&ChatError> {
        self.stopped.as_ref().filter(|(until, _)| now < *until).map(|(_, cause)| cause)
    }

    pub fn succeeded(&mut self) {
        *self = Self::new(self.pause);
    }

    pub fn failed(&mut self, error: &ChatError, now: Instant) {
        if error.kind == ErrorKind::Rejected || self.cause(now).is_some() {
            return;
        }
        self.failures += 1;
        if error.kind.is_fatal() || self.failures >= FAILURES_IN_A_ROW {
            let pause = self.pause * (1 << self.pauses.min(MOST_DOUBLINGS));
            tracing::warn!("the judge is not asked for the next {pause:?}: {error}");
            self.pauses += 1;
            self.stopped = Some((now + pause, error.clone()));
        }
    }
}
