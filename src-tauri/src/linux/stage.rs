//! Where tabs are drawn.
//!
//! A person's tabs are widgets in the app's window, on top of the UI. All others are in offscreen
//! windows, and the app's window shows only a live picture of a watched one. So the real mouse and
//! keyboard cannot reach an agent's page, and the agent never takes the focus from the person. A
//! person who takes over [borrows](super::lending) the tabs.

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
};

use gtk::{
    gdk::{ModifierType, keys::constants as keys},
    glib::Propagation,
    prelude::*,
};
use tauri::webview::PlatformWebview;
use tiltyard_browser::driver::Presence;
use webkit2gtk::{self as wk, WebViewExt};

use super::{Tab, attention, contexts, highlight, input, prompts, returned_keys, snapshot};
use crate::layout::{Area, Placement};

pub fn adopt_window(ui: PlatformWebview) -> Result<(), &'static str> {
    let ui = ui.inner();
    let container: gtk::Fixed =
        ui.parent().and_downcast().ok_or("Tauri did not put the UI in a GtkFixed")?;
    prompts::keep_editing_menu(&ui);
    attention::report_to(ui.clone());
    handle_spare_keys(&container);
    returned_keys::remember_for(&ui);
    container.toplevel().and_downcast().inspect(returned_keys::send_back_from);
    // Tauri's own resizing keeps a ratio, which is wrong if the window was maximised as it opened.
    let filling = ui.clone();
    container.connect_size_allocate(move |_, room| {
        allocate(&filling, 0, 0, (room.width(), room.height()));
    });
    container.queue_resize();
    // A new document has not asked for the site yet, and would be covered by it.
    ui.connect_load_changed(|_, event| {
        if event == wk::LoadEvent::Committed {
            place_site(None);
        }
    });
    let mirror = gtk::DrawingArea::builder().no_show_all(true).build();
    mirror.connect_draw(|mirror, canvas| {
        draw_shown_tab(mirror, canvas);
        Propagation::Stop
    });
    container.put(&mirror, 0, 0);
    ui.grab_focus();
    let stage =
        Stage { container, ui, mirror, area: Cell::new(None), owes_focus: Cell::new(false) };
    STAGE.with(|cell| cell.set(Rc::new(stage))).map_err(|_| "it is open already")
}

pub fn place_site(area: Option<Area>) {
    if let Some(stage) = stage() {
        stage.area.set(area);
        arrange();
    }
}

pub fn focus_ui() {
    if let Some(stage) = stage() {
        stage.owes_focus.set(false);
        stage.ui.grab_focus();
    }
}

/// A site that is off the screen gets the focus when it comes on.
pub fn focus_site() {
    if let Some(stage) = stage() {
        stage.owes_focus.set(true);
        arrange();
    }
}

/// Gives the UI the focus, and its page an event of this name.
pub(super) fn tell_ui(event: &'static str) {
    focus_ui();
    if let Some(stage) = stage() {
        let script = format!("dispatchEvent(new Event('{event}'))");
        stage.ui.evaluate_javascript(&script, None, None, gtk::gio::Cancellable::NONE, drop);
    }
}

pub(super) fn redraw_mirror() {
    stage().inspect(|stage| stage.mirror.queue_draw());
}

pub(super) fn container() -> Option<gtk::Fixed> {
    stage().map(|stage| stage.container.clone())
}

/// Puts the shown tab in the UI's area, and every other off the screen.
pub(super) fn arrange() {
    let Some(stage) = stage() else { return };
    let shown = shown_tab();
    let mut mirrored = None;
    for context in contexts() {
        let viewport = context.spec.viewport;
        let placed = stage.area.get().and_then(|it| Placement::within(it, text_scale(), viewport));
        for tab in context.tabs() {
            let is_shown = shown.as_ref().is_some_and(|shown| Rc::ptr_eq(shown, &tab));
            if tab.is_seated() {
                stage.seat(&tab, placed, is_shown);
            } else if is_shown {
                mirrored = placed;
            }
        }
    }
    stage.mirror.set_visible(mirrored.is_some());
    if let Some(at) = mirrored {
        stage.container.move_(&stage.mirror, at.x, at.y);
        stage.mirror.set_size_request(at.width, at.height);
        stage.mirror.queue_draw();
    }
    let window = stage.container.toplevel().and_downcast::<gtk::Window>();
    if window.is_some_and(|window| window.focused_widget().is_none()) {
        stage.ui.grab_focus();
    }
}

pub(super) fn offscreen_window() -> (gtk::Fixed, gtk::OffscreenWindow) {
    let (container, window) = (gtk::Fixed::new(), gtk::OffscreenWindow::new());
    // In a group of its own, a popover in it grabs no input from the other windows.
    gtk::WindowGroup::new().add_window(&window);
    handle_spare_keys(&container);
    window.add(&container);
    window.connect_local("damage-event", false, |_| {
        redraw_mirror();
        Some(false.into())
    });
    (container, window)
}

impl Tab {
    /// Gives a new tab its size, before its page can measure it.
    pub(super) fn take_place(&self, at: Placement) {
        self.resize(at);
        self.view.show();
        if let Some(window) = &self.offscreen {
            window.show_all();
            input::pretend_focused(window);
            self.take_focus();
        } else {
            attention::listen_to(&self.view);
        }
    }

    fn resize(&self, at: Placement) {
        // WebKit divides by the zoom in single precision and rounds down, so it errs on the low side.
        let zoom = at.scale / text_scale();
        self.view.set_zoom_level(if zoom == 1.0 { zoom } else { zoom * (1.0 - 1e-6) });
        self.view.set_size_request(at.width, at.height);
        self.scale.set(at.scale);
    }
}

struct Stage {
    container: gtk::Fixed,
    ui: wk::WebView,
    mirror: gtk::DrawingArea,
    area: Cell<Option<Area>>,
    owes_focus: Cell<bool>,
}

thread_local! {
    static STAGE: OnceCell<Rc<Stage>> = const { OnceCell::new() };
}

/// A hidden view would stop drawing frames and taking input, so it is moved out of sight instead.
pub(super) const OUT_OF_SIGHT: i32 = -20_000;

impl Stage {
    /// A tab that leaves the screen keeps its size, so that its page notices nothing.
    fn seat(&self, tab: &Tab, placed: Option<Placement>, is_shown: bool) {
        placed.inspect(|at| tab.resize(*at));
        let on_screen = placed.filter(|_| is_shown);
        let (x, y) = on_screen.map_or((OUT_OF_SIGHT, 0), |at| (at.x, at.y));
        self.container.move_(&tab.view, x, y);
        // Now, not at the next frame, so that zoom and size reach the page together.
        allocate(&tab.view, x, y, tab.view.size_request());

        if on_screen.is_none() && tab.view.is_focus() {
            self.ui.grab_focus();
        }
        tab.view.set_can_focus(on_screen.is_some());
        if on_screen.is_some() && self.owes_focus.take() {
            tab.take_focus();
        }
    }
}

pub(super) fn allocate(view: &wk::WebView, x: i32, y: i32, (width, height): (i32, i32)) {
    view.set_size_request(width, height);
    // GTK insists on measuring a widget before it is allocated.
    view.preferred_size();
    view.size_allocate(&gtk::Allocation::new(x, y, width, height));
}

fn stage() -> Option<Rc<Stage>> {
    STAGE.with(|cell| cell.get().cloned())
}

fn shown_tab() -> Option<Rc<Tab>> {
    let newest = contexts().into_iter().rfind(|it| it.spec.presence != Presence::Offscreen)?;
    newest.tab(newest.shown.get()?).ok()
}

fn draw_shown_tab(mirror: &gtk::DrawingArea, canvas: &cairo::Context) -> Option<()> {
    let tab = shown_tab()?;
    let (window, context) = (tab.offscreen.as_ref()?, tab.context.upgrade()?);
    let scale = f64::from(mirror.allocated_width()) / f64::from(window.allocated_width());
    canvas.scale(scale, scale);
    snapshot::paint_smoothly(canvas, &window.surface()?).ok()?;
    let marks = context.marks.borrow();
    marks.iter().try_for_each(|mark| highlight::draw(canvas, *mark, context.spec.viewport)).ok()
}

/// WebKit zooms every page by the desktop's font resolution, unless that is within 2% of 96 dpi.
fn text_scale() -> f64 {
    let dpi = gtk::gdk::Screen::default().map_or(-1.0, |screen| screen.resolution());
    let scale = dpi / 96.0;
    if dpi > 0.0 && (scale - 1.0).abs() > 0.02 { scale } else { 1.0 }
}

/// Keys that a page has not used come to its container. WebKit leaves undo to us, and GTK would
/// move the focus to another view on an arrow key.
fn handle_spare_keys(container: &gtk::Fixed) {
    container.connect_key_press_event(|container, event| {
        let (key, held) = (event.keyval().to_lower(), event.state());
        let view = container.focus_child().and_downcast::<wk::WebView>();
        let command = match key {
            keys::Up | keys::Down | keys::Left | keys::Right => return Propagation::Stop,
            _ if !held.contains(ModifierType::CONTROL_MASK) => return Propagation::Proceed,
            keys::z if !held.contains(ModifierType::SHIFT_MASK) => "Undo",
            keys::z | keys::y => "Redo",
            _ => return Propagation::Proceed,
        };
        view.inspect(|view| view.execute_editing_command(command));
        Propagation::Stop
    });
}
