//! The tour, on a machine with no Chromium and no Docker, while another suite is open.

use std::process::Command;

use serde_json::json;

use crate::{
    app::{App, CHECKS},
    desktop::Desktop,
    support::{Tiltyard, skip_unless},
};

const BAR: &str = ".tour-bar";
const HEADING: &str = "ty-tour-page h1";
const BUTTONS: &str = "ty-tour-page .button";
const ATTEMPTS: &str = "SELECT actor || ', ' || mode || ', ' || verdict || ', ' || assisted
                        FROM attempts ORDER BY id";

fn with_nothing(desktop: &Desktop, tiltyard: &Tiltyard) -> Command {
    let task = json!([{
        "task_id": 7, "sites": ["wikipedia"], "start_url": "__WIKIPEDIA__", "intent": "Is it open?",
        "eval": { "eval_types": ["string_match"], "reference_answers": { "exact_match": "Yes" } },
    }]);
    let mut command =
        tiltyard.command(&["--tasks", &tiltyard.file("other.json", task.to_string())]);
    command.env("TILTYARD_CHROMIUM", desktop.path("no-chromium"));
    command.env("DOCKER_HOST", format!("unix://{}", desktop.path("no-docker.sock").display()));
    command
}

fn find_command(app: &App, words: &str) {
    app.desktop.press("ctrl+k");
    app.fill("ty-command-dialog input", words);
    app.desktop.press("Return");
}

#[test]
fn the_tour_is_declined_taken_skipped_through_and_resumed() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::start_as(&desktop, &with_nothing(&desktop, &tiltyard));
    app.click(".tour-bar button", "No thanks");
    app.see_count(BAR, 0);
    find_command(&app, "tour");
    app.click(BUTTONS, "Open the shop");
    app.see(BAR, "Search for the product");
    let (bar, site) = (app.see(BAR, "").area, app.see(".site-area", "").area);
    assert!(bar.y + bar.height <= site.y, "the site would paint over the guide");
    app.click(".tour-bar button", "Skip");
    app.see(HEADING, "Watch a solution");
    app.click(BUTTONS, "Skip");
    app.click(BUTTONS, "Watch the near miss");
    app.see(".watching", "scripted near miss");
    app.see(HEADING, "Close, but it failed");
    app.click(BUTTONS, "Leave the tour");
    app.see("h1", "Tasks");
    app.see_count(BAR, 0);
    app.close();

    let app = App::start_as(&desktop, &with_nothing(&desktop, &tiltyard));
    assert_eq!(app.all(BAR), []);
    find_command(&app, "resume tour");
    let why = app.see_count(".tour-checks p", 2);
    assert!(why[0].text.starts_with("Missing: ") && why[0].text.lines().count() == 1, "{why:#?}");
    assert!(why[1].text.starts_with("Not asked for: "), "{why:#?}");
    assert_eq!(
        tiltyard.column(ATTEMPTS),
        ["person, practice, undecided, 0", "scripted near miss, practice, fail, 0"]
    );
    app.go_to("Settings");
    app.click("ty-settings-page header button", "Take the tour");
    app.see(HEADING, "Try a task yourself");
}

#[test]
fn a_newcomer_walks_the_whole_tour() {
    if !skip_unless(tiltyard_probe::is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::start_as(&desktop, &with_nothing(&desktop, &tiltyard));
    app.click(".tour-bar button", "Take the tour");
    let intent = app.see(".tour-task .intent", "wish list").text;
    let product = intent.trim_start_matches("Add the ").trim_end_matches(" to my wish list.");
    let page = format!("/product/{}", product.to_lowercase().replace(' ', "-"));

    app.click(BUTTONS, "Open the shop");
    app.see(&format!("{CHECKS}[data-verdict=fail]"), "is on the wish list");
    app.type_address(&page);
    app.see_page(product);
    app.click_site_text("Add to wish list");
    app.see(BAR, "Both checks are met");
    app.click("ty-answer-form button", "Finish");
    app.see(HEADING, "You passed");

    app.click(BUTTONS, "Next");
    app.click(BUTTONS, "Watch the script");
    app.see(HEADING, "The script passed");
    app.click(BUTTONS, "Next");
    app.click(BUTTONS, "Watch the near miss");
    app.see(".tour-checks [data-verdict=fail]", &format!("Missing: {product}"));

    app.click(BUTTONS, "Next");
    app.click(BUTTONS, "Start the agent");
    app.see(BAR, "Press Take over");
    app.click("[data-steer=take_over]", "");
    app.see(BAR, product);
    app.type_address(&page);
    app.see_page(product);
    app.see(BAR, "Press Hand back");
    app.click("[data-steer=hand_back]", "");
    app.see(HEADING, "Passed, with your help");

    app.click(BUTTONS, "Next");
    let alone = app.see_count(".tour-groups > :not([data-assisted]) .tour-column", 3);
    assert!(alone[0].says("Passed") && alone[1].says("Passed") && alone[2].says("Failed"));
    app.see(".tour-groups > [data-assisted] .tour-column", "scripted apprentice");
    app.picture("tour");
    app.click(".tour-ways a", "Replay");
    app.see("ty-pair-page", "scripted solution");
    app.click(".tour-bar a", "Back to the tour");
    app.click(BUTTONS, "Finish the tour");
    app.see("ty-tasks-page tbody", "Is it open?");

    assert_eq!(
        tiltyard.column(ATTEMPTS),
        [
            "person, practice, pass, 0",
            "scripted solution, practice, pass, 0",
            "scripted near miss, practice, fail, 0",
            "scripted apprentice, practice, pass, 1",
        ]
    );
    let report = tiltyard.lines(&["report"]).remove(0);
    assert!(report["actors"].as_array().unwrap().iter().all(|actor| actor["n"] == 0), "{report}");
}
