//! What only the real window shows: a hidden site, the focus, input, and typed passwords.

use std::{fs, path::Path, process::Command};

use super::{
    SCRIPTED,
    kiosk::{BUTTON, FOLDER, PASSPHRASE, add_study, wait_for_step},
};
use crate::{
    app::{ADDRESS, ANSWER, App},
    desktop::{Area, Desktop},
    process::{output_of, wait_for},
    support::{Tiltyard, skip_unless, wait_until},
};

const PASSWORD: &str = "sw0rdfish-77";

#[test]
fn a_break_hides_the_site_and_time_away_and_passwords_are_kept_apart() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = begin_practice(&desktop, &tiltyard);

    app.type_address("/account/password");
    app.see_page("Change password");
    app.click_site_text("Current password");
    wait_for_step(&tiltyard, "click");
    desktop.type_text(PASSWORD);
    desktop.press("Return");
    wait_for_step(&tiltyard, "Enter");
    app.fill(ANSWER, "Half an answer");

    // The kiosk's own screens leave this strip empty.
    let site = app.wait_for_site();
    let strip = Area { y: site.y + 60, width: 200, height: 400, ..site };
    let wait_for_strip = |empty: bool| {
        wait_for("the site to come or go", || {
            let pixels = desktop.pixels(strip);
            let is_flat = pixels.chunks(3).all(|pixel| pixel == &pixels[..3]);
            (is_flat == empty).then_some(()).ok_or("no change".into())
        });
    };
    wait_for_strip(false);
    app.click(BUTTON, "Instructions");
    app.see("dialog", "The clock is running");
    desktop.press("Escape");
    app.click(BUTTON, "Take a break");
    app.see("h1", "On a break");
    wait_for_strip(true);
    assert!(!app.see("ty-kiosk main", "").says("Show my orders"));
    app.click(BUTTON, "Go on with the task");
    wait_for_strip(false);
    assert_eq!(app.see(ANSWER, "").text, "Half an answer");
    assert!(app.see(ADDRESS, "").says("/account/password"));
    assert_eq!(time(&tiltyard, "unfocused_ms"), 0);

    let window = desktop.xdotool(&["getactivewindow"]);
    let other = desktop.start_logged(desktop.command("display").arg("rose:"));
    wait_until("time out of focus is stored", || time(&tiltyard, "unfocused_ms") > 0);
    drop(other);
    desktop.xdotool(&["windowactivate", "--sync", &window]);

    app.click(BUTTON, "Something is broken");
    app.fill("[name=what]", &format!("It refuses {PASSWORD}"));
    app.click(BUTTON, "Report it and end the task");
    app.see(".mishap", "The last task was broken");
    app.click(BUTTON, "Stop for today");
    app.see("h1", "Your session is saved");
    app.close();

    let actions = tiltyard.column("SELECT action FROM steps").join("\n");
    assert!(actions.contains("••••••••"), "{actions}");
    let stored = all_bytes(&tiltyard.data());
    let holds = |words: &str| stored.windows(words.len()).any(|it| it == words.as_bytes());
    assert!(holds("current_password=") && holds("It refuses"), "the search misses what is stored");
    assert!(!holds(PASSWORD) && !holds(PASSPHRASE));
}

#[test]
fn a_silence_is_idle_until_there_is_input_in_the_site() {
    let Some(desktop) = desktop_for_full_tests() else { return };
    let tiltyard = Tiltyard::new();
    let app = begin_practice(&desktop, &tiltyard);
    app.wait_for_site();
    wait_until("idle time is stored", || time(&tiltyard, "idle_ms") > 0);
    let active = time(&tiltyard, "active_ms");
    assert!(active >= 30_000, "{active}");
    desktop.press("Down");
    wait_until("active time grows again", || time(&tiltyard, "active_ms") > active);
}

#[test]
fn the_limit_takes_the_site_away_and_a_participant_withdraws() {
    let Some(desktop) = desktop_for_full_tests() else { return };
    let tiltyard = Tiltyard::new();
    let study = fs::read_to_string(format!("{FOLDER}/study.toml")).unwrap();
    let study = study.replace("./tasks", &format!("{FOLDER}/tasks"));
    let file = tiltyard.file("study.toml", format!("time_limit_seconds = 2\n{study}"));
    tiltyard.lines(&["study", "add", &file]);
    let app = App::open(&desktop, &tiltyard, &SCRIPTED);
    app.arrive("T01");
    app.see("ty-kiosk > header", "Pilot");
    app.click(BUTTON, "Start");
    app.see("h1", "The time is up");
    assert_eq!(app.all(".site-area"), []);
    app.click(BUTTON, "Continue");
    app.see(".lacking", "Please answer both questions");
    app.rate(2, 2);
    app.see("h1", "Task 1 of 3");
    app.click(BUTTON, "Withdraw");
    app.click("dialog button", "Withdraw and erase");
    app.see("h1", "You have withdrawn");
    assert_eq!(tiltyard.column("SELECT id FROM attempts"), [""; 0]);
}

fn desktop_for_full_tests() -> Option<Desktop> {
    skip_unless(tiltyard_probe::is_full_test(), "it needs TILTYARD_FULL_TESTS=1")
        .then(Desktop::start)?
}

fn begin_practice<'a>(desktop: &'a Desktop, tiltyard: &Tiltyard) -> App<'a> {
    add_study(tiltyard);
    let app = App::open(desktop, tiltyard, &SCRIPTED);
    app.arrive("P01");
    app.start_task("Practice 1 of 1");
    app
}

fn time(tiltyard: &Tiltyard, column: &str) -> u64 {
    tiltyard.column(&format!("SELECT {column} || '' FROM trials"))[0].parse().unwrap()
}

/// Of every file in the folder, unpacked.
fn all_bytes(path: &Path) -> Vec<u8> {
    if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| all_bytes(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|it| it == "gz") {
        output_of(Command::new("gzip").arg("-dc").arg(path))
    } else {
        fs::read(path).unwrap()
    }
}
