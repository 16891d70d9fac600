use serde_json::{Value, json};
use tiltyard_model::*;
use tiltyard_store::{Lineage, Rate, Store, VerdictSource::Rescoring};

use crate::support::*;

/// `votes` are those of the prompts `a` and `b` on its only check.
fn scored(rules: &str, verdict: &str, votes: Option<[bool; 2]>) -> Scored {
    let judgement = |[a, b]: [bool; 2]| {
        let votes = json!([{"prompt": "a", "accepted": a}, {"prompt": "b", "accepted": b}]);
        json!({"judge": {"model": "m"}, "judgements": [{"check": 0, "reference": "7", "votes": votes}]})
    };
    let check = json!({"label": "Answer", "verdict": verdict, "expected": "7", "actual": "seven"});
    let score = json!({"rules": rules, "verdict": verdict, "checks": [check]});
    let basis = votes.map_or(json!({}), judgement);
    serde_json::from_value(json!({"score": score, "basis": basis})).unwrap()
}

async fn open_run(store: &Store) -> RunId {
    let AttemptStart { actor, suite, .. } = start("any");
    store.open_run(&actor, &suite).await.unwrap().id
}

/// Under WebArena's rules.
async fn ended(store: &Store, start: AttemptStart, ending: Ending, verdict: &str) -> AttemptId {
    let score = scored("webarena", verdict, None).score;
    let id = begin(store, &start, 0).await;
    finish(store, id, &AttemptEnd { ending, score, ..passed() }).await;
    id
}

fn counts(rate: &Rate) -> (u32, u32, u32) {
    (rate.n, rate.passed, rate.undecided)
}

#[tokio::test]
async fn the_latest_verdict_under_its_own_rules_is_the_attempts() {
    let (_data, store) = fresh();
    let run = open_run(&store).await;
    let slot = || AttemptStart { slot: Some((run, 0)), ..start("mugs") };
    let spoiled = ended(&store, slot(), Ending::Fault, "undecided").await;
    let id = ended(&store, slot(), Ending::Answered, "undecided").await;
    assert_eq!(store.counted_attempts(run).await.unwrap()[0].1, Some(id));
    let pass = scored("webarena", "pass", None);
    assert_says(store.add_verdict(spoiled, Rescoring, &pass).await, "stays undecided");
    let running = begin(&store, &start("cups"), 0).await;
    assert_says(store.add_verdict(running, Rescoring, &pass).await, "still running");

    store.add_verdict(id, Rescoring, &pass).await.unwrap();
    store.add_verdict(id, Rescoring, &scored("fair", "fail", None)).await.unwrap();
    let stored = store.attempt(id).await.unwrap().unwrap();
    assert_eq!(
        (stored.summary.verdict, stored.end.unwrap().score),
        (Some(Verdict::Pass), pass.score)
    );
    let in_chain = store.attempt_at(&Lineage::Run(run, 0), "mugs").await.unwrap();
    assert_eq!(in_chain, Some((id, Some(Verdict::Pass))));
    assert_eq!(store.verdicts(id).await.unwrap()[0].scored.score.verdict, Verdict::Undecided);
    let summary = store.run_summary(run).await.unwrap().unwrap();
    assert_eq!((summary.n, summary.passed), (1, 1));
}

#[tokio::test]
async fn a_run_is_scored_under_both_rules_across_prompts_and_with_rulings() {
    let (_data, store) = fresh();
    let run = open_run(&store).await;
    let cases = [
        ("pass", Some(scored("fair", "pass", Some([true, true]))), None),
        ("pass", Some(scored("fair", "fail", None)), Some(Verdict::Pass)),
        ("fail", Some(scored("fair", "undecided", Some([true, false]))), Some(Verdict::Fail)),
        ("undecided", None, None),
    ];
    for (task, (official, fair, ruling)) in cases.into_iter().enumerate() {
        let start = AttemptStart { slot: Some((run, 0)), ..start(&task.to_string()) };
        let id = ended(&store, start, Ending::Answered, official).await;
        if let Some(fair) = fair {
            store.add_verdict(id, Rescoring, &fair).await.unwrap();
        }
        if let Some(verdict) = ruling {
            let ruling =
                Ruling { reviewer: "R1".into(), verdict, note: None, given_at_ms: 1, blind: true };
            store.add_ruling(id, &ruling).await.unwrap();
        }
    }
    let helped = begin(&store, &AttemptStart { slot: Some((run, 0)), ..start("helped") }, 0).await;
    let by_person = Step { by: ActorKind::Human, ..step(1) };
    store.add_step(helped, by_person, StepDetail::default()).await.unwrap();
    finish(&store, helped, &passed()).await;

    let summary = store.run_summary(run).await.unwrap().unwrap();
    let [official, fair] = &summary.scores[..] else { panic!("{summary:?}") };
    assert_eq!((summary.n, summary.passed, summary.assisted), (4, 2, 1));
    assert_eq!((counts(&official.rate), official.rate.bounds), ((4, 2, 1), [0.5, 0.75]));
    assert_eq!((counts(&fair.rate), fair.unscored, fair.judged), ((4, 1, 2), 1, 2));
    let rates: Value = json!([{"prompt": "a", "rate": 0.5}, {"prompt": "b", "rate": 0.25}]);
    let across = json!({"rates": rates, "mean": 0.375, "spread": 0.125, "split": 1});
    assert_eq!(json!(fair.across_prompts), across);
    let reviewed = summary.reviewed.unwrap();
    assert_eq!((counts(&reviewed.rate), reviewed.ruled), ((4, 2, 1), 2));
}

#[tokio::test]
async fn outside_runs_the_first_measured_attempt_at_a_task_counts() {
    let (_data, store) = fresh();
    let mut ids = Vec::new();
    for (mode, verdict) in
        [(Mode::Practice, "pass"), (Mode::Measured, "fail"), (Mode::Measured, "pass")]
    {
        let mut start = start("mugs");
        start.conditions.mode = mode;
        ids.push(ended(&store, start, Ending::Answered, verdict).await);
    }
    let results = store.results(None).await.unwrap();
    let counted = Vec::from_iter(results.iter().map(|it| (it.id, it.is_in_the_rate())));
    assert_eq!(counted, [(ids[0], false), (ids[1], true)]);
}
