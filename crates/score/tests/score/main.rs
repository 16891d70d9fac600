//! The rules, through the crate's public functions.

mod answers;
mod errata;
mod figures;
mod judged;
mod official;
mod properties;
mod state;
mod tasks;
mod vectors;
mod webarena;

use tiltyard_model::{
    Check, CheckResult, Evidence, Expect, Rules, Source, Task, TaskKind, Verdict,
};

fn task(intent: &str, checks: impl IntoIterator<Item = (Source, Expect)>) -> Task {
    let check = |(source, expect)| Check { label: "Check".into(), source, expect };
    Task {
        id: "1".into(),
        template: "t".into(),
        sites: vec!["shop".into()],
        intent: intent.into(),
        kind: TaskKind::Find,
        covers: vec![],
        start_urls: vec!["http://shop.test/".into()],
        logins: vec![],
        geolocation: None,
        checks: checks.into_iter().map(check).collect(),
        solution: None,
    }
}

/// The text is both the answer and the final address.
fn said(text: &str) -> Evidence {
    Evidence { answer: Some(text.into()), url: Some(text.into()), ..Evidence::default() }
}

fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

/// The first check's verdict, once its result is seen to explain itself.
fn verdict(task: &Task, evidence: &Evidence, rules: Rules) -> Verdict {
    let result = tiltyard_score::check(task, 0, evidence, rules);
    assert_explained(&result);
    result.verdict
}

/// Texts that must pass, fail and stay undecided.
#[track_caller]
fn expect_verdicts(task: &Task, rules: Rules, cases: [&[&str]; 3]) {
    let mut wrong = Vec::new();
    for (wanted, texts) in [Verdict::Pass, Verdict::Fail, Verdict::Undecided].into_iter().zip(cases)
    {
        for text in texts.iter().filter(|text| verdict(task, &said(text), rules) != wanted) {
            let result = tiltyard_score::check(task, 0, &said(text), rules);
            wrong
                .push(format!("{text:?}: {:?}, not {wanted:?}: {:?}", result.verdict, result.note));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Expected stands beside actual, with a note of one line unless the check passed.
fn assert_explained(result: &CheckResult) {
    assert!(!result.expected.is_empty() && !result.actual.is_empty(), "{result:?}");
    let lines = result.note.iter().flat_map(|note| note.lines()).count();
    assert_eq!(lines, usize::from(result.verdict != Verdict::Pass), "{result:?}");
}
