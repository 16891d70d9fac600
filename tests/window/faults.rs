//! The window beside the command line, on a full disk, and on a database that it cannot use.

use std::{fs, process::Stdio};

use crate::{
    app::{ANSWER, App, HISTORY_ROWS, STEPS, VERDICT},
    desktop::Desktop,
    process::wait_for,
    small_disk::{SmallDisk, has_own_mounts},
    support::{FEW_TASKS, Process, Tiltyard, wait_until},
};

const TASK: &str = "shop/open-orders.0";

#[test]
fn a_person_and_a_run_share_one_database() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.start(TASK);
    let only = format!("--only={TASK}");
    let mut run =
        tiltyard.command(&["run", FEW_TASKS, "--agent=solution", &only, "--repeats=1000"]);
    let mut run = Process(run.stdout(Stdio::null()).spawn().unwrap());
    let passes = || {
        tiltyard.column("SELECT id FROM attempts WHERE run_id NOT NULL AND verdict = 'pass'").len()
    };
    wait_until("the run is under way", || passes() > 0);

    app.type_address("/account/orders");
    app.see(STEPS, "/account/orders");
    let results = tiltyard.data().with_file_name("results.zip");
    let exported = tiltyard.lines(&["export", "results", "--out", results.to_str().unwrap()]);
    assert!(exported[0]["still_running"].as_u64() >= Some(1), "the person's was ended");
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Passed");
    app.go_to("History");
    app.see(HISTORY_ROWS, "solution");

    // The window's end is no business of the run's.
    app.kill();
    let so_far = passes();
    wait_until("the run has gone on", || passes() > so_far);
    run.signal("INT");
    run.0.wait().unwrap();
    let others =
        tiltyard.column("SELECT coalesce(ending, '') FROM attempts WHERE verdict IS NOT 'pass'");
    assert!(others.is_empty() || others == ["interrupted"], "{others:?}");
    assert_eq!(tiltyard_store::examine(&tiltyard.data()).unwrap(), Some(5));
}

#[test]
fn a_person_is_told_of_a_full_disk_and_goes_on_once_there_is_room() {
    let Some(desktop) = has_own_mounts().then(Desktop::start).flatten() else { return };
    let tiltyard = Tiltyard::new();
    let disk = SmallDisk::mount(&tiltyard.data());
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.start(TASK);
    app.type_address("/account/orders");
    app.see(STEPS, "/account/orders");
    disk.fill(0);
    app.fill(ANSWER, "Here");
    app.click("ty-answer-form button", "Finish");
    app.see("ty-attempt-page [role=alert]", "the disk is full");

    disk.make_room();
    app.click("ty-attempt-page [role=alert] button", "Try again");
    app.see(VERDICT, "Undecided");
    app.see(".explanation", "the disk is full");
    app.see(".step-list", "/account/orders");
    app.click(".verdict-card button", "Try again");
    app.see(".stage-task code", TASK);
    app.type_address("/account/orders");
    app.see(STEPS, "/account/orders");
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Passed");
}

#[test]
fn the_window_says_that_a_database_is_newer_and_leaves_it_as_it_is() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let database = tiltyard.data().join("tiltyard.db");
    drop(tiltyard_store::Store::open(&tiltyard.data()).unwrap());
    rusqlite::Connection::open(&database)
        .unwrap()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    let before = fs::read(&database).unwrap();

    // As from a menu: no terminal, and no `--json`.
    let mut command = desktop.command(env!("CARGO_BIN_EXE_tiltyard"));
    let mut app = desktop.start_logged(command.arg("--data").arg(tiltyard.data()).arg(FEW_TASKS));
    wait_for("the dialog's words", || {
        desktop.try_xdotool(&["getactivewindow"])?;
        desktop.press("alt+c");
        let words = desktop.clipboard();
        words.contains("written by a newer Tiltyard").then_some(()).ok_or(words)
    });
    desktop.press("Escape");
    let ended = wait_for("the app to end", || app.0.try_wait().unwrap().ok_or("it runs".into()));
    assert_eq!(ended.code(), Some(1));
    assert!(fs::read(&database).unwrap() == before);
}
