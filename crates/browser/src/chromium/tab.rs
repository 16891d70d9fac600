//! One tab: its set-up, and the translation of Chromium's events into the driver's.

use std::{collections::HashSet, sync::Arc};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{Notify, mpsc::UnboundedSender};

use super::connection::{Connection, Reply, text};
use crate::{
    BrowserError,
    driver::{ContextSpec, Dialog, DialogKind, Event, Location, TabId, World},
};

const NETWORK_CHANGED: &str = "it dropped a request because the machine's network changed, as it \
    does when a container starts. Use `--browser webview`, or a Chromium that needs no setuid helper";

pub struct Tab {
    pub id: TabId,
    pub context: String,
    /// Also the id of its top frame.
    pub target: String,
    pub connection: Connection,
    state: Mutex<State>,
    worlds_changed: Notify,
}

/// A tab's history, less the blank page that it began on.
pub struct History {
    pub location: Location,
    pub back: Option<Value>,
    pub forward: Option<Value>,
}

impl Tab {
    pub fn new(
        id: TabId,
        target: &Value,
        connection: Connection,
        events: UnboundedSender<(TabId, Event)>,
    ) -> Arc<Self> {
        Arc::new(Self {
            id,
            context: text(&target["browserContextId"]).into(),
            target: text(&target["targetId"]).into(),
            connection,
            state: Mutex::new(State { events: Some(events), ..State::default() }),
            worlds_changed: Notify::new(),
        })
    }

    /// Reports a tab that a page opened, and sets it up.
    pub fn adopt(self: &Arc<Self>, opener: Option<TabId>, target: &Value, spec: &ContextSpec) {
        self.emit(Event::Opened { opener });
        // The opener's script decides whether this one loads anything. Others are loading already.
        let is_scripted = target["canAccessOpener"] == true;
        if is_scripted || target["url"] != "about:blank" {
            self.start_load(|state| state.loading = !is_scripted);
        }
        self.set_up(spec);
        if is_scripted {
            self.expect_load();
        }
        self.catch_up();
    }

    pub fn set_up(&self, spec: &ContextSpec) {
        let tell = |method, params| self.connection.tell(method, params);
        let (width, height) = (spec.viewport.width, spec.viewport.height);
        tell("Page.enable", json!({}));
        tell("Runtime.enable", json!({}));
        for name in ["tiltyardPost", TITLE_CHANGED] {
            tell("Runtime.addBinding", json!({ "name": name, "executionContextName": WORLD }));
        }
        for script in [
            json!({ "source": spec.page_script, "runImmediately": true }),
            json!({ "source": spec.isolated_script, "runImmediately": true, "worldName": WORLD }),
            json!({ "source": WATCH_TITLE, "runImmediately": true, "worldName": WORLD }),
        ] {
            tell("Page.addScriptToEvaluateOnNewDocument", script);
        }
        tell("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        tell("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        let metrics = json!({
            "width": width, "height": height, "screenWidth": width, "screenHeight": height,
            "deviceScaleFactor": 1, "mobile": false,
        });
        tell("Emulation.setDeviceMetricsOverride", metrics);
        if let Some(place) = spec.geolocation {
            let position =
                json!({ "latitude": place.latitude, "longitude": place.longitude, "accuracy": 1 });
            tell("Emulation.setGeolocationOverride", position);
        }
        tell("Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// Chromium does not pause a tab that a middle click opens, so its page may have come, or even
    /// finished loading, before we listened.
    fn catch_up(self: &Arc<Self>) {
        let tab = self.clone();
        let ask =
            json!({ "expression": "[document.URL, document.readyState]", "returnByValue": true });
        self.connection.send_then("Runtime.evaluate", ask, move |reply| {
            let page = reply.map(|mut reply| reply["result"]["value"].take()).unwrap_or_default();
            let url = text(&page[0]);
            if !["", "about:blank"].contains(&url) && !tab.state.lock().has_committed {
                tab.state.lock().loading &= page[1] != "complete";
                tab.commit(&json!({ "url": url }));
            }
        });
    }

    pub fn emit(&self, event: Event) {
        self.state.lock().emit(self.id, event);
    }

    /// Silences it, and fails whatever waits on it.
    pub fn end(&self, why: &BrowserError) {
        self.state.lock().events = None;
        self.break_down(why);
    }

    pub fn has_frame(&self, frame: &str) -> bool {
        self.target == frame || self.state.lock().subframes.contains(frame)
    }

    pub fn take_file_input(&self) -> Option<Value> {
        self.state.lock().file_input.take()
    }

    pub fn prompt_default(&self) -> String {
        self.state.lock().prompt_default.clone()
    }

    pub fn check(&self) -> Result<(), BrowserError> {
        self.state.lock().broken.clone().map_or(Ok(()), Err)
    }

    pub async fn ask(&self, method: &str, params: Value) -> Reply {
        self.check()?;
        self.connection.ask(method, params).await
    }

    /// Chromium's id for that world of the top frame. Between two documents it waits for the next.
    pub async fn world(&self, world: World) -> Result<String, BrowserError> {
        loop {
            let changed = self.worlds_changed.notified();
            self.check()?;
            if let Some(id) = self.state.lock().worlds[world as usize].clone() {
                return Ok(id);
            }
            changed.await;
        }
    }

    /// Sends a command that should start a load, and reports the load's end even if it starts none.
    pub fn request_load(self: &Arc<Self>, method: &str, params: Value) {
        self.start_load(|state| state.requests += 1);
        let tab = self.clone();
        self.connection.send_then(method, params, move |reply| {
            let mut state = tab.state.lock();
            state.requests -= 1;
            let error = reply.as_ref().map_or("", |reply| text(&reply["errorText"]));
            // A download, an empty response or a later navigation aborts a load.
            if !["", "net::ERR_ABORTED"].contains(&error) {
                state.error = Some(error.into());
            }
            drop(state);
            tab.report_progress();
        });
    }

    /// Reports a changed location and then, if no load is under way any more, the load's end.
    pub fn report_progress(self: &Arc<Self>) {
        let tab = self.clone();
        self.connection.send_then("Page.getNavigationHistory", json!({}), move |reply| {
            let mut state = tab.state.lock();
            if let Ok(History { location, .. }) = reply.map(|reply| History::read(&reply))
                && state.location != location
            {
                state.location = location.clone();
                state.emit(tab.id, Event::Location(location));
            }
            if state.owes_load_end && !state.loading && state.requests == 0 {
                state.owes_load_end = false;
                let error = state.error.take();
                state.emit(tab.id, Event::LoadEnded { error });
            }
        });
    }

    pub fn handle(self: &Arc<Self>, method: &str, params: &Value) {
        let is_top = params["frameId"] == *self.target;
        match method {
            "Runtime.bindingCalled" if params["name"] == TITLE_CHANGED => self.report_progress(),
            "Runtime.bindingCalled" => self.emit(Event::Message(text(&params["payload"]).into())),
            "Runtime.executionContextCreated" => self.add_world(&params["context"]),
            "Runtime.executionContextDestroyed" => {
                for world in &mut self.state.lock().worlds {
                    world.take_if(|id| params["executionContextUniqueId"] == **id);
                }
            }
            "Runtime.executionContextsCleared" => self.state.lock().worlds = Default::default(),
            "Page.frameAttached" => {
                self.state.lock().subframes.insert(text(&params["frameId"]).into());
            }
            "Page.frameDetached" => {
                self.state.lock().subframes.remove(text(&params["frameId"]));
            }
            "Page.frameRequestedNavigation" if is_top && params["disposition"] == "currentTab" => {
                self.expect_load();
            }
            "Page.frameStartedLoading" if is_top => self.start_load(|state| state.loading = true),
            "Page.frameStoppedLoading" if is_top => {
                self.state.lock().loading = false;
                self.report_progress();
            }
            "Page.frameNavigated" if params["frame"]["id"] == *self.target => {
                self.commit(&params["frame"]);
            }
            "Page.navigatedWithinDocument" if is_top => self.report_progress(),
            "Page.javascriptDialogOpening" => {
                let dialog = dialog(params);
                self.state.lock().prompt_default = dialog.default_text.clone();
                self.emit(Event::Dialog(dialog));
            }
            "Page.fileChooserOpened" => {
                self.state.lock().file_input = params.get("backendNodeId").cloned();
                self.emit(Event::FileChooser { multiple: params["mode"] == "selectMultiple" });
            }
            "Network.loadingFailed" if params["errorText"] == "net::ERR_NETWORK_CHANGED" => {
                self.break_down(&BrowserError::Backend(NETWORK_CHANGED.into()));
            }
            "Inspector.targetCrashed" => {
                self.emit(Event::Crashed);
                self.break_down(&BrowserError::PageCrashed);
                self.report_progress();
            }
            "Inspector.targetReloadedAfterCrash" => self.revive(),
            _ => {}
        }
    }

    pub fn revive(&self) {
        self.state.lock().broken.take_if(|why| *why == BrowserError::PageCrashed);
    }

    /// The page's wish may come to nothing, as when the user chooses to stay. By the time that it
    /// has answered a command, the load has begun or never will.
    fn expect_load(self: &Arc<Self>) {
        self.request_load("Runtime.evaluate", json!({ "expression": "0" }));
    }

    fn start_load(&self, note: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        note(&mut state);
        state.owes_load_end = true;
        state.emit(self.id, Event::LoadStarted);
    }

    fn commit(self: &Arc<Self>, frame: &Value) {
        let mut state = self.state.lock();
        let url = if let Some(unreachable) = frame["unreachableUrl"].as_str() {
            state.error.get_or_insert_with(|| format!("{unreachable} could not be loaded"));
            unreachable.into()
        } else {
            state.error = None;
            format!("{}{}", text(&frame["url"]), text(&frame["urlFragment"]))
        };
        state.file_input = None;
        state.has_committed = true;
        state.emit(self.id, Event::Committed { url });
        drop(state);
        self.report_progress();
    }

    fn add_world(&self, context: &Value) {
        let about = &context["auxData"];
        let world = match (about["frameId"] == *self.target, about["isDefault"] == true) {
            (true, true) => World::Page,
            (true, false) if context["name"] == WORLD => World::Isolated,
            _ => return,
        };
        self.state.lock().worlds[world as usize] = Some(text(&context["uniqueId"]).into());
        self.worlds_changed.notify_waiters();
    }

    fn break_down(&self, why: &BrowserError) {
        let mut state = self.state.lock();
        state.broken = Some(why.clone());
        state.worlds = Default::default();
        state.loading = false;
        drop(state);
        self.worlds_changed.notify_waiters();
        self.connection.fail_pending(why);
    }
}

impl History {
    pub fn read(reply: &Value) -> Self {
        let entries = &reply["entries"];
        let index = reply["currentIndex"].as_u64().unwrap_or_default() as usize;
        let first = usize::from(entries[0]["url"] == "about:blank");
        let back = (index > first).then(|| entries[index - 1]["id"].clone());
        let forward = entries[index + 1].get("id").cloned();
        let url = entries[index]["url"].as_str().filter(|url| !url.is_empty());
        let location = Location {
            url: url.unwrap_or("about:blank").into(),
            title: text(&entries[index]["title"]).into(),
            can_go_back: back.is_some(),
            can_go_forward: forward.is_some(),
        };
        Self { location, back, forward }
    }
}

const WORLD: &str = "tiltyard";
const TITLE_CHANGED: &str = "tiltyardTitleChanged";

/// Chromium has no event for a title that a script changes.
const WATCH_TITLE: &str = "if (self === top) addEventListener('DOMContentLoaded', () => {
    let title = document.title;
    new MutationObserver(() => {
        if (title !== document.title) tiltyardTitleChanged(title = document.title);
    }).observe(document.head ?? document, { subtree: true, childList: true, characterData: true });
}, true);";

#[derive(Default)]
struct State {
    events: Option<UnboundedSender<(TabId, Event)>>,
    broken: Option<BrowserError>,
    /// Indexed by [`World`].
    worlds: [Option<String>; 2],
    subframes: HashSet<String>,
    location: Location,
    /// Loads that were asked for and may not have begun.
    requests: u32,
    loading: bool,
    has_committed: bool,
    owes_load_end: bool,
    error: Option<String>,
    file_input: Option<Value>,
    prompt_default: String,
}

impl State {
    fn emit(&self, tab: TabId, event: Event) {
        if let Some(events) = &self.events {
            let _ = events.send((tab, event));
        }
    }
}

fn dialog(params: &Value) -> Dialog {
    Dialog {
        kind: match text(&params["type"]) {
            "confirm" => DialogKind::Confirm,
            "prompt" => DialogKind::Prompt,
            "beforeunload" => DialogKind::BeforeUnload,
            _ => DialogKind::Alert,
        },
        message: text(&params["message"]).into(),
        default_text: text(&params["defaultPrompt"]).into(),
    }
}
