//! What wry lacks, on GTK and WebKitGTK. Its objects belong to the main thread; only `describe`,
//! `on_main`, `work_area`, `show_refusal` and `exit` may be called from another.

mod attention;
mod closing;
mod context;
mod highlight;
mod input;
mod leaks;
mod lending;
mod loading;
mod prompts;
mod refusal;
mod returned_keys;
mod scripts;
mod snapshot;
mod spare;
mod stage;
mod tab;

use std::{cell::RefCell, io::Write, rc::Rc};

use gtk::{gdk, glib, prelude::*};
use tauri::LogicalSize;
use tiltyard_browser::BrowserError;
use tokio::sync::oneshot;
use webkit2gtk as wk;

pub use self::{
    closing::ask_to_close,
    context::Context,
    refusal::show_refusal,
    stage::{adopt_window, focus_site, focus_ui, place_site},
    tab::Tab,
};

pub fn start() -> Result<(), String> {
    // A composited view that is off the screen ignores the wheel and takes twice the memory, and
    // some graphics drivers leave it blank. The setting for this comes too late for a related view.
    // SAFETY: `run` is called before there are other threads to read the environment.
    unsafe { std::env::set_var("WEBKIT_DISABLE_COMPOSITING_MODE", "1") };
    let advice = "there is no display; start Tiltyard from a desktop, or under `xvfb-run -a`";
    gtk::init().map_err(|_| advice)?;
    prompts::hide_offscreen_popups();
    Ok(())
}

/// The terminal's Ctrl+C would end the pages before their attempts are saved. WebKit's processes
/// inherit this thread's signal mask, while threads that exist already still get the signal.
pub fn shield_pages_from_interrupt() {
    // SAFETY: the set is initialised before it is read, and only this thread's mask changes.
    unsafe {
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGINT);
        libc::pthread_sigmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
    }
}

pub fn describe() -> String {
    use wk::ffi::{webkit_get_major_version, webkit_get_micro_version, webkit_get_minor_version};
    // SAFETY: they return constants.
    let (major, minor, micro) = unsafe {
        (webkit_get_major_version(), webkit_get_minor_version(), webkit_get_micro_version())
    };
    format!("webkitgtk {major}.{minor}.{micro}")
}

/// Queues `work` at once, behind earlier work. It runs as far as its first wait even if the returned
/// future is dropped, and is abandoned there.
pub fn on_main<T, F, W>(work: W) -> impl Future<Output = Result<T, BrowserError>>
where
    T: Send + 'static,
    W: FnOnce() -> F + Send + 'static,
    F: Future<Output = Result<T, BrowserError>> + 'static,
{
    let (mut sender, receiver) = oneshot::channel();
    let mut task = Some(move || async move {
        tokio::select! {
            biased;
            result = work() => drop(sender.send(result)),
            () = sender.closed() => {}
        }
    });
    glib::idle_add_full(glib::Priority::DEFAULT, move || {
        task.take().map(|task| glib::spawn_future_local(task()));
        glib::ControlFlow::Break
    });
    async { receiver.await.unwrap_or(Err(BrowserError::Gone)) }
}

/// The main screen, less its panels.
pub async fn work_area() -> Option<LogicalSize<f64>> {
    let measure = || {
        let display = gdk::Display::default()?;
        let area = display.primary_monitor().or_else(|| display.monitor(0))?.workarea();
        Some(LogicalSize::new(area.width().into(), area.height().into()))
    };
    on_main(async move || Ok(measure())).await.ok()?
}

/// Ends the pages' processes, some of which may be too busy to notice that we have gone, then ours.
pub fn exit(code: u8) {
    drop(on_main::<(), _, _>(async move || {
        contexts().iter().for_each(|context| context.close());
        let _ = std::io::stdout().flush();
        // SAFETY: it has no preconditions. `exit` would run the libraries' destructors under
        // WebKit's own threads, which can crash a program that ends soon after its start.
        unsafe { libc::_exit(code.into()) }
    }));
}

thread_local! {
    /// The open ones, oldest first.
    static CONTEXTS: RefCell<Vec<Rc<Context>>> = RefCell::default();
}

fn contexts() -> Vec<Rc<Context>> {
    CONTEXTS.with_borrow(Vec::clone)
}

fn failed(error: impl ToString) -> BrowserError {
    BrowserError::Backend(error.to_string())
}
