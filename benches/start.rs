//! From the launch of the app to a task list that can be used, in the real window.

use std::{fs, path::Path, thread::sleep, time::Duration};

use tempfile::TempDir;

use crate::{
    desktop::Desktop,
    process::wait_for,
    process_tree::{started_ms, uptime_ms},
    report::{Target, report},
    support::{PATIENCE, Tiltyard},
    webdriver::WebDriver,
};

const INSTALLATIONS: usize = 5;
const LATER_STARTS: usize = 2;
const TARGET_MS: f64 = 1500.0;
const FIRST_TASK: &str = "ty-tasks-page tbody tr:first-child .row-opener";
const ATTEMPT: &str = "ty-stage-page .address";
/// Each look takes a little from the app.
const GAP: Duration = Duration::from_millis(20);

/// A very first start has a new home, data folder and cache. Later ones find what it left.
pub fn measure() -> bool {
    let (mut first, mut later) = (Vec::new(), Vec::new());
    for _ in 0..INSTALLATIONS {
        let desktop = Desktop::start().expect("this needs the programs of the window's tests");
        let (tiltyard, cache) = (Tiltyard::new(), TempDir::new().unwrap());
        first.push(start(&desktop, &tiltyard, cache.path()));
        later.extend((0..LATER_STARTS).map(|_| start(&desktop, &tiltyard, cache.path())));
    }
    report("launch to a usable list, very first start", first, Some(Target::Median(TARGET_MS)))
        & report("launch to a usable list, later starts", later, Some(Target::Median(TARGET_MS)))
}

/// It then starts the first task, to show that the list could be used, and closes the window.
fn start(desktop: &Desktop, tiltyard: &Tiltyard, cache: &Path) -> f64 {
    let driver = WebDriver::start(desktop, tiltyard.command(&[]).env("TILTYARD_CACHE", cache));
    let usable_at = seen_at(&driver, FIRST_TASK);
    let app = wait_for("the window", || desktop.try_xdotool(&["getactivewindow", "getwindowpid"]));
    let app: u32 = app.trim().parse().unwrap();
    let took = usable_at - started_ms(app);

    // The first goes from the search box to the first task.
    desktop.press("Return");
    desktop.press("Return");
    seen_at(&driver, ATTEMPT);
    desktop.press("alt+F4");
    wait_for("the app's end", || match fs::read_link(format!("/proc/{app}/exe")) {
        Ok(_) => Err("it still runs".into()),
        Err(_) => Ok(()),
    });
    took
}

/// When the element was first found laid out, enabled and uncovered.
fn seen_at(driver: &WebDriver, selector: &str) -> f64 {
    let deadline = uptime_ms() + PATIENCE.as_secs_f64() * 1000.0;
    while !driver.find(selector).unwrap_or_default().iter().any(|it| it.reachable && it.enabled) {
        assert!(uptime_ms() < deadline, "`{selector}` did not appear");
        sleep(GAP);
    }
    uptime_ms()
}
