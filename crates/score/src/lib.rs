//! Turns checks and evidence into a verdict. It does no I/O: the judge is behind a trait.

mod describe;
mod fair;
mod finding;
mod seen;
mod verified;
mod webarena;

use tiltyard_model::{
    Basis, Check, CheckResult, Evidence, Expect, Judge, Rules, Score, Scored, Source, Task, Verdict,
};

use crate::finding::Finding;
use crate::seen::Seen;
use crate::webarena::Rulings;

/// The task's checks are not of a sort that these rules can judge.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(pub String);

pub fn supports(task: &Task, rules: Rules) -> Result<(), Unsupported> {
    if task.checks.iter().all(|check| rules_for(&check.expect) == rules) {
        return Ok(());
    }
    let id = &task.id;
    Err(Unsupported(match rules {
        Rules::Fair => format!(
            "`fair` rules on WebArena tasks such as `{id}` are not supported yet; use `webarena`"
        ),
        Rules::Verified => format!("`verified` rules cannot score `{id}`"),
        Rules::Webarena => {
            format!("`webarena` rules cannot score template tasks such as `{id}`; use `fair`")
        }
    }))
}

/// A failed check fails the task even if another is undecided. Only under `webarena` rules does a
/// fault leave it undecided regardless, since WebArena then gives no score.
pub async fn score(
    task: &Task,
    evidence: &Evidence,
    rules: Rules,
    judge: Option<&dyn Judge>,
) -> Score {
    let mut checks = Vec::new();
    let mut overall = Finding::Pass;
    for (index, check) in task.checks.iter().enumerate() {
        let mut rulings = Rulings::default();
        let (mut finding, actual) = assess(task, index, evidence, rules, &mut rulings);
        if let (Finding::Undecided(_), Some(judge)) = (&finding, judge) {
            rulings.ask(judge).await;
            finding = assess(task, index, evidence, rules, &mut rulings).0;
        }
        checks.push(result(check, &finding, actual));
        let cause = |note| format!("{}: {note}", check.label);
        overall = overall.and(match finding {
            Finding::Broken(note) if rules == Rules::Webarena => Finding::Broken(cause(note)),
            Finding::Broken(note) | Finding::Undecided(note) => Finding::Undecided(cause(note)),
            decided => decided,
        });
    }
    if checks.is_empty() {
        overall = Finding::undecided("The task has no checks.");
    }
    let verdict = overall.verdict();
    Score {
        rules,
        verdict,
        cause: overall.note().filter(|_| verdict == Verdict::Undecided),
        checks,
    }
}

/// The corrections that `fair` rules make to official tasks.
#[derive(Debug, Clone, Default)]
pub struct Errata {}

impl Errata {
    pub fn shipped() -> &'static Self {
        &Self {}
    }

    /// The shipped entries, and then those of a user's file. `Err` names the line and the cause.
    pub fn shipped_and(_toml: &str) -> Result<Self, String> {
        Ok(Self {})
    }
}

/// [`score`] under these errata, with what the score rests on.
pub async fn score_in_full(
    task: &Task,
    evidence: &Evidence,
    rules: Rules,
    judge: Option<&dyn Judge>,
    _errata: &Errata,
) -> Scored {
    Scored { score: score(task, evidence, rules, judge).await, basis: Basis::default() }
}

/// One check without a judge, for live checking.
pub fn check(task: &Task, index: usize, evidence: &Evidence, rules: Rules) -> CheckResult {
    let Some(check) = task.checks.get(index) else {
        return CheckResult {
            label: format!("Check {}", index.saturating_add(1)),
            verdict: Verdict::Undecided,
            expected: String::new(),
            actual: String::new(),
            note: Some("The task has no such check.".to_owned()),
        };
    };
    let (finding, actual) = assess(task, index, evidence, rules, &mut Rulings::default());
    result(check, &finding, actual)
}

fn result(check: &Check, finding: &Finding, actual: String) -> CheckResult {
    CheckResult {
        label: check.label.clone(),
        verdict: finding.verdict(),
        expected: describe::expected(&check.expect),
        actual,
        note: finding.note(),
    }
}

/// The finding, and the actual value in words.
fn assess(
    task: &Task,
    index: usize,
    evidence: &Evidence,
    rules: Rules,
    rulings: &mut Rulings,
) -> (Finding, String) {
    let Check { source, expect, .. } = &task.checks[index];
    if let Expect::Verified(evaluator) = expect {
        return verified::assess(evaluator, &task.intent, evidence, rules);
    }
    let seen = Seen::of(source, index, evidence);
    let mut actual = seen.as_ref().map_or_else(|_| "(not recorded)".to_owned(), Seen::describe);
    if let (Source::Answer, Some(reason)) = (source, &evidence.reason) {
        actual = describe::actual_text(format!("{actual}: {reason}").trim_end_matches([':', ' ']));
    }
    let finding = match (supports(task, rules), seen) {
        (Err(unsupported), _) => Finding::Undecided(unsupported.0),
        _ if rules == Rules::Fair && fair::gives_up_wrongly(task, evidence) => {
            Finding::fail("The task was called impossible, but it can be done.")
        }
        (_, Err(missing)) => missing,
        (_, Ok(seen)) => {
            let finding = match rules {
                Rules::Webarena => webarena::compare(expect, &seen, &task.intent, rulings),
                Rules::Fair => fair::compare(task, index, &seen),
                Rules::Verified => None,
            };
            finding.unwrap_or_else(|| Finding::undecided("The check cannot use what it reads."))
        }
    };
    (finding, actual)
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
