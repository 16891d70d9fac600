//! Turns checks and evidence into a verdict. It does no I/O: the judge is behind a trait.

mod describe;
mod errata;
mod fair;
mod finding;
mod judging;
mod scorer;
mod seen;
mod verified;
mod webarena;

use tiltyard_model::{
    Basis, CheckResult, Evidence, Expect, Judge, Rules, Score, Scored, Task, Verdict,
};

pub use crate::errata::{Errata, Erratum};
use crate::finding::Finding;
use crate::scorer::Scorer;

/// The task's checks are not of a sort that these rules can judge.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(pub String);

/// `fair` rules score any task. The others score only the tasks that were written for them.
pub fn supports(task: &Task, rules: Rules) -> Result<(), Unsupported> {
    let own = task.checks.iter().map(|check| rules_for(&check.expect)).find(|own| *own != rules);
    let (sort, usable) = match own {
        None => return Ok(()),
        Some(Rules::Fair) => ("template", "`fair`"),
        Some(Rules::Webarena) => ("WebArena", "`webarena` or `fair`"),
        Some(Rules::Verified) => ("WebArena-Verified", "`verified` or `fair`"),
    };
    let name = match rules {
        Rules::Fair => return Ok(()),
        Rules::Webarena => "webarena",
        Rules::Verified => "verified",
    };
    let id = &task.id;
    Err(Unsupported(format!(
        "`{name}` rules cannot score {sort} tasks such as `{id}`; use {usable}"
    )))
}

/// A failed check fails the task even if another is undecided. Only under `webarena` rules does a
/// fault leave it undecided regardless, since WebArena then gives no score.
pub async fn score(
    task: &Task,
    evidence: &Evidence,
    rules: Rules,
    judge: Option<&dyn Judge>,
) -> Score {
    score_in_full(task, evidence, rules, judge, Errata::shipped()).await.score
}

/// [`score`] under these errata, with what the score rests on.
pub async fn score_in_full(
    task: &Task,
    evidence: &Evidence,
    rules: Rules,
    judge: Option<&dyn Judge>,
    errata: &Errata,
) -> Scored {
    let scorer = Scorer::new(task, evidence, rules, errata);
    let mut assessed: Vec<_> = (0..task.checks.len()).map(|index| scorer.assess(index)).collect();
    let mut basis = Basis::default();
    basis.errata = scorer.errata();
    // No vote could save a task that has failed, but WebArena asks all the same.
    let settled =
        rules == Rules::Fair && assessed.iter().any(|one| one.finding.verdict() == Verdict::Fail);
    if let Some(judge) = judge.filter(|_| !settled) {
        for one in assessed.iter_mut().filter(|one| one.awaits_judge()) {
            basis.judge = judge.identity();
            basis.judgements.extend(scorer.consult(judge, one).await);
        }
    }
    let mut overall = Finding::all(assessed.iter().map(|one| {
        let cause = |note| format!("{}: {note}", one.result.label);
        match one.finding.clone() {
            Finding::Broken(note) if rules == Rules::Webarena => Finding::Broken(cause(note)),
            Finding::Broken(note) | Finding::Undecided(note) => Finding::Undecided(cause(note)),
            decided => decided,
        }
    }));
    if !scorer.has_checks() {
        overall = Finding::undecided("The task has no checks.");
    }
    let verdict = overall.verdict();
    let cause = overall.note().filter(|_| verdict == Verdict::Undecided);
    let checks = assessed.into_iter().map(|one| one.result).collect();
    Scored { score: Score { rules, verdict, cause, checks }, basis }
}

/// One check without a judge, for live checking.
pub fn check(task: &Task, index: usize, evidence: &Evidence, rules: Rules) -> CheckResult {
    if index >= task.checks.len() {
        return CheckResult {
            label: format!("Check {}", index.saturating_add(1)),
            verdict: Verdict::Undecided,
            expected: String::new(),
            actual: String::new(),
            note: Some("The task has no such check.".to_owned()),
        };
    }
    Scorer::new(task, evidence, rules, Errata::shipped()).assess(index).result
}

fn rules_for(expect: &Expect) -> Rules {
    use Expect::*;
    match expect {
        StringMatch(_) | UrlMatch(_) | ExactMatch(_) | MustInclude(_) => Rules::Webarena,
        Answer(_) | Impossible { .. } | Address(_) | Rows { .. } | Text { .. } => Rules::Fair,
        Verified(_) => Rules::Verified,
    }
}

/// For patterns written in this crate, all of which its tests compile.
fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
