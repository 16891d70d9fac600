//! Tasks that exist already: a file that was written by hand, and a copy from a failed attempt.

use std::fs;

use tiltyard_probe::is_full_test;

use super::editor::{Editor, STEPS, TAKE};
use crate::{
    app::{ADDRESS, App, VERDICT},
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard, skip_unless},
};

const TOML: &str = "ty-text-step textarea";
const DRAFTS: &str = "tr[data-draft]";
const BY_HAND: &str = r#"# For the <b>demo</b>.
sites = ["shop"]
kind = "navigate"
intent = "Show my orders."

[[check]]
url = "/account/orders"

[solution]
steps = [
  { goto = "/cart" }, # A detour.
  { if = { role = "link", name = "My orders" }, do = [
    # The link in the header.
    { click = "link", name = "My order" },
  ] },
]
"#;

#[test]
fn a_file_is_edited_in_the_forms_and_outlives_a_crash_and_a_conflict() {
    if !skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let file = tiltyard.file("orders.toml", BY_HAND);
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    app.go_to("Author");
    app.fill("ty-draft-list [name=file]", &file);
    desktop.press("Return");
    app.see("[name=intent]", "Show my orders.");
    let editor = Editor { app: &app };

    editor.show("Do it");
    app.click(STEPS, "Click the link “My order”");
    app.fill("ty-step-form [name=name]", "My orders");
    desktop.press("Return");
    app.see(STEPS, "Click the link “My orders”");
    editor.press("Move step 1 down");
    app.until(STEPS, |steps| steps.last().is_some_and(|it| it.says("Go to /cart")));
    desktop.press("ctrl+z");
    app.until(STEPS, |steps| steps.first().is_some_and(|it| it.says("Go to /cart")));
    editor.press("Continue");
    app.see(ADDRESS, "/account/orders");
    app.see(TAKE, "Recording");
    app.kill();

    let outside = BY_HAND.replace("the <b>demo</b>", "Thursday");
    fs::write(&file, &outside).unwrap();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    let editor = Editor { app: &app };
    app.go_to("Author");
    app.click(DRAFTS, "In conflict");
    app.see("[aria-label='Your draft'] mark", "<b>demo</b>");
    app.see("[aria-label='The file'] mark", "Thursday");
    assert_eq!(fs::read_to_string(&file).unwrap(), outside);
    editor.press("Replace the file");
    app.see("ty-save-step [role=status]", "The text that it replaced is in");
    assert_eq!(fs::read_to_string(&file).unwrap(), BY_HAND.replace("order\"", "orders\""));

    editor.show("TOML");
    app.click(TOML, "");
    app.see_focus(TOML);
    desktop.press("ctrl+End");
    desktop.type_text("=");
    app.see("ty-problem-list button", "Line 17");
    assert!(!app.see("ty-step-nav button", "Checks").enabled);
    desktop.press("BackSpace");
    app.see("ty-draft-editor header .tag", "Saved");

    a_failed_attempt_leads_to_one_copy(&editor);
}

fn a_failed_attempt_leads_to_one_copy(editor: &Editor) {
    let app = editor.app;
    app.start("shop/join-newsletter.0");
    app.click("ty-answer-form button", "Finish");
    app.see(VERDICT, "Failed");
    app.click(".verdict-card a", "Correct this task");
    app.see("[name=intent]", "Subscribe {{email}}");

    editor.press("Browse to it");
    app.see(TAKE, "Trying");
    app.type_address("/cart");
    app.see_page("art");
    editor.press("Start here");
    app.see("[name=start]", "/cart");
    editor.press("Stop");
    app.see_count(".site-area", 0);
    app.click("ty-draft-editor header a", "All drafts");
    assert!(app.see_count(DRAFTS, 1)[0].says("join-newsletter"));
}
