//! The harness's own way into an attempt's sites. Its traffic has a gateway of its own, so it never
//! enters the actor's log or settling.

use std::sync::Arc;

use tiltyard_browser::{Action, Browser, Session, SessionSpec, View, driver::Presence};
use tiltyard_host::{Gateway, Lease};
use tiltyard_model::{Cookie, Viewport};
use tokio::sync::OnceCell;

use crate::EngineError;

/// A slow page gets this many settling deadlines to load, about WebArena's 30 seconds.
const LOAD_WAITS: usize = 6;
/// A page can open them without end.
const MAX_DIALOGS: usize = 10;

pub(crate) struct Side {
    pub lease: Lease,
    browser: Arc<dyn Browser>,
    viewport: Viewport,
    gateway: OnceCell<Gateway>,
}

impl Side {
    pub fn new(lease: Lease, browser: Arc<dyn Browser>, viewport: Viewport) -> Self {
        Self { lease, browser, viewport, gateway: OnceCell::new() }
    }

    pub async fn gateway(&self) -> Result<&Gateway, EngineError> {
        Ok(self.gateway.get_or_try_init(|| self.lease.gateway()).await?)
    }

    /// An unseen browser context with one blank tab.
    pub async fn open(&self, cookies: Vec<Cookie>) -> Result<Session, EngineError> {
        let spec = session_spec(self.gateway().await?, self.viewport, cookies);
        Ok(Session::open(&*self.browser, spec, &[]).await?)
    }

    /// Loads a page afresh in a session of this side's. The error is the cause, in words.
    pub async fn load(&self, session: &Session, url: &str) -> Result<(), String> {
        let load = async {
            let gateway = self.gateway().await.map_err(|error| error.to_string())?;
            // By way of a blank page, since an address that differs only in its fragment loads nothing.
            act(session, Action::Goto("about:blank".into())).await?;
            let loaded = act(session, Action::Goto(url.into())).await;
            gateway.site_fault().map_or(loaded, Err)
        };
        load.await.map_err(|cause| format!("could not open {url}: {cause}"))
    }
}

pub(crate) fn session_spec(
    gateway: &Gateway,
    viewport: Viewport,
    cookies: Vec<Cookie>,
) -> SessionSpec {
    SessionSpec {
        proxy: gateway.address(),
        traffic: gateway.traffic(),
        allows: gateway.allows(),
        viewport,
        cookies,
        geolocation: None,
        presence: Presence::Offscreen,
        uploads: None,
    }
}

/// Acts, and waits out any page load that follows, however slow the site.
pub(crate) async fn act(session: &Session, action: Action) -> Result<(), String> {
    if let Some(error) = session.act(&action).await.map_err(|error| error.to_string())?.error {
        return Err(error.to_string());
    }
    for _ in 0..LOAD_WAITS {
        dismiss_dialogs(session).await?;
        if !session.view().borrow().loading {
            return Ok(());
        }
        session.settle().await.map_err(|error| error.to_string())?;
    }
    Err("the page did not finish loading".into())
}

/// A page with a dialog open cannot be read. WebArena's runner dismisses them too.
pub(crate) async fn dismiss_dialogs(session: &Session) -> Result<(), String> {
    for _ in (0..MAX_DIALOGS).take_while(|_| session.view().borrow().dialog.is_some()) {
        let dismiss = Action::Dialog { accept: false, text: None };
        session.act(&dismiss).await.map_err(|error| error.to_string())?;
    }
    Ok(())
}

pub(crate) fn active_url(view: &View) -> Option<String> {
    view.tabs.iter().find(|tab| tab.active).map(|tab| tab.url.clone())
}
