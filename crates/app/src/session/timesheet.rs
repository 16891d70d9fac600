//! Divides the time on an attempt's clock into active, idle and out-of-focus time.

use tiltyard_store::sessions::TrialTimes;

use super::Attention;

/// People read and think without touching anything, so a silence is idle only past this.
const IDLE_AFTER_MS: u64 = 30_000;

/// What the window reported, by the time on the clock. The clock stands still during a break.
#[derive(Default)]
pub(super) struct Timesheet(Vec<(u64, Attention)>);

impl Timesheet {
    pub fn note(&mut self, clock_ms: u64, attention: Attention) {
        self.0.push((clock_ms, attention));
    }

    /// A task begins with a click, so in focus and active.
    pub fn until(&self, clock_ms: u64) -> TrialTimes {
        let mut times = TrialTimes::default();
        let (mut from, mut focused, mut active_until) = (0, true, IDLE_AFTER_MS);
        let end = (clock_ms, Attention { focused: true, input: false });
        for &(at, attention) in self.0.iter().chain([&end]) {
            let at = at.clamp(from, clock_ms);
            if focused {
                let idle_from = active_until.clamp(from, at);
                times.active_ms += idle_from - from;
                times.idle_ms += at - idle_from;
            } else {
                times.unfocused_ms += at - from;
            }
            if attention.input || attention.focused && !focused {
                active_until = at + IDLE_AFTER_MS;
            }
            (from, focused) = (at, attention.focused);
        }
        times
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INPUT: Attention = Attention { focused: true, input: true };
    const AWAY: Attention = Attention { focused: false, input: false };
    const BACK: Attention = Attention { focused: true, input: false };

    /// Active, idle and out of focus, all in seconds.
    fn split(reports: &[(u64, Attention)], clock: u64) -> [u64; 3] {
        let sheet = Timesheet(reports.iter().map(|&(at, what)| (at * 1000, what)).collect());
        let times = sheet.until(clock * 1000);
        [times.active_ms, times.idle_ms, times.unfocused_ms].map(|ms| ms / 1000)
    }

    #[test]
    fn only_the_excess_of_a_silence_is_idle() {
        assert_eq!(split(&[], 20), [20, 0, 0]);
        assert_eq!(split(&[(10, INPUT), (100, INPUT)], 110), [50, 60, 0]);
    }

    #[test]
    fn time_in_another_window_is_neither_active_nor_idle() {
        assert_eq!(split(&[(5, AWAY), (105, BACK)], 145), [35, 10, 100]);
        assert_eq!(split(&[(5, AWAY)], 50), [5, 0, 45]);
    }

    #[test]
    fn what_came_after_the_end_is_left_out() {
        assert_eq!(split(&[(5, INPUT), (12, AWAY), (15, BACK)], 10), [10, 0, 0]);
    }
}
