use tiltyard_model::*;
use tiltyard_store::Store;

use crate::support::*;

fn in_slot(run: RunId, task: &str, repeat: u32) -> AttemptStart {
    AttemptStart { slot: Some((run, repeat)), ..start(task) }
}

async fn closed_run(store: &Store, tasks: &[&str]) -> RunId {
    let AttemptStart { actor, suite, started_at_ms, .. } = start("");
    let run = Run { id: RunId::generate(), actor, suite, started_at_ms, open: false };
    let slots: Vec<_> = tasks.iter().map(|&task| Slot { task: task.into(), repeat: 0 }).collect();
    store.begin_run(&run, &slots).await.unwrap();
    assert_eq!(store.run(run.id).await.unwrap().as_ref(), Some(&run));
    run.id
}

#[tokio::test]
async fn a_slot_is_pending_until_its_actor_has_a_result() {
    let (data, store) = fresh();
    let tasks = ["untried", "fault", "retried", "passed", "quit", "unjudged", "running", "killed"];
    let run = closed_run(&store, &tasks).await;
    for (task, ending, verdict) in [
        ("fault", Ending::Fault, Verdict::Undecided),
        ("retried", Ending::Fault, Verdict::Undecided),
        ("retried", Ending::StepLimit, Verdict::Fail),
        ("passed", Ending::Answered, Verdict::Pass),
        ("quit", Ending::Abandoned, Verdict::Fail),
        ("unjudged", Ending::Answered, Verdict::Undecided),
    ] {
        finish(&store, begin(&store, &in_slot(run, task, 0), 0).await, &end(ending, verdict)).await;
    }
    begin(&store, &in_slot(run, "running", 0), 0).await;
    begin(&Store::open(data.path()).unwrap(), &in_slot(run, "killed", 0), 0).await;

    let pending = store.pending_slots(run).await.unwrap();
    let pending: Vec<_> = pending.iter().map(|slot| &slot.task).collect();
    assert_eq!(pending, ["untried", "fault", "killed"]);
}

#[tokio::test]
async fn a_closed_run_takes_no_other_slots() {
    let (_data, store) = fresh();
    let run = closed_run(&store, &["mugs"]).await;
    assert_eq!(store.add_slot(run, "mugs").await.unwrap(), 0);
    assert_says(store.add_slot(run, "cups").await, "no slot left");
    assert_says(store.begin_attempt(&in_slot(run, "mugs", 1)).await, "no slot left");
    assert_says(store.pending_slots(RunId::generate()).await, "no run");
}

#[tokio::test]
async fn an_actor_has_one_open_run_a_suite() {
    let (_data, store) = fresh();
    let closed = closed_run(&store, &[]).await;
    let AttemptStart { actor, suite, .. } = start("");
    let (run, again) = tokio::join!(store.open_run(&actor, &suite), store.open_run(&actor, &suite));
    let run = run.unwrap();
    assert!(run.open && run.id != closed && run == again.unwrap());
    let person = ActorName { kind: ActorKind::Human, ..actor.clone() };
    assert_ne!(store.open_run(&person, &suite).await.unwrap().id, run.id);
    let other = SuiteId { hash: "other".into(), ..suite };
    assert_ne!(store.open_run(&actor, &other).await.unwrap().id, run.id);
}

#[tokio::test]
async fn an_open_run_gives_each_result_its_own_slot() {
    let (_data, store) = fresh();
    let AttemptStart { actor, suite, .. } = start("");
    let run = store.open_run(&actor, &suite).await.unwrap().id;
    let next = async || store.add_slot(run, "mugs").await.unwrap();
    assert_eq!((next().await, next().await), (0, 0));

    let first = begin(&store, &in_slot(run, "mugs", 0), 0).await;
    let second = begin(&store, &in_slot(run, "mugs", 0), 0).await;
    assert_eq!(store.attempt(second).await.unwrap().unwrap().start.slot, Some((run, 1)));
    finish(&store, second, &passed()).await;
    assert_eq!(next().await, 2);
    finish(&store, first, &end(Ending::Fault, Verdict::Undecided)).await;
    assert_eq!(next().await, 0);
}
