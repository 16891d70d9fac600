//! The harness's own way into an attempt's sites. Its traffic has gateways of its own, so it never
//! enters the actor's log or settling.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tiltyard_browser::{Action, Browser, Session, SessionSpec, driver::Presence};
use tiltyard_host::{Gateway, Lease};
use tiltyard_model::{Cookie, Exchange, ExchangeOutcome, Geolocation, Observe, Viewport};
use tokio::time::{Instant, sleep};
use url::Url;

use crate::{EngineError, exchanges::ErrorPages};

/// A slow page gets this many settling deadlines to load, about WebArena's 30 seconds.
const LOAD_WAITS: usize = 6;
/// A page can open them without end.
const MAX_DIALOGS: usize = 10;
const REQUEST_DEADLINE: Duration = Duration::from_secs(30);
const REST_POLL: Duration = Duration::from_millis(30);

pub(crate) struct Side {
    pub lease: Lease,
    pub device: Device,
}

/// What a site can tell of its visitor, which is the same on the side as for the actor.
pub(crate) struct Device {
    pub browser: Arc<dyn Browser>,
    pub viewport: Viewport,
    pub geolocation: Option<Geolocation>,
}

/// An unseen browser context with one tab. Its errors are causes, in words.
pub(crate) struct SidePage {
    pub session: Session,
    pub gateway: Gateway,
    log: Mutex<Digest>,
}

#[derive(Default)]
struct Digest {
    ended: u64,
    /// The page has opened a WebSocket, or its requests pass unread.
    tunnelled: bool,
    error_pages: ErrorPages,
    /// For each cookie that was set, an address that it is sent to.
    cookie_urls: BTreeSet<String>,
}

impl Side {
    pub async fn open(&self, cookies: Vec<Cookie>) -> Result<SidePage, String> {
        self.device.open(&self.lease, cookies).await.map_err(|error| error.to_string())
    }

    /// The client works while the gateway lives.
    pub async fn client(&self) -> Result<(reqwest::Client, Gateway), String> {
        let gateway = self.lease.gateway().await.map_err(|error| error.to_string())?;
        let client = reqwest::Proxy::all(format!("http://{}", gateway.address())).and_then(|via| {
            reqwest::Client::builder().proxy(via).timeout(REQUEST_DEADLINE).build()
        });
        Ok((client.map_err(|error| error.to_string())?, gateway))
    }
}

impl Device {
    pub async fn open(&self, lease: &Lease, cookies: Vec<Cookie>) -> Result<SidePage, EngineError> {
        let gateway = lease.gateway().await?;
        let session = Session::open(&*self.browser, self.spec(&gateway, cookies), &[]).await?;
        Ok(SidePage { session, gateway, log: Mutex::default() })
    }

    pub fn spec(&self, gateway: &Gateway, cookies: Vec<Cookie>) -> SessionSpec {
        SessionSpec {
            proxy: gateway.address(),
            traffic: gateway.traffic(),
            allows: gateway.allows(),
            viewport: self.viewport,
            cookies,
            geolocation: self.geolocation,
            presence: Presence::Offscreen,
            uploads: None,
        }
    }
}

impl SidePage {
    /// Loads a page afresh. A site's error page counts as none.
    pub async fn load(&self, url: &str) -> Result<(), String> {
        let load = async {
            // By way of a blank page, since an address that differs only in its fragment loads nothing.
            act(&self.session, Action::Goto("about:blank".into())).await?;
            self.log().tunnelled = false;
            self.act(Action::Goto(url.into())).await
        };
        load.await.map_err(|cause| format!("could not open {url}: {cause}"))
    }

    /// Fails if it leads to a site's error page.
    pub async fn act(&self, action: Action) -> Result<(), String> {
        let acted = act(&self.session, action).await;
        self.fault().map_or(acted, Err)
    }

    pub fn url(&self) -> String {
        self.session.view().borrow().active_url().unwrap_or_default()
    }

    /// Why what the tab shows says nothing of the site's state.
    pub fn fault(&self) -> Option<String> {
        let status = self.log().error_pages.status_of(&self.url());
        self.gateway.site_fault().or_else(|| {
            Some(format!("the site answered {}. Look for the reason in its log", status?))
        })
    }

    /// Whether nothing can change the page before `until`.
    pub async fn rests_until(&self, until: Instant) -> bool {
        let traffic = self.gateway.traffic();
        let begun = traffic.borrow().begun;
        // An event stream does not count as open, but it is not in the log either.
        let is_silent = {
            let log = self.log();
            log.ended == begun && !log.tunnelled
        };
        let rests = is_silent && self.session.rests_for(until - Instant::now()).await;
        if rests && traffic.borrow().begun == begun {
            return true;
        }
        sleep(REST_POLL).await;
        false
    }

    /// Those for these addresses, and all that the sites have set in this context.
    pub async fn cookies(&self, urls: &[&String]) -> Result<Vec<Cookie>, String> {
        let mut all = Vec::from_iter(self.log().cookie_urls.iter().cloned());
        all.extend(urls.iter().copied().cloned());
        self.session.cookies(&all).await.map_err(|error| error.to_string())
    }

    pub async fn close(self) {
        self.session.close().await;
    }

    fn log(&self) -> MutexGuard<'_, Digest> {
        let mut log = self.log.lock();
        for exchange in self.gateway.take_log() {
            log.ended += 1;
            log.tunnelled |= exchange.outcome == ExchangeOutcome::Tunnelled;
            log.error_pages.note(&exchange);
            log.cookie_urls.extend(cookie_urls(&exchange));
        }
        log
    }
}

fn cookie_urls(exchange: &Exchange) -> impl Iterator<Item = String> {
    let cookies = exchange.response_headers.iter().filter(|(name, _)| name == "set-cookie");
    cookies.filter_map(|(_, cookie)| {
        let mut attributes = cookie.split(';').skip(1).filter_map(|it| it.split_once('='));
        let path = attributes.find(|(name, _)| name.trim().eq_ignore_ascii_case("path"));
        let url = Url::parse(&exchange.url).ok()?;
        Some(url.join(path.map_or(".", |(_, path)| path.trim())).ok()?.into())
    })
}

/// Acts, and waits out any page load that follows, however slow the site.
async fn act(session: &Session, action: Action) -> Result<(), String> {
    if let Some(error) = session.act(&action).await.map_err(|error| error.to_string())?.error {
        return Err(error.to_string());
    }
    await_load(session).await
}

pub(crate) async fn await_load(session: &Session) -> Result<(), String> {
    let mut view = session.view();
    for _ in 0..LOAD_WAITS {
        dismiss_dialogs(session).await?;
        if !view.borrow().loading {
            return Ok(());
        }
        // Settling alone does not wait for a load that began before it.
        let loaded = view.wait_for(|view| !view.loading || view.dialog.is_some());
        if tokio::time::timeout(REQUEST_DEADLINE / LOAD_WAITS as u32, loaded).await.is_ok() {
            session.settle().await.map_err(|error| error.to_string())?;
        }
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

/// The active tab's live DOM.
pub(crate) async fn html(session: &Session) -> Result<String, String> {
    let page = session.observe(Observe { html: true, ..Observe::default() }).await;
    page.map_err(|error| error.to_string())?.html.ok_or_else(|| "the page is still loading".into())
}
