//! The window, and the webview backend whose tabs appear in it. Without the `desktop` feature this
//! library is empty.
#![cfg(feature = "desktop")]

#[cfg(not(target_os = "linux"))]
compile_error!("the window needs Linux; build with `--no-default-features` for the command line");

mod layout;
#[cfg(target_os = "linux")]
#[path = "linux/mod.rs"]
mod platform;
mod webview;
mod window;

use std::{convert::Infallible, panic::AssertUnwindSafe, sync::Arc};

use tauri::{AppHandle, RunEvent};
use tiltyard_browser::Browser;
use tokio::sync::watch;

/// Runs the toolkit on the calling thread, which must be the main one, and `body` on another. The
/// process then exits with `body`'s code. It returns only if there is no display to run on.
///
/// It sets an environment variable, so call it before any other thread starts.
pub fn run(body: impl FnOnce(Desktop) -> u8 + Send + 'static) -> Result<Infallible, String> {
    platform::start()?;
    let app = tauri::Builder::default()
        .invoke_handler(window::commands())
        .build(tauri::generate_context!())
        .map_err(|error| format!("the desktop could not be started: {error}"))?;
    let desktop = Desktop { app: app.handle().clone(), closed: watch::Sender::new(false) };
    let work = move || {
        let code = std::panic::catch_unwind(AssertUnwindSafe(|| body(desktop))).unwrap_or(PANICKED);
        platform::exit(code);
    };
    let thread = std::thread::Builder::new().name("body".into()).stack_size(MAIN_STACK_BYTES);
    thread.spawn(work).map_err(|error| format!("a thread could not be started: {error}"))?;
    platform::shield_pages_from_interrupt();
    app.run(|_, event| {
        if let RunEvent::ExitRequested { api, .. } = event {
            api.prevent_exit();
        }
    });
    Err("the display went away".into())
}

/// The running toolkit. It has no window until [`Desktop::open_window`].
#[derive(Clone)]
pub struct Desktop {
    app: AppHandle,
    closed: watch::Sender<bool>,
}

impl Desktop {
    /// The window shows the newest open context that is not offscreen. A person can operate one
    /// only if the window was open first.
    pub fn browser(&self) -> Arc<dyn Browser> {
        Arc::new(webview::WebviewBrowser)
    }

    /// Shows the UI at `url`, which is on loopback. The window can load no other origin.
    pub async fn open_window(&self, url: &str) -> Result<(), String> {
        let opened = window::open(&self.app, url, self.closed.clone()).await;
        opened.map_err(|error| format!("the window could not be opened: {error}"))
    }

    /// Says in a dialog why the window cannot open. Resolves when that is dismissed.
    pub async fn show_refusal(&self, cause: &str) {
        window::hide(&self.app);
        platform::show_refusal(cause.to_owned()).await;
    }

    /// Resolves when the person closes the window. Its pages live on until the process exits, so
    /// that evidence can still be read from them.
    pub async fn window_closed(&self) {
        let _ = self.closed.subscribe().wait_for(|closed| *closed).await;
    }
}

/// As for a panic on the main thread.
const PANICKED: u8 = 101;
const MAIN_STACK_BYTES: usize = 8 << 20;
