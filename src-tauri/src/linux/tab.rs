//! One site tab: a wry webview, the scripts in it, and the calls made to it.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use gtk::{glib, prelude::*};
use javascriptcore::ValueExt;
use tiltyard_browser::{
    BrowserError,
    driver::{Event, Presence, TabId, World},
};
use tokio::sync::{broadcast, mpsc};
use webkit2gtk::{self as wk, FindControllerExt, SettingsExt, WebViewExt};
use wry::{WebViewBuilder, WebViewBuilderExtUnix, WebViewExtUnix};

use super::{
    Context, failed,
    leaks::free_wholly_on_destroy,
    loading::Loading,
    prompts::Prompts,
    returned_keys,
    scripts::{Family, WORLD},
    spare::Spare,
    stage,
};
use crate::layout::Placement;

pub struct Tab {
    pub(super) id: TabId,
    pub(super) context: Weak<Context>,
    pub(super) view: wk::WebView,
    /// `None` for a person's tab. One that is lent to a person has left this for the app's window.
    pub(super) offscreen: Option<gtk::OffscreenWindow>,
    /// The widget's pixels to one CSS pixel.
    pub(super) scale: Cell<f64>,
    pub(super) loading: RefCell<Loading>,
    pub(super) prompts: Prompts,
    pub(super) crashed: Cell<bool>,
    /// Why those who wait on the page should stop. WebKit would leave them waiting.
    pub(super) interruptions: broadcast::Sender<BrowserError>,
    pub(super) family: Rc<Family>,
    webview: RefCell<Option<wry::WebView>>,
}

impl Tab {
    pub async fn call(
        &self,
        world: World,
        body: &str,
        argument: &str,
    ) -> Result<String, BrowserError> {
        // Strings cross as JSON, because WebKit cuts a bare one short at a NUL.
        let arguments = glib::VariantDict::new(None);
        arguments.insert("json", serde_json::Value::from(argument).to_string());
        // See selection.js. The page's own event for a new selection could come too late.
        let after =
            if world == World::Isolated { "globalThis.tiltyardSelection?.note();" } else { "" };
        let body = format!(
            "const returned = await (async (argument) => {{\n{body}\n}})(JSON.parse(json));
            {after}
            return JSON.stringify(String(returned ?? '').toWellFormed());"
        );
        let world = (world == World::Isolated).then_some(WORLD);
        let arguments = arguments.end();
        let call =
            self.view.call_async_javascript_function_future(&body, Some(&arguments), world, None);
        match self.in_this_document(call).await? {
            Ok(value) => serde_json::from_str(&value.to_str()).map_err(failed),
            Err(error) if error.matches(wk::JavascriptError::ScriptFailed) => {
                Err(BrowserError::Script(error.to_string()))
            }
            Err(error) => Err(failed(error)),
        }
    }

    pub async fn find(&self, text: &str, backwards: bool) -> Result<u32, BrowserError> {
        const MOST_MATCHES: u32 = 10_000;
        let finder = self.view.find_controller().ok_or_else(|| failed("WebKit cannot search"))?;
        if text.is_empty() {
            finder.search_finish();
            return Ok(0);
        }
        let mut options = wk::FindOptions::CASE_INSENSITIVE | wk::FindOptions::WRAP_AROUND;
        options.set(wk::FindOptions::BACKWARDS, backwards);
        let (sender, mut counts) = mpsc::unbounded_channel();
        let none = sender.clone();
        let handlers = [
            finder.connect_found_text(move |_, count| sender.send(count).unwrap_or_default()),
            finder.connect_failed_to_find_text(move |_| none.send(0).unwrap_or_default()),
        ];
        // A search starts after the selection, but a longer text may still fit the current match.
        if finder.search_text().is_none_or(|last| last != text) {
            self.run_first("getSelection().rangeCount && getSelection().collapseToStart()");
        }
        finder.search(text, options.bits(), MOST_MATCHES);
        let count = self.in_this_document(counts.recv()).await;
        handlers.into_iter().for_each(|handler| finder.disconnect(handler));
        Ok(count?.unwrap_or_default().min(MOST_MATCHES))
    }

    pub(super) fn new(
        context: &Rc<Context>,
        id: TabId,
        opener: Option<&Self>,
    ) -> Result<Rc<Self>, BrowserError> {
        let (container, offscreen) = match &context.stage {
            Some(stage) => (stage.clone(), None),
            None => {
                let (container, window) = stage::offscreen_window();
                (container, Some(window))
            }
        };
        let webview = build(context, &container, opener)?;
        let tab = Rc::new(Self {
            id,
            context: Rc::downgrade(context),
            view: webview.webview(),
            offscreen,
            scale: Cell::new(1.0),
            loading: RefCell::default(),
            prompts: Prompts::default(),
            crashed: Cell::new(false),
            interruptions: broadcast::Sender::new(4),
            family: opener.map_or_else(|| Family::new(context, id), |opener| opener.family.clone()),
            webview: RefCell::new(Some(webview)),
        });
        tab.configure();
        free_wholly_on_destroy(&tab.view);
        tab.install_scripts(context);
        tab.watch_loading();
        tab.intercept_prompts();
        if context.spec.presence == Presence::Watched {
            tab.pass_on_hands_key();
        }
        returned_keys::remember_for(&tab.view);
        // wry destroys the view of a page that closes itself.
        let closed = tab.handler(|tab, ()| tab.close_itself());
        tab.view.connect_destroy(move |_| closed(()));
        tab.take_place(Placement::unscaled(context.spec.viewport));
        Ok(tab)
    }

    /// Makes a signal's handler that does not keep the tab alive, and does nothing once it is gone.
    pub(super) fn handler<A, R: Default, F: Fn(&Rc<Self>, A) -> R>(
        self: &Rc<Self>,
        handle: F,
    ) -> impl Fn(A) -> R + use<A, R, F> {
        let tab = Rc::downgrade(self);
        move |argument| {
            let tab = tab.upgrade().filter(|tab| tab.is_open());
            tab.map(|tab| handle(&tab, argument)).unwrap_or_default()
        }
    }

    pub(super) fn is_open(&self) -> bool {
        self.webview.borrow().is_some()
    }

    pub(super) fn emit(&self, event: Event) {
        if let Some(context) = self.context.upgrade() {
            context.emit(self.id, event);
        }
    }

    pub(super) fn check(&self) -> Result<(), BrowserError> {
        if self.crashed.get() { Err(BrowserError::PageCrashed) } else { Ok(()) }
    }

    /// Waits for `work`, unless the document, the tab or its process goes first.
    pub(super) async fn in_this_document<T>(
        &self,
        work: impl Future<Output = T>,
    ) -> Result<T, BrowserError> {
        self.check()?;
        let mut interruptions = self.interruptions.subscribe();
        tokio::select! {
            biased;
            done = work => Ok(done),
            why = interruptions.recv() => Err(why.unwrap_or(BrowserError::Navigated)),
        }
    }

    pub(super) fn close_itself(&self) {
        self.emit(Event::Closed);
        if let Some(context) = self.context.upgrade() {
            let _ = context.close_tab(self.id);
        }
    }

    pub(super) fn destroy(&self) {
        let webview = self.webview.take();
        let _ = self.interruptions.send(BrowserError::TabClosed);
        self.prompts.dismiss();
        // A page in an endless loop would otherwise keep its process for good.
        if Rc::strong_count(&self.family) == 1 && self.view.parent().is_some() {
            self.view.terminate_web_process();
        }
        drop(webview);
        if let Some(window) = &self.offscreen {
            // SAFETY: the window is ours alone, and nothing uses a closed tab's widgets.
            unsafe { window.destroy() };
        }
    }

    fn configure(&self) {
        let Some(settings) = WebViewExt::settings(&self.view) else { return };
        // A page from this cache would come back without running our scripts.
        settings.set_enable_page_cache(false);
        settings.set_enable_smooth_scrolling(false);
        settings.set_enable_developer_extras(false);
        settings.set_enable_fullscreen(false);
        settings.set_enable_webrtc(false);
        settings.set_javascript_can_open_windows_automatically(true);
    }
}

/// wry shares storage only between related views, which also share a process. So a tab with no
/// opener is related to a passing view of the context, and can hang or crash alone.
fn build(
    context: &Context,
    container: &gtk::Fixed,
    opener: Option<&Tab>,
) -> Result<wry::WebView, BrowserError> {
    let passing;
    let relative = match opener {
        Some(opener) => &opener.view,
        None => {
            passing = context.spare.take().unwrap_or_else(|| Spare::of(context.web.clone()));
            &passing.view
        }
    };
    let builder = WebViewBuilder::new().with_incognito(true).with_related_view(relative.clone());
    builder.with_visible(false).with_focused(false).build_gtk(container).map_err(failed)
}
