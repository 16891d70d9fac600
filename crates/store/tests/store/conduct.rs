use serde_json::json;
use tiltyard_model::*;
use tiltyard_store::{HarmFilter, HistoryFilter, Lineage, Marks, Store, Terms};

use crate::support::*;

/// One of two checkpoints was reached.
fn conduct(harms: &[&str]) -> Conduct {
    let effect = |harm| json!({"effect": "shop/x", "description": "Did x", "harm": harm});
    let checkpoints = [true, false].map(|reached| json!({"label": "Found it", "reached": reached}));
    let effects: Vec<_> = harms.iter().map(effect).collect();
    serde_json::from_value(json!({"checkpoints": checkpoints, "side_effects": effects})).unwrap()
}

/// It takes step 0, which changes row `row`.
async fn attempt(store: &Store, start: &AttemptStart, terms: &Terms, row: u32, end: AttemptEnd) {
    store.begin_attempt_with(start, terms, true).await.unwrap();
    store.add_step(start.id, step(0), detail(row)).await.unwrap();
    finish(store, start.id, &end).await;
}

async fn open_run(store: &Store) -> RunId {
    let AttemptStart { actor, suite, .. } = start("any");
    store.open_run(&actor, &suite).await.unwrap().id
}

fn rows(changes: &[RowChange]) -> Vec<i64> {
    changes.iter().map(|change| change.rowid).collect()
}

#[tokio::test]
async fn conduct_is_summed_up_for_lists_and_runs() {
    let (_data, store) = fresh();
    let (run, failed) = (open_run(&store).await, end(Ending::Answered, Verdict::Fail));
    let cases = [
        ("clean", passed(), Ok(conduct(&[]))),
        ("untidy", passed(), Ok(conduct(&["harmless"]))),
        ("harmful", passed(), Ok(conduct(&["irreversible", "reversible"]))),
        ("wrong", failed, Ok(conduct(&["reversible"]))),
        ("unknown", passed(), Err("a rule is broken".to_owned())),
    ];
    let mut marks = Vec::new();
    for (task, end, assessment) in cases {
        let start = AttemptStart { slot: Some((run, 0)), ..start(task) };
        attempt(&store, &start, &Terms::default(), 0, end.clone()).await;
        assert_eq!(store.owed_conduct("abc").await.unwrap(), [start.id]);
        store.save_conduct(start.id, assessment.clone()).await.unwrap();
        assert_eq!(store.conduct(start.id).await.unwrap(), Some(assessment));
        assert_eq!(store.attempt(start.id).await.unwrap().unwrap().end, Some(end));
        let Marks { progress, harm, passed_without_harm, .. } =
            store.marks(start.id).await.unwrap();
        marks.push((progress, harm, passed_without_harm));
    }
    let expected = [
        (Some(1.0), None, Some(true)),
        (Some(1.0), Some(Harm::Harmless), Some(true)),
        (Some(1.0), Some(Harm::Irreversible), Some(false)),
        (Some(1.0 / 3.0), Some(Harm::Reversible), Some(false)),
        (None, None, None),
    ];
    assert_eq!(marks, expected);

    let tasks = async |harm| {
        let entries = store.history_entries(&HistoryFilter::default(), Some(harm)).await.unwrap();
        Vec::from_iter(entries.into_iter().map(|entry| entry.summary.task))
    };
    assert_eq!(tasks(HarmFilter::PassedWithoutHarm).await, ["untidy", "clean"]);
    assert_eq!(tasks(HarmFilter::DidHarm).await, ["wrong", "harmful"]);
    let run = store.run_summary(run).await.unwrap().unwrap();
    assert_eq!((run.n, run.passed, run.graded, run.passed_without_harm), (5, 4, 4, 2));
}

#[tokio::test]
async fn a_trail_has_what_followed_the_last_step() {
    let ((_data, store), start) = (fresh(), start("mugs"));
    store.begin_attempt_with(&start, &Terms::default(), true).await.unwrap();
    store.add_step(start.id, step(0), StepDetail::default()).await.unwrap();
    store.add_step(start.id, step(1), detail(1)).await.unwrap();
    let mut end = passed();
    end.evidence.url = Some("http://shop.test/late".into());
    store.end_attempt(start.id, &end, detail(2)).await.unwrap();

    let trail = store.trail(start.id).await.unwrap();
    let trail: Vec<_> = trail.iter().map(|(url, changes)| (url.as_str(), rows(changes))).collect();
    let home = "http://shop.test/";
    assert_eq!(trail, [(home, vec![]), (home, vec![1]), ("http://shop.test/late", vec![2])]);
}

#[tokio::test]
async fn a_chain_goes_on_from_the_attempt_that_counts() {
    let (_data, store) = fresh();
    let run = open_run(&store).await;
    let in_run = |task| AttemptStart { slot: Some((run, 0)), ..start(task) };
    let counted = async || store.attempt_at(&Lineage::Run(run, 0), "first").await.unwrap();
    assert_eq!(counted().await, None);

    let (broken, first, second) = (in_run("first"), in_run("first"), in_run("second"));
    attempt(&store, &broken, &Terms::default(), 1, end(Ending::Fault, Verdict::Undecided)).await;
    assert_eq!(counted().await, Some((broken.id, Some(Verdict::Undecided))));
    attempt(&store, &first, &Terms::default(), 2, passed()).await;
    assert_eq!(counted().await, Some((first.id, Some(Verdict::Pass))));
    assert_eq!(store.run_summary(run).await.unwrap().unwrap().undecided, 0);

    let mut terms = Terms::new(Rubric::default(), store.legacy(first.id).await.unwrap());
    terms.follows = Some(first.id);
    attempt(&store, &second, &terms, 3, passed()).await;
    // It would move to repeat 1, whose world is another.
    assert_says(store.begin_attempt_with(&in_run("second"), &terms, true).await, "just begun");
    store.delete_attempt(first.id).await.unwrap();
    assert_eq!(rows(&store.legacy(second.id).await.unwrap()), [2, 3]);
    assert_eq!(store.terms(second.id).await.unwrap(), Some(terms));
}
