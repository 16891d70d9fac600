//! Lends a watched agent's tabs to the person. The very same views move from their offscreen
//! windows into the app's window and back, so their pages go on as they were.

use std::rc::Rc;

use gtk::{
    gdk::{ModifierType, keys::constants as keys},
    glib::Propagation,
    prelude::*,
};
use tiltyard_browser::{BrowserError, driver::Presence};
use webkit2gtk::{FindControllerExt, WebViewExt};

use super::{Context, Tab, failed, stage};
use crate::layout::Placement;

impl Context {
    pub fn set_lent(&self, lent: bool) -> Result<(), BrowserError> {
        if self.spec.presence != Presence::Watched || stage::container().is_none() {
            return Err(failed("only an attempt that the window shows can be lent to a person"));
        }
        self.lent.set(lent);
        self.marks.take();
        for tab in self.tabs() {
            tab.follow_loan(self);
        }
        stage::arrange();
        if lent {
            stage::focus_site()
        } else {
            stage::focus_ui()
        }
        Ok(())
    }
}

impl Tab {
    /// Whether it is in the app's window, where the real mouse and keyboard reach it.
    pub(super) fn is_seated(&self) -> bool {
        self.offscreen.is_none() || self.context.upgrade().is_some_and(|it| it.lent.get())
    }

    pub(super) fn follow_loan(&self, context: &Context) {
        let Some(home) = &self.offscreen else { return };
        let lent = context.lent.get();
        let wanted = if lent { stage::container() } else { home.child().and_downcast() };
        let present = self.view.parent().and_downcast::<gtk::Fixed>();
        let Some((present, wanted)) = present.zip(wanted).filter(|(one, other)| one != other)
        else {
            return;
        };
        self.mark_as_lent(&context.loan, lent);
        // WebKit frees its date picker as that loses the focus, while GTK is still using it.
        let window = present.toplevel().and_downcast::<gtk::Window>();
        let _losing_focus = window.and_then(|window| window.focused_widget());
        present.remove(&self.view);
        wanted.put(&self.view, if lent { stage::OUT_OF_SIGHT } else { 0 }, 0);
        if lent {
            return stage::allocate(&self.view, stage::OUT_OF_SIGHT, 0, self.view.size_request());
        }
        self.view.find_controller().inspect(|finder| finder.search_finish());
        self.take_place(Placement::unscaled(context.spec.viewport));
        stage::allocate(&self.view, 0, 0, self.view.size_request());
    }

    /// The key that changes hands belongs to the app, wherever the focus is.
    pub(super) fn pass_on_hands_key(self: &Rc<Self>) {
        let is_seated = self.handler(|tab, ()| tab.is_seated());
        self.view.connect_key_press_event(move |_, event| {
            let held = event.state() & gtk::accelerator_get_default_mod_mask();
            let is_chord =
                held == ModifierType::CONTROL_MASK && event.keyval().to_lower() == keys::h;
            if !(is_chord && is_seated(())) {
                return Propagation::Proceed;
            }
            stage::tell_ui("ty-change-hands");
            Propagation::Stop
        });
    }
}
