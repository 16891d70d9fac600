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

    /// Waits for the job that `button` begins, which must leave the site in `state`.
    #[track_caller]
    pub fn work(&self, button: &str, state: &str) {
        self.press(button);
        self.see(".badge[data-site-state=working]", "");
        self.settles_as(state);
    }

    #[track_caller]
    pub fn settles_as(&self, state: &str) {
        let badge = wait_up_to(JOB_PATIENCE, "the job to end", || {
            let idle = self.app.all(&self.part(".badge:not([data-site-state=working])"));
            idle.into_iter().next().ok_or("a job".into())
        });
        assert_eq!(badge.text, state, "{:#?}", self.app.all(&self.part("ty-problem-note")));
    }
}
