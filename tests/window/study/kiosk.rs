//! What an operator and a participant do in the window.

use crate::{
    app::App,
    support::{Tiltyard, wait_until},
};

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/study");
pub const STUDY: &str = "Rehearsal";
pub const PASSPHRASE: &str = "owl at dusk";
pub const BUTTON: &str = "ty-kiosk button";

pub fn add_study(tiltyard: &Tiltyard) {
    tiltyard.lines(&["study", "add", &format!("{FOLDER}/study.toml")]);
}

/// The kiosk shows no steps, and keys can overtake a click that the site has not taken yet.
#[track_caller]
pub fn wait_for_step(tiltyard: &Tiltyard, words: &str) {
    let steps = "SELECT concat_ws(' ', action, target) FROM steps JOIN attempts ON id = attempt_id
                 WHERE ending IS NULL";
    wait_until(words, || tiltyard.column(steps).iter().any(|step| step.contains(words)));
}

impl App<'_> {
    /// Locks the window for the code that begins so.
    pub fn hand_over(&self, code: &str) {
        self.go_to("Studies");
        self.click("main a", STUDY);
        self.click("main a", "Start a session");
        self.click("ty-handover-page summary", "Pick from the open codes");
        self.click(".code-chips button", code);
        self.fill("[name=passphrase]", PASSPHRASE);
        self.fill("[name=again]", PASSPHRASE);
        self.desktop.press("Return");
        self.see("ty-kiosk > header", "Scripted: not human data");
    }

    /// From the operator's pages to where the first task can be started.
    pub fn arrive(&self, code: &str) {
        self.hand_over(code);
        self.see(".prose", "Taking part is <voluntary>");
        self.click(BUTTON, "I agree to take part");
        self.click(".question label", "Monthly");
        self.fill("[name=question-1]", "Testing");
        self.desktop.press("Return");
        self.see("ty-kiosk .card", "1 practice task, then 3 tasks");
        self.click(BUTTON, "Continue");
    }

    /// Gives its intent.
    #[track_caller]
    pub fn start_task(&self, place: &str) -> String {
        self.see("ty-kiosk .card h1", place);
        self.click(BUTTON, "Start");
        self.see("ty-trial-panel h2", place);
        self.see("ty-trial-panel .intent", "").text
    }

    /// Both are from 1 to 5.
    pub fn rate(&self, confidence: u8, difficulty: u8) {
        for (name, value) in [("confidence", confidence), ("difficulty", difficulty)] {
            let radio = format!("[name={name}][value='{value}']");
            self.click(&radio, "");
            self.see(&format!("{radio}:checked"), "");
        }
        self.click(BUTTON, "Continue");
    }

    pub fn unlock(&self) {
        self.click(BUTTON, "Operator");
        self.fill("ty-unlock-dialog input", PASSPHRASE);
        self.desktop.press("Return");
        self.see("nav a", "History");
    }
}
