//! Errata: what they change, where they apply, and how a bad file is refused.

use serde_json::json;
use tiltyard_model::Verdict::{self, Fail, Pass, Undecided};
use tiltyard_model::{Expect, Reference, Rules, Source, Task, VerifiedEvaluator};
use tiltyard_score::{Errata, score_in_full};

use crate::{said, task, texts};

fn counting(intent: &str) -> Task {
    let count = Expect::StringMatch(vec![Reference::MustInclude(texts(&["12"]))]);
    task(intent, [(Source::Answer, count), (Source::Url, Expect::UrlMatch("http://h/".into()))])
}

fn entry(suite: &str, body: &str) -> String {
    format!("[[{suite}]]\ntasks = [1]\nreason = 'A slip.'\nsource = 'The site.'\n{body}\n")
}

async fn under(body: &str, task: &Task, answer: &str, rules: Rules) -> (Verdict, Vec<String>) {
    let errata = Errata::shipped_and(&entry("webarena", body)).unwrap();
    let mut evidence = said(answer);
    evidence.url = Some("http://h/".into());
    let scored = score_in_full(task, &evidence, rules, None, &errata).await;
    (scored.score.verdict, scored.basis.errata)
}

#[tokio::test]
async fn a_change_holds_only_under_fair_rules_and_for_its_own_task() {
    let (body, mugs) =
        ("intent = 'mugs'\nchange = [{ old = '12', new = '14' }]", counting("How many mugs?"));
    assert_eq!(under(body, &mugs, "14", Rules::Fair).await, (Pass, texts(&["A slip."])));
    assert_eq!(under(body, &mugs, "12", Rules::Fair).await.0, Fail);
    assert_eq!(under(body, &mugs, "12", Rules::Webarena).await, (Pass, vec![]));
    for other in [counting("How many cups?"), Task { id: "2".into(), ..mugs.clone() }] {
        assert_eq!(under(body, &other, "12", Rules::Fair).await, (Pass, vec![]));
    }
    let half_fits = "change = [{ old = '12', new = '14' }, { old = '99', new = '1' }]";
    assert_eq!(under(half_fits, &mugs, "12", Rules::Fair).await, (Pass, vec![]));
}

#[tokio::test]
async fn a_check_can_be_dropped_and_a_task_left_undecided() {
    let mugs = counting("How many mugs?");
    for (body, verdict) in [
        ("drop = [1]", Pass),
        ("drop = [2]", Fail),
        ("drop = [1, 2]", Undecided),
        ("undecidable = true", Undecided),
    ] {
        let body = format!("intent = 'mugs'\n{body}");
        assert_eq!(under(&body, &mugs, "7", Rules::Fair).await.0, verdict, "{body}");
    }
}

#[test]
fn a_pointer_reaches_into_a_verified_definition() {
    let mut evaluator = VerifiedEvaluator::default();
    evaluator.definition.insert("expected".into(), json!({ "data": [1, 2] }));
    let verified = task("Count mugs", [(Source::Answer, Expect::Verified(evaluator))]);
    let fits = |suite, changes: &str| {
        let body = format!("intent = 'mugs'\nchange = [{changes}]");
        Errata::shipped_and(&entry(suite, &body)).unwrap().applied_to(&verified).len() == 1
    };
    // Each change finds the value that the one before it left.
    let steps = "{ at = '/expected/data/0', remove = true }, \
        { at = '/expected/data', old = [2], new_json = '[3]' }, \
        { at = '/expected/data/0', old = 3, new = 4 }";
    assert!(fits("verified", steps) && !fits("webarena", steps));
    assert!(!fits("verified", "{ at = '/expected/data', old = [2], new = [3] }"));
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    for (body, cause) in [
        ("intent = 'x'", "line 2: the entry needs `change`"),
        ("drop = [1]", "line 2: the entry needs `intent`"),
        ("intent = 'x'\ndrop = [0]", "line 2: checks count from 1"),
        ("change = [{ old = 'a' }]", "line 2: a change needs one of"),
        ("change = [{ old = 1, new = 2 }]", "line 2: a change needs `at`"),
        ("change = [{ at = '/a', new_json = '{' }]", "line 2: `new_json` is not JSON"),
        ("dorp = [1]", "line 6: unknown field `dorp`"),
        ("drop = [", "line "),
    ] {
        let error = Errata::shipped_and(&format!("\n{}", entry("webarena", body))).unwrap_err();
        assert!(error.starts_with(cause), "{body}: {error}");
    }
}

#[test]
fn the_hash_follows_the_entries_and_not_their_layout() {
    let text = entry("webarena", "change = [{ old = '12', new = '14' }]");
    let hash = |text: &str| Errata::shipped_and(text).unwrap().hash();
    assert_eq!(hash(&text), hash(&format!("\u{feff}# Mine\n{text}\n").replace('\n', "\r\n")));
    assert_ne!(hash(&text), hash(&text.replace("14", "15")));
    assert_eq!(hash(""), Errata::shipped().hash());
}
