use tiltyard_model::*;
use tiltyard_store::{HistoryFilter, Store, Tally};

use crate::support::*;

/// Tasks `a` to `d`, in that order. `d` is still running.
async fn fill(store: &Store) -> (RunId, Vec<AttemptId>) {
    let [mut a, mut b, mut c, d] = ["a-1", "b-1", "c-1", "d-1"].map(start);
    let run = store.open_run(&a.actor, &a.suite).await.unwrap().id;
    a.slot = Some((run, 0));
    a.task.intent = r"Save 100% on [é*] in C:\shop".into();
    b.actor = ActorName { name: "Émile_Ø".into(), kind: ActorKind::Human };
    c.task.intent = "It's Émile's order".into();
    for (start, verdict) in [(&a, Verdict::Pass), (&b, Verdict::Fail), (&c, Verdict::Pass)] {
        finish(store, begin(store, start, 0).await, &end(Ending::Answered, verdict)).await;
    }
    (run, vec![a.id, b.id, c.id, begin(store, &d, 0).await])
}

#[tokio::test]
async fn history_filters_and_pages_newest_first() {
    let (_data, store) = fresh();
    let (run, ids) = fill(&store).await;
    let all = HistoryFilter::default;
    let text = |text: &str| HistoryFilter { text: Some(text.into()), ..all() };
    for (filter, expected) in [
        (all(), "dcba"),
        (HistoryFilter { limit: 2, ..all() }, "dc"),
        (HistoryFilter { before: Some(ids[2]), ..all() }, "ba"),
        (HistoryFilter { kind: Some(ActorKind::Human), ..all() }, "b"),
        (HistoryFilter { verdict: Some(Verdict::Pass), ..all() }, "ca"),
        (HistoryFilter { run: Some(run), ..all() }, "a"),
        (HistoryFilter { task: Some("c-1".into()), ..all() }, "c"),
        (HistoryFilter { task: Some("c".into()), ..all() }, ""),
        (HistoryFilter { kind: Some(ActorKind::Agent), ..text("mugs") }, "d"),
        (text(" "), "dcba"),
        (text(" ROBOT "), "dca"),
        (text("B-1"), "b"),
        (text("éMILE"), "cb"),
        (text("%"), "a"),
        (text("_"), "b"),
        (text(r"\"), "a"),
        (text("'s"), "c"),
        (text("[É*]"), "a"),
        (text("é?"), ""),
    ] {
        let found = store.history(&filter).await.unwrap();
        assert_eq!(found.iter().map(|s| &s.task[..1]).collect::<String>(), expected, "{filter:?}");
    }
    assert_says(store.history(&text(&"é".repeat(100_000))).await, "shorten");
}

#[tokio::test]
async fn an_attempt_with_one_shared_site_is_marked() {
    let (_data, store) = fresh();
    let site = |shared_state| SiteVersion { name: "a".into(), version: "1".into(), shared_state };
    for (sites, marked) in [(vec![site(false), site(true)], true), (vec![site(false)], false)] {
        let mut start = start("a-1");
        start.conditions.sites = sites;
        let id = begin(&store, &start, 0).await;
        let listed = store.history(&HistoryFilter::default()).await.unwrap().remove(0);
        assert_eq!((listed.id, listed.shared_state), (id, marked));
        assert_eq!(store.attempt(id).await.unwrap().unwrap().summary, listed);
    }
}

#[tokio::test]
async fn tallies_count_measured_results_of_one_suite_and_kind() {
    let (_data, store) = fresh();
    fill(&store).await;
    for verdict in [Verdict::Undecided, Verdict::Fail] {
        finish(&store, begin(&store, &start("a-1"), 0).await, &end(Ending::Answered, verdict))
            .await;
    }
    begin(&store, &start("a-1"), 0).await;
    let mut practice = start("a-1");
    practice.conditions.mode = Mode::Practice;
    finish(&store, begin(&store, &practice, 0).await, &end(Ending::Answered, Verdict::Pass)).await;
    let fault = end(Ending::Fault, Verdict::Undecided);
    finish(&store, begin(&store, &start("a-1"), 0).await, &fault).await;
    let records = store.tallies("abc", ActorKind::Agent).await.unwrap();
    assert_eq!(records.keys().collect::<Vec<_>>(), ["a-1", "c-1"]);
    assert_eq!(records["a-1"], Tally { attempts: 3, passed: 1 });
    assert!(store.tallies("other", ActorKind::Agent).await.unwrap().is_empty());
}
