//! With an outside agent, whose every turn the test chooses, on a site whose layout is known.

use std::sync::Arc;

use axum::{Router, response::Html, routing::get};
use reqwest::Method;
use serde_json::{Value, json};

use super::{NEXT, NOTE, WARNING, agent::Agent};
use crate::{
    agents::Connection,
    app::{ADDRESS, ANSWER, App, HISTORY_ROWS, STEPS, VERDICT},
    controls::{serve, task_file},
    desktop::{Area, Desktop},
    process::wait_for,
    support::{Tiltyard, text},
};

const NAME: (i32, i32) = (560, 50);
const SECRET: (i32, i32) = (400, 130);
const COLOUR: (i32, i32) = (400, 210);
const RING: (i32, i32) = (400, 290);
const ANNEX: (i32, i32) = (240, 360);
const GONG: (i32, i32) = (400, 450);
const PASSWORD: &str = "hunter22";
const HIGHLIGHT: [u8; 3] = [79, 70, 229];

#[test]
fn a_person_shares_control_with_an_outside_agent() {
    let Some(desktop) = Desktop::start() else { return };
    let (_site, url) = serve(Router::new().route("/", get(Html(include_str!("desk.html")))));
    let tiltyard = Tiltyard::new();
    let tasks = task_file(&tiltyard, "desk.json", "Where is the desk?");
    let site = format!("--site=wikipedia={url}");
    let app = App::open(&desktop, &tiltyard, &["--tasks", &tasks, &site, "--max-steps=8"]);
    let connection = Arc::new(Connection::copy_from(&app));

    let mut agent = Agent::begin(&app, &connection);
    app.see(WARNING, "marks it assisted");
    agent.act("textbox 'Name'", "fill('@', 'Ada')");
    // So near the end that a page which is briefly shorter would lose the place.
    agent.act("", "scroll(0, 2250)");
    pause_and_step(&app, &mut agent);
    take_over_and_hand_back(&app, &mut agent);
    assert_eq!(agent.act("", "stop [Zanzibar]")["verdict"], "pass");
    assert_eq!(agent.reply["assisted"], true);
    app.see(".verdict-card", "assisted");
    check_record(&tiltyard);

    decline_to_help(&app, Agent::begin(&app, &connection));
    assert_eq!(tiltyard.last_handoffs(), ["asked_for_help: Which <b>desk</b>?"]);
    finish_for_the_agent(&app, Agent::begin(&app, &connection));
    let steps = [
        "agent click button 'Ask'",
        "human accept_dialog",
        "human click button 'Gong'",
        "human stop",
    ];
    assert_eq!(tiltyard.last_steps(), steps);

    app.go_to("History");
    app.see_count(HISTORY_ROWS, 3);
    app.click("ty-history-page tbody a", "Its run");
    app.see(".run-scores", "Passed 0 of 1");
    app.see(".run-summary .facts", "2, so 0 of 3 passed unaided");

    Agent::begin(&app, &connection);
    app.steer("take_over");
    app.see_state("person");
    app.click_site(RING, 1);
    app.see(STEPS, "button 'Ring'");
    app.close();
    assert_eq!(tiltyard.last_steps(), ["human click button 'Ring'"]);
    let endings = [
        "answered pass assisted",
        "answered fail",
        "answered pass assisted",
        "interrupted undecided assisted",
    ];
    assert_eq!(tiltyard.endings(), endings);
}

fn pause_and_step(app: &App, agent: &mut Agent) {
    app.desktop.press("p");
    app.see_state("paused");
    app.see(WARNING, "Assisted, so it is kept out");
    let before = agent.look();
    let ringing = agent.send("button 'Ring'", "click [@]");
    app.see(NEXT, "button 'Ring'");
    app.see(NEXT, "I think <so>.");
    see_highlight(app, (196, 290), true);
    assert!(agent.look() == before, "the highlight shows in the agent's observation");

    // The person's click must not reach the page while the agent has it.
    app.click_site(RING, 1);
    app.steer("step");
    agent.hear(ringing);
    agent.sees("rings 1,");
    see_highlight(app, (196, 290), false);
    app.see_state("paused");
}

fn take_over_and_hand_back(app: &App, agent: &mut Agent) {
    let overruled = agent.send("", "mouse_click(400, 290)");
    see_highlight(app, (416, 290), true);
    app.desktop.press("ctrl+h");
    app.see_state("person");
    let clock = app.see("ty-attempt-timer", "").text;

    for (place, step, typed) in
        [(NAME, "textbox 'Name'", "m"), (SECRET, "textbox 'Secret'", PASSWORD)]
    {
        app.click_site(place, 1);
        app.see("ty-step-feed [data-helped]", step);
        app.desktop.type_text(typed);
    }
    app.click_site(GONG, 1);
    app.see(STEPS, "button 'Gong'");
    choose_in_native_menu(app);
    app.see(STEPS, "Green");
    app.click_site(ANNEX, 1);
    app.see_page("Annex");
    app.click_site(RING, 1);
    app.see("ty-step-feed [data-helped]", "button 'Ring'");
    assert!(app.see(ADDRESS, "annex").enabled);
    app.click("ty-tab-strip li", "Desk");
    app.see_page("Desk");
    app.see("ty-step-feed h2", "3 of at most 8, and 10 by you");
    assert_eq!(app.see("ty-attempt-timer", "").text, clock);
    assert!(!overruled.is_finished());

    app.desktop.press("ctrl+h");
    app.see_focus(NOTE);
    app.send_note(&format!("I signed in with {PASSWORD}"));
    let told = text(&agent.hear(overruled)["error"]);
    assert!(told.starts_with("overruled: "), "{told}");
    assert!(told.contains("\"••••••••\") on textbox 'Secret'"), "{told}");
    assert!(told.ends_with(&format!("note: I signed in with {PASSWORD}")), "{told}");
    agent.sees("Adam");
    agent.sees("Green");
    assert_eq!(agent.reply["observation"]["tabs"][1]["title"], "Annex");

    app.see_state("running");
    assert!(!app.see(ADDRESS, "").enabled);
    app.click_site(RING, 1);
    agent.act("button 'Gong'", "click [@]");
    agent.act("textbox 'Name'", "type [@] [s] [0]");
    agent.act("", "scroll(0, -200)");
    agent.sees("Adams");
    agent.sees("rings 21, down 2050, 1280 by 720, focus true");
}

fn check_record(tiltyard: &Tiltyard) {
    let steps = [
        "agent fill textbox 'Name'",
        "agent scroll",
        "agent click button 'Ring'",
        "human click textbox 'Name'",
        "human fill textbox 'Name'",
        "human click textbox 'Secret'",
        "human fill textbox 'Secret'",
        "human click button 'Gong'",
        "human select combobox 'Colour'",
        "human click link 'Annex'",
        "human tab_focus",
        "human click button 'Ring'",
        "human tab_focus",
        "agent click button 'Gong'",
        "agent type textbox 'Name'",
        "agent scroll",
        "agent stop",
    ];
    assert_eq!(tiltyard.last_steps(), steps);
    let handoffs = ["paused", "took_over", "handed_back: I signed in with ••••••••"];
    assert_eq!(tiltyard.last_handoffs(), handoffs);
    assert!(!tiltyard.column("SELECT action FROM steps").concat().contains(PASSWORD));
    // Seven steps, and the turn that was overruled.
    assert_eq!(tiltyard.column("SELECT '' || tokens FROM attempts"), ["80"]);
}

fn decline_to_help(app: &App, mut agent: Agent) {
    let steer = format!("/v1/operator/attempts/{}/steer", agent.id);
    assert_eq!(agent.connection.send(Method::POST, &steer, json!({ "command": "pause" })).0, 403);
    let asking = agent.send("", "ask_for_help [Which <b>desk</b>?]");
    app.see("ty-shared-control q", "Which <b>desk</b>?");
    app.steer("decline");
    assert_eq!(agent.hear(asking)["error"], "help: nobody helped; go on by yourself");
    assert_eq!(agent.act("", "stop [Here]")["assisted"], Value::Null);
    app.see(VERDICT, "Failed");
}

/// The person comes in while the page waits behind a dialog.
fn finish_for_the_agent(app: &App, mut agent: Agent) {
    agent.act("button 'Ask'", "click [@]");
    let asking = agent.send("", "ask_for_help('Am I sure?')");
    app.see_state("asking");
    app.steer("take_over");
    app.click("ty-site-dialog button", "OK");
    app.see(STEPS, "accept_dialog");
    app.click_site(GONG, 1);
    app.see(STEPS, "button 'Gong'");
    app.click(".finish-yourself summary", "");
    app.fill(ANSWER, "Zanzibar");
    app.desktop.press("ctrl+Return");
    app.see(VERDICT, "Passed");
    let reply = agent.hear(asking);
    assert_eq!((&reply["done"], &reply["assisted"]), (&json!(true), &json!(true)));
}

fn choose_in_native_menu(app: &App) {
    let site = app.site_area();
    let below = Area { y: site.y + site.height * 245 / 720, height: 10, ..site };
    let before = app.desktop.pixels(below);
    app.click_site(COLOUR, 1);
    app.see_change("the menu", below, &before);
    app.desktop.press("Down");
    app.desktop.press("Return");
}

/// Waits until the highlight's line does or does not pass through this point of the site.
#[track_caller]
fn see_highlight(app: &App, (x, y): (i32, i32), wanted: bool) {
    let site = app.site_area();
    let [x, y] = [x, y].map(|length| length * site.width / 1280);
    let around = Area { x: site.x + x - 3, y: site.y + y - 3, width: 7, height: 7 };
    wait_for("the highlight to come or go", || {
        let pixels = app.desktop.pixels(around);
        let is_lit = pixels.chunks(3).any(|pixel| pixel == HIGHLIGHT);
        (is_lit == wanted).then_some(()).ok_or(format!("{pixels:?}"))
    });
}
