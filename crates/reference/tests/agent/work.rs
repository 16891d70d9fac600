//! The planner, the browsing loop, memory, the answer pass and a person, together.

use tiltyard_model::{ActorKind, Step};
use tiltyard_reference::Prices;

use crate::*;

#[tokio::test]
async fn a_task_is_planned_browsed_summed_and_answered() {
    let model = script(&[
        r#"prefer("In dollars") plan("List them", "Add them") browse("Keep all orders")"#,
        r#"click(3) save_table("orders")"#,
        r#"click(20) save_table("orders")"#,
        r#"report("Four are kept")"#,
        r#"compute("orders", sum="Total")"#,
        r#"answer("They came to 1999.80")"#,
        r#"answer("$1,999.80")"#,
    ]);
    let mut settings = Settings::default();
    settings.prices = Some(Prices { input: 2.0, output: 10.0 });
    let mut play = Play::new(&model, settings);
    assert_eq!(play.through().await, ["click [3]", "click [20]", "stop [$1,999.80]"]);
    assert_eq!(play.purposes(), ["plan", "browse", "browse", "browse", "plan", "plan", "answer"]);
    play.told(1, "## Your goal\nKeep all orders");
    play.told(3, "Step 1: click(3) on link \"My orders\" -> now at http://small.test/orders");
    play.told(4, "1. List them\n2. Add them");
    play.told(4, "Result, after 2 steps: Four are kept");
    play.told(5, "4 | 1999.80");
    play.told(6, "They came to 1999.80");
    (1..7).for_each(|call| play.told(call, "- In dollars"));

    let Move::Act(first) = &play.moves[0] else { panic!() };
    assert_eq!((first.tokens, first.cost), (Some(220), Some(0.0006)));
    let reasoning = first.reasoning.as_deref().unwrap();
    assert!(
        reasoning.starts_with("Planner: I think so.")
            && reasoning.ends_with("Browser: I think so.")
    );
    for (call, sent) in play.calls.iter().zip(model.received()) {
        let messages = &sent.body["messages"];
        assert_eq!(messages[0]["content"], call.messages[0].text);
        assert_eq!(messages[1]["content"][1]["text"], call.messages[1].text);
        assert_eq!(messages[1]["content"][0]["type"], "image_url");
        assert_eq!(
            (call.messages[1].images, call.input_tokens, call.cost),
            (1, Some(100), Some(0.0003))
        );
    }
}

#[tokio::test]
async fn a_reply_is_carried_out_only_while_the_page_is_as_it_expected() {
    let model = script(&[
        r#"fill(10, "Ada") click(99) click(12)"#,
        r#"click(2) click(12)"#,
        r#"mouse_click(5, 6) answer("unseen")"#,
        r#"read_text()"#,
        r#"infeasible("No orders")"#,
    ]);
    let mut play = Play::new(&model, bare());
    let moves = [r#"fill("10", "Ada")"#, "click [99]", "click [2]", "mouse_click(5, 6)"];
    assert_eq!(play.through().await, [&moves[..], &[r#"report_infeasible("No orders")"#]].concat());
    play.told(1, "failed: unknown id 99\nNot carried out, as the action before failed: click(12)");
    play.told(2, "Not carried out, as the page is another now: click(12)");
    play.told(3, "`answer(\"unseen\")` was left out");
    play.told(3, "mouse_click(5, 6) -> nothing changed");
    play.told(4, "Open since 1871");
}

#[tokio::test]
async fn the_planner_takes_over_when_a_goal_has_had_its_steps() {
    let replies = [r#"browse("Look", steps=2)"#, "click(2)", "click(3)", r#"answer("7")"#];
    let model = script(&replies);
    let mut play = Play::new(&model, Settings::default());
    assert_eq!(play.through().await, ["click [2]", "click [3]", "stop [7]"]);
    assert_eq!(play.purposes(), ["plan", "browse", "browse", "plan", "answer"]);
    play.told(3, "Its steps were used up");
}

#[tokio::test]
async fn memory_goes_on_to_a_later_task_without_passwords() {
    let model = script(&[
        r#"note("Size", "M") note("key", "open sesame") fill(10, "Ada") fill(11, "open sesame")"#,
        r#"answer("Signed in")"#,
    ]);
    let (reference, memory) = (reference(&model.url, Api::OpenAi, bare()), Memory::default());
    let mut play = Play::of(reference.agent(Brief::new("I only wear green."), memory.clone()));
    assert_eq!(play.through().await[1], r#"fill("11", "open sesame")"#);
    let saved = serde_json::to_string(&memory).unwrap();
    assert!(!format!("{saved} {:?} {:?}", play.calls, play.moves[0]).contains("sesame"));

    let memory: Memory = serde_json::from_str(&saved).unwrap();
    let mut play = Play::of(reference.agent(Brief::new("Buy a shirt."), memory.fork()));
    play.through().await;
    play.told(0, "Note \"size\": M");
    play.told(0, "hold.\n- I only wear green. (Your answer: Signed in)\n\n");
    assert_eq!(serde_json::to_string(&memory).unwrap(), saved);
}

#[tokio::test]
async fn a_response_must_be_json_and_only_the_last_word_is_told_so() {
    let model =
        script(&[r#"answer("6")"#, "infeasible('no')", r#"answer({"retrieved_data": [6]})"#]);
    let mut brief = Brief::new(TASK);
    brief.response_format = Some("Send {{ four }} keys.".into());
    let mut play = Play::briefed(&model, Settings::default(), brief);
    assert_eq!(play.through().await, ["unusable", r#"stop [{"retrieved_data":[6]}]"#]);
    assert!(!play.system(0).contains("keys.") && play.system(1).contains("Send {{ four }} keys."));
    play.told(2, "must be one JSON object");
}

#[tokio::test]
async fn a_person_is_heard() {
    let model = script(&[
        r#"ask_for_help("Which account?")"#,
        "click(2) go_back()",
        r#"answer("1")"#,
        r#"ask_for_help("Sure?")"#,
        r#"answer("2")"#,
    ]);
    let mut brief = Brief::new(TASK);
    brief.watched = true;
    let mut play = Play::briefed(&model, bare(), brief);
    assert_eq!(play.think().await, Move::AskForHelp("Which account?".into()));
    play.handback = Some(Handback { note: Some("Ada's".into()), ..Handback::default() });
    play.think().await;
    let step = json!({ "index": 1, "by": ActorKind::Human, "action": "click [3]", "url": "", "checks": [],
        "target": "link 'My orders'", "elapsed_ms": 0, "took_ms": 0, "settled": true });
    let steps = vec![serde_json::from_value::<Step>(step).unwrap()];
    play.handback = Some(Handback { overruled: true, steps, note: None });
    assert_eq!(play.through().await, ["stop [1]"]);
    play.told(2, "Not taken, as a person came first: click(2)");
    play.told(2, "A person: click [3] on link 'My orders'");

    play.handback = Some(Handback { overruled: true, ..Handback::default() });
    assert_eq!(play.think().await, Move::AskForHelp("Sure?".into()));
    play.handback = Some(Handback::default());
    assert_eq!(play.through().await, ["stop [2]"]);
    play.told(4, "Nobody helped");
    (1..5).for_each(|call| play.told(call, "- Ada's"));
}

#[tokio::test]
async fn a_turn_that_was_dropped_is_begun_again() {
    let model = script(&[r#"browse("Lost")"#, r#"browse("Look")"#, "click(2)"]);
    let mut play = Play::new(&model, Settings::default());
    model.hold(true);
    tokio::select! {
        _ = play.think() => panic!("the model was held"),
        () = model.until_received(1) => model.hold(false),
    }
    assert!(matches!(play.think().await, Move::Act(turn) if turn.action == "click [2]"));
    assert_eq!(play.purposes(), ["plan", "browse"]);
}

#[tokio::test]
async fn memory_withholds_only_what_the_keyboard_put_into_a_password_field() {
    let typing = "focus(10) keyboard_type('Adeline') focus(11) keyboard_type('sesame')";
    let model = script(&["note('login', 'Adeline sesame')", typing, "answer('In')"]);
    let memory = Memory::default();
    let agent = reference(&model.url, Api::OpenAi, bare()).agent(Brief::new(TASK), memory.clone());
    let mut play = Play::of(agent);
    play.through().await;
    assert!(serde_json::to_string(&memory).unwrap().contains("Adeline ••••••••"));
    assert!(!format!("{:?}", play.calls).contains("sesame"));
}
