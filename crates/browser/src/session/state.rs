//! What is known of the tabs, kept up to date from the driver's events.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use tiltyard_model::{OpenRequest, Tab, Traffic};

use super::View;
use crate::{
    BrowserError,
    driver::{Dialog, Event, Location, TabId},
};

/// A page can open them in a loop, and there is no pop-up blocker.
pub const MOST_TABS: usize = 100;

#[derive(Default)]
pub struct State {
    pub tabs: Vec<TabState>,
    /// None only while the last tab is being replaced.
    pub active: Option<TabId>,
    /// The browser has quit, or the session is closed.
    pub gone: bool,
    /// A person holds a watched agent's tabs.
    pub lent: bool,
    /// How often the pages have acknowledged each kind of input.
    pub arrivals: [u64; Arrival::COUNT],
    /// What an agent has copied; see `clipboard.js`.
    pub clipboard: String,
    pub paste_wanted: bool,
    /// Where guests were and when, if they have done nothing since but close tabs and run scripts.
    pub left_at: Option<(String, Instant)>,
    pub guests_changed_cookies: bool,
    /// The earliest action that has not been waited out.
    pub unsettled: Option<Mark>,
    /// The last wait ended at its deadline.
    pub timed_out: bool,
}

pub struct TabState {
    pub id: TabId,
    pub location: Location,
    /// When a page opened it, if one did.
    pub opened_at: Option<Instant>,
    pub opener: Option<TabId>,
    /// When the last load began.
    pub load_began: Option<Instant>,
    pub loading: bool,
    /// A load has begun and has brought no document yet.
    pub provisional: bool,
    pub load_error: Option<String>,
    pub documents: u64,
    pub dialog: Option<Dialog>,
    /// What an agent has typed into the open prompt.
    pub reply: Option<String>,
    /// A file chooser is waiting; true if it takes several files.
    pub chooser: Option<bool>,
    pub download: Option<String>,
    pub crashed: bool,
    pub hung: bool,
    /// A guest has done something in it, if only run a script.
    pub is_touched: bool,
}

/// The kinds of input that a page acknowledges.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrival {
    MouseMove,
    MouseDown,
    MouseUp,
    Wheel,
    KeyDown,
    KeyUp,
    Text,
    Files,
}

impl Arrival {
    pub const COUNT: usize = Self::Files as usize + 1;
}

/// The moment of an action.
#[derive(Debug, Clone)]
pub struct Mark {
    pub at: Instant,
    /// The same on the clock that pages read.
    pub epoch_ms: u64,
    /// The requests that were already under way.
    pub open: Vec<OpenRequest>,
}

impl Mark {
    pub fn now(traffic: &Traffic) -> Self {
        Self { at: Instant::now(), epoch_ms: epoch_ms(), open: traffic.open.clone() }
    }

    /// A moment that a page reported.
    pub fn at(reported_ms: u64, traffic: &Traffic) -> Self {
        let now = Instant::now();
        let ago = Duration::from_millis(epoch_ms().saturating_sub(reported_ms));
        let at = now.checked_sub(ago).unwrap_or(now);
        let open = traffic.open.iter().filter(|request| request.since < at).cloned().collect();
        Self { at, epoch_ms: reported_ms, open }
    }
}

impl State {
    pub fn tab(&self, id: TabId) -> Result<&TabState, BrowserError> {
        if self.gone {
            return Err(BrowserError::Gone);
        }
        self.tabs.iter().find(|tab| tab.id == id).ok_or(BrowserError::TabClosed)
    }

    pub fn tab_mut(&mut self, id: TabId) -> Option<&mut TabState> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    pub fn has_room_for_a_tab(&self) -> bool {
        self.tabs.len() < MOST_TABS
    }

    pub fn active_tab(&self) -> Option<&TabState> {
        self.tab(self.active?).ok()
    }

    /// A dialog can stop the scripts of other tabs too, so it counts whichever tab it is in.
    pub fn dialog(&self) -> Option<(&TabState, &Dialog)> {
        let mut tabs = self.active_tab().into_iter().chain(&self.tabs);
        tabs.find_map(|tab| Some((tab, tab.dialog.as_ref()?)))
    }

    pub fn note_action(&mut self, mark: Mark) {
        self.unsettled.get_or_insert(mark);
    }

    pub fn tab_list(&self) -> Vec<Tab> {
        let listed = self.tabs.iter().map(|tab| Tab {
            title: tab.location.title.clone(),
            url: tab.location.url.clone(),
            active: self.active == Some(tab.id),
        });
        listed.collect()
    }

    pub fn view(&self) -> View {
        let active = self.active_tab();
        View {
            tabs: self.tab_list(),
            can_go_back: active.is_some_and(|tab| tab.location.can_go_back),
            can_go_forward: active.is_some_and(|tab| tab.location.can_go_forward),
            loading: active.is_some_and(|tab| tab.loading),
            dialog: self.dialog().map(|(_, dialog)| dialog.clone()),
            notice: active.and_then(TabState::notice),
        }
    }
}

impl TabState {
    pub fn blank(id: TabId) -> Self {
        Self {
            id,
            location: Location { url: "about:blank".into(), ..Location::default() },
            opened_at: None,
            opener: None,
            load_began: None,
            loading: false,
            provisional: false,
            load_error: None,
            documents: 0,
            dialog: None,
            reply: None,
            chooser: None,
            download: None,
            crashed: false,
            hung: false,
            is_touched: false,
        }
    }

    pub fn began_loading_since(&self, mark: &Mark) -> bool {
        self.load_began.is_some_and(|began| began >= mark.at)
    }

    pub fn apply(&mut self, event: Event) {
        match event {
            Event::LoadStarted => {
                self.load_began = Some(Instant::now());
                (self.loading, self.provisional, self.crashed) = (true, true, false);
                (self.load_error, self.download) = (None, None);
            }
            Event::Committed { url } => {
                self.location.url = url;
                self.documents += 1;
                (self.provisional, self.hung) = (false, false);
                (self.dialog, self.chooser) = (None, None);
            }
            Event::LoadEnded { error } => {
                (self.loading, self.provisional) = (false, false);
                self.load_error = error;
            }
            Event::Location(location) => self.location = location,
            Event::Dialog(dialog) => (self.dialog, self.reply) = (Some(dialog), None),
            Event::FileChooser { multiple } => self.chooser = Some(multiple),
            Event::Download { file_name } => self.download = Some(file_name),
            Event::Crashed => {
                (self.loading, self.provisional, self.crashed) = (false, false, true);
                (self.dialog, self.chooser) = (None, None);
            }
            Event::Opened { .. } | Event::Closed | Event::Message(_) => {}
        }
    }

    fn notice(&self) -> Option<String> {
        if self.crashed {
            return Some("The page crashed. Reload it to go on.".into());
        }
        if self.hung {
            return Some("The page has stopped answering. Reload it to go on.".into());
        }
        let failure = self.load_error.as_ref().map(|why| format!("The page did not load: {why}"));
        failure.or_else(|| Some(format!("Downloads are not kept: {}", self.download.as_ref()?)))
    }
}

fn epoch_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
