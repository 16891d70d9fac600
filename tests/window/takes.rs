//! An author's takes: recording, starting over, going on, and the ways that one ends.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    app::{ADDRESS, App},
    authoring::editor::{Editor, STEPS, TAKE},
    desktop::Desktop,
    support::{FEW_TASKS, Tiltyard, text},
};

const MY_ORDERS: (i32, i32) = (1138, 15);
const SEARCH: (i32, i32) = (450, 62);

#[test]
fn a_take_can_be_started_over_and_continued_and_loses_nothing_when_the_window_closes() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    let editor = Editor::begin(&app, "shop", "Look for mugs.");
    editor.next("do the task");
    app.see(TAKE, "Recording");
    app.click_site(MY_ORDERS, 1);
    app.see(STEPS, "My orders");

    editor.press("Record again");
    app.see_count(STEPS, 0);
    editor.press("Bring back the earlier steps");
    app.see(STEPS, "My orders");
    app.see_count(".site-area", 0);

    editor.press("Continue");
    app.see(ADDRESS, "/account/orders");
    app.see(TAKE, "Recording");
    assert_eq!(app.all(STEPS).len(), 1, "what is played is not recorded again");
    app.click_site(SEARCH, 1);
    let before = app.still_pixels(app.site_area());
    desktop.type_text("m");
    app.see_change("the letter", app.site_area(), &before);
    app.close();

    assert_eq!(tiltyard.column("SELECT id FROM attempts"), [""; 0]);
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let get = |path: &str| served.operator(Method::GET, path, Value::Null);
    let draft = format!("/author/drafts/{}", text(&get("/author/drafts")["drafts"][0]["id"]));
    let steps = json!([
        { "click": "link", "name": "My orders" },
        { "fill": "combobox", "name": "Search products", "text": "m" },
    ]);
    assert_eq!(get(&draft)["template"]["solution"]["steps"], steps);
    assert!(get(&format!("{draft}/take")).is_null());
}
