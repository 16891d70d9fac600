//! A verdict with all that it rests on, and why it differs from another.

use serde::Serialize;
use tiltyard_model::{CheckResult, JudgeIdentity, Judgement, Score, Scored};

use crate::wording::check_line;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Explained {
    #[serde(flatten)]
    pub score: Score,
    pub judge: Option<JudgeIdentity>,
    pub judgements: Vec<Poll>,
    /// The reason of each erratum that corrected the task.
    pub errata: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Poll {
    #[serde(flatten)]
    pub judgement: Judgement,
    pub mean: f64,
    pub spread: f64,
}

impl From<Scored> for Explained {
    fn from(Scored { score, basis }: Scored) -> Self {
        let poll = |it: Judgement| Poll { mean: it.mean(), spread: it.spread(), judgement: it };
        let judgements = basis.judgements.into_iter().map(poll).collect();
        Self { score, judge: basis.judge, judgements, errata: basis.errata }
    }
}

/// A line for each check or erratum that accounts for it.
pub(crate) fn why_it_differs(before: &Scored, after: &Scored) -> String {
    let pairs = before.score.checks.iter().zip(&after.score.checks);
    let changed = pairs.filter(|(old, new)| old.verdict != new.verdict);
    let mut reasons: Vec<_> = changed.map(|(old, new)| check_change(old, new)).collect();
    if reasons.is_empty() {
        reasons.extend(after.score.cause.clone());
    }
    let lacked_by = |one: &Scored, other: &Scored| {
        Vec::from_iter(
            other.basis.errata.iter().filter(|it| !one.basis.errata.contains(it)).cloned(),
        )
    };
    reasons.extend(lacked_by(before, after).iter().map(|it| format!("Erratum: {it}")));
    reasons.extend(lacked_by(after, before).iter().map(|it| format!("Without the erratum: {it}")));
    if reasons.is_empty() {
        return "No check differs, but these rules weigh the checks otherwise.".into();
    }
    reasons.join("\n")
}

fn check_change(old: &CheckResult, new: &CheckResult) -> String {
    let earlier = || old.note.as_ref().map(|note| format!("Otherwise: {note}"));
    check_line(&CheckResult { note: new.note.clone().or_else(earlier), ..new.clone() })
}
