use tiltyard_model::*;
use tiltyard_store::Store;

use crate::support::*;

#[tokio::test]
async fn an_attempt_reads_back_whole_after_a_restart() {
    let (data, store) = fresh();
    let start = start("mugs");
    let id = begin(&store, &start, 2).await;
    store.add_step(id, step(2), StepDetail::default()).await.unwrap();
    let running = store.attempt(id).await.unwrap().unwrap();
    assert_eq!(
        (running.end, running.summary.verdict, running.summary.elapsed_ms),
        (None, None, 2040)
    );
    store.end_attempt(id, &passed(), detail(3)).await.unwrap();
    drop(store);

    let store = Store::open(data.path()).unwrap();
    let stored = store.attempt(id).await.unwrap().unwrap();
    assert_eq!((stored.start, stored.end), (start, Some(passed())));
    let steps: Vec<_> =
        stored.steps.into_iter().map(|s| (s.step, s.has_screenshot, s.has_tree)).collect();
    assert_eq!(steps, [(step(0), true, true), (step(1), true, true), (step(2), false, false)]);
    assert_eq!((stored.summary.steps, stored.summary.elapsed_ms), (2, 9000));
    assert_eq!(stored.summary.seed.as_deref(), Some("18446744073709551615"));
    assert_eq!(store.screenshot(id, 1).await.unwrap(), detail(1).screenshot);
    assert_eq!(store.tree(id, 1).await.unwrap(), detail(1).tree);
    assert_eq!(store.tree(id, 2).await.unwrap(), None);
    assert_eq!(store.changes(id).await.unwrap(), [0, 1, 3].map(|n| detail(n).changes).concat());
    assert_eq!(store.requests(id).await.unwrap(), [0, 1, 3].map(|n| detail(n).requests).concat());
    assert_eq!(store.attempt(AttemptId::generate()).await.unwrap(), None);
}

#[tokio::test]
async fn writes_out_of_turn_are_refused_and_leave_nothing() {
    let (data, store) = fresh();
    let id = begin(&store, &start("mugs"), 1).await;
    assert_says(store.add_step(id, step(0), detail(5)).await, "has reached step 0");
    assert_says(store.add_step(AttemptId::generate(), step(0), detail(0)).await, "no attempt");
    assert_says(store.delete_attempt(id).await, "still running");
    finish(&store, id, &passed()).await;
    let before = store.attempt(id).await.unwrap();

    assert_says(store.add_step(id, step(1), detail(6)).await, "already ended");
    let failed = end(Ending::Abandoned, Verdict::Fail);
    assert_says(store.end_attempt(id, &failed, detail(7)).await, "already ended");
    assert_eq!(store.attempt(id).await.unwrap(), before);
    assert_eq!(stored_files(&data).len(), 3);
}

#[tokio::test]
async fn the_summary_adds_up_its_steps() {
    let (data, store) = fresh();
    let id = begin(&store, &start("mugs"), 2).await;
    let totals = || {
        let sql = "SELECT tokens, cost_usd, assisted FROM attempts";
        database(&data).query_row(sql, [], |row| <(i64, f64, bool)>::try_from(row)).unwrap()
    };
    assert_eq!(totals(), (200, 0.5, false));
    let odd =
        Step { by: ActorKind::Human, tokens: Some(u64::MAX), cost: Some(f64::NAN), ..step(2) };
    store.add_step(id, odd, StepDetail::default()).await.unwrap();
    assert_eq!(totals(), (i64::MAX, 0.5, true));
}

#[tokio::test]
async fn verdicts_are_append_only() {
    let (data, store) = fresh();
    finish(&store, begin(&store, &start("mugs"), 0).await, &passed()).await;
    for sql in ["UPDATE verdicts SET verdict = 'fail'", "DELETE FROM verdicts"] {
        assert_says(database(&data).execute(sql, []), "append-only");
    }
}

#[tokio::test]
async fn the_revision_follows_writes_from_anywhere_and_nothing_else() {
    let (data, window) = fresh();
    let quiet = window.revision().await.unwrap();
    let command = Store::open(data.path()).unwrap();
    window.recover().await.unwrap();
    assert_eq!(window.revision().await.unwrap(), quiet);
    for writer in [&window, &command] {
        let before = window.revision().await.unwrap();
        begin(writer, &start("mugs"), 0).await;
        assert_ne!(window.revision().await.unwrap(), before);
    }
}
