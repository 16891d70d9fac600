//! Sets the scene for the pictures that no other test comes past.

use std::sync::Arc;

use axum::{Router, response::Html, routing::get};
use serde_json::json;

use crate::{
    agents::Connection,
    app::{App, CHECKS, STEPS, VERDICT},
    controls::serve,
    desktop::Desktop,
    first_task,
    sharing::agent::Agent,
    support::{FEW_TASKS, Tiltyard, text},
};

const SHOP_SEARCH: (i32, i32) = (450, 62);

#[test]
#[ignore = "scripts/screenshots runs it"]
fn the_stage_and_a_new_study() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[]);
    app.start("shop/add-to-wish-list.1");
    app.click_site_and_see_it(SHOP_SEARCH, 1);
    desktop.type_text("Tamber carving knife");
    desktop.press("Return");
    app.see_page("Results for");
    app.see(STEPS, "Enter");
    app.see(&format!("{CHECKS}[data-verdict=fail]"), "on the wish list");
    app.picture("stage");
    app.click("ty-answer-form button", "Finish");

    app.go_to("Studies");
    app.click("ty-studies-page .button", "New study");
    app.see("ty-design-form .study-projection", "templates");
    app.picture("study");
}

#[test]
#[ignore = "scripts/screenshots runs it"]
fn an_agent_that_is_replayed_and_one_that_is_paused() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let task = first_task(&tiltyard, "--only=shop/join-newsletter*");
    let (id, intent) = (text(&task["id"]), text(&task["intent"]));
    let email = intent.split(' ').find(|word| word.contains('@')).unwrap();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.search_for(&id);
    app.click("ty-tasks-page tbody button", "Watch the solution");
    app.see(VERDICT, "Passed");
    let connection = Arc::new(Connection::copy_from(&app));
    let begin =
        || Agent::begin_with(&app, &connection, json!({ "task": id, "actor": "example script" }));

    let mut agent = begin();
    for (reasoning, node, action) in [
        ("The newsletter may be an account setting.", "link 'My account'", "click [@]"),
        ("It is not here, so go back.", "", "go_back"),
        (
            "The footer has a form.",
            "textbox 'Newsletter email'",
            &format!("type [@] [{email}] [0]"),
        ),
        ("Send it.", "button 'Subscribe'", "click [@]"),
        ("The shop has confirmed it.", "", "stop []"),
    ] {
        agent.reasoning = reasoning;
        agent.act(node, action);
    }
    app.see(VERDICT, "Passed");
    // An arrow takes the focus into the list, where Home works.
    for key in ["Left", "Home", "Right", "1"] {
        desktop.press(key);
    }
    app.see(".step-list [aria-selected=true]", "inefficient path");
    app.see(".step-picture img", "The page after step 1");
    app.picture("replay");

    desktop.press("c");
    app.see_focus(".pair-choices a");
    desktop.press("Return");
    app.until(".pair-body .step-picture img", |it| {
        it.iter().filter(|it| it.says("page")).count() == 2
    });
    app.picture("pair");

    let mut agent = begin();
    agent.reasoning = "The form may be further down.";
    agent.act("", "scroll [down]");
    agent.reasoning = "Only products so far.";
    agent.act("", "scroll [up]");
    app.steer("pause");
    app.see_state("paused");
    agent.reasoning = "The newsletter may be an account setting.";
    let held = agent.send("link 'My account'", "click [@]");
    app.see("ty-next-action", "link 'My account'");
    app.picture("shared-control");
    app.steer("step");
    agent.hear(held);
}

#[test]
#[ignore = "scripts/screenshots runs it"]
fn a_case_that_waits_for_a_ruling() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let page = "<!doctype html><title>Directions</title><h1>To the museum</h1><p>Walk: 1 h 14 min";
    let (_site, url) = serve(Router::new().route("/", get(Html(page))));
    let task = json!([{
        "task_id": 12, "sites": ["map"], "start_url": "__MAP__",
        "intent": "How long does it take to walk from the old harbour to the natural history museum?",
        "eval": { "eval_types": ["string_match"], "reference_answers": { "fuzzy_match": ["1 h 14 min"] } },
    }]);
    let tasks = tiltyard.file("walks.json", task.to_string());
    let app = App::open(&desktop, &tiltyard, &["--tasks", &tasks, &format!("--site=map={url}")]);
    let connection = Arc::new(Connection::copy_from(&app));
    Agent::begin_with(&app, &connection, json!({ "task": 12 }))
        .act("", "stop [About an hour and a quarter]");
    app.see(VERDICT, "Undecided");
    app.go_to("Review");
    app.until("ty-ruling-desk [data-verdict=pass].button", |pass| pass.iter().any(|it| it.enabled));
    app.picture("review");
}
