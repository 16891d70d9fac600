//! The app's window, the UI's webview in it, and the three commands that the UI may invoke.

use std::{
    error::Error,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use tauri::{
    AppHandle, LogicalPosition, LogicalSize, Manager, WebviewBuilder, WebviewUrl, Window,
    WindowBuilder, WindowEvent, ipc::Invoke, webview::NewWindowResponse,
};
use tokio::sync::{oneshot, watch};
use url::Url;

use crate::{layout::Area, platform};

pub async fn open(
    app: &AppHandle,
    url: &str,
    closed: watch::Sender<bool>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let url = Url::parse(url)?;
    let (size, fills_screen) = size_for(platform::work_area().await);
    let window = WindowBuilder::new(app, LABEL)
        .title("Tiltyard")
        .inner_size(size.width, size.height)
        .min_inner_size(LEAST.width.min(size.width), LEAST.height.min(size.height))
        .maximized(fills_screen)
        .center()
        .build()?;

    guard_closing(&window, closed);

    let origin = url.origin();
    let ui = WebviewBuilder::new("ui", WebviewUrl::External(url))
        .disable_drag_drop_handler()
        .on_navigation(move |to| to.origin() == origin)
        .on_new_window(|_, _| NewWindowResponse::Deny);
    let ui = window.add_child(ui, LogicalPosition::new(0, 0), window.inner_size()?)?;
    let (sender, adopted) = oneshot::channel();
    ui.with_webview(|ui| sender.send(platform::adopt_window(ui)).unwrap_or_default())?;
    Ok(adopted.await??)
}

/// The first request to close lets the UI store what was typed. One more does not wait for it.
fn guard_closing(window: &Window, closed: watch::Sender<bool>) {
    let (own, is_asking) = (window.clone(), Arc::new(AtomicBool::new(false)));
    window.on_window_event(move |event| {
        let WindowEvent::CloseRequested { api, .. } = event else { return };
        api.prevent_close();
        if *closed.borrow() {
            // Hidden pages stop drawing, which would slow the saving, so it takes another try.
            let _ = own.hide();
            return;
        }
        let Some(ui) = own.webviews().pop().filter(|_| !is_asking.swap(true, Relaxed)) else {
            closed.send_replace(true);
            return;
        };
        let (closed, is_asking) = (closed.clone(), is_asking.clone());
        let answered = move |may_close| {
            is_asking.store(false, Relaxed);
            closed.send_modify(|closed| *closed |= may_close);
        };
        // Not from within this event, during which Tauri holds its windows.
        tauri::async_runtime::spawn(async move {
            let _ = ui.with_webview(|ui| platform::ask_to_close(ui, answered));
        });
    });
}

/// It may have opened before the app failed to.
pub fn hide(app: &AppHandle) {
    if let Some(window) = app.get_window(LABEL) {
        let _ = window.hide();
    }
}

pub fn commands() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    tauri::generate_handler![place_site, focus_ui, focus_site]
}

/// No area takes the site off the screen, where it goes on running.
#[tauri::command]
fn place_site(area: Option<Area>) {
    platform::place_site(area);
}

#[tauri::command]
fn focus_ui() {
    platform::focus_ui();
}

#[tauri::command]
fn focus_site() {
    platform::focus_site();
}

const LABEL: &str = "main";
const IDEAL: LogicalSize<f64> = LogicalSize::new(1680.0, 900.0);
const LEAST: LogicalSize<f64> = LogicalSize::new(1000.0, 600.0);
/// Room for the title bar and borders, whose size is unknown until the window exists.
const FRAME: LogicalSize<f64> = LogicalSize::new(8.0, 48.0);

/// The size to open at, and whether the screen is too small for the ideal one.
fn size_for(work_area: Option<LogicalSize<f64>>) -> (LogicalSize<f64>, bool) {
    let size = work_area.map_or(IDEAL, |room| LogicalSize {
        width: IDEAL.width.min(room.width - FRAME.width),
        height: IDEAL.height.min(room.height - FRAME.height),
    });
    (size, size != IDEAL)
}
