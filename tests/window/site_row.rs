//! One pack's row on the Sites page.

use std::time::Duration;

use crate::{app::App, process::wait_up_to};

/// Preparing a real application builds its image and seeds its database.
const JOB_PATIENCE: Duration = Duration::from_secs(15 * 60);

pub struct SiteRow<'a> {
    pub app: &'a App<'a>,
    pub pack: &'a str,
}

impl SiteRow<'_> {
    pub fn part(&self, selector: &str) -> String {
        format!("[data-site={}] {selector}", self.pack)
    }

    #[track_caller]
    pub fn see(&self, selector: &str, words: &str) {
        self.app.see(&self.part(selector), words);
    }

    #[track_caller]
    pub fn press(&self, button: &str) {
        self.app.click(&self.part(".button"), button);
    }

    /// Presses `button`, and waits until its job has brought the site to another `state`.
    #[track_caller]
    pub fn work(&self, button: &str, state: &str) {
        self.press(button);
        // A quick job can begin and end between two looks.
        self.wait_until(state, false);
    }

    /// Waits for the end of a job, which must have brought the site to `state`.
    #[track_caller]
    pub fn wait_until(&self, state: &str, mut has_begun: bool) {
        let ended_as = wait_up_to(JOB_PATIENCE, "the job to end", || {
            let idle = self.app.all(&self.part(".badge:not([data-site-state=working])")).pop();
            has_begun |= idle.is_none();
            let ended = idle.filter(|badge| has_begun || badge.text == state);
            ended.map(|badge| badge.text).ok_or(format!("no `{state}`"))
        });
        assert_eq!(ended_as, state, "{:#?}", self.app.all(&self.part("ty-problem-note")));
    }
}
