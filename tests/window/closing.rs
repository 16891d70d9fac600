//! Closing the window loses no typing unasked.

use crate::{
    app::App,
    authoring::editor::Editor,
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard},
};

const ANSWERS: &str = "ty-confirm-dialog .button";

#[test]
fn closing_stores_a_drafts_last_words_and_asks_about_what_is_not_saved() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    Editor::begin(&app, "shop", "Last words");
    app.close();

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Author");
    app.see("tr[data-draft]", "Last words");
    app.go_to("Settings");
    app.fill("[name=person]", "Ada");
    app.see("ty-preferences-form [role=status]", "Not saved yet");
    desktop.press("alt+F4");
    app.see("ty-confirm-dialog p", "Your changes in Settings are not saved");
    app.click(ANSWERS, "Cancel");
    app.see_count(ANSWERS, 0);
    app.see("[name=person]", "Ada");
    app.close_by(|app| {
        desktop.press("alt+F4");
        app.click(ANSWERS, "Close anyway");
    });
}
