//! WebKit sends a key that its page did not use through the window again, and lets the view's next
//! key pass the page by, expecting it to be that one. If the focus has moved meanwhile, as after
//! Ctrl and a shortcut, the view would lose a later key instead. So a key goes back to its own view.

use std::{cell::RefCell, collections::VecDeque};

use gtk::{
    gdk::EventKey,
    glib::{Propagation, WeakRef},
    prelude::*,
};
use webkit2gtk as wk;

/// More than a busy page can be behind by.
const REMEMBERED: usize = 32;

type Press = (u32, u16);

thread_local! {
    static PRESSES: RefCell<VecDeque<(Press, WeakRef<wk::WebView>)>> = RefCell::default();
}

pub fn remember_for(view: &wk::WebView) {
    view.connect_key_press_event(|view, event| {
        // An agent's keys have no time, and stay in their offscreen window.
        if event.time() != 0 {
            PRESSES.with_borrow_mut(|presses| {
                presses.truncate(REMEMBERED);
                presses.push_front((press_of(event), view.downgrade()));
            });
        }
        Propagation::Proceed
    });
}

pub fn send_back_from(window: &gtk::Window) {
    window.connect_key_press_event(|window, event| {
        let owner = PRESSES.with_borrow(|presses| {
            presses.iter().find(|(press, _)| *press == press_of(event))?.1.upgrade()
        });
        match owner.filter(|view| window.focused_widget().as_ref() != Some(view.upcast_ref())) {
            Some(view) => {
                view.event(event);
                Propagation::Stop
            }
            None => Propagation::Proceed,
        }
    });
}

fn press_of(event: &EventKey) -> Press {
    (event.time(), event.hardware_keycode())
}
