//! The Author page's editor, as its tests use it.

use std::path::PathBuf;

use crate::{app::App, process::wait_for};

pub const BUTTONS: &str = "ty-draft-editor button";
pub const STEPS: &str = "ty-step-rows .step-words";
pub const TAKE: &str = ".take-state b";
pub const SAVE: &str = "[name=save]";
const BODY: &str = ".bench-body";

pub struct Editor<'a> {
    pub app: &'a App<'a>,
}

impl<'a> Editor<'a> {
    /// From any page.
    pub fn begin(app: &'a App<'a>, site: &str, intent: &str) -> Self {
        app.go_to("Author");
        app.click(&format!(".new-task [data-site={site}]:not(.quiet)"), "");
        app.see_focus("[name=intent]");
        app.desktop.type_text(intent);
        app.see("[name=intent]", intent);
        Self { app }
    }

    #[track_caller]
    pub fn show(&self, step: &str) {
        self.app.click("ty-step-nav button", step);
        self.app.see("ty-step-nav [aria-current=step]", step);
    }

    #[track_caller]
    pub fn next(&self, words: &str) {
        self.app.click("[name=next]", words);
    }

    #[track_caller]
    pub fn press(&self, words: &str) {
        self.scroll_to(BUTTONS, words);
        self.app.click(BUTTONS, words);
    }

    /// Turns the wheel over the step's margin until the element is in view, and holds still.
    #[track_caller]
    pub fn scroll_to(&self, selector: &str, words: &str) {
        let mut before = None;
        wait_for(&format!("`{words}` in `{selector}` to come into view"), || {
            let found = self.app.see(selector, words);
            if before.replace(found.area) != Some(found.area) {
                return Err(format!("movement of {found:?}"));
            }
            if found.reachable {
                return Ok(());
            }
            let body = self.app.see(BODY, "").area;
            let wheel = if found.area.y < body.centre().1 { "4" } else { "5" };
            let body = self.app.on_screen(body);
            let [x, y] = [body.x + 4, body.centre().1].map(|number| number.to_string());
            self.app.desktop.xdotool(&["mousemove", &x, &y, "click", "--repeat", "2", wheel]);
            before = None;
            Err(format!("{found:?}"))
        });
    }

    /// On the step that proves.
    #[track_caller]
    pub fn prove(&self) {
        self.app.click("[name=prove]", "Prove it");
        let ended =
            "ty-proof-section:is([data-state=proven], [data-state=failed], [data-state=unknown])";
        let proof = self.app.see(ended, "");
        assert!(proof.says("Proven. All"), "{}", proof.text);
    }

    /// On the step that saves. Gives the file that the page says to run.
    #[track_caller]
    pub fn save(&self) -> PathBuf {
        self.app.click(SAVE, "Save");
        let command = self.app.see("ty-save-step [role=status] pre", "tiltyard run --tasks ").text;
        command.split(' ').nth(3).unwrap().into()
    }
}
