//! Checks are proposed from the rows of a site whose pack says only which database it has.

use std::fs;

use tiltyard_probe::is_full_test;

use super::{
    CARDS,
    editor::{Editor, STEPS, TAKE},
    verdicts,
};
use crate::{
    app::App,
    desktop::Desktop,
    docker::Guestbook,
    mediawiki::scope_for_mediawiki,
    site_row::SiteRow,
    support::{FEW_TASKS, Tiltyard, skip_unless},
};

const MESSAGE: &str = "It's a fine day";

#[test]
fn a_check_is_proposed_from_sqlite() {
    author_an_entry(Guestbook::with_database);
}

#[test]
fn a_check_is_proposed_from_postgresql() {
    author_an_entry(|book| Some(book.with_postgresql()));
}

fn author_an_entry(with_database: fn(Guestbook) -> Option<Guestbook>) {
    if !skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let Some(scope) = scope_for_mediawiki() else { return };
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::in_scope(scope.name());
    let Some(book) = with_database(Guestbook::copy_into(&tiltyard.data().join("packs"))) else {
        return;
    };
    // With no queries of the pack's own, only the rows can tell.
    let pack = book.folder.join("pack.toml");
    let whole = fs::read_to_string(&pack).unwrap();
    fs::write(&pack, whole.split("[query.").next().unwrap()).unwrap();
    book.edit("fingerprint = \"fingerprint\"\n", "");
    fs::remove_dir_all(book.folder.join("tasks")).unwrap();

    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Sites");
    let row = SiteRow { app: &app, pack: "guestbook" };
    row.work("Start Guestbook", "Running");
    row.work("Stop Guestbook", "Prepared");

    let intent = format!("Sign the guestbook with \"{MESSAGE}\".");
    let editor = Editor::begin(&app, "guestbook", &intent);
    editor.next("do the task");
    app.see(TAKE, "Recording");
    app.type_address("/sign/");
    app.see(STEPS, "Go to /sign/");
    app.click_site_text("Message");
    // Keys can overtake a click. The caret blinks once the field has the focus.
    let before = app.still_pixels(app.site_area());
    app.see_change("the caret", app.site_area(), &before);
    desktop.type_text(MESSAGE);
    desktop.press("Tab");
    desktop.press("Return");
    app.see_page("Welcome");

    editor.next("pick the checks");
    app.see("[aria-label='Recommended checks']", MESSAGE);
    editor.press("Add recommended");
    app.see(&format!("{CARDS} [data-value=fresh]"), "Not met");
    editor.press("Stop");
    app.see_count(".site-area", 0);
    editor.show("Prove");
    editor.prove();
    editor.next("save it");
    let file = editor.save();
    app.close();

    let toml = Vec::from_iter(fs::read_to_string(&file).unwrap().split_whitespace()).join(" ");
    // It ends there, with no id and no time.
    let chosen = r#"WHERE e.author = 'ada' AND e.message = 'It''s a fine day' """"#;
    assert!(toml.contains(chosen) && toml.contains("guestbook/entries-added"), "{toml}");
    assert_eq!(verdicts(&tiltyard, &file, "solution"), ["pass"]);
    assert_eq!(verdicts(&tiltyard, &file, "noop"), ["fail"]);
}
