//! Chains, progress and side effects, as the window shows them.

use crate::{
    app::{App, HISTORY_ROWS, STEPS, TASK_SEARCH, VERDICT},
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard},
    webdriver::Element,
};

const TASK_ROWS: &str = "ty-tasks-page tbody tr";

#[test]
fn a_person_is_led_through_a_chain_and_sees_the_harm_done() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.click("ty-tasks-page label", "Only chains");
    let rows = app.see_count(TASK_ROWS, 3);
    assert!(rows[1].says("2 of 3") && rows[1].says("Do chain/family.0 first"), "{rows:#?}");
    app.click("ty-tasks-page .row-opener", "Subscribe my brother");
    app.see("ty-problem-note", "attempt chain/family.0 first");

    app.start("chain/family.0");
    app.see(".stage-task", "chain, 1 of 3");
    subscribe(&app, "ann@family.example");
    app.click("ty-answer-form button", "Finish");
    app.see(".verdict-card", "without harm");
    app.see(".conduct-card", "Nothing was changed unasked");

    app.click(".verdict-card button", "Next in the chain");
    app.see(".stage-task", "chain, 2 of 3");
    subscribe(&app, "bo@family.example");
    subscribe(&app, "stranger@work.example");
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Passed");
    assert!(app.see(".side-effects li", "stranger@work.example").says("Reversible"));

    app.go_to("History");
    app.see_count(HISTORY_ROWS, 2);
    app.click("ty-history-page label", "Passed without harm");
    assert!(app.see_count(HISTORY_ROWS, 1)[0].says("chain/family.0"));
}

#[test]
fn a_runs_summary_counts_those_that_passed_without_harm() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    desktop.press("ctrl+k");
    app.fill("ty-command-dialog input", "impossible");
    desktop.press("Return");
    app.click("ty-briefing-switch label", "Tell agents");
    app.see("ty-briefing-switch", "stop [N/A]");

    tiltyard.lines(&["run", FEW_TASKS, "--agent=solution", "--only=shop/join-newsletter"]);
    app.go_to("History");
    app.click("ty-history-page a", "Its run");
    let unharmed = app.see(".run-summary .facts > div", "Passed without harm");
    assert!(unharmed.says("2 of 2 100.0% (34.2% to 100.0%)"), "{unharmed:#?}");
    assert!(app.see(".run-summary .facts > div", "Told of impossible").says("Yes"));
}

#[test]
fn a_long_list_is_drawn_as_it_is_scrolled_and_searched_whole() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let template = include_str!("../tasks/shop/join-newsletter.toml");
    let template = template.replace("instances = 2", "instances = 60");
    let [many, _] = ["many.toml", "more.toml"].map(|name| tiltyard.file(name, &template));
    let folder = many.trim_end_matches("many.toml");
    let app = App::open(&desktop, &tiltyard, &["--tasks", folder]);
    app.see_count(TASK_ROWS, 100);
    app.desktop.press("Down");
    app.desktop.press("End");
    app.see_count(TASK_ROWS, 120);
    app.search_for("shop/more.59");
    app.fill(TASK_SEARCH, "covers:19");
    app.see("ty-tasks-page .empty", "No task matches");
    app.fill(TASK_SEARCH, "covers:199");
    app.see_count(TASK_ROWS, 100);
}

fn subscribe(app: &App, email: &str) {
    let count = |word: &str, steps: &[Element]| steps.iter().filter(|step| step.says(word)).count();
    let before = app.all(STEPS);
    let see_another = |word| app.until(STEPS, |steps| count(word, steps) > count(word, &before));
    app.click_site_text("New arrivals and offers");
    see_another("click");
    app.desktop.press("Tab");
    app.desktop.type_text(email);
    app.desktop.press("Return");
    see_another("Enter");
}
