//! Says why the window cannot open, to a person who has no terminal to read it in.

use gtk::{ButtonsType, DialogFlags, MessageDialog, MessageType, ResponseType, gdk, prelude::*};

use super::on_main;

const HEADLINE: &str = "Tiltyard could not start";
const COPY: ResponseType = ResponseType::Other(0);

/// Resolves when it is dismissed.
pub async fn show_refusal(cause: String) {
    let shown = on_main(async move || {
        let (flags, kind) = (DialogFlags::empty(), MessageType::Error);
        let dialog =
            MessageDialog::new(gtk::Window::NONE, flags, kind, ButtonsType::None, HEADLINE);
        dialog.set_secondary_text(Some(&cause));
        dialog.set_title("Tiltyard");
        // With no parent, nothing else would lead back to it.
        dialog.set_skip_taskbar_hint(false);
        dialog.add_buttons(&[("_Copy", COPY), ("C_lose", ResponseType::Close)]);
        dialog.set_default_response(ResponseType::Close);
        while dialog.run_future().await == COPY {
            gtk::Clipboard::get(&gdk::SELECTION_CLIPBOARD).set_text(&cause);
        }
        Ok(())
    });
    let _ = shown.await;
}
