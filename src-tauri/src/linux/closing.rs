//! Lets the UI store what was typed before the window closes. `ui/shell/closing.js` is the other side.

use std::time::Duration;

use gtk::glib;
use javascriptcore::ValueExt;
use tauri::webview::PlatformWebview;
use webkit2gtk::{self as wk, WebViewExt};

/// A page that hangs must not keep the window open.
const PATIENCE: Duration = Duration::from_secs(10);

/// `then` is told whether to close. It is told no only if the person chose to stay.
pub fn ask_to_close(ui: PlatformWebview, then: impl FnOnce(bool) + 'static) {
    let ui = ui.inner();
    glib::spawn_future_local(async move {
        let is_saved = glib::future_with_timeout(PATIENCE, agrees(&ui, "save")).await;
        then(is_saved.unwrap_or(true) || agrees(&ui, "confirm").await);
    });
}

/// A page that has no such step, as the kiosk has not, agrees.
async fn agrees(ui: &wk::WebView, step: &str) -> bool {
    let body = format!("return await window.tiltyardClosing.{step}();");
    let answer = ui.call_async_javascript_function_future(&body, None, None, None).await;
    answer.map_or(true, |answer| answer.to_boolean())
}
