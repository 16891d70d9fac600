//! The browser's controls and the answer box, on a small attached site whose layout is known.

use axum::{Router, response::Html, routing::get};
use serde_json::json;
use tokio::{net::TcpListener, runtime::Runtime};

use crate::{
    app::{ADDRESS, ANSWER, App, FIND, HISTORY_ROWS, STEPS, VERDICT},
    desktop::Desktop,
    process::wait_for,
    support::Tiltyard,
};

const HOME: &str = r#"<!doctype html><title>Library</title>
<style>body > * { position: absolute; left: 900px; margin: 0; font: 40px/60px sans-serif }</style>
<a style="top: 0" href="/hours">Opening hours</a>
<p style="top: 200px">A Zanzibar word</p>
<button style="top: 400px" onclick="document.title = 'Hello ' + prompt('Your name?', 'guest')">Greet</button>
<button style="top: 640px" onclick="document.title = innerWidth + ' by ' + innerHeight">Measure</button>"#;
const HOURS: &str =
    "<!doctype html><title>Hours</title><p>Monday: open<p>Tuesday: open<p>Sunday: shut";

const HOURS_LINK: (i32, i32) = (950, 30);
const PASSWORD: (i32, i32) = (1020, 230);
const GREET: (i32, i32) = (950, 430);
const MEASURE: (i32, i32) = (950, 670);
const TABS: &str = "ty-tab-strip li";

#[test]
fn a_person_attaches_a_site_and_uses_every_control() {
    let Some(desktop) = Desktop::start() else { return };
    let pages = Router::new().route("/", get(Html(HOME))).route("/hours", get(Html(HOURS)));
    let (_site, url) = serve(pages);
    let tiltyard = Tiltyard::new();
    let first = task_file(&tiltyard, "first.json", "Is the library open?");
    let app = App::open(&desktop, &tiltyard, &["--tasks", &first]);

    open_another_suite(&app, &tiltyard);
    attach_site(&app, &url);
    app.start("7");
    app.see_page("Library");
    app.see(".stage-task .tag", "shared state");

    go_back_and_forward(&app);
    use_the_address_bar(&app, &url);
    find_in_page(&app);
    use_tabs(&app);
    answer_a_prompt(&app);
    the_viewport_stays_fixed(&app);
    copy_into_the_answer(&app);
    the_answer_survives_a_look_elsewhere(&app);

    app.click(ANSWER, "");
    app.see_focus(ANSWER);
    desktop.press("ctrl+Return");
    app.see(VERDICT, "Passed");
    app.see(".verdict-card .tag", "shared state");
    app.go_to("History");
    app.see(HISTORY_ROWS, "shared state");
    let actions = tiltyard.column("SELECT action FROM steps ORDER BY step");
    for recorded in
        ["go_back", "go_forward", "goto", "new_tab", "tab_focus", "close_tab", "accept_dialog"]
    {
        assert!(
            actions.iter().any(|action| action.starts_with(recorded)),
            "{recorded}: {actions:#?}"
        );
    }
    assert_eq!(actions.last().unwrap(), "stop [Zanzibar]");
    assert_eq!(tiltyard.column("SELECT actor FROM attempts"), ["Ada <b>"]);
}

/// The site stops when the runtime is dropped.
pub fn serve(pages: Router) -> (Runtime, String) {
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    runtime.spawn(axum::serve(listener, pages).into_future());
    (runtime, url)
}

pub fn task_file(tiltyard: &Tiltyard, name: &str, intent: &str) -> String {
    let task = json!([{
        "task_id": 7,
        "sites": ["wikipedia"],
        "require_login": false,
        "start_url": "__WIKIPEDIA__",
        "intent": intent,
        "eval": { "eval_types": ["string_match"], "reference_answers": { "exact_match": "Zanzibar" } },
    }]);
    tiltyard.file(name, task.to_string())
}

fn open_another_suite(app: &App, tiltyard: &Tiltyard) {
    let intent = "What is the <i>password</i>?";
    app.click("ty-tasks-page header button", "first.json");
    app.fill("[name=path]", &tiltyard.file("broken.json", "[{"));
    app.desktop.press("Return");
    app.see("dialog ty-problem-note", "broken.json");
    app.fill("[name=path]", &task_file(tiltyard, "second.json", intent));
    app.desktop.press("Return");
    app.see("[data-unavailable]", intent);
}

fn attach_site(app: &App, url: &str) {
    app.click("[data-unavailable] a", "Attach wikipedia");
    app.fill("[name=wikipedia]", url);
    app.desktop.press("Return");
    app.see("ty-preferences-form [role=status]", "Saved");
    app.go_to("History");
    app.see(".empty", "No attempts yet");
    app.desktop.press("ctrl+k");
    app.fill("ty-command-dialog input", "go settings");
    app.desktop.press("Return");
    app.see("h1", "Settings");
    app.fill("[name=person]", "Ada <b>");
    app.desktop.press("Return");
    app.see("ty-preferences-form [role=status]", "Saved");
}

fn go_back_and_forward(app: &App) {
    assert!(!app.see(".toolbar button", "Back").enabled);
    app.click_site(HOURS_LINK, 1);
    app.see_page("Hours");
    app.see(STEPS, "link 'Opening hours'");
    app.click(".toolbar button", "Back");
    app.see_page("Library");
    app.click(".toolbar button", "Forward");
    app.see_page("Hours");
    app.desktop.press("alt+Left");
    app.see_page("Library");
}

fn use_the_address_bar(app: &App, url: &str) {
    // A server of the test's own, which is not one of the task's sites.
    let (_outside, outside_url) = serve(Router::new().route("/", get(Html(HOME))));
    app.type_address(&outside_url);
    app.see(".frame-notice", outside_url.trim_start_matches("http://"));
    assert_eq!(app.see(ADDRESS, "").text, outside_url, "a refused address stays, to be mended");
    app.desktop.press("Escape");
    app.see(ADDRESS, url);

    app.click_site((100, 100), 1);
    app.desktop.press("ctrl+l");
    app.see_focus(ADDRESS);
    app.desktop.type_text("/hours");
    app.desktop.press("Return");
    app.see_page("Hours");
    app.see(ADDRESS, &format!("{url}/hours"));
    app.until(".frame-notice", |notices| notices.iter().all(|notice| notice.text.is_empty()));
}

fn find_in_page(app: &App) {
    let area = app.site_area();
    app.click_site((600, 600), 1);
    app.desktop.press("ctrl+f");
    app.see_focus(FIND);
    app.desktop.type_text("OPEN");
    app.see("ty-find-bar output", "2 matches");
    app.desktop.type_text("ed");
    app.see("ty-find-bar output", "0 matches");
    assert_eq!(app.site_area(), area);
    app.desktop.press("Escape");
    app.see_count(FIND, 0);
}

fn use_tabs(app: &App) {
    app.click_site((600, 600), 1);
    app.desktop.press("ctrl+t");
    app.see_count(TABS, 2);
    app.see_focus(ADDRESS);
    app.desktop.type_text("/");
    app.desktop.press("Return");
    app.see_page("Library");
    app.click(".tab", "Hours");
    app.see_page("Hours");
    app.click_site((600, 600), 1);
    app.desktop.press("ctrl+Tab");
    app.see_page("Library");
    app.click(".tab", "Hours");
    app.see_page("Hours");
    app.click(ANSWER, "");
    app.see_focus(ANSWER);
    app.desktop.press("ctrl+w");
    app.see_count(TABS, 1);
    app.see_page("Library");
}

fn answer_a_prompt(app: &App) {
    app.click_site(GREET, 1);
    app.see("ty-site-dialog", "Your name?");
    app.see("ty-site-dialog input", "guest");
    app.fill("ty-site-dialog input", "Ada");
    app.click("ty-site-dialog button", "OK");
    app.see_page("Hello Ada");
    app.desktop.press("F5");
    app.see_page("Library");
}

fn the_viewport_stays_fixed(app: &App) {
    assert!(app.site_area().width < 1280, "the site is scaled down on this screen");
    app.click_site(MEASURE, 1);
    app.see_page("1280 by 720");
}

fn copy_into_the_answer(app: &App) {
    app.see("ty-live-checks li[data-verdict=fail]", "Not met");
    app.click_site(PASSWORD, 2);
    wait_for("the word to be copied", || {
        app.desktop.press("ctrl+c");
        let copied = app.desktop.clipboard();
        if copied == "Zanzibar" { Ok(()) } else { Err(copied) }
    });
    app.click(ANSWER, "");
    app.see_focus(ANSWER);
    app.desktop.press("ctrl+v");
    app.see(ANSWER, "Zanzibar");
    app.see("ty-live-checks li[data-verdict=pass]", "Met");
}

fn the_answer_survives_a_look_elsewhere(app: &App) {
    app.click("ty-answer-form button", "Give up");
    app.click("ty-answer-form button", "Keep going");
    // The dialog lies in the site's area, so this click reaches it only if the site has made way.
    app.click("ty-stage-panel button", "Keyboard shortcuts");
    app.click("dialog button", "Close");
    app.see_count("dialog", 0);
    app.click("ty-stage-panel .logo", "");
    app.click("ty-tasks-page .row-opener", "password");
    app.see("ty-problem-note", "Another attempt");
    app.click(".on-stage", "Return");
    app.see(ANSWER, "Zanzibar");
    app.wait_for_site();
}
