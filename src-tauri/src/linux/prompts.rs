//! Whatever WebKit would put in front of a page: dialogs, choosers and menus. A person gets the
//! native ones, except script dialogs. For anyone else none may appear on the screen.

use std::{cell::RefCell, path::PathBuf, ptr::null_mut, rc::Rc};

use gtk::{
    glib::{
        self,
        ffi::{GTRUE, gboolean, gpointer},
        gobject_ffi::{GSignalInvocationHint, GValue, g_signal_add_emission_hook},
        subclass::SignalId,
        translate::IntoGlib,
    },
    prelude::*,
};
use tiltyard_browser::{
    BrowserError,
    driver::{Dialog, DialogKind, Event},
};
use webkit2gtk::{
    self as wk, AuthenticationRequestExt, ColorChooserRequestExt, ContextMenuExt,
    ContextMenuItemExt, FileChooserRequestExt, OptionMenuExt, PermissionRequestExt, WebViewExt,
};

use super::{Tab, failed};

/// Those that wait for an answer.
#[derive(Default)]
pub struct Prompts {
    dialog: RefCell<Option<wk::ScriptDialog>>,
    file_chooser: RefCell<Option<wk::FileChooserRequest>>,
}

impl Prompts {
    pub fn dismiss(&self) {
        self.dialog.take().inspect(wk::ScriptDialog::close);
        self.file_chooser.take().inspect(FileChooserRequestExt::cancel);
    }
}

impl Tab {
    pub fn answer_dialog(&self, accept: bool, text: Option<String>) -> Result<(), BrowserError> {
        let dialog = self.prompts.dialog.take().ok_or_else(|| failed("no dialog is open"))?;
        let Dialog { kind, default_text, .. } = describe(&dialog);
        match kind {
            DialogKind::Confirm | DialogKind::BeforeUnload => dialog.confirm_set_confirmed(accept),
            DialogKind::Prompt if accept => dialog.prompt_set_text(&text.unwrap_or(default_text)),
            DialogKind::Prompt | DialogKind::Alert => {}
        }
        dialog.close();
        Ok(())
    }

    pub fn choose_files(&self, files: &[PathBuf]) -> Result<(), BrowserError> {
        // WebKit reads a percent sign in a path as an escape.
        let paths: Vec<_> =
            files.iter().map(|file| file.to_string_lossy().replace('%', "%25")).collect();
        let chooser =
            self.prompts.file_chooser.take().ok_or_else(|| failed("no file chooser is open"))?;
        if paths.is_empty() {
            chooser.cancel();
        } else {
            chooser.select_files(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        }
        Ok(())
    }

    pub(super) fn intercept_prompts(self: &Rc<Self>) {
        let view = &self.view;
        let hold_dialog = self.handler(|tab, dialog| {
            tab.emit(Event::Dialog(describe(&dialog)));
            tab.prompts.dialog.replace(Some(dialog));
        });
        view.connect_script_dialog(move |_, dialog| handled(|| hold_dialog(dialog.clone())));
        view.connect_print(|_, _| true);
        let has_position = self.context.upgrade().is_some_and(|it| it.spec.geolocation.is_some());
        view.connect_permission_request(move |_, request| {
            let allowed = has_position && request.is::<wk::GeolocationPermissionRequest>();
            handled(|| if allowed { request.allow() } else { request.deny() })
        });

        // Asked each time, since a watched agent's tab can be lent to a person.
        let is_seated = || self.handler(|tab, ()| tab.is_seated());
        let hold_chooser = self.handler(|tab, chooser: wk::FileChooserRequest| {
            !tab.is_seated()
                && handled(|| {
                    tab.emit(Event::FileChooser { multiple: chooser.selects_multiple() });
                    tab.prompts.file_chooser.replace(Some(chooser));
                })
        });
        view.connect_run_file_chooser(move |_, chooser| hold_chooser(chooser.clone()));
        let seated = is_seated();
        view.connect_context_menu(move |_, _, _, _| !seated(()));
        keep_editing_menu(view);
        let seated = is_seated();
        view.connect_show_option_menu(move |_, menu, _, _| !seated(()) && handled(|| menu.close()));
        let seated = is_seated();
        view.connect_run_color_chooser(move |_, it| !seated(()) && handled(|| it.finish()));
        let seated = is_seated();
        view.connect_authenticate(move |_, request| !seated(()) && handled(|| request.cancel()));
    }
}

/// WebKit offers no hook for a field's list of suggestions, and would put it on the real screen even
/// for an offscreen view. So every window that belongs to an offscreen one is hidden as it appears.
pub fn hide_offscreen_popups() {
    unsafe extern "C" fn on_show(
        _: *mut GSignalInvocationHint,
        _: u32,
        arguments: *const GValue,
        _: gpointer,
    ) -> gboolean {
        // SAFETY: a signal's first argument is its emitter, and `Value` wraps `GValue` transparently.
        let shown = unsafe { &*arguments.cast::<glib::Value>() };
        if let Some(window) = shown.get::<gtk::Widget>().ok().and_downcast::<gtk::Window>()
            && window.transient_for().is_some_and(|owner| owner.is::<gtk::OffscreenWindow>())
        {
            window.hide();
        }
        GTRUE
    }
    // A class registers its signals when it is first used.
    let _class = glib::Class::<gtk::Widget>::from_type(gtk::Widget::static_type());
    if let Some(show) = SignalId::lookup("show", gtk::Widget::static_type()) {
        // SAFETY: the hook has the signature that GLib expects, and needs no data.
        unsafe { g_signal_add_emission_hook(show.into_glib(), 0, Some(on_show), null_mut(), None) };
    }
}

/// Strips the context menu of all that would navigate, save or inspect.
pub fn keep_editing_menu(view: &wk::WebView) {
    use wk::ContextMenuAction::{Copy, CopyLinkToClipboard, Cut, Delete, Paste, SelectAll};
    view.connect_context_menu(|_, menu, _, _| {
        for item in menu.items() {
            let action = item.stock_action();
            if !matches!(action, Cut | Copy | CopyLinkToClipboard | Paste | Delete | SelectAll) {
                menu.remove(&item);
            }
        }
        menu.n_items() == 0
    });
}

/// A signal's handler returns true to keep WebKit from showing its own widget.
fn handled(handle: impl FnOnce()) -> bool {
    handle();
    true
}

fn describe(dialog: &wk::ScriptDialog) -> Dialog {
    let kind = match dialog.dialog_type() {
        wk::ScriptDialogType::Confirm => DialogKind::Confirm,
        wk::ScriptDialogType::Prompt => DialogKind::Prompt,
        wk::ScriptDialogType::BeforeUnloadConfirm => DialogKind::BeforeUnload,
        _ => DialogKind::Alert,
    };
    let default_text = (kind == DialogKind::Prompt).then(|| dialog.prompt_get_default_text());
    Dialog {
        kind,
        message: dialog.message().unwrap_or_default().into(),
        default_text: default_text.flatten().unwrap_or_default().into(),
    }
}
