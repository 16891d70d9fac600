//! One attempt's tabs: acting, settling, observing and recording, the same on every backend.

mod act;
mod dialog;
mod dom;
mod events;
mod guests;
mod input;
mod lend;
mod link;
mod lookup;
mod navigate;
mod observe;
mod open_list;
mod outcome;
mod preview;
mod record;
mod script;
mod settle;
mod state;
mod studio;
mod upload;
mod usher;

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tiltyard_model::{Cookie, Geolocation, Observation, Observe, Tab, Traffic, Viewport};
use tokio::sync::{mpsc, watch};
use tokio_util::task::AbortOnDropHandle;

use self::{
    act::{Step, subject_of},
    events::EventLoop,
    input::Hands,
    link::{Halt, Link, promptly},
    observe::Memory,
    record::Recorder,
    script::Scripts,
    state::{Mark, State, TabState},
};
pub use self::{
    dom::DomNode,
    guests::{Cue, Guests, Inferred, Pass},
    navigate::complete_address,
    outcome::{Acted, ActionError, Target},
    record::{Recorded, Shortcut},
    studio::{Deed, PassageLine, Picked, PickedSort},
    upload::can_upload,
};
use crate::{
    Action, Browser, BrowserError,
    driver::{ContextSpec, Dialog, Navigation, Presence, TabId},
};

#[derive(Clone)]
pub struct SessionSpec {
    /// The attempt's gateway.
    pub proxy: SocketAddr,
    pub traffic: watch::Receiver<Traffic>,
    /// Whether a URL is on one of the task's sites.
    pub allows: Arc<dyn Fn(&str) -> bool + Send + Sync>,
    pub viewport: Viewport,
    pub cookies: Vec<Cookie>,
    pub geolocation: Option<Geolocation>,
    pub presence: Presence,
    /// The only folder that an agent may upload from.
    pub uploads: Option<PathBuf>,
}

/// What the app draws around the page.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct View {
    pub tabs: Vec<Tab>,
    pub can_go_back: bool,
    pub can_go_forward: bool,
    pub loading: bool,
    pub dialog: Option<Dialog>,
    /// A sentence about the active tab, such as why it did not load.
    pub notice: Option<String>,
}

impl View {
    pub fn active_url(&self) -> Option<String> {
        self.tabs.iter().find(|tab| tab.active).map(|tab| tab.url.clone())
    }
}

/// A browser context of its own. Its methods may run at the same time, and only [`Session::act`]
/// and [`Session::find`] move the focus or scroll. Dropping it closes it in the background.
pub struct Session {
    link: Arc<Link>,
    /// Held while an action sends its input, but not while it settles.
    hands: tokio::sync::Mutex<Hands>,
    memory: Mutex<Memory>,
    recorded: Mutex<Option<mpsc::UnboundedReceiver<Recorded>>>,
    guests: Mutex<Option<Guests>>,
    _events: AbortOnDropHandle<()>,
}

/// A site that has just started can be slow with its first page.
const START_PAGE_DEADLINE: Duration = Duration::from_secs(60);
const FLUSH_PATIENCE: Duration = Duration::from_secs(1);

impl Session {
    /// Opens a tab for each address, or a blank one, and settles with the first active.
    pub async fn open(
        browser: &dyn Browser,
        spec: SessionSpec,
        start_urls: &[String],
    ) -> Result<Self, BrowserError> {
        Box::pin(Self::open_as(browser, spec, start_urls, false)).await
    }

    /// The same, for a person who is writing a task, and may pick what it checks.
    pub async fn open_for_author(
        browser: &dyn Browser,
        spec: SessionSpec,
        start_urls: &[String],
    ) -> Result<Self, BrowserError> {
        Box::pin(Self::open_as(browser, spec, start_urls, true)).await
    }

    async fn open_as(
        browser: &dyn Browser,
        spec: SessionSpec,
        start_urls: &[String],
        is_authors: bool,
    ) -> Result<Self, BrowserError> {
        let is_shown = spec.presence != Presence::Offscreen;
        let has_guests = browser.away_from_guests().is_some();
        let scripts = Scripts::new(spec.presence, has_guests, is_authors);
        let context = ContextSpec {
            proxy: spec.proxy,
            viewport: spec.viewport,
            cookies: spec.cookies.clone(),
            geolocation: spec.geolocation,
            presence: spec.presence,
            isolated_script: scripts.isolated,
            page_script: scripts.page,
        };
        let (driver, events) = browser.open(context).await?;
        let (barrier_sender, barriers) = mpsc::unbounded_channel();
        let (step_sender, steps) = mpsc::unbounded_channel();
        let link = Arc::new(Link::new(driver, spec, barrier_sender));
        let recorder = Recorder::new(step_sender);
        let event_loop = EventLoop { link: link.clone(), recorder, has_guests };
        let (steps, guests) = match has_guests {
            true => {
                (None, Some(Guests::admit(link.clone(), link.driver.open_door().await?, steps)))
            }
            false => (is_shown.then_some(steps), None),
        };
        let session = Self {
            link,
            hands: Default::default(),
            memory: Default::default(),
            recorded: Mutex::new(steps),
            guests: Mutex::new(guests),
            _events: AbortOnDropHandle::new(tokio::spawn(event_loop.run(events, barriers))),
        };
        session.open_start_pages(start_urls).await?;
        Ok(session)
    }

    /// Performs the action, then settles. `Err` is for a page or a browser that broke.
    pub async fn act(&self, action: &Action) -> Result<Acted, BrowserError> {
        if let Action::Stop(_) | Action::Infeasible(_) = action {
            return Ok(Acted::default());
        }
        let mut hands = self.hands.lock().await;
        self.link.catch_up(true).await;
        let (tab, subject) = (self.link.active().await?, subject_of(action));
        let mark = self.begin_action();
        let unheard = Default::default();
        let mut step =
            Step { link: &self.link, tab, hands: &mut hands, subject, target: None, unheard };
        step.dismiss_chooser().await;
        let performed = step.perform(action).await;
        let target = step.target.or_else(|| self.memory.lock().target(subject?));
        drop(hands);
        let input = mark.at.elapsed();

        let error = match performed {
            Err(Halt::Failed(error)) => Some(self.memory.lock().explain(error)),
            Err(Halt::Loading) => Some(ActionError::StillLoading),
            Ok(())
            | Err(
                Halt::Dialog | Halt::Browser(BrowserError::Navigated | BrowserError::TabClosed),
            ) => None,
            Err(Halt::Browser(error)) => return Err(error),
        };
        self.link.settle().await?;
        tracing::debug!(target: "step", ?input, settle = ?(mark.at.elapsed() - input));
        Ok(Acted { error: error.or_else(|| self.load_failure(&mark)), target })
    }

    /// Waits out what a person has just done. False if the page was still at work at the deadline.
    pub async fn settle(&self) -> Result<bool, BrowserError> {
        self.link.settle().await
    }

    /// Whether the active page, left alone, has nothing planned for this long: no timer, request or
    /// animation. It watches a frame go by. What a server may push is not known to it.
    pub async fn rests_for(&self, period: Duration) -> bool {
        let Ok(tab) = self.link.active().await else { return false };
        let rests = self.link.ask(tab, "rests", (period.as_millis() as u64).into()).await;
        rests.unwrap_or(false) && !self.link.view.borrow().loading
    }

    pub async fn observe(&self, wanted: Observe) -> Result<Observation, BrowserError> {
        let began = Instant::now();
        // Boxed, or the futures of its callers would be nested too deep for the compiler.
        let observation = Box::pin(self.link.observe(wanted, &self.memory)).await;
        tracing::debug!(target: "step", observe = ?began.elapsed());
        observation
    }

    /// Runs a JavaScript expression as the active tab's page would, and awaits its value.
    /// `undefined` becomes null. It fails while a dialog is open.
    pub async fn evaluate(&self, expression: &str) -> Result<serde_json::Value, BrowserError> {
        self.link.evaluate(expression).await
    }

    pub fn view(&self) -> watch::Receiver<View> {
        self.link.view.subscribe()
    }

    /// What the person does inside the pages. It is given out once, and not offscreen.
    pub fn recorded(&self) -> Option<mpsc::UnboundedReceiver<Recorded>> {
        self.recorded.lock().take()
    }

    /// Given out once, and only if the browser takes guests.
    pub fn guests(&self) -> Option<Guests> {
        self.guests.lock().take()
    }

    /// Ends typing or scrolling that could still have gone on, so that its step is in the channel.
    pub async fn flush_recording(&self) {
        if let Some(tab) = self.link.read(|state| state.active_tab().map(|tab| tab.id)) {
            // Whatever the page posted before it answers this has arrived.
            let answer = self.link.ask::<()>(tab, "frame", serde_json::Value::Null);
            let _ = tokio::time::timeout(FLUSH_PATIENCE, answer).await;
        }
        self.link.catch_up(true).await;
    }

    /// Highlights the next or previous match, and counts the matches. Empty text ends the search.
    pub async fn find(&self, text: &str, backwards: bool) -> Result<u32, BrowserError> {
        let tab = self.link.active().await?;
        match self.link.guard(tab, self.link.driver.find(tab, text, backwards)).await {
            Err(Halt::Browser(error)) if error != BrowserError::Navigated => Err(error),
            found => Ok(found.unwrap_or_default()),
        }
    }

    /// The cookies that would be sent to these addresses.
    pub async fn cookies(&self, urls: &[String]) -> Result<Vec<Cookie>, BrowserError> {
        promptly(self.link.driver.cookies(urls)).await
    }

    /// Each replaces the cookie of the same name, domain and path.
    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        promptly(self.link.driver.set_cookies(cookies)).await
    }

    pub async fn close(&self) {
        self.link.catch_up(true).await;
        self.link.update(|state| state.gone = true);
        let _ = promptly(async {
            self.link.driver.close().await;
            Ok(())
        })
        .await;
    }

    fn begin_action(&self) -> Mark {
        let mark = Mark::now(&self.link.spec.traffic.borrow());
        self.link.update(|state| state.note_action(mark.clone()));
        mark
    }

    async fn open_start_pages(&self, urls: &[String]) -> Result<(), BrowserError> {
        let link = &self.link;
        let mut tabs = Vec::new();
        self.begin_action();
        for url in urls {
            let tab = link.add_tab().await?;
            // A tab takes the viewport's size when it is first shown.
            link.show(tab).await?;
            link.start_load(tab, Navigation::Url(url.clone())).await?;
            tabs.push(tab);
        }
        for (tab, url) in tabs.iter().zip(urls) {
            self.await_start_page(*tab).await.map_err(|why| {
                BrowserError::Unavailable(format!(
                    "the start page {url} did not load ({why}); check that its site is running"
                ))
            })?;
        }
        let first = match tabs.first() {
            Some(tab) => *tab,
            None => link.add_tab().await?,
        };
        link.show(first).await?;
        link.settle().await.map(drop)
    }

    async fn await_start_page(&self, tab: TabId) -> Result<(), String> {
        let link = &self.link;
        let has = |state: &State, yet: fn(&TabState) -> bool| state.tab(tab).is_ok_and(yet);
        link.within(START_PAGE_DEADLINE, |state| !has(state, |tab| tab.provisional)).await;
        link.within(settle::SETTLE_DEADLINE, |state| !has(state, |tab| tab.loading)).await;
        link.read(|state| {
            let tab = state.tab(tab).map_err(|error| error.to_string())?;
            match &tab.load_error {
                Some(error) => Err(error.clone()),
                None if tab.documents > 0 || state.dialog().is_some() => Ok(()),
                None => Err("no page came".into()),
            }
        })
    }

    /// Why the page that an action led to is not one of the task's.
    fn load_failure(&self, mark: &Mark) -> Option<ActionError> {
        self.link.read(|state| {
            let tab = state.active_tab().filter(|tab| tab.began_loading_since(mark))?;
            let url = &tab.location.url;
            if url.starts_with("http") && !tab.provisional && !(self.link.spec.allows)(url) {
                return Some(ActionError::OutsideTask(url.clone()));
            }
            tab.load_error.clone().map(ActionError::LoadFailed)
        })
    }
}
