//! A person attempts built-in tasks, and the attempts are kept.

use std::io::Cursor;

use tiltyard_model::ActorKind;
use tiltyard_store::Store;

use crate::{
    app::{ANSWER, App, CHECKS, HISTORY_ROWS, STEPS, TASK_SEARCH, VERDICT},
    desktop::Desktop,
    first_task,
    support::{FEW_TASKS, Tiltyard, text},
};

const NEWSLETTER: &str = "--only=shop/join-newsletter*";

#[test]
fn a_persons_attempt_is_checked_live_and_listed_beside_an_agents() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let task = first_task(&tiltyard, NEWSLETTER);
    let (id, intent) = (text(&task["id"]), text(&task["intent"]));
    let email = intent.split(' ').find(|word| word.contains('@')).unwrap();

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.see_focus(TASK_SEARCH);
    desktop.type_text(&format!("newsletter {email}"));
    app.see_count("ty-tasks-page tbody tr", 1);
    app.click("ty-tasks-page tbody button", "Attempt");
    app.see(".stage-task", &intent);
    app.see(&format!("{CHECKS}[data-verdict=fail]"), email);

    subscribe(&app, email);
    app.see(&format!("{CHECKS}[data-verdict=pass]"), email);
    assert_eq!(tiltyard.column("SELECT coalesce(ending, 'running') FROM attempts"), ["running"]);

    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Passed");
    let [expected, actual] = [".expected", ".actual"].map(|cell| app.see(cell, email).area);
    assert!(expected.y == actual.y && expected.x < actual.x, "{expected:?} {actual:?}");
    assert_steps_are_an_agents(&tiltyard, email);
    let changed_in = "SELECT DISTINCT target FROM steps JOIN row_changes USING (attempt_id, step)";
    assert_eq!(tiltyard.column(changed_in), ["button 'Subscribe'"]);

    let ran = tiltyard.lines(&[
        "run",
        FEW_TASKS,
        "--agent=noop",
        "--browser=chromium",
        &format!("--only={id}"),
    ]);
    assert_eq!(ran[0]["verdict"], "fail");
    app.close();

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.search_for(&id);
    let tallies = app.see_count("ty-tasks-page tr:first-child .tally", 1);
    assert_eq!(tallies[0].text, "0 / 1", "the agent's attempt counts, and practice does not");
    app.go_to("History");
    let rows = app.see_count(HISTORY_ROWS, 2);
    assert!(rows.iter().all(|row| row.says(&intent)), "{rows:#?}");
    assert!(rows[0].says("Failed") && rows[0].says("noop"), "{rows:#?}");
    app.click("ty-history-page label", "People");
    assert!(app.see_count(HISTORY_ROWS, 1)[0].says("Passed"));

    app.click(HISTORY_ROWS, "Passed");
    app.see(VERDICT, "Passed");
    desktop.press("Left");
    app.see(".step-about", "button 'Subscribe'");
    app.see(".step-picture img", "The page after step");
    desktop.press("t");
    app.see(".step-tree", "RootWebArea");
}

#[test]
fn a_measured_attempt_hides_its_checks_and_a_killed_one_keeps_its_steps() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let impossible = text(&first_task(&tiltyard, "--kind=impossible")["id"]);

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.search_for(&impossible);
    assert!(!app.see("ty-tasks-page", "").says("impossible"), "the list gives the answer away");
    app.click("ty-tasks-page label", "Measured");
    app.start(&impossible);
    app.see("ty-live-checks", "Hidden until the end");
    app.fill(ANSWER, "N/A");
    assert_eq!(app.all(CHECKS), []);
    app.click("ty-answer-form button", "This can't be done");
    app.see_focus("[name=reason]");
    app.fill("[name=reason]", "The store does not offer it.");
    app.click("ty-answer-form button", "Finish: it can't be done");
    app.see(VERDICT, "Passed");
    app.see(".verdict-card", "Said it can't be done");
    assert_eq!(
        tiltyard.column("SELECT mode || ' ' || ending FROM attempts"),
        ["measured infeasible"]
    );

    app.click(".verdict-card button", "Try again");
    app.see(".stage-task", "Measured");
    assert_eq!(app.see(ANSWER, "").text, "");
    app.click_site_text("My orders");
    app.see(STEPS, "link 'My orders'");
    app.kill();

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("History");
    app.click(HISTORY_ROWS, "Interrupted");
    app.see(VERDICT, "Undecided");
    app.see(".explanation", "Its steps were kept");
    app.see(".step-list", "link 'My orders'");

    app.click(".verdict-card button", "Next task");
    assert_ne!(app.see(".stage-task code", "").text, impossible);
    app.click("ty-answer-form button", "Give up");
    app.click("ty-answer-form button", "Yes, give up");
    app.see(".verdict-card", "Abandoned");
}

fn subscribe(app: &App, email: &str) {
    app.click_site_text("New arrivals and offers");
    app.see(STEPS, "click");
    app.desktop.press("Tab");
    app.desktop.type_text(email);
    // On a busy machine the next click can take the focus before the last keys have landed.
    app.still_pixels(app.site_area());
    app.click_site_text("Subscribe");
}

/// The typing and the click were stored as an agent would have sent them, on the ids it would have seen.
fn assert_steps_are_an_agents(tiltyard: &Tiltyard, email: &str) {
    let attempt = tiltyard.column("SELECT id FROM attempts")[0].parse().unwrap();
    let store = Store::open(&tiltyard.data()).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let stored = runtime.block_on(store.attempt(attempt)).unwrap().unwrap();
    let steps: Vec<_> = stored.steps.into_iter().map(|stored| stored.step).collect();
    assert!(steps.is_sorted_by_key(|step| step.elapsed_ms), "{steps:#?}");

    let typed = format!(r#"fill("@", "{email}")"#);
    for (target, action) in
        [("textbox 'Newsletter email'", &*typed), ("button 'Subscribe'", "click [@]")]
    {
        let on_target: Vec<_> =
            steps.iter().filter(|step| step.target.as_deref() == Some(target)).collect();
        let step = on_target.last().unwrap_or_else(|| panic!("no step on {target}: {steps:#?}"));
        let tree = runtime.block_on(store.tree(attempt, step.index - 1)).unwrap().unwrap();
        let line = tree.lines().find(|line| line.contains(target)).unwrap();
        let id = line.split(['[', ']']).nth(1).unwrap();
        assert_eq!(step.action, action.replacen('@', id, 1));
        assert!(step.by == ActorKind::Human && step.elapsed_ms > 0, "{step:#?}");

        let picture = runtime.block_on(store.screenshot(attempt, step.index)).unwrap().unwrap();
        let picture = png::Decoder::new(Cursor::new(picture)).read_info().unwrap();
        assert_eq!(picture.info().size(), (1280, 720));
    }
}
