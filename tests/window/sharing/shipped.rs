//! With the agents that ship: the reference agent on a scripted model, and a solution in a run.

use std::fs;

use serde_json::Value;

use super::{NEXT, WARNING};
use crate::{
    app::{App, STEPS, VERDICT},
    desktop::Desktop,
    first_task,
    model::{Asked, INPUT_TOKENS, OUTPUT_TOKENS, calls, scripted_model},
    process::wait_for,
    support::{FEW_TASKS, Tiltyard, skip_unless, text, wait_until},
};

const NOTE: &str = "Leave the cart alone";
const ANSWER: &str = "The ones under your account";

#[test]
fn a_person_takes_over_from_the_reference_agent_and_answers_its_question() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let task = text(&first_task(&tiltyard, "--kind=navigate")["id"]);
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.search_for(&task);
    app.click("ty-tasks-page tbody button", "Reference agent");
    app.see("ty-problem-note", "has no model");
    app.see("ty-problem-note a[href='#/settings/model']", "Set the model");

    let model = scripted_model(|asked| match () {
        () if asked.user.contains("heading 'Order history'") => calls("answer(\"\")"),
        () if asked.user.contains(ANSWER) => {
            calls(&format!("click({})", asked.node("link 'My orders'").unwrap()))
        }
        () if asked.user.contains(NOTE) => calls("ask_for_help(\"Which orders?\")"),
        () => calls("goto(\"/checkout\")"),
    });
    model.hold(true);
    let settings = format!(
        "[agent]\nmodel = 'mock'\nurl = '{}/v1'\nwithout = ['planner', 'answer-pass']\n",
        model.url
    );
    fs::write(tiltyard.data().join("settings.toml"), settings).unwrap();
    app.click("ty-problem-note button", "Try again");

    // The model answers only once the person has been and gone.
    wait_until("the model is asked", || model.count() == 1);
    app.see(NEXT, "The agent is choosing");
    app.steer("take_over");
    app.see_state("person");
    app.type_address("/cart");
    app.see(STEPS, "/cart");
    app.send_note(NOTE);
    app.see_state("running");
    model.hold(false);

    app.see("ty-shared-control q", "Which orders?");
    app.send_note(ANSWER);
    app.see(VERDICT, "Passed");
    assert_eq!(tiltyard.last_steps(), ["human goto", "agent click link 'My orders'", "agent stop"]);
    let handoffs = [
        "took_over".into(),
        format!("handed_back: {NOTE}"),
        "asked_for_help: Which orders?".into(),
        format!("handed_back: {ANSWER}"),
    ];
    assert_eq!(tiltyard.last_handoffs(), handoffs);
    assert_eq!(tiltyard.endings(), ["answered pass assisted"]);
    let told = Asked::of(&model.received()[1]).user;
    assert!(told.contains(NOTE) && told.contains("/cart"), "{told}");
    let spent = format!("reference {}", 4 * (INPUT_TOKENS + OUTPUT_TOKENS));
    assert_eq!(tiltyard.column("SELECT way_in || ' ' || tokens FROM attempts"), [spent]);
}

/// The first solution marks time until somebody has opened the orders.
const CHAIN: &str = r#"
[[task]]
sites = ["shop"]
kind = "change"
intent = "Subscribe ann@family.example."
[[task.check]]
query = "SELECT email FROM shop_subscribers WHERE email LIKE '%@family.example'"
rows = [["ann@family.example"]]
[task.solution]
steps = [
  { while = "true", do = [{ break = { role = "heading", name = "Order history" } }, { browser = "scroll_down" }, { browser = "scroll_up" }] },
  { fill = "textbox", name = "Newsletter email", text = "ann@family.example" },
  { click = "button", name = "Subscribe" },
]

[[task]]
sites = ["shop"]
kind = "navigate"
intent = "Show my orders."
[[task.check]]
url = "/account/orders"
[task.solution]
steps = [{ click = "link", name = "My orders" }]
"#;

#[test]
fn help_in_a_watched_run_keeps_the_rest_of_the_chain_out_of_its_rate() {
    if !skip_unless(tiltyard_probe::is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("helped.toml", CHAIN);
    let run = tiltyard.command(&["run", "--agent=solution", "--watch", "--tasks", &tasks]);
    let app = App::launch(&desktop, &run);
    app.see(".watching", "scripted");
    app.see(WARNING, "marks it assisted");
    app.steer("take_over");
    app.see_state("person");
    app.type_address("/account/orders");
    app.see(STEPS, "/account/orders");
    app.steer("hand_back");

    let log = wait_for("the run to end", || {
        let log = fs::read_to_string(desktop.path("log")).unwrap();
        if log.contains("passed unaided") { Ok(log) } else { Err(log) }
    });
    assert!(log.contains("leave out: 2, so 0 of 2 passed unaided"), "{log}");
    let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    assert_eq!(Vec::from_iter(lines.map(|line| line["assisted"].clone())), [true, true]);
    assert_eq!(tiltyard.endings(), ["answered pass assisted"; 2]);
    assert!(tiltyard.last_handoffs().is_empty());

    let (run, bundle) = (tiltyard.column("SELECT id FROM runs").remove(0), desktop.path("run.zip"));
    let bundle = bundle.to_str().unwrap();
    let exported =
        tiltyard.lines(&["export", "submission", &run, "--out", bundle, "--tasks", &tasks]);
    assert_eq!(exported[0]["assisted"].as_array().unwrap().len(), 2);
    assert_eq!(tiltyard.lines(&["score", "--submission", bundle])[0]["ok"], true);
}
