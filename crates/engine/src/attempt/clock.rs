//! The actor's time. It stands still during a break, and while the harness keeps them waiting for a
//! site.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::Notify;

pub(super) struct Clock {
    pub began: Instant,
    /// A break began or ended, which moves the deadline.
    pub changed: Notify,
    stops: Mutex<Stops>,
}

#[derive(Default)]
struct Stops {
    /// In order, and none overlaps another.
    pauses: Vec<Range<Instant>>,
    break_began: Option<Instant>,
    earlier_breaks: Duration,
}

impl Clock {
    pub fn start() -> Self {
        Self { began: Instant::now(), changed: Notify::new(), stops: Mutex::default() }
    }

    pub fn elapsed_ms(&self, at: Instant) -> u64 {
        let stops = self.stops.lock();
        let at = stops.break_began.map_or(at, |began| began.min(at));
        let passed = at.saturating_duration_since(self.began);
        passed.saturating_sub(stops.paused_before(at)).as_millis() as u64
    }

    /// When the actor will have had this long, if there is no further pause. A break has no
    /// deadline, unless it began too late.
    pub fn deadline(&self, limit: Duration) -> Option<Instant> {
        let stops = self.stops.lock();
        let at = stops.break_began.unwrap_or_else(Instant::now);
        let deadline = self.began + limit + stops.paused_before(at);
        (stops.break_began.is_none() || deadline <= at).then_some(deadline)
    }

    /// The time from `since` to now was not the actor's.
    pub fn excuse(&self, since: Instant) {
        self.stops.lock().add(since..Instant::now());
    }

    pub fn set_break(&self, wanted: bool, now: Instant) {
        let mut stops = self.stops.lock();
        if wanted {
            stops.break_began.get_or_insert(now);
        } else if let Some(began) = stops.break_began.take() {
            stops.earlier_breaks += now - began;
            stops.add(began..now);
        }
        self.changed.notify_one();
    }

    pub fn is_on_break(&self) -> bool {
        self.stops.lock().break_began.is_some()
    }

    pub fn break_ms(&self, now: Instant) -> u64 {
        let stops = self.stops.lock();
        let present = stops.break_began.map_or(Duration::ZERO, |began| now - began);
        (stops.earlier_breaks + present).as_millis() as u64
    }
}

impl Stops {
    /// A login may be renewed during a break, and that time must not be taken off twice.
    fn add(&mut self, mut pause: Range<Instant>) {
        while let Some(last) = self.pauses.pop_if(|last| last.end > pause.start) {
            pause = pause.start.min(last.start)..pause.end.max(last.end);
        }
        self.pauses.push(pause);
    }

    fn paused_before(&self, at: Instant) -> Duration {
        let before = |it: &Range<Instant>| it.end.min(at).saturating_duration_since(it.start);
        self.pauses.iter().map(before).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A clock that began ten seconds ago, and its moments by the second.
    fn clock() -> (Clock, impl Fn(u64) -> Instant) {
        let began = Instant::now() - Duration::from_secs(10);
        (Clock { began, ..Clock::start() }, move |seconds| began + Duration::from_secs(seconds))
    }

    #[test]
    fn only_pauses_before_a_moment_are_taken_off_it() {
        let (clock, at) = clock();
        clock.stops.lock().pauses = vec![at(1)..at(3), at(6)..at(7)];
        assert_eq!(
            [1, 2, 5, 9].map(|second| clock.elapsed_ms(at(second))),
            [1000, 1000, 3000, 6000]
        );
        assert_eq!(clock.deadline(Duration::from_secs(20)), Some(at(23)));
    }

    #[test]
    fn a_break_stops_the_clock_and_the_limit_once() {
        let (clock, at) = clock();
        clock.set_break(true, at(2));
        clock.set_break(true, at(3));
        clock.stops.lock().add(at(4)..at(5));
        assert_eq!((clock.elapsed_ms(at(7)), clock.break_ms(at(7))), (2000, 5000));
        assert_eq!(clock.deadline(Duration::from_secs(3)), None);
        assert_eq!(clock.deadline(Duration::from_secs(1)), Some(at(1)));

        clock.set_break(false, at(8));
        assert_eq!((clock.elapsed_ms(at(9)), clock.break_ms(at(9))), (3000, 6000));
        assert_eq!(clock.deadline(Duration::from_secs(20)), Some(at(26)));
    }
}
