//! Trusted input, as GDK events sent straight to a view. The real pointer stays where it is.

use gtk::{
    gdk::{self, EventType, ModifierType, keys::constants as keys},
    glib::translate::{IntoGlib, ToGlibPtr, ToGlibPtrMut},
    prelude::*,
};
use tiltyard_browser::{
    BrowserError,
    driver::{Button, Input, Key, Modifiers, Point},
};
use webkit2gtk::WebViewExt;

use super::Tab;

impl Tab {
    pub fn input(&self, input: Input) -> Result<(), BrowserError> {
        self.check()?;
        match input {
            Input::MouseMove { at, held, modifiers } => {
                let ((x, y), state) = (self.locate(at), state(modifiers, held));
                send(&self.view, EventType::MotionNotify, |event| {
                    (event.motion.x, event.motion.y, event.motion.state) = (x, y, state);
                });
            }
            Input::MouseDown { at, button, clicks, modifiers } => {
                self.take_focus();
                counting_as_repeat(clicks > 1, || {
                    self.button(EventType::ButtonPress, at, button, state(modifiers, None));
                });
            }
            Input::MouseUp { at, button, modifiers, .. } => {
                self.button(EventType::ButtonRelease, at, button, state(modifiers, Some(button)));
            }
            Input::Wheel { at, delta_x, delta_y } => self.wheel(at, delta_x, delta_y),
            Input::KeyDown { key, modifiers } => self.key(EventType::KeyPress, key, modifiers),
            Input::KeyUp { key, modifiers } => self.key(EventType::KeyRelease, key, modifiers),
            Input::InsertText(text) => {
                self.take_focus();
                self.run_first("globalThis.tiltyardSelection?.restore()");
                let text = text.replace('\0', "");
                self.view.execute_editing_command_with_argument("InsertText", &text);
            }
        }
        Ok(())
    }

    /// Without it, a key that the page does not use would go to whichever widget has the focus.
    pub(super) fn take_focus(&self) {
        // WebKit frees its date picker as that loses the focus, while GTK is still using it.
        let _losing_focus = self.offscreen.as_ref().map(GtkWindowExt::focused_widget);
        self.view.set_can_focus(true);
        self.view.grab_focus();
    }

    fn locate(&self, at: Point) -> (f64, f64) {
        ((at.x * self.scale.get()).round(), (at.y * self.scale.get()).round())
    }

    fn button(&self, kind: EventType, at: Point, button: Button, state: u32) {
        let (x, y) = self.locate(at);
        send(&self.view, kind, |event| {
            (event.button.x, event.button.y) = (x, y);
            (event.button.button, event.button.state) = (number(button), state);
        });
    }

    fn wheel(&self, at: Point, delta_x: f64, delta_y: f64) {
        // WebKit scrolls by this much of the view for each notch.
        let notch = |size: i32| f64::from(size).powf(2.0 / 3.0).floor() / self.scale.get();
        let (x, y) = self.locate(at);
        send(&self.view, EventType::Scroll, |event| {
            (event.scroll.x, event.scroll.y) = (x, y);
            event.scroll.direction = gdk::ffi::GDK_SCROLL_SMOOTH;
            event.scroll.delta_x = delta_x / notch(self.view.allocated_width());
            event.scroll.delta_y = delta_y / notch(self.view.allocated_height());
        });
    }

    fn key(&self, kind: EventType, key: Key, mut modifiers: Modifiers) {
        self.take_focus();
        // GDK's state is the one before the event.
        let was_held = kind == EventType::KeyRelease;
        match key {
            Key::Alt => modifiers.alt = was_held,
            Key::Control => modifiers.control = was_held,
            Key::Meta => modifiers.meta = was_held,
            Key::Shift => modifiers.shift = was_held,
            _ => {}
        }
        let keyval = keyval(key).into_glib();
        let keymap = gdk::Keymap::for_display(&self.view.display());
        let entries = keymap.map(|keymap| keymap.entries_for_keyval(keyval)).unwrap_or_default();
        let entry = entries.iter().min_by_key(|entry| (entry.group(), entry.level()));
        send(&self.view, kind, |event| {
            (event.key.keyval, event.key.state) = (keyval, state(modifiers, None));
            event.key.hardware_keycode = entry.map_or(0, |entry| entry.keycode() as u16);
        });
    }
}

/// An offscreen window never gets the focus, so it is told that it has.
pub fn pretend_focused(window: &gtk::OffscreenWindow) {
    // GTK would ask X whether this key is held in the window, and X has never heard of the window.
    window.set_mnemonic_modifier(ModifierType::empty());
    send(window, EventType::FocusChange, |event| event.focus_change.in_ = 1);
}

/// The event's time is left at zero, which means now.
fn send(
    widget: &impl IsA<gtk::Widget>,
    kind: EventType,
    fill: impl FnOnce(&mut gdk::ffi::GdkEvent),
) {
    let Some(window) = widget.window() else { return };
    let mut event = gdk::Event::new(kind);
    let raw: *mut gdk::ffi::GdkEvent = event.to_glib_none_mut().0;
    // SAFETY: `raw` is the event just made, which takes over this reference to the window.
    unsafe {
        (*raw).any.window = window.to_glib_full();
        (*raw).any.send_event = 1;
        fill(&mut *raw);
    }
    let device = widget.display().default_seat().and_then(|seat| match kind {
        EventType::KeyPress | EventType::KeyRelease | EventType::FocusChange => seat.keyboard(),
        _ => seat.pointer(),
    });
    event.set_device(device.as_ref());
    event.set_source_device(device.as_ref());
    widget.event(&event);
}

/// WebKit counts clicks by the time between them, so for one press the limit is none or endless.
fn counting_as_repeat(is_repeat: bool, press: impl FnOnce()) {
    let Some(settings) = gtk::Settings::default() else { return press() };
    let usual = settings.gtk_double_click_time();
    settings.set_gtk_double_click_time(if is_repeat { i32::MAX } else { 0 });
    press();
    settings.set_gtk_double_click_time(usual);
}

fn number(button: Button) -> u32 {
    match button {
        Button::Left => gdk::BUTTON_PRIMARY,
        Button::Middle => gdk::BUTTON_MIDDLE,
        Button::Right => gdk::BUTTON_SECONDARY,
    }
}

fn state(modifiers: Modifiers, held: Option<Button>) -> u32 {
    let mut state = ModifierType::empty();
    state.set(ModifierType::MOD1_MASK, modifiers.alt);
    state.set(ModifierType::CONTROL_MASK, modifiers.control);
    state.set(ModifierType::META_MASK, modifiers.meta);
    state.set(ModifierType::SHIFT_MASK, modifiers.shift);
    state.bits()
        | held.map_or(0, |button| ModifierType::BUTTON1_MASK.bits() << (number(button) - 1))
}

fn keyval(key: Key) -> gdk::keys::Key {
    match key {
        Key::Char(character) => gdk::keys::Key::from_unicode(character),
        Key::Function(n) => gdk::keys::Key::from_name(&format!("F{n}")),
        Key::Alt => keys::Alt_L,
        Key::ArrowDown => keys::Down,
        Key::ArrowLeft => keys::Left,
        Key::ArrowRight => keys::Right,
        Key::ArrowUp => keys::Up,
        Key::Backspace => keys::BackSpace,
        Key::Control => keys::Control_L,
        Key::Delete => keys::Delete,
        Key::End => keys::End,
        Key::Enter => keys::Return,
        Key::Escape => keys::Escape,
        Key::Home => keys::Home,
        Key::Insert => keys::Insert,
        Key::Meta => keys::Meta_L,
        Key::PageDown => keys::Page_Down,
        Key::PageUp => keys::Page_Up,
        Key::Shift => keys::Shift_L,
        Key::Tab => keys::Tab,
    }
}
