//! A tab's navigation: what it may load, the tabs that it opens, and the events that tell of both.

use std::rc::Rc;

use gtk::{gdk, glib, prelude::*};
use tiltyard_browser::{
    BrowserError,
    driver::{Event, Location, Navigation},
};
use tokio::sync::oneshot;
use webkit2gtk::{
    self as wk, BackForwardListExt, BackForwardListItemExt, NavigationPolicyDecisionExt,
    PolicyDecisionExt, ResponsePolicyDecisionExt, URIRequestExt, URIResponseExt, WebViewExt,
};

use super::{Tab, scripts::WORLD};

#[derive(Default)]
pub struct Loading {
    /// Loads that were asked for and may not have begun.
    requests: u32,
    begun: u64,
    phase: Phase,
    owes_end: bool,
    error: Option<String>,
    awaits_error_page: bool,
    has_committed: bool,
    location: Location,
    /// While this is set the tab is loading its blank page, of which it reports nothing.
    blank_page: Option<oneshot::Sender<()>>,
}

#[derive(Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    Provisional,
    Committed,
}

impl Tab {
    pub fn navigate(self: &Rc<Self>, to: Navigation) -> bool {
        if let Some(refusal) = to.refusal() {
            self.emit(Event::LoadStarted);
            self.emit(Event::LoadEnded { error: Some(refusal) });
            return true;
        }
        if (to == Navigation::Back && !self.can_go_back())
            || (to == Navigation::Forward && !self.view.can_go_forward())
        {
            return false;
        }
        self.crashed.set(false);
        self.expect_load();
        match to {
            Navigation::Url(url) => self.view.load_uri(&url),
            Navigation::Reload => self.view.reload(),
            Navigation::Back => self.view.go_back(),
            Navigation::Forward => self.view.go_forward(),
        }
        true
    }

    pub(super) async fn load_blank_page(&self) -> Result<(), BrowserError> {
        let (sender, loaded) = oneshot::channel();
        self.loading.borrow_mut().blank_page = Some(sender);
        self.view.load_uri("about:blank");
        self.in_this_document(loaded).await.map(drop)
    }

    pub(super) fn note_download(self: &Rc<Self>, file_name: &str) {
        self.emit(Event::Download { file_name: file_name.into() });
        // A tab that was opened just for the download would stay empty.
        if !self.loading.borrow().has_committed {
            let close = self.handler(|tab, ()| tab.close_itself());
            glib::idle_add_local_once(move || close(()));
        }
    }

    pub(super) fn watch_loading(self: &Rc<Self>) {
        let changed = self.handler(Self::load_changed);
        self.view.connect_load_changed(move |_, event| changed(event));
        let failed = self.handler(|tab, (url, error): (String, _)| tab.load_failed(&url, &error));
        self.view.connect_load_failed(move |_, _, url, error| {
            failed((url.into(), error.clone()));
            true
        });
        for property in ["uri", "title"] {
            let report = self.handler(|tab, ()| tab.report_progress());
            self.view.connect_notify_local(Some(property), move |_, _| report(()));
        }
        if let Some(history) = self.view.back_forward_list() {
            let report = self.handler(|tab, ()| tab.report_progress());
            history.connect_local("changed", true, move |_| {
                report(());
                None
            });
        }
        let decide = self.handler(|tab, (decision, kind)| tab.decide(&decision, kind));
        self.view.connect_decide_policy(move |_, decision, kind| decide((decision.clone(), kind)));
        let create = self.handler(|tab, action| tab.open_popup(&action));
        self.view.connect_create(move |_, action| create(action.clone()));
        let crashed = self.handler(|tab, ()| tab.crash());
        self.view.connect_web_process_terminated(move |_, _| crashed(()));
    }

    /// WebKit is silent about a load until it begins, and about one that never does. The wish for
    /// one passes between its processes, each of which takes its messages in order. So once they
    /// have all answered us in turn, twice over, we know which it is.
    fn expect_load(self: &Rc<Self>) {
        if !self.loading.borrow().owes_end {
            self.start_load();
        }
        self.loading.borrow_mut().requests += 1;
        let (tab, begun) = (self.clone(), self.loading.borrow().begun);
        glib::spawn_future_local(async move {
            let is_unknown = || tab.is_open() && tab.loading.borrow().begun == begun;
            for _ in 0..3 {
                if let Some(context) = tab.context.upgrade().filter(|_| is_unknown()) {
                    context.ping_network().await;
                }
                if is_unknown() {
                    let answer = tab.view.evaluate_javascript_future("0", Some(WORLD), None);
                    let _ = tab.in_this_document(answer).await;
                }
            }
            if is_unknown() && begun == 0 {
                tab.run_scripts_if_missed().await;
            }
            tab.loading.borrow_mut().requests -= 1;
            tab.report_progress();
        });
    }

    fn start_load(&self) {
        let mut loading = self.loading.borrow_mut();
        if loading.blank_page.is_none() {
            loading.owes_end = true;
            self.emit(Event::LoadStarted);
        }
    }

    fn load_changed(self: &Rc<Self>, event: wk::LoadEvent) {
        let mut loading = self.loading.borrow_mut();
        match event {
            wk::LoadEvent::Started => {
                loading.phase = Phase::Provisional;
                loading.begun += 1;
                if !std::mem::take(&mut loading.awaits_error_page) {
                    loading.error = None;
                }
                drop(loading);
                return self.start_load();
            }
            wk::LoadEvent::Committed => {
                loading.phase = Phase::Committed;
                loading.has_committed = true;
                self.family.note_commit(self.id);
                if loading.blank_page.is_none() {
                    let _ = self.interruptions.send(BrowserError::Navigated);
                    self.emit(Event::Committed { url: self.url() });
                }
            }
            wk::LoadEvent::Finished => {
                loading.phase = Phase::Idle;
                loading.blank_page.take().map(|loaded| loaded.send(()));
            }
            _ => {}
        }
        drop(loading);
        self.report_progress();
    }

    fn load_failed(&self, url: &str, error: &glib::Error) {
        let mut loading = self.loading.borrow_mut();
        // A download, an empty response or a later navigation interrupts a load.
        let interrupted = error.matches(wk::NetworkError::Cancelled)
            || error.matches(wk::PolicyError::FrameLoadInterruptedByPolicyChange);
        if interrupted || loading.phase != Phase::Provisional {
            return;
        }
        loading.error = Some(error.to_string());
        loading.awaits_error_page = true;
        drop(loading);
        let page = format!(
            "<!doctype html><title>This page could not be loaded</title>\
             <body style='font: 16px system-ui; margin: 15vh auto; max-width: 36em'>\
             <h1>This page could not be loaded</h1><p>{}</p>",
            glib::markup_escape_text(error.message())
        );
        self.view.load_alternate_html(&page, url, None);
    }

    fn crash(&self) {
        self.crashed.set(true);
        self.emit(Event::Crashed);
        let _ = self.interruptions.send(BrowserError::PageCrashed);
        let mut loading = self.loading.borrow_mut();
        (loading.phase, loading.awaits_error_page) = (Phase::Idle, false);
        drop(loading);
        self.report_progress();
    }

    /// Reports a changed location and then, if no load is under way any more, the load's end.
    fn report_progress(&self) {
        let mut loading = self.loading.borrow_mut();
        // Until a load commits, the view's address is the one that it is going to.
        let is_leaving = loading.phase == Phase::Provisional
            || loading.awaits_error_page
            || (loading.requests > 0 && loading.phase == Phase::Idle);
        if is_leaving || !self.is_open() {
            return;
        }
        let location = Location {
            url: self.url(),
            title: self.view.title().unwrap_or_default().into(),
            can_go_back: self.can_go_back(),
            can_go_forward: self.view.can_go_forward(),
        };
        if loading.location != location {
            loading.location = location.clone();
            self.emit(Event::Location(location));
        }
        if loading.phase == Phase::Idle && std::mem::take(&mut loading.owes_end) {
            self.emit(Event::LoadEnded { error: loading.error.take() });
        }
    }

    fn url(&self) -> String {
        self.view.uri().filter(|url| !url.is_empty()).map_or("about:blank".into(), String::from)
    }

    fn can_go_back(&self) -> bool {
        let earlier = self.view.back_forward_list().map(|list| list.back_list_with_limit(2));
        match earlier.as_deref().unwrap_or_default() {
            [] => false,
            [first] => first.uri().is_some_and(|url| url != "about:blank"),
            _ => true,
        }
    }

    fn decide(
        self: &Rc<Self>,
        decision: &wk::PolicyDecision,
        kind: wk::PolicyDecisionType,
    ) -> bool {
        if let Some(response) = decision.downcast_ref() {
            self.decide_response(response);
        } else if let Some(mut action) = (decision.downcast_ref::<wk::NavigationPolicyDecision>())
            .and_then(|decision| decision.navigation_action())
        {
            let url = address(action.request());
            if !has_scheme(&url, &["http", "https", "about", "blob", "data"]) {
                decision.ignore();
            } else if asks_for_new_tab(&mut action) {
                decision.ignore();
                self.open_link(url);
            } else {
                decision.use_();
                // It may be a subframe's load or a redirect, which WebKit does not say.
                let is_new = self.loading.borrow().phase != Phase::Provisional;
                if is_new && kind == wk::PolicyDecisionType::NavigationAction {
                    self.expect_load();
                }
            }
        } else {
            decision.ignore();
        }
        true
    }

    fn decide_response(self: &Rc<Self>, decision: &wk::ResponsePolicyDecision) {
        let Some(response) = decision.response() else { return decision.ignore() };
        let is_attachment = (response.http_headers())
            .and_then(|headers| headers.one("Content-Disposition"))
            .is_some_and(|value| value.trim_start().to_lowercase().starts_with("attachment"));
        let url = address(decision.request());
        let is_made_up = has_scheme(&url, &["blob", "data"]);
        if matches!(response.status_code(), 204 | 205) {
            decision.ignore();
        } else if is_attachment || !decision.is_mime_type_supported() {
            decision.ignore();
            let suggested = response.suggested_filename().filter(|name| !name.is_empty());
            self.note_download(suggested.as_deref().unwrap_or_else(|| file_name(&url)));
        } else if is_made_up && decision.is_main_frame_main_resource() {
            decision.ignore();
        } else {
            decision.use_();
        }
    }

    fn open_link(&self, url: String) {
        let to = Navigation::Url(url);
        if let (None, Some(tab)) = (to.refusal(), self.context.upgrade())
            && let Ok(tab) = tab.add_tab(None)
        {
            tab.emit(Event::Opened { opener: Some(self.id) });
            tab.navigate(to);
        }
    }

    fn open_popup(&self, action: &wk::NavigationAction) -> Option<gtk::Widget> {
        let url = address(action.request());
        if !url.is_empty() && !has_scheme(&url, &["http", "https", "about", "blob", "javascript"]) {
            return None;
        }
        let tab = self.context.upgrade()?.add_tab(Some(self)).ok()?;
        tab.emit(Event::Opened { opener: Some(self.id) });
        tab.expect_load();
        let view = tab.view.clone().upcast::<gtk::Widget>();
        // The binding adds a reference for WebKit, which takes it for a floating one and never drops
        // it. That would keep the context and its processes for good.
        // SAFETY: this drops that reference ahead of time, while the tab and its container hold others.
        unsafe { glib::gobject_ffi::g_object_unref(view.as_ptr().cast()) };
        Some(view)
    }
}

fn asks_for_new_tab(action: &mut wk::NavigationAction) -> bool {
    let with_control = action.modifiers() & gdk::ModifierType::CONTROL_MASK.bits() != 0;
    action.navigation_type() == wk::NavigationType::LinkClicked
        && !action.is_redirect()
        && (with_control || action.mouse_button() == gdk::BUTTON_MIDDLE)
}

fn address(request: Option<wk::URIRequest>) -> String {
    request.and_then(|request| request.uri()).unwrap_or_default().into()
}

fn has_scheme(url: &str, schemes: &[&str]) -> bool {
    url.split_once(':').is_some_and(|(scheme, _)| schemes.contains(&scheme))
}

fn file_name(url: &str) -> &str {
    let path = url.split(['?', '#']).next().filter(|_| has_scheme(url, &["http", "https"]));
    path.and_then(|path| path.rsplit('/').next()).filter(|it| !it.is_empty()).unwrap_or("download")
}
