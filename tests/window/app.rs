//! The app's window, as a person uses it: with the mouse and the keyboard, and by looking.

use std::{process::Command, thread};

use crate::{
    desktop::{Area, Desktop, SCREEN},
    process::wait_for,
    support::{Tiltyard, signal},
    webdriver::{Element, WebDriver},
};

pub const TASK_SEARCH: &str = "ty-tasks-page [type=search]";
pub const ADDRESS: &str = ".address";
pub const ANSWER: &str = "[name=answer]";
pub const CHECKS: &str = "ty-live-checks li";
pub const FIND: &str = "ty-find-bar input";
pub const STEPS: &str = "ty-step-feed li";
pub const VERDICT: &str = ".verdict-card h1";
pub const HISTORY_ROWS: &str = "ty-history-page tbody tr";

pub struct App<'a> {
    pub desktop: &'a Desktop,
    driver: WebDriver,
    window: String,
}

impl<'a> App<'a> {
    pub fn open(desktop: &'a Desktop, tiltyard: &Tiltyard, flags: &[&str]) -> Self {
        Self::start_as(desktop, &tiltyard.command(flags))
    }

    /// With the arguments of `command`, and the variables that it sets.
    pub fn start_as(desktop: &'a Desktop, command: &Command) -> Self {
        let app = Self::launch(desktop, command);
        app.see("ty-tasks-page tbody tr", "");
        app
    }

    /// Whatever page it opens on.
    pub fn launch(desktop: &'a Desktop, command: &Command) -> Self {
        let driver = WebDriver::start(desktop, command);
        let window = wait_for("the window", || desktop.try_xdotool(&["getactivewindow"]));
        Self { desktop, driver, window }
    }

    /// Closes the window as its close button does.
    pub fn close(self) {
        self.close_by(|app| app.desktop.press("alt+F4"));
    }

    pub fn close_by(self, close: impl FnOnce(&Self)) {
        let process = self.process();
        close(&self);
        wait_until_gone(process);
    }

    pub fn kill(self) {
        let process = self.process();
        signal(process, "KILL");
        wait_until_gone(process);
    }

    pub fn all(&self, selector: &str) -> Vec<Element> {
        wait_for(selector, || self.driver.find(selector))
    }

    /// Waits until the shown elements that match `selector` satisfy `holds`.
    #[track_caller]
    pub fn until(&self, selector: &str, holds: impl Fn(&[Element]) -> bool) -> Vec<Element> {
        wait_for(&format!("a change in `{selector}`"), || {
            let found = self.driver.find(selector)?;
            if holds(&found) { Ok(found) } else { Err(format!("{found:#?}")) }
        })
    }

    #[track_caller]
    pub fn see_count(&self, selector: &str, count: usize) -> Vec<Element> {
        self.until(selector, |found| found.len() == count)
    }

    /// Waits for an element whose text or label holds `words`.
    #[track_caller]
    pub fn see(&self, selector: &str, words: &str) -> Element {
        self.first(selector, words, |_| true)
    }

    #[track_caller]
    pub fn see_focus(&self, selector: &str) {
        self.first(selector, "", |element| element.focused);
    }

    /// The element must be on the screen, enabled and uncovered.
    #[track_caller]
    pub fn click(&self, selector: &str, words: &str) {
        let element = self.first(selector, words, |element| element.reachable && element.enabled);
        self.desktop.click_at(self.on_screen(element.area).centre(), 1);
    }

    /// Focuses a field, and replaces its text.
    #[track_caller]
    pub fn fill(&self, selector: &str, text: &str) {
        // WebKit can let keys overtake a click, and only a change of focus shows that it has landed.
        if !self.see(selector, "").focused {
            self.click(selector, "");
        }
        self.see_focus(selector);
        self.desktop.press("ctrl+a");
        self.desktop.type_text(text);
        self.first(selector, text, |field| field.text == text);
    }

    #[track_caller]
    pub fn go_to(&self, page: &str) {
        self.click("nav a", page);
        self.see("h1", page);
    }

    /// Leaves the task's row first in the list.
    #[track_caller]
    pub fn search_for(&self, task: &str) {
        self.go_to("Tasks");
        self.fill(TASK_SEARCH, task);
        self.see("ty-tasks-page tbody tr:first-child code", task);
    }

    #[track_caller]
    pub fn start(&self, task: &str) {
        self.search_for(task);
        self.desktop.press("Return");
        self.see(".stage-task code", task);
    }

    #[track_caller]
    pub fn on_screen(&self, area: Area) -> Area {
        // Moving the pointer to the window's corner is the one way that xdotool gets it right.
        self.desktop.xdotool(&["mousemove", "--window", &self.window, "0", "0"]);
        let pointer = self.desktop.xdotool(&["getmouselocation"]);
        let mut numbers = pointer.split([' ', ':']).filter_map(|word| word.parse::<i32>().ok());
        let (x, y) = (numbers.next().unwrap(), numbers.next().unwrap());
        let placed = Area { x: area.x + x, y: area.y + y, ..area };
        assert!(SCREEN.holds(placed), "{placed:?} does not fit on the screen");
        placed
    }

    #[track_caller]
    fn first(&self, selector: &str, words: &str, holds: impl Fn(&Element) -> bool) -> Element {
        wait_for(&format!("`{words}` in `{selector}`"), || {
            let found = self.driver.find(selector)?;
            let wanted = found.iter().find(|element| element.says(words) && holds(element));
            wanted.cloned().ok_or_else(|| format!("{found:#?}"))
        })
    }

    fn process(&self) -> u32 {
        self.desktop.xdotool(&["getwindowpid", &self.window]).parse().unwrap()
    }
}

impl Drop for App<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.desktop.save_picture();
        }
    }
}

fn wait_until_gone(process: u32) {
    wait_for("the app to end", || {
        let status = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap_or_default();
        if status.is_empty() || status.contains(") Z ") { Ok(()) } else { Err(status) }
    });
}
