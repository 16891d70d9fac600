//! An official task with a wrong reference is opened, tried, corrected and proven.

use std::fs;

use serde_json::json;
use tiltyard_probe::is_full_test;

use super::{
    CARDS,
    editor::{Editor, STEPS, TAKE},
};
use crate::{
    app::App,
    desktop::Desktop,
    support::{Tiltyard, skip_unless},
    verified::attach_library,
};

const HOME: &str = r#"<!doctype html><title>Library</title><img src="http://cdn.invalid/a.png">
<a style="position: absolute; inset: 0 0 80%; font: 40px/60px sans-serif" href="/loans">Loans</a>"#;
const LOANS: &str = r#"<!doctype html><title>Loans</title><main><h1>Books on loan</h1>
<p style="position: absolute; top: 300px; left: 0; margin: 0; font: 80px/100px sans-serif">42"#;

#[test]
fn an_official_task_is_tried_and_saved_as_a_corrected_copy() {
    if !skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        return;
    }
    let Some(desktop) = Desktop::start() else { return };
    let (_site, attach) = attach_library(HOME, LOANS);
    let tiltyard = Tiltyard::new();
    let task = json!({
        "task_id": 7, "sites": ["wikipedia"], "start_url": "__WIKIPEDIA__",
        "intent": "How many books are on loan?",
        "eval": {"eval_types": ["string_match"], "reference_answers": {"must_include": ["41"]}},
    });
    let original = tiltyard.file("tasks.json", task.to_string());

    let app = App::open(&desktop, &tiltyard, &["--tasks", &original, &attach]);
    let editor = Editor { app: &app };
    app.search_for("7");
    app.click("ty-tasks-page tbody a", "Edit a copy");
    app.see("[name=intent]", "How many books are on loan?");
    editor.next("do the task");
    editor.press("Record");
    app.see(TAKE, "Recording");
    app.click_site((600, 60), 1);
    app.see(STEPS, "Click the link “Loans”");
    app.see("ty-refused-hosts summary", "Refused: 1 other host");

    editor.next("pick the checks");
    app.see(CARDS, "41");
    app.click_site_and_see_it((40, 350), 2);
    editor.press("Use selected text");
    editor.press("The answer is “42”");
    app.until(CARDS, |cards| cards.len() == 1 && cards[0].says("42"));
    editor.press("Stop");
    app.see_count(".site-area", 0);
    editor.show("Prove");
    editor.prove();
    editor.next("save it");
    let copy = editor.save();
    app.close();

    assert_eq!(fs::read_to_string(original).unwrap(), task.to_string());
    assert!(!fs::read_to_string(&copy).unwrap().contains("41"));
    let run = ["run", "--agent=solution", "--tasks", copy.to_str().unwrap(), &attach];
    assert_eq!(tiltyard.lines(&run)[0]["verdict"], "pass");
}
