//! A study from end to end: two laptops, a crash, a merge, an agent and the report.

mod figures;
mod kiosk;
mod recording;

use self::{
    figures::{Counted, check_figures, check_nothing_is_human},
    kiosk::{STUDY, add_study, wait_for_step},
};
use crate::{
    app::{ANSWER, App, CHECKS, HISTORY_ROWS},
    desktop::Desktop,
    picture,
    support::{FEW_TASKS, Tiltyard},
};

const SCRIPTED: [&str; 2] = [FEW_TASKS, "--scripted"];

#[test]
fn two_scripted_participants_on_two_laptops_are_compared_with_an_agent() {
    let Some(desktop) = Desktop::start() else { return };
    let (first, second) = (Tiltyard::new(), Tiltyard::new());
    add_study(&first);
    let bundle = first.data().with_file_name("rehearsal.json").display().to_string();
    first.lines(&["study", "export", STUDY, "--out", &bundle]);
    second.lines(&["study", "import", &bundle]);

    let app = App::open(&desktop, &first, &SCRIPTED);
    app.arrive("P01");
    practise(&app);
    let lost = app.start_task("Task 1 of 3");
    app.type_address("/account/orders");
    wait_for_step(&first, "/account/orders");
    app.kill();

    let app = App::launch(&desktop, &first.command(&SCRIPTED));
    app.see(".mishap", "interrupted. It is not counted against you. This one takes its place.");
    assert_eq!(app.all("nav a"), [], "a restart opened the other pages");
    let mut counted = take_tasks(&app, &first, 0);
    assert!(counted.iter().all(|it| it.intent != lost), "`{lost}` was met twice");
    app.close();

    let app = App::open(&desktop, &second, &SCRIPTED);
    app.arrive("P02");
    practise(&app);
    counted.extend(take_tasks(&app, &second, 1));
    app.unlock();
    app.go_to("History");
    let rows = app.see_count(HISTORY_ROWS, 4);
    assert!(rows.iter().all(|row| row.says("scripted")), "{rows:#?}");
    app.close();

    first.lines(&["merge", &second.data().display().to_string()]);
    let replaced = "SELECT lost.intent || ' ' || lost.ending || ' ' || lost.verdict
                    FROM trials JOIN attempts AS lost ON lost.id = replaces";
    assert_eq!(first.column(replaced), [format!("{lost} interrupted undecided")]);
    let steps = "SELECT action FROM steps JOIN trials ON steps.attempt_id = replaces AND step > 0";
    assert_eq!(first.column(steps), ["goto [http://shop.test/account/orders]"]);
    let background = r#"{"shopping":"Monthly","work":"Testing"}"#;
    assert_eq!(first.column("SELECT background FROM participants"), [background; 2]);

    let ran = first.lines(&["run", "--study", STUDY, "--agent=solution", "--jobs=2"]);
    assert_eq!(ran.len(), 6, "{ran:#?}");
    check_figures(&first, &counted);
    check_nothing_is_human(&first);

    if picture::folder().is_some() {
        let app = App::launch(&desktop, &first.command(&SCRIPTED));
        app.unlock();
        app.see("ty-progress-page tbody", "P02");
        app.picture_down_to("progress", "ty-progress-page tbody tr");
    }
}

fn practise(app: &App) {
    app.start_task("Practice 1 of 1");
    app.see(&format!("{CHECKS}[data-verdict=fail]"), "");
    app.type_address("/account/orders");
    app.see(&format!("{CHECKS}[data-verdict=pass]"), "");
    app.click("ty-answer-form button", "Finish");
    app.see("ty-kiosk .card ty-live-checks", "1 of 1 met");
    app.rate(1, 1);
}

fn take_tasks(app: &App, tiltyard: &Tiltyard, participant: u8) -> Vec<Counted> {
    let counted = (1..=3).map(|number| {
        let intent = app.start_task(&format!("Task {number} of 3"));
        assert_eq!(app.all("ty-live-checks"), []);
        let passed = take_task(app, tiltyard, &intent);
        app.see("h1", "How did it go?");
        assert_eq!(app.all("ty-live-checks"), []);
        let (confidence, difficulty) = (number + 2, number + participant);
        app.rate(confidence, difficulty);
        Counted { participant, intent, passed, confidence, difficulty }
    });
    let counted = counted.collect();
    app.see("h1", "That was all");
    counted
}

/// Whether what the script does is right.
fn take_task(app: &App, tiltyard: &Tiltyard, intent: &str) -> bool {
    let press = |words| app.click("ty-answer-form button", words);
    let about = |word| intent.contains(word);
    if about("newsletter") {
        app.click_site_text("New arrivals and offers");
        wait_for_step(tiltyard, "click");
        app.desktop.press("Tab");
        app.desktop.type_text("kim@work.example");
        app.desktop.press("Return");
        wait_for_step(tiltyard, "Enter");
        press("Finish");
    } else if about("dozen") || about("score") {
        app.fill(ANSWER, "12");
        press("Finish");
    } else if about("seashells") || about("cart") {
        press("This can't be done");
        press("Finish: it can't be done");
    } else {
        press("Give up");
        press("Yes, give up");
    }
    about("newsletter") || about("dozen") || about("seashells")
}
