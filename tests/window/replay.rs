//! A person's attempt is replayed and tagged by keyboard, exported, and repeated by an agent.

#[path = "../support/demonstrations.rs"]
mod demonstrations;

use std::fs;

use serde_json::Value;

use self::demonstrations::{pairs_in, replay};
use crate::{
    app::{App, CHECKS, STEPS, VERDICT},
    desktop::Desktop,
    first_task,
    support::{FEW_TASKS, Tiltyard, skip_unless, text},
};

const PASSWORD: &str = "sw0rdfish-77";
const CHOSEN: &str = ".step-list [aria-selected=true]";

#[test]
fn a_persons_attempt_is_tagged_exported_and_repeated_by_an_agent() {
    if !skip_unless(tiltyard_probe::is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let task = first_task(&tiltyard, "--only=shop/join-newsletter*");
    let intent = text(&task["intent"]);
    let email = intent.split(' ').find(|word| word.contains('@')).unwrap();

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.start(&text(&task["id"]));
    app.type_address("/account/password");
    app.see_page("assword");
    app.click_site_text("Current password");
    app.see(STEPS, "click");
    desktop.type_text(PASSWORD);
    app.click_site_text("New arrivals and offers");
    app.see(STEPS, "••••");
    desktop.press("Tab");
    desktop.type_text(email);
    desktop.press("Return");
    app.see(&format!("{CHECKS}[data-verdict=pass]"), email);
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Passed");

    step_through_and_tag(&app, &tiltyard, email);
    export_and_repeat(&tiltyard);

    desktop.press("c");
    app.see_focus(".pair-choices a");
    desktop.press("Return");
    app.see(".pair-body section:nth-child(2) header", "replayer");
    app.see("ty-pair-page", "Both go through the same pages");
    desktop.press("j");
    app.see(CHOSEN, "inefficient path");
    desktop.press("t");
    app.until(".pair-body .step-tree", |trees| {
        trees.len() == 2 && trees.iter().all(|tree| tree.says("RootWebArea"))
    });
}

fn step_through_and_tag(app: &App, tiltyard: &Tiltyard, email: &str) {
    let desktop = app.desktop;
    app.see(CHOSEN, "stop");
    desktop.press("j");
    app.see(CHOSEN, &format!("Met: {email} is a subscriber"));
    desktop.press("r");
    app.see(".request summary", "POST");

    desktop.press("Home");
    desktop.press("Right");
    app.see(CHOSEN, "goto");
    for key in ["1", "2", "2", "w", "n"] {
        desktop.press(key);
    }
    app.see_focus("ty-notes-card [name=text]");
    desktop.type_text("<i>Lost</i> 1");
    desktop.press("Return");
    app.see(".notes li:first-child", "<i>Lost</i> 1");
    app.see_count(".notes li", 2);
    let standing = "SELECT concat_ws(' ', step, tag, text) FROM notes WHERE removed_at_ms IS NULL";
    assert_eq!(tiltyard.column(standing), ["1 inefficient path", "<i>Lost</i> 1"]);
}

/// The person worked in the webview, and the agent is given Chromium.
fn export_and_repeat(tiltyard: &Tiltyard) {
    let out = tiltyard.data().with_file_name("demonstrations");
    let made = tiltyard.lines(&["export", "demonstrations", "--out", out.to_str().unwrap()]);
    assert_eq!([&made[0]["masked"], &made[0]["ungrounded"]], [1, 0]);
    let pairs = pairs_in(&out);
    assert!(!Value::from(pairs.clone()).to_string().contains(PASSWORD));

    let served = tiltyard.start(&["serve", FEW_TASKS, "--browser=chromium"]);
    let verdict = replay(&served, &pairs, |pair, seen| {
        let exported = &pair["observation"];
        assert_eq!(exported["url"], seen["url"], "before {}", pair["action"]);
        let picture = fs::read(out.join(text(&exported["screenshot"]))).unwrap();
        assert!(picture.starts_with(b"\x89PNG"));
    });
    assert_eq!([&verdict, &pairs[0]["verdict"]], ["pass", "pass"]);
}
