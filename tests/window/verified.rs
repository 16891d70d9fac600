//! A person attempts a WebArena-Verified task, and answers in the form.

use axum::{Router, response::Html, routing::get};
use serde_json::{Value, json};
use tokio::{net::TcpListener, runtime::Runtime};

use crate::{
    app::{App, CHECKS, VERDICT},
    desktop::Desktop,
    support::Tiltyard,
};

const HOME: &str = r#"<!doctype html><title>Library</title>
<a style="position: absolute; inset: 0 0 80%; font: 40px/60px sans-serif" href="/loans">Loans</a>"#;
const LOANS: &str = "<!doctype html><title>Loans</title><p>Card 007: 6 books<p>Card 12: none";
const CHOICE: &str = "ty-response-fields label";
const BUTTON: &str = "ty-answer-form button";
const SENT: &str = "ty-response-fields details code";

#[test]
fn a_person_answers_a_verified_task_in_the_form() {
    let Some(desktop) = Desktop::start() else { return };
    let (_site, attach) = attach_library(HOME, LOANS);
    let tiltyard = Tiltyard::new();
    let loans = json!([{"card": "007", "books": 6}, {"card": "12", "books": null}]);
    let file = tiltyard.file("verified.json", task(&loans).to_string());

    let app = App::open(&desktop, &tiltyard, &["--tasks", &file, &attach]);
    app.start("7");
    app.see_page("Library");
    app.click(BUTTON, "Finish");
    app.see(".response-gap", "Choose what the task asks");
    app.click_site((600, 60), 1);
    app.see(&format!("{CHECKS}[data-verdict=pass]"), "requests");

    app.click(CHOICE, "Find out");
    app.click(CHOICE, "Named fields");
    app.fill("[name=field]", "card");
    for text in ["007", "books", "6"] {
        desktop.press("Return");
        desktop.type_text(text);
    }
    desktop.press("shift+Return");
    desktop.type_text("12");
    app.see_count(".value-kind", 3);
    app.click(".found-items > :last-child .value-kind", "number");
    app.see_count(&format!("{CHECKS}[data-verdict=pass]"), 2);
    app.click("ty-response-fields summary", "");
    app.see(SENT, r#"[{"card":"007","books":6},{"card":"12","books":null}]"#);

    app.click(BUTTON, "This can't be done");
    app.click(CHOICE, "This account isn't allowed to");
    app.see(SENT, r#""PERMISSION_DENIED_ERROR","retrieved_data":null"#);
    app.see(&format!("{CHECKS}[data-verdict=fail]"), "response");
    app.click(BUTTON, "Back");
    app.see_count(&format!("{CHECKS}[data-verdict=pass]"), 2);

    app.click(BUTTON, "Finish");
    app.see(VERDICT, "Passed");
}

/// Serves the two pages while the runtime lives, and gives the flag that attaches them.
pub fn attach_library(home: &'static str, loans: &'static str) -> (Runtime, String) {
    let site = Runtime::new().unwrap();
    let listener = site.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let attach = format!("--site=wikipedia=http://{}", listener.local_addr().unwrap());
    let pages = Router::new().route("/", get(Html(home))).route("/loans", get(Html(loans)));
    site.spawn(axum::serve(listener, pages).into_future());
    (site, attach)
}

fn task(loans: &Value) -> Value {
    let item = json!({"card": {"type": "string"}, "books": {"type": "number"}});
    json!([{
        "task_id": 7, "intent_template_id": 1, "revision": 1,
        "sites": ["wikipedia"], "start_urls": ["__WIKIPEDIA__"],
        "intent": "List the loans, as objects with keys \"card\" and \"books\" (null for none).",
        "eval": [
            {
                "evaluator": "AgentResponseEvaluator",
                "results_schema": {"type": "array", "items": {"type": "object", "properties": item}},
                "expected": {"task_type": "retrieve", "status": "SUCCESS", "retrieved_data": loans},
            },
            {"evaluator": "NetworkEventEvaluator", "expected": {"url": "__WIKIPEDIA__/loans"}},
        ],
    }])
}
