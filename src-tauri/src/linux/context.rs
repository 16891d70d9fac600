//! One attempt's share of WebKit: its storage, its proxy and its tabs.

use std::{
    cell::{Cell, RefCell},
    process::{Command, Stdio},
    rc::Rc,
    sync::LazyLock,
};

use gtk::glib::{self, clone};
use tiltyard_browser::{
    BrowserError,
    driver::{ContextSpec, Event, Presence, TabId},
};
use tiltyard_model::{Cookie, Rect};
use tokio::sync::mpsc::UnboundedSender;
use webkit2gtk::{
    self as wk, CookieManagerExt, DownloadExt, GeolocationManagerExt, WebContextExt,
    WebsiteDataManagerExt,
};

use super::{CONTEXTS, Tab, contexts, failed, scripts::Loan, spare::Spare, stage};

pub struct Context {
    id: u64,
    pub(super) spec: ContextSpec,
    pub(super) web: wk::WebContext,
    /// Until its first tab has taken the process over.
    pub(super) spare: Cell<Option<Spare>>,
    /// Where its tabs go if a person operates them. Otherwise each is in an offscreen window.
    pub(super) stage: Option<gtk::Fixed>,
    /// A watched agent's tabs are in the window for now, and a person operates them.
    pub(super) lent: Cell<bool>,
    pub(super) loan: Loan,
    /// Where a watched agent is about to act.
    pub(super) marks: RefCell<Vec<Rect>>,
    pub(super) shown: Cell<Option<TabId>>,
    events: RefCell<Option<UnboundedSender<(TabId, Event)>>>,
    tabs: RefCell<Vec<Rc<Tab>>>,
    last_tab: Cell<u32>,
}

impl Context {
    pub async fn open(
        id: u64,
        spec: ContextSpec,
        events: UnboundedSender<(TabId, Event)>,
    ) -> Result<(), BrowserError> {
        let spare = Spare::take(new_storage);
        let web = spare.as_ref().map_or_else(new_storage, |spare| spare.web.clone());
        let data = web.website_data_manager().ok_or_else(|| failed("WebKit gave no storage"))?;
        let mut proxy = wk::NetworkProxySettings::new(Some(&format!("http://{}", spec.proxy)), &[]);
        data.set_network_proxy_settings(wk::NetworkProxyMode::Custom, Some(&mut proxy));

        let context = Rc::new(Self {
            id,
            web,
            spare: Cell::new(spare),
            stage: stage::container().filter(|_| spec.presence == Presence::Person),
            spec,
            lent: Cell::default(),
            loan: Loan::new(),
            marks: RefCell::default(),
            shown: Cell::default(),
            events: RefCell::new(Some(events)),
            tabs: RefCell::default(),
            last_tab: Cell::default(),
        });
        CONTEXTS.with_borrow_mut(|contexts| contexts.push(context.clone()));
        context.discard_downloads();
        context.fix_position();
        context.set_cookies(&context.spec.cookies).await
    }

    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        for cookie in cookies {
            let Cookie { name, value, domain, path, .. } = cookie;
            let mut baked = soup::Cookie::new(name, value, domain, path, -1);
            baked.set_http_only(cookie.http_only);
            baked.set_secure(cookie.secure);
            self.ask_jar(|jar| jar.add_cookie_future(&mut baked)).await?;
        }
        Ok(())
    }

    pub fn find(id: u64) -> Option<Rc<Self>> {
        contexts().into_iter().find(|context| context.id == id)
    }

    pub fn tab(&self, id: TabId) -> Result<Rc<Tab>, BrowserError> {
        self.tabs().into_iter().find(|tab| tab.id == id).ok_or(BrowserError::TabClosed)
    }

    pub async fn new_tab(self: &Rc<Self>) -> Result<TabId, BrowserError> {
        let tab = self.add_tab(None)?;
        tab.load_blank_page().await?;
        Ok(tab.id)
    }

    pub fn show_tab(&self, id: TabId) -> Result<(), BrowserError> {
        self.shown.set(Some(self.tab(id)?.id));
        stage::arrange();
        if self.stage.is_some() || self.lent.get() {
            stage::focus_site();
        }
        Ok(())
    }

    pub fn highlight(&self, marks: Vec<Rect>) {
        self.marks.replace(marks);
        stage::redraw_mirror();
    }

    pub fn close_tab(&self, id: TabId) -> Result<(), BrowserError> {
        let tab = self.tab(id)?;
        self.tabs.borrow_mut().retain(|tab| tab.id != id);
        tab.destroy();
        stage::arrange();
        Ok(())
    }

    pub async fn cookies(&self, urls: &[String]) -> Result<Vec<Cookie>, BrowserError> {
        let mut cookies = Vec::new();
        for url in urls {
            for mut found in self.ask_jar(|jar| jar.cookies_future(url)).await? {
                let cookie = Cookie {
                    name: found.name().unwrap_or_default().into(),
                    value: found.value().unwrap_or_default().into(),
                    domain: found.domain().unwrap_or_default().into(),
                    path: found.path().unwrap_or_default().into(),
                    http_only: found.is_http_only(),
                    secure: found.is_secure(),
                };
                if !cookies.contains(&cookie) {
                    cookies.push(cookie);
                }
            }
        }
        Ok(cookies)
    }

    pub fn close(&self) {
        CONTEXTS.with_borrow_mut(|contexts| contexts.retain(|context| context.id != self.id));
        self.events.take();
        for tab in self.tabs() {
            let _ = self.close_tab(tab.id);
        }
    }

    /// Returns once WebKit's network process has dealt with all that was sent to it before.
    pub(super) async fn ping_network(&self) {
        let _ = self.ask_jar(|jar| jar.cookies_future("about:blank")).await;
    }

    pub(super) fn tabs(&self) -> Vec<Rc<Tab>> {
        self.tabs.borrow().clone()
    }

    /// A tab with an `opener` shares its process, so that their scripts can reach each other.
    pub(super) fn add_tab(self: &Rc<Self>, opener: Option<&Tab>) -> Result<Rc<Tab>, BrowserError> {
        self.last_tab.set(self.last_tab.get() + 1);
        let tab = Tab::new(self, TabId(self.last_tab.get()), opener)?;
        self.tabs.borrow_mut().push(tab.clone());
        tab.follow_loan(self);
        stage::arrange();
        Ok(tab)
    }

    /// A tab that has been closed says no more.
    pub(super) fn emit(&self, tab: TabId, event: Event) {
        if let (Ok(_), Some(events)) = (self.tab(tab), &*self.events.borrow()) {
            let _ = events.send((tab, event));
        }
    }

    /// WebKit crashes if a cookie jar outlives its storage, and a question holds the jar until it
    /// is answered. So the storage is held as long, even if nobody waits any more.
    async fn ask_jar<T: 'static, F: Future<Output = Result<T, glib::Error>> + 'static>(
        &self,
        ask: impl FnOnce(&wk::CookieManager) -> F,
    ) -> Result<T, BrowserError> {
        let storage = self.web.website_data_manager();
        let jar = storage.as_ref().and_then(|storage| storage.cookie_manager());
        let question = jar.map(|jar| ask(&jar)).ok_or_else(|| failed("WebKit has no cookies"))?;
        let answer = glib::spawn_future_local(async move {
            let answer = question.await;
            drop(storage);
            answer
        });
        answer.await.map_err(failed)?.map_err(failed)
    }

    fn discard_downloads(self: &Rc<Self>) {
        let context = Rc::downgrade(self);
        self.web.connect_download_started(move |_, download| {
            download.connect_decide_destination(clone!(
                #[strong]
                context,
                move |download, file_name| {
                    let tabs = context.upgrade().map(|context| context.tabs()).unwrap_or_default();
                    let view = download.web_view();
                    download.cancel();
                    if let Some(tab) = tabs.iter().find(|tab| Some(&tab.view) == view.as_ref()) {
                        tab.note_download(file_name);
                    }
                    true
                }
            ));
        });
    }

    fn fix_position(&self) {
        if let (Some(place), Some(manager)) =
            (self.spec.geolocation, self.web.geolocation_manager())
        {
            manager.connect_start(move |manager| {
                let mut at = wk::GeolocationPosition::new(place.latitude, place.longitude, 1.0);
                manager.update_position(&mut at);
                true
            });
        }
    }
}

fn new_storage() -> wk::WebContext {
    let web = wk::WebContext::new_ephemeral();
    web.set_sandbox_enabled(*SANDBOX_WORKS);
    web.set_preferred_languages(&["en-US"]);
    web
}

/// WebKit aborts the program if its sandbox fails to start, so this tries the same tools first.
static SANDBOX_WORKS: LazyLock<bool> = LazyLock::new(|| {
    let works = Command::new("bwrap")
        .args(["--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-ipc"])
        .args(["--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"])
        .args(["xdg-dbus-proxy", "--version"])
        .stdin(Stdio::null())
        .output()
        .is_ok_and(|output| output.status.success());
    if !works {
        tracing::warn!(
            "pages run without WebKit's sandbox, which needs bubblewrap, xdg-dbus-proxy and \
             permission to create user namespaces"
        );
    }
    works
});
