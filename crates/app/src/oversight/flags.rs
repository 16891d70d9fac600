//! Which attempts look rushed or idle. The rule never reads a verdict, since leaving out only
//! failures would raise people's rate.

use serde::Serialize;
use tiltyard_store::{oversight::RosterTrial, sessions::TrialEnding};
use ts_rs::TS;
use utoipa::ToSchema;

const SHORTEST_MS: u64 = 5_000;
const TIMES_FASTER: u64 = 5;
const FEWEST_OTHERS: usize = 2;
const LEAST_IDLE_MS: u64 = 60_000;

pub(super) const RULE: &str = "Rushed: the participant ended it in under 5 s, or in under a fifth \
    of the median time of at least two others who answered that task. Idle: it was idle or out of \
    focus for at least a minute, and for over half of its time. A flag excludes nothing by itself.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    Rushed,
    Idle,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[ts(rename = "AttemptFlag")]
#[schema(as = AttemptFlag)]
#[non_exhaustive]
pub struct Flag {
    pub kind: FlagKind,
    /// With the figures, and fit to be an exclusion's reason.
    pub why: String,
}

pub(super) fn clock_ms(trial: &RosterTrial) -> u64 {
    trial.active_ms.saturating_add(trial.idle_ms).saturating_add(trial.unfocused_ms)
}

pub(super) fn median(mut times_ms: Vec<u64>) -> Option<u64> {
    times_ms.sort_unstable();
    let last = times_ms.len().checked_sub(1)?;
    Some(times_ms[last / 2].midpoint(times_ms[last.div_ceil(2)]))
}

/// `others_ms` are the times of the others who answered its task.
pub(super) fn flag(trial: &RosterTrial, others_ms: Vec<u64>) -> Option<Flag> {
    judge(trial.outcome?, clock_ms(trial), trial.active_ms, others_ms)
}

fn judge(outcome: TrialEnding, clock_ms: u64, active_ms: u64, others_ms: Vec<u64>) -> Option<Flag> {
    if outcome.is_spoiled() {
        return None;
    }
    let away_ms = clock_ms - active_ms;
    if away_ms >= LEAST_IDLE_MS && away_ms > active_ms {
        let (away, clock) = (seconds(away_ms), seconds(clock_ms));
        let why = format!("Idle or out of focus for {away} of {clock}");
        return Some(Flag { kind: FlagKind::Idle, why });
    }
    if outcome == TrialEnding::TimedOut {
        return None;
    }
    let (others, ended) = (others_ms.len(), format!("Ended in {}", seconds(clock_ms)));
    let why = match median(others_ms).filter(|_| others >= FEWEST_OTHERS) {
        Some(usual) if clock_ms.saturating_mul(TIMES_FASTER) < usual => {
            format!("{ended}, where the median of {others} others is {}", seconds(usual))
        }
        _ if clock_ms < SHORTEST_MS => ended,
        _ => return None,
    };
    Some(Flag { kind: FlagKind::Rushed, why })
}

/// Rounded down, so that a time under a limit never reads as the limit.
fn seconds(ms: u64) -> String {
    format!("{}.{} s", ms / 1000, ms % 1000 / 100)
}

#[cfg(test)]
mod tests {
    use super::{FlagKind::*, TrialEnding::*, *};

    #[test]
    fn flags_follow_the_stated_rule_to_the_millisecond() {
        let cases: [(_, _, _, &[u64], _); 12] = [
            (Answered, 4_999, 4_999, &[], Some(Rushed)),
            (Answered, 5_000, 5_000, &[], None),
            (GaveUp, 19_999, 19_999, &[80_000, 120_000], Some(Rushed)),
            (GaveUp, 20_000, 20_000, &[80_000, 120_000], None),
            (Impossible, 6_000, 6_000, &[500_000], None),
            (Answered, 6_000, 6_000, &[10_000, 20_000, 500_000], None),
            (TimedOut, 3_000, 3_000, &[], None),
            (Interrupted, 1_000, 1_000, &[], None),
            (Broken, 600_000, 0, &[], None),
            (TimedOut, 119_999, 59_999, &[], Some(Idle)),
            (Answered, 120_000, 60_000, &[], None),
            (Answered, 60_000, 1, &[], None),
        ];
        for (outcome, clock, active, others, wanted) in cases {
            let found = judge(outcome, clock, active, others.to_vec()).map(|flag| flag.kind);
            assert_eq!(found, wanted, "{outcome:?} in {clock} ms, {active} active, {others:?}");
        }
    }
}
