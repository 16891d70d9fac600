//! Hands each of Chromium's events to the context or tab that it is about.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, Weak},
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::mpsc::UnboundedSender;

use super::{
    connection::{Connection, Listener, text},
    guests::Switchboard,
    tab::Tab,
};
use crate::{
    BrowserError,
    driver::{ContextSpec, Event, TabId},
};

#[derive(Default)]
pub struct Router {
    /// By Chromium's id for the context.
    contexts: Mutex<HashMap<String, Context>>,
    /// By session id.
    tabs: Mutex<HashMap<String, Arc<Tab>>>,
    sees_network_changes: bool,
    /// Set if the process is one attempt's alone, and takes guests.
    guests: OnceLock<Weak<Switchboard>>,
}

impl Router {
    pub fn new(sees_network_changes: bool) -> Self {
        Self { sees_network_changes, ..Self::default() }
    }

    pub fn add_context(
        &self,
        id: &str,
        spec: ContextSpec,
        events: UnboundedSender<(TabId, Event)>,
    ) {
        let context =
            Context { spec: Arc::new(spec), events, last_tab: 0, tabs_ordered: 0, shown: None };
        self.contexts.lock().insert(id.into(), context);
    }

    /// From now on the tabs of all contexts count as this one's.
    pub fn take_guests(
        self: &Arc<Self>,
        browser: &Connection,
        id: &str,
    ) -> Option<Arc<Switchboard>> {
        let spec = self.contexts.lock().get(id)?.spec.clone();
        let board = Switchboard::new(browser.clone(), self.clone(), id.into(), spec);
        self.guests.set(Arc::downgrade(&board)).ok().map(|()| board)
    }

    pub fn takes_guests(&self) -> bool {
        self.guests.get().is_some()
    }

    fn guests(&self) -> Option<Arc<Switchboard>> {
        self.guests.get()?.upgrade()
    }

    /// Ends its events. Returns whether it was still there.
    pub fn remove_context(&self, id: &str) -> bool {
        let removed = self.contexts.lock().remove(id).is_some();
        self.remove_tabs(|_, tab| tab.context == id, &BrowserError::TabClosed);
        removed
    }

    /// Counts the blank tabs that we have asked for, to tell them from those that a page opens.
    pub fn count_order(&self, context: &str, change: i32) {
        if let Some(context) = self.contexts.lock().get_mut(context) {
            context.tabs_ordered += change;
        }
    }

    pub fn note_shown(&self, tab: &Tab) {
        if let Some(context) = self.contexts.lock().get_mut(&tab.context) {
            context.shown = Some(tab.target.clone());
        }
    }

    pub fn raise_shown(&self, browser: &Connection, context: &str) {
        let shown = self.contexts.lock().get(context).and_then(|context| context.shown.clone());
        if let Some(shown) = shown {
            browser.tell("Target.activateTarget", json!({ "targetId": shown }));
        }
    }

    pub fn is_shown(&self, tab: &Tab) -> bool {
        let contexts = self.contexts.lock();
        contexts.get(&tab.context).is_some_and(|it| it.shown.as_ref() == Some(&tab.target))
    }

    pub fn find_tab(&self, wanted: impl Fn(&Tab) -> bool) -> Option<Arc<Tab>> {
        self.tabs.lock().values().find(|tab| wanted(tab)).cloned()
    }

    pub fn remove_tabs(&self, unwanted: impl Fn(&str, &Tab) -> bool, why: &BrowserError) {
        let removed: Vec<_> =
            self.tabs.lock().extract_if(|session, tab| unwanted(session, tab)).collect();
        for (_, tab) in removed {
            tab.end(why);
        }
    }

    /// A new tab waits, paused, until it has been set up.
    fn attach(&self, browser: &Connection, session: &str, target: &Value) {
        let (connection, mut target) = (browser.to_session(session), target.clone());
        let guests = self.guests();
        if let Some(guests) = &guests {
            target["browserContextId"] = json!(guests.context);
            guests.fit_window(&target);
        }
        let (target, guest_ordered) = (&target, guests.is_some_and(|it| it.awaits_tab()));
        let opener = self.find_tab(|tab| tab.target == text(&target["openerId"])).map(|tab| tab.id);
        let mut contexts = self.contexts.lock();
        let Some(context) = contexts.get_mut(text(&target["browserContextId"])) else {
            drop(contexts);
            return connection.tell("Runtime.runIfWaitingForDebugger", json!({}));
        };
        context.last_tab += 1;
        let tab = Tab::new(TabId(context.last_tab), target, connection, context.events.clone());
        // The headless shell has not given the tab its address yet.
        let is_blank = matches!(text(&target["url"]), "" | "about:blank");
        let ordered = context.tabs_ordered > 0 && opener.is_none() && is_blank;
        let spec = context.spec.clone();
        self.tabs.lock().insert(session.into(), tab.clone());
        drop(contexts);
        if self.sees_network_changes {
            // Only then, since its events slow every page down.
            tab.connection.tell("Network.enable", json!({}));
        }
        if ordered {
            return tab.set_up(&spec);
        }
        if guest_ordered && opener.is_none() && is_blank {
            tab.emit(Event::Opened { opener });
            return tab.set_up(&spec);
        }
        tab.adopt(opener, target, &spec);
        // It has covered its opener, which would now draw one frame a second.
        self.raise_shown(browser, &tab.context);
    }
}

impl Listener for Router {
    fn claim(&self, message: &[u8]) -> bool {
        self.guests().is_some_and(|guests| guests.claim(message))
    }

    fn event(&self, from: &Connection, session: Option<&str>, method: &str, params: &Value) {
        let tab_of = |session: &str| self.tabs.lock().get(session).cloned();
        if let Some(session) = session {
            if let Some(tab) = tab_of(session) {
                match self.guests() {
                    Some(guests) => guests.overhear(&tab, method, params),
                    None => tab.handle(method, params),
                }
            }
            return;
        }
        match method {
            "Target.attachedToTarget" if params["targetInfo"]["type"] != "browser" => {
                self.attach(from, text(&params["sessionId"]), &params["targetInfo"]);
            }
            "Target.detachedFromTarget" => {
                let detached = text(&params["sessionId"]);
                if let Some(tab) = tab_of(detached) {
                    tab.emit(Event::Closed);
                    self.remove_tabs(|session, _| session == detached, &BrowserError::TabClosed);
                }
            }
            "Browser.downloadWillBegin" => {
                if let Some(tab) = self.find_tab(|tab| tab.has_frame(text(&params["frameId"]))) {
                    let file_name = text(&params["suggestedFilename"]).into();
                    tab.emit(Event::Download { file_name });
                }
            }
            _ => {}
        }
    }

    fn disconnected(&self) {
        self.contexts.lock().clear();
        self.remove_tabs(|_, _| true, &BrowserError::Gone);
        self.guests().inspect(|guests| guests.closing.cancel());
    }
}

struct Context {
    spec: Arc<ContextSpec>,
    events: UnboundedSender<(TabId, Event)>,
    last_tab: u32,
    tabs_ordered: i32,
    /// The target that is in front.
    shown: Option<String>,
}
