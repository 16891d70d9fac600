//! Budgets, the context, and the bound on calls that are no steps.

use tiltyard_model::Limits;

use crate::*;

/// Wanders until it is told to answer.
fn wanderer(input_tokens: u64) -> Mock {
    Mock::start(move |request| {
        let is_last = request.body.to_string().contains("This is your last reply");
        let call =
            if is_last { "answer('best')".into() } else { format!("goto('/{}')", request.index) };
        let mut reply = completion(&call, "stop");
        reply["usage"] = json!({ "prompt_tokens": input_tokens, "completion_tokens": 0 });
        Canned::ok(reply)
    })
}

#[tokio::test]
async fn the_last_step_is_the_answer() {
    let mut brief = Brief::new(TASK);
    brief.limits = Limits { steps: Some(3), ..Limits::STANDARD };
    for (budget, steps) in [(None, 3), (Some(9), 3), (Some(2), 2), (Some(1), 1)] {
        let (model, mut settings) = (wanderer(10), without(&[Part::Planner]));
        settings.budgets.steps = budget;
        let mut play = Play::briefed(&model, settings, brief.clone());
        let moves = play.through().await;
        assert_eq!((moves.len(), moves[steps - 1].as_str()), (steps, "stop [best]"));
        assert_eq!(play.purposes()[steps - 1], "answer");
    }
}

#[tokio::test]
async fn tokens_are_kept_for_the_answer() {
    let (model, mut settings) = (wanderer(4000), bare());
    settings.budgets.tokens = Some(18_000);
    let mut play = Play::new(&model, settings);
    assert_eq!(play.through().await, ["goto [/0]", "goto [/1]", "goto [/2]", "stop [best]"]);
    play.told(3, "6000 tokens");
}

#[tokio::test]
async fn without_a_last_reply_the_best_so_far_is_sent() {
    let mut settings = Settings::default();
    settings.budgets.steps = Some(2);
    let model = script(&["browse('Count')", "report('6')", "browse('Check')", "click(2)"]);
    assert_eq!(Play::new(&model, settings.clone()).through().await, ["click [2]", "stop [6]"]);
    let replies = ["browse('A')", "answer('5')", "browse('B')", "report('6')", "Hello"];
    let model = script(&replies);
    assert_eq!(Play::new(&model, settings.clone()).through().await, ["unusable", "stop [6]"]);
    let model = script(&["browse('Count')", "click(2)"]);
    let moves = Play::new(&model, settings).through().await;
    assert_eq!(moves[1], r#"GiveUp("The agent has no answer, and the steps have run out.")"#);
}

#[tokio::test]
async fn calls_that_are_no_steps_are_bounded() {
    let model = script(&["read_text()"]);
    let mut play = Play::new(&model, bare());
    let moves = play.through().await;
    assert!(moves[..2] == ["unusable"; 2] && moves[2].starts_with("GiveUp"), "{moves:?}");
    play.told(5, "this reply must act or conclude");
    assert_eq!(model.count(), 13);

    let model =
        Mock::start(|request| says(["browse('Look')", "report('Nothing')"][request.index % 2]));
    let moves = Play::new(&model, Settings::default()).through().await;
    assert_eq!(moves, ["unusable", "unusable", "stop [Nothing]"]);
    assert_eq!(model.count(), 33);
}

/// A server that takes three characters to a token, and refuses what does not fit.
fn narrow(context: usize, names_limit: bool, replies: &'static [&'static str]) -> Mock {
    let answered = std::sync::atomic::AtomicUsize::new(0);
    Mock::start(move |request| {
        let reply = request.body["max_tokens"].as_u64().unwrap() as usize;
        if request.body["messages"].to_string().len() / 3 + reply > context {
            let limit = names_limit.then_some(context);
            let error =
                json!({ "type": "exceed_context_size_error", "message": "No", "n_ctx": limit });
            return Canned::new(400, json!({ "error": error }));
        }
        says(replies[answered.fetch_add(1, std::sync::atomic::Ordering::Relaxed)])
    })
}

#[tokio::test]
async fn a_long_page_is_fitted_to_the_context_that_the_server_has() {
    let replies = &[
        "browse('Read the warranty')",
        "read_text() find('gift')",
        "report('x')",
        "answer('y')",
        "answer('z')",
    ];
    for (context, names_limit) in [(2048, true), (8192, true), (4096, false)] {
        let model = narrow(context, names_limit, replies);
        let mut brief = Brief::new(TASK);
        brief.sites = vec!["shop".into(), "maps".into()];
        let mut play = Play::briefed(&model, without(&[Part::Screenshots]), brief);
        (play.site.filler, play.site.filler_text) =
            (600, "Lorem ipsum dolor sit amet, and so on. ");
        assert_eq!(play.through().await, ["stop [z]"]);
        assert!(play.calls[0].error.is_some());
        play.calls.retain(|call| call.error.is_none());
        play.told(1, "[15] link 'Warranty terms'");
        play.told(1, "lines left out, from 1");
        play.told(2, "call again with skip=");
        play.told(2, "[13] link 'Gift ideas'");
    }
}

#[tokio::test]
async fn a_long_history_keeps_its_latest_steps() {
    let (model, mut settings) = (wanderer(10), bare());
    (settings.parts, settings.context_tokens) = (settings.parts.without(Part::Screenshots), 2048);
    settings.budgets.steps = Some(35);
    let mut play = Play::new(&model, settings);
    (play.site.filler, play.site.filler_text) = (100, "Lorem ipsum");
    assert_eq!(play.through().await.len(), 35);
    play.told(33, "earlier lines left out");
    play.told(33, "Step 33: goto('/32')");
}
