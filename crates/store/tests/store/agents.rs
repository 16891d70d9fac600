use tiltyard_model::*;
use tiltyard_store::{HistoryFilter, StepExtras, Store};

use crate::{laptop::*, support::*};

fn call(reply: &str) -> ModelCall {
    let asked = PromptMessage { role: "user".into(), text: "Count the mugs.".into(), images: 1 };
    ModelCall {
        messages: vec![asked],
        reply: Some(reply.into()),
        input_tokens: Some(30),
        output_tokens: Some(5),
        cost: Some(0.5),
        ..ModelCall::default()
    }
}

fn profile() -> AgentProfile {
    AgentProfile { way: WayIn::Reference, settings: vec![("model".into(), "small".into())] }
}

async fn helped_attempt(store: &Store) -> AttemptId {
    let id = begin(store, &start("mugs"), 1).await;
    store.describe_agent(id, profile()).await.unwrap();
    store.add_handoff(id, HandoffKind::AskedForHelp, 10, Some("Where?".into())).await.unwrap();
    assert!(!store.was_assisted(id).await.unwrap());
    let mut extras = StepExtras::default();
    (extras.calls, extras.inferred) = (vec![call("first")], true);
    store.add_step_with(id, step(1), extras, detail(1)).await.unwrap();
    store.add_handoff(id, HandoffKind::Paused, 20, None).await.unwrap();
    store.end_attempt_with(id, &passed(), detail(2), vec![call("late")]).await.unwrap();
    id
}

#[tokio::test]
async fn an_agents_record_is_kept_merged_and_deleted_with_its_attempt() {
    let (source, there) = fresh();
    let id = helped_attempt(&there).await;
    assert_says(there.add_handoff(id, HandoffKind::Resumed, 30, None).await, "already ended");
    assert_says(there.describe_agent(id, profile()).await, "already ended");
    let (data, here) = fresh();
    merge(&here, &[source.path()]).await;

    let record = here.agent_record(id).await.unwrap();
    assert_eq!(record, there.agent_record(id).await.unwrap());
    assert_eq!((record.profile, record.inferred), (Some(profile()), vec![1]));
    let handoffs = record.handoffs.iter().map(|it| (it.kind, it.after_step, it.text.as_deref()));
    let asked = (HandoffKind::AskedForHelp, 0, Some("Where?"));
    assert_eq!(Vec::from_iter(handoffs), [asked, (HandoffKind::Paused, 1, None)]);
    // Two steps, and the call that led to none.
    assert_eq!((record.with_calls, record.tokens, record.cost), (vec![1, 2], Some(235), Some(1.0)));
    assert_eq!(here.model_calls(id, 2).await.unwrap(), [call("late")]);
    let listed = here.history_entries(&HistoryFilter::default(), None).await.unwrap();
    assert_eq!((listed[0].marks.assisted, listed[0].marks.way_in), (true, Some(WayIn::Reference)));

    here.delete_attempt(id).await.unwrap();
    let has_handoffs = database(&data).prepare("SELECT 1 FROM handoffs").unwrap().exists([]);
    assert_eq!((stored_files(&data).len(), has_handoffs), (0, Ok(false)));
}

#[tokio::test]
async fn help_cannot_be_merged_in_as_unassisted() {
    let (source, there) = fresh();
    helped_attempt(&there).await;
    database(&source).execute("UPDATE attempts SET assisted = 0", []).unwrap();
    let (_data, here) = fresh();
    assert_says(try_merge(&here, &[source.path()], false).await, "not marked as assisted");
}
