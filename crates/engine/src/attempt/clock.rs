//! The actor's time. It stands still while the harness keeps them waiting for a site.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

pub(super) struct Clock {
    pub began: Instant,
    pauses: Mutex<Vec<Range<Instant>>>,
}

impl Clock {
    pub fn start() -> Self {
        Self { began: Instant::now(), pauses: Mutex::default() }
    }

    pub fn elapsed_ms(&self, at: Instant) -> u64 {
        let passed = at.saturating_duration_since(self.began);
        passed.saturating_sub(self.paused_before(at)).as_millis() as u64
    }

    /// When the actor will have had this long, if there is no further pause.
    pub fn deadline(&self, limit: Duration) -> Instant {
        self.began + limit + self.paused_before(Instant::now())
    }

    /// The time from `since` to now was not the actor's.
    pub fn excuse(&self, since: Instant) {
        self.pauses.lock().push(since..Instant::now());
    }

    fn paused_before(&self, at: Instant) -> Duration {
        let pauses = self.pauses.lock();
        pauses.iter().map(|pause| pause.end.min(at).saturating_duration_since(pause.start)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pauses_before_a_moment_are_taken_off_it() {
        let began = Instant::now() - Duration::from_secs(10);
        let at = |seconds| began + Duration::from_secs(seconds);
        let clock = Clock { began, pauses: vec![at(1)..at(3), at(6)..at(7)].into() };
        assert_eq!(
            [1, 2, 5, 9].map(|second| clock.elapsed_ms(at(second))),
            [1000, 1000, 3000, 6000]
        );
        assert_eq!(clock.deadline(Duration::from_secs(20)), at(23));
    }
}
