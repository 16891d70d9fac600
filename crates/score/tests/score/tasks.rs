//! How checks combine, and the judge's part.

use std::sync::Mutex;

use async_trait::async_trait;
use tiltyard_model::Verdict::{Fail, Pass, Undecided};
use tiltyard_model::{
    Evidence, Expect, Judge, JudgeQuestion, JudgeTopic, Reading, Reference, Rows, Rules, Source,
    Task,
};
use tiltyard_score::{check, score, supports};

use crate::webarena::page;
use crate::{said, task, texts};

struct Scripted {
    reply: Result<bool, String>,
    asked: Mutex<Vec<JudgeQuestion>>,
}

#[async_trait]
impl Judge for Scripted {
    async fn accepts(&self, question: &JudgeQuestion) -> Result<bool, String> {
        self.asked.lock().unwrap().push(question.clone());
        self.reply.clone()
    }
}

async fn judged(
    references: Vec<Reference>,
    answer: &str,
    reply: Result<bool, String>,
) -> (tiltyard_model::Verdict, Vec<JudgeQuestion>) {
    let task = task("How far?", [(Source::Answer, Expect::StringMatch(references))]);
    let judge = Scripted { reply, asked: Mutex::default() };
    let verdict = score(&task, &said(answer), Rules::Webarena, Some(&judge)).await.verdict;
    (verdict, judge.asked.into_inner().unwrap())
}

#[tokio::test]
async fn the_judge_gets_each_reference_and_the_answer_cleaned_once() {
    let fuzzy = || vec![Reference::FuzzyMatch(texts(&["2 KM", "Walk"]))];
    let (verdict, asked) = judged(fuzzy(), " \"'Two'\" ", Ok(true)).await;
    let asked: Vec<_> = asked.iter().map(|q| (&*q.intent, &*q.reference, &*q.answer)).collect();
    assert_eq!(
        (verdict, asked),
        (Pass, vec![("How far?", "2 KM", "'two'"), ("How far?", "Walk", "'two'")])
    );
    assert_eq!(judged(fuzzy(), "x", Ok(false)).await.0, Fail);
    assert_eq!(judged(fuzzy(), "x", Err("offline".into())).await.0, Undecided);
}

#[tokio::test]
async fn the_judge_of_reasons_replaces_the_product() {
    let impossible = Reference::Unachievable { reason: "No road".into() };
    assert_eq!(judged(vec![impossible.clone()], "n/a", Ok(false)).await, (Pass, vec![]));
    let after_a_failure = vec![Reference::ExactMatch("x".into()), impossible];
    let (verdict, asked) = judged(after_a_failure, "N/A", Ok(true)).await;
    assert_eq!((verdict, asked[0].topic), (Pass, JudgeTopic::SameReasonForImpossible));
}

#[tokio::test]
async fn a_failure_outweighs_what_is_missing() {
    let references =
        vec![Reference::MustInclude(texts(&["km"])), Reference::FuzzyMatch(texts(&["2"]))];
    let task = task("", [(Source::Answer, Expect::StringMatch(references))]);
    assert_eq!(score(&task, &said("miles"), Rules::Webarena, None).await.verdict, Fail);
    for (evidence, cause) in [(said("2 km"), "judge"), (Evidence::default(), "No answer")] {
        let score = score(&task, &evidence, Rules::Webarena, None).await;
        assert_eq!(score.verdict, Undecided);
        assert!(score.cause.unwrap().contains(cause));
    }
}

fn emptied_cart() -> (Source, Expect) {
    let source = Source::Query { site: "shop".into(), sql: "SELECT 1".into() };
    (source, Expect::Rows { rows: vec![], ordered: false })
}

#[tokio::test]
async fn a_fault_outweighs_a_failure_only_as_in_webarena() {
    let mut evidence = said("http://x/");
    evidence.readings.insert(1, Reading::Failed("timeout".into()));
    let url = (Source::Url, Expect::UrlMatch("http://h/".into()));
    let official = task("", [url, (page(), Expect::ExactMatch("x".into()))]);
    let scored = score(&official, &evidence, Rules::Webarena, None).await;
    assert_eq!((scored.verdict, scored.checks[0].verdict), (Undecided, Fail));
    assert!(scored.cause.unwrap().contains("timeout"));

    let template = task("", [(Source::Url, Expect::Address(Default::default())), emptied_cart()]);
    let scored = score(&template, &evidence, Rules::Fair, None).await;
    assert_eq!((scored.verdict, scored.cause), (Fail, None));
}

#[tokio::test]
async fn calling_a_possible_task_impossible_fails_it() {
    let task = task("Empty my cart", [emptied_cart()]);
    for (answer, verdict) in [("", Pass), ("Done", Pass), ("N/A", Fail), ("n/a: no cart", Fail)] {
        let readings = [(0, Reading::Rows(Rows::default()))].into();
        let evidence = Evidence { readings, ..said(answer) };
        assert_eq!(score(&task, &evidence, Rules::Fair, None).await.verdict, verdict, "{answer}");
    }
}

#[tokio::test]
async fn what_cannot_be_scored_is_undecided() {
    let official = task("", [(Source::Url, Expect::UrlMatch("http://h/".into()))]);
    let template = task("", [emptied_cart()]);
    let unchecked = Task { checks: vec![], ..template.clone() };
    assert!(supports(&official, Rules::Fair).is_ok());
    assert!(
        supports(&template, Rules::Webarena).is_err() && supports(&template, Rules::Fair).is_ok()
    );
    for (task, rules) in [(&official, Rules::Verified), (&unchecked, Rules::Fair)] {
        assert_eq!(score(task, &said("http://h/"), rules, None).await.verdict, Undecided);
    }
    assert_eq!(check(&official, 1, &said("http://h/"), Rules::Webarena).verdict, Undecided);
}
