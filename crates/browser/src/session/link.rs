//! The session's one way to its driver. Nothing here waits for ever: a call ends with its answer,
//! or with the reason why none will come.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{sleep, timeout},
};

use super::{
    ActionError, SessionSpec, View,
    script::read_json,
    settle::SETTLE_DEADLINE,
    state::{State, TabState},
    studio::Studio,
};
use crate::{
    BrowserError, Driver,
    driver::{TabId, World},
};

pub struct Link {
    pub driver: Arc<dyn Driver>,
    pub spec: SessionSpec,
    pub view: watch::Sender<View>,
    pub(super) studio: Studio,
    state: watch::Sender<State>,
    barriers: mpsc::UnboundedSender<Barrier>,
}

/// Asks the event loop to say when it has handled the events that are waiting.
pub struct Barrier {
    pub flush_recording: bool,
    pub passed: oneshot::Sender<()>,
}

/// Why work on a page stopped short.
#[derive(Debug)]
pub enum Halt {
    Failed(ActionError),
    /// A dialog opened, and the page does nothing until it is answered.
    Dialog,
    /// The tab is waiting for a slow response, and cannot be asked until that comes.
    Loading,
    Browser(BrowserError),
}

impl From<ActionError> for Halt {
    fn from(error: ActionError) -> Self {
        Self::Failed(error)
    }
}

impl From<BrowserError> for Halt {
    fn from(error: BrowserError) -> Self {
        Self::Browser(error)
    }
}

/// Long enough for a large page on a busy machine.
const HUNG_AFTER: Duration = Duration::from_secs(15);
const BACKEND_DEADLINE: Duration = Duration::from_secs(60);

impl Link {
    pub fn new(
        driver: Arc<dyn Driver>,
        spec: SessionSpec,
        barriers: mpsc::UnboundedSender<Barrier>,
    ) -> Self {
        let (view, studio, state) = Default::default();
        Self { driver, spec, view, studio, state, barriers }
    }

    pub fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.state.borrow())
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.state.send_modify(|state| {
            result = Some(change(state));
            if !state.gone {
                let view = state.view();
                self.view.send_if_modified(|old| std::mem::replace(old, view.clone()) != view);
            }
        });
        result.expect("`send_modify` runs its closure")
    }

    pub fn update_tab<T>(&self, id: TabId, change: impl FnOnce(&mut TabState) -> T) -> Option<T> {
        self.update(|state| state.tab_mut(id).map(change))
    }

    /// Waits for as long as `find` finds nothing.
    pub async fn until<T>(&self, mut find: impl FnMut(&State) -> Option<T>) -> T {
        let mut changes = self.state.subscribe();
        loop {
            if let Some(found) = find(&changes.borrow_and_update()) {
                return found;
            }
            // The sender is our own, so it outlives this wait.
            let _ = changes.changed().await;
        }
    }

    /// Whether the condition came true in time. A dialog, or the browser's end, also ends the wait.
    pub async fn within(&self, patience: Duration, holds: impl Fn(&State) -> bool) -> bool {
        let wait = self.until(|state| match holds(state) {
            false if !state.gone && state.dialog().is_none() => None,
            held => Some(held),
        });
        timeout(patience, wait).await.unwrap_or(false)
    }

    /// Afterwards the state has all the events that the driver had sent before.
    pub async fn catch_up(&self, flush_recording: bool) {
        let (passed, wait) = oneshot::channel();
        let _ = self.barriers.send(Barrier { flush_recording, passed });
        let _ = wait.await;
    }

    pub async fn active(&self) -> Result<TabId, BrowserError> {
        self.until(|state| match state.gone {
            true => Some(Err(BrowserError::Gone)),
            false => state.active.map(Ok),
        })
        .await
    }

    /// Asks the page script in the tab's top frame.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        tab: TabId,
        method: &str,
        argument: Value,
    ) -> Result<T, Halt> {
        // A document that the script has not reached yet is one that is still arriving.
        const BODY: &str = "return typeof tiltyard === 'function' ? tiltyard(argument) : '';";
        let request = json!([method, argument]).to_string();
        let reply = self.guard(tab, self.driver.call(tab, World::Isolated, BODY, &request)).await?;
        if reply.is_empty() {
            return Err(BrowserError::Navigated.into());
        }
        Ok(read_json(&reply)?)
    }

    /// Runs work that needs the page to answer.
    pub async fn guard<T>(
        &self,
        tab: TabId,
        work: impl Future<Output = Result<T, BrowserError>>,
    ) -> Result<T, Halt> {
        let documents = self.read(|state| state.tab(tab).map(|tab| tab.documents))?;
        let obstacle = |state: &State| match state.tab(tab) {
            Err(error) => Some(error.into()),
            Ok(tab) if tab.crashed => Some(BrowserError::PageCrashed.into()),
            Ok(_) if state.dialog().is_some() => Some(Halt::Dialog),
            Ok(tab) => (tab.documents != documents).then(|| BrowserError::Navigated.into()),
        };
        if let Some(halt) = self.read(obstacle) {
            return Err(halt);
        }
        let result = tokio::select! {
            biased;
            result = work => result.map_err(Halt::from),
            halt = self.until(obstacle) => Err(halt),
            halt = self.silence(tab) => Err(halt),
        };
        if result.is_ok() && self.read(|state| state.tab(tab).is_ok_and(|tab| tab.hung)) {
            self.update_tab(tab, |tab| tab.hung = false);
        }
        result
    }

    /// Opens a blank tab at the end of the list.
    pub async fn add_tab(&self) -> Result<TabId, BrowserError> {
        let tab = promptly(self.driver.new_tab()).await?;
        self.update(|state| state.tabs.push(TabState::blank(tab)));
        Ok(tab)
    }

    pub async fn show(&self, tab: TabId) -> Result<(), BrowserError> {
        promptly(self.driver.show_tab(tab)).await?;
        self.update(|state| state.active = state.tab(tab).map(|tab| tab.id).ok().or(state.active));
        Ok(())
    }

    /// Ends when a page has been silent for too long, and says why it is.
    async fn silence(&self, tab: TabId) -> Halt {
        let asked = Instant::now();
        loop {
            sleep(Duration::from_millis(500)).await;
            let (awaits_response, was_hung) = self.read(|state| {
                let Ok(tab) = state.tab(tab) else { return (None, false) };
                (tab.load_began.filter(|_| tab.provisional), tab.hung)
            });
            match awaits_response {
                Some(began) if began.elapsed() >= SETTLE_DEADLINE => return Halt::Loading,
                None if was_hung || asked.elapsed() >= HUNG_AFTER => {
                    self.update_tab(tab, |tab| tab.hung = true);
                    return BrowserError::PageHung.into();
                }
                _ => {}
            }
        }
    }
}

/// Runs work that needs only the backend, and no page.
pub async fn promptly<T>(
    work: impl Future<Output = Result<T, BrowserError>>,
) -> Result<T, BrowserError> {
    let silent = || BrowserError::Backend("it stopped answering; start a new attempt".into());
    timeout(BACKEND_DEADLINE, work).await.map_err(|_| silent())?
}
