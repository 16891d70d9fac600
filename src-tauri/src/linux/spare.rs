//! Starting WebKit's processes is most of what a new context costs, so the next context's are
//! started ahead. They load only a blank page, and each spare serves one context.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use gtk::{glib, prelude::*};
use webkit2gtk::{self as wk, WebViewExt};

use super::leaks::free_wholly_on_destroy;

/// So that its start does not compete with the first page of the context that took the last one.
const DELAY: Duration = Duration::from_millis(800);

thread_local! {
    static SPARE: RefCell<Option<Spare>> = RefCell::default();
    static IS_ORDERED: Cell<bool> = const { Cell::new(false) };
}

/// Storage, and a passing view of it whose process a tab can take over.
pub struct Spare {
    pub web: wk::WebContext,
    pub view: wk::WebView,
}

impl Spare {
    /// Its process is not started yet.
    pub fn of(web: wk::WebContext) -> Self {
        let view = wk::WebView::with_context(&web);
        free_wholly_on_destroy(&view);
        Self { view, web }
    }

    /// The one that is ready, if any is. Either way the next is made with `new_storage`.
    pub fn take(new_storage: fn() -> wk::WebContext) -> Option<Self> {
        if !IS_ORDERED.replace(true) {
            glib::timeout_add_local_once(DELAY, move || {
                IS_ORDERED.set(false);
                let next = Self::of(new_storage());
                next.view.connect_web_process_terminated(|view, _| {
                    let dead = SPARE.with_borrow_mut(|it| it.take_if(|spare| spare.view == *view));
                    // WebKit crashes if the view is destroyed within its own signal.
                    glib::idle_add_local_once(move || drop(dead));
                });
                next.view.load_uri("about:blank");
                SPARE.set(Some(next));
            });
        }
        SPARE.take()
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        // SAFETY: the view is in no window, and nothing else holds it.
        unsafe { self.view.destroy() };
    }
}
