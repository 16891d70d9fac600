//! Waits until the page has done what an action set off, and no longer.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use tiltyard_model::OpenRequest;

use super::{
    link::{Halt, Link},
    state::{Mark, State},
};
use crate::{BrowserError, driver::TabId};

pub const SETTLE_DEADLINE: Duration = Duration::from_secs(5);

/// On an overloaded machine the deadline can pass before the browser has had its turn, and input to
/// a page that has yet to be drawn is lost. These further rounds take next to no time elsewhere.
const OVERTIME_ROUNDS: u32 = 20;
const OVERTIME_PATIENCE: Duration = Duration::from_secs(2);
/// With a request open for this long it is the site that is slow, and there is no overtime.
const SLOW_SITE: Duration = Duration::from_secs(4);

/// How long the backend may take to report a load or a tab that the page says it has asked for.
const REPORT_PATIENCE: Duration = Duration::from_secs(2);
/// A request that had been open for this long when the action came is a long poll.
const LONG_POLL: Duration = Duration::from_secs(1);

/// The page script's account of one frame.
#[derive(Deserialize)]
struct Activity {
    busy: bool,
    awaited: Vec<String>,
    background: Vec<String>,
    leaving: bool,
    opening: bool,
    url: String,
    title: String,
}

impl Link {
    /// False if the page was still at work at the deadline.
    pub async fn settle(&self) -> Result<bool, BrowserError> {
        self.catch_up(false).await;
        let pending = self.update(|state| state.unsettled.take());
        let mark = pending.unwrap_or_else(|| Mark::now(&self.spec.traffic.borrow()));
        let deadline = Instant::now() + SETTLE_DEADLINE;
        let mut wait = Wait { link: self, mark, deadline, promises_kept: [false; 2] };
        let mut overtime = 0..OVERTIME_ROUNDS;
        let settled = loop {
            match wait.round().await {
                Ok(true) => break true,
                Err(Halt::Dialog) => {
                    // The rest of the action happens once the dialog is answered.
                    self.update(|state| state.unsettled = Some(wait.mark));
                    break true;
                }
                Err(Halt::Browser(BrowserError::Navigated | BrowserError::TabClosed)) => {
                    self.await_news().await;
                }
                Err(Halt::Browser(error)) => return Err(error),
                Ok(false) | Err(Halt::Loading | Halt::Failed(_)) => {}
            }
            if Instant::now() >= deadline {
                let is_slow = |request: &OpenRequest| request.since.elapsed() >= SLOW_SITE;
                if self.spec.traffic.borrow().open.iter().any(is_slow) || overtime.next().is_none()
                {
                    break false;
                }
                wait.deadline = Instant::now() + OVERTIME_PATIENCE;
            }
        };
        self.update(|state| state.timed_out = !settled);
        Ok(settled)
    }

    /// Pauses between tries while one document or tab gives way to another.
    pub async fn await_news(&self) {
        tokio::time::sleep(Duration::from_millis(2)).await;
        self.catch_up(false).await;
    }
}

struct Wait<'a> {
    link: &'a Link,
    mark: Mark,
    deadline: Instant,
    /// Whether the page's word that it is leaving, and that it is opening a tab, has been awaited.
    promises_kept: [bool; 2],
}

impl Wait<'_> {
    /// Watches one frame go by. True if nothing was under way in it.
    async fn round(&mut self) -> Result<bool, Halt> {
        let (link, mark) = (self.link, &self.mark);
        let patience = self.deadline.saturating_duration_since(Instant::now());
        let loaded = link.within(patience, |state| !is_loading(state, mark)).await;
        let tab = link.active().await?;
        let progress = |state: &State| state.tab(tab).map(|tab| (tab.load_began, tab.documents));
        let before = link.read(progress)?;
        let open_before = link.spec.traffic.borrow().open.clone();
        // Even past the deadline, since a page that does not answer is hung rather than slow.
        let activity: Activity = link.ask(tab, "settle", json!(mark.epoch_ms)).await?;
        link.catch_up(false).await;

        let has_left = |state: &State| !state.tab(tab).is_ok_and(|t| !t.began_loading_since(mark));
        let has_opened = |state: &State| {
            let mut opened = state.tabs.iter().filter(|tab| tab.opened_at >= Some(mark.at));
            opened.any(|tab| tab.load_began.is_some() || tab.documents > 0)
        };
        let [left, opened] = &mut self.promises_kept;
        if activity.leaving && !std::mem::replace(left, true) {
            link.within(REPORT_PATIENCE, has_left).await;
        }
        if activity.opening && !std::mem::replace(opened, true) {
            link.within(REPORT_PATIENCE, has_opened).await;
        }

        let undisturbed = link.read(|state| {
            state.active == Some(tab) && progress(state) == Ok(before) && !is_loading(state, mark)
        });
        if link.read(|state| state.dialog().is_some()) {
            return Err(Halt::Dialog);
        }
        if undisturbed {
            self.adopt_location(tab, &activity);
        }
        let open_now = link.spec.traffic.borrow().open.clone();
        let requests = open_before.iter().chain(&open_now).any(|it| self.holds(it, &activity));
        let unread = activity.awaited.iter().any(|url| !self.is_poll(url));
        let (busy, after) = (activity.busy, mark.at.elapsed());
        tracing::trace!(?after, loaded, undisturbed, busy, requests, unread, "a frame of settling");
        Ok(loaded && undisturbed && !busy && !requests && !unread)
    }

    /// A script's changes to the address and title can reach the backend later than this.
    fn adopt_location(&self, tab: TabId, activity: &Activity) {
        if activity.url.starts_with("http") {
            self.link.update_tab(tab, |tab| {
                tab.location.url.clone_from(&activity.url);
                if !activity.title.is_empty() {
                    tab.location.title.clone_from(&activity.title);
                }
            });
        }
    }

    fn holds(&self, request: &OpenRequest, activity: &Activity) -> bool {
        request.since >= self.mark.at
            && !activity.background.contains(&request.url)
            && (request.method != "GET" || !self.is_poll(&request.url))
    }

    /// Whether it repeats a request that was open before the action. Polls differ from one to the
    /// next in a counter or a time; those that were open for long may differ in their whole query.
    fn is_poll(&self, url: &str) -> bool {
        let path = |url: &str| url.split('?').next().map(without_digits);
        self.mark.open.iter().filter(|older| older.method == "GET").any(|older| {
            if self.mark.at.saturating_duration_since(older.since) >= LONG_POLL {
                path(&older.url) == path(url)
            } else {
                without_digits(&older.url) == without_digits(url)
            }
        })
    }
}

/// A load that is older than the action holds it only while there is no document to look at.
fn is_loading(state: &State, mark: &Mark) -> bool {
    state.tabs.iter().any(|tab| {
        let is_active = state.active == Some(tab.id);
        let is_new = tab.opened_at >= Some(mark.at);
        (is_active && tab.provisional)
            || ((is_active || is_new) && tab.loading && tab.began_loading_since(mark))
    })
}

fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}
