//! Tells the UI whether the window has the focus, and whether the person is using it. The site is
//! another view, so the UI's page can see neither by itself.

use std::{cell::Cell, time::Duration};

use gtk::{
    gdk::EventType,
    glib::{self, ControlFlow, Propagation},
    prelude::*,
};
use webkit2gtk::{self as wk, WebViewExt};

const GLANCE: Duration = Duration::from_millis(250);

thread_local! {
    static STIRRED: Cell<bool> = const { Cell::new(false) };
}

/// Input in this view counts as the person's.
pub(super) fn listen_to(view: &wk::WebView) {
    view.connect_event(|_, event| {
        use EventType::{ButtonPress, KeyPress, MotionNotify, Scroll, TouchBegin, TouchUpdate};
        let kinds = [ButtonPress, KeyPress, MotionNotify, Scroll, TouchBegin, TouchUpdate];
        if kinds.contains(&event.event_type()) {
            STIRRED.set(true);
        }
        Propagation::Proceed
    });
}

/// The page gets a `ty-attention` event after input, and when the focus comes or goes.
pub(super) fn report_to(ui: wk::WebView) {
    listen_to(&ui);
    let mut had_focus = true;
    glib::timeout_add_local(GLANCE, move || {
        let (focused, input) = (has_focus(), STIRRED.take());
        if std::mem::replace(&mut had_focus, focused) != focused || input {
            let detail = format!("{{ focused: {focused}, input: {input} }}");
            let script =
                format!("dispatchEvent(new CustomEvent('ty-attention', {{ detail: {detail} }}))");
            ui.evaluate_javascript(&script, None, None, gtk::gio::Cancellable::NONE, drop);
        }
        ControlFlow::Continue
    });
}

/// A page's menu takes the focus from the window by a grab, and its file chooser is another window.
fn has_focus() -> bool {
    let windows = gtk::Window::list_toplevels().into_iter();
    let mut windows = windows.filter_map(|widget| widget.downcast::<gtk::Window>().ok());
    windows.any(|window| {
        !window.is::<gtk::OffscreenWindow>()
            && (window.is_active() || window.is_visible() && window.has_grab())
    }) || gtk::grab_get_current().is_some()
}
