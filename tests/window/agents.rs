//! Watching agents in the window.

use reqwest::{Method, blocking::Client};
use serde_json::{Value, json};

use crate::{
    app::{ADDRESS, ANSWER, App, HISTORY_ROWS, STEPS, VERDICT},
    desktop::Desktop,
    first_task,
    process::wait_for,
    support::{FEW_TASKS, Tiltyard, send, text},
    webdriver::http_client,
};

#[test]
fn a_person_watches_the_solution_and_an_outside_agent() {
    let Some(desktop) = Desktop::start() else { return };
    let tiltyard = Tiltyard::new();
    let task = text(&first_task(&tiltyard, "--kind=navigate")["id"]);
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);

    app.search_for(&task);
    app.click("ty-tasks-page tbody button", "Watch the solution");
    app.see(VERDICT, "Passed");
    app.see(".verdict-card .actor", "scripted");
    assert_eq!(tiltyard.column("SELECT actor FROM attempts"), ["solution"]);

    let connection = Connection::copy_from(&app);
    let post = |path: &str, body| connection.post(path, body);
    let attempt = post("/v1/attempts", json!({ "task": task, "actor": "visitor", "watch": true }));
    let steps = format!("/v1/attempts/{}/steps", text(&attempt["id"]));
    app.see(".watching", "visitor");
    app.wait_for_site();
    assert!(!app.see(ADDRESS, "").enabled);
    assert_eq!(app.all(ANSWER), []);

    post(&steps, json!({ "action": "scroll [down]", "reasoning": "There may be <more> below." }));
    app.see(STEPS, "There may be <more> below.");
    let refused = post(&steps, json!({ "action": "click [9]" }));
    app.see("ty-step-feed .step-error", &text(&refused["error"]));

    // The agent goes on while the person looks elsewhere, and the history follows it.
    app.click("ty-stage-panel .logo", "");
    app.go_to("History");
    app.see(HISTORY_ROWS, "Running");
    assert_eq!(post(&steps, json!({ "action": "scroll [up]" }))["error"], Value::Null);
    app.until("ty-history-page tr:first-child td:nth-child(5)", |cells| cells[0].text == "3");
    app.see_focus("ty-history-page [type=search]");
    app.click(".on-stage", "Return");
    app.click(".watching button", "Stop");
    app.see(VERDICT, "Undecided");
    app.see(".explanation", "An onlooker stopped the agent");

    let attempt = post("/v1/attempts", json!({ "task": task, "actor": "quitter", "watch": true }));
    app.see(".watching", "quitter");
    post(&format!("/v1/attempts/{}/steps", text(&attempt["id"])), json!({ "action": "stop [no]" }));
    app.see(".verdict-card", "quitter");
    app.see(VERDICT, "Failed");
}

/// What an outside agent holds.
pub struct Connection {
    url: String,
    token: String,
    client: Client,
}

impl Connection {
    /// Takes the address and the token from the settings page, as a person would.
    pub fn copy_from(app: &App) -> Self {
        app.desktop.press("ctrl+k");
        app.fill("ty-command-dialog input", "connect");
        app.desktop.press("Return");
        let url = app.see("[aria-label=Address] pre", "http").text;
        app.click("[aria-label=Token] button", "Copy");
        let token = wait_for("the token to be copied", || {
            Some(app.desktop.clipboard()).filter(|token| !token.is_empty()).ok_or("nothing".into())
        });
        Self { url, token, client: http_client() }
    }

    pub fn send(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        let request = self.client.request(method, format!("{}{path}", self.url));
        send(request.bearer_auth(&self.token), body)
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let (status, reply) = self.send(Method::POST, path, body);
        assert_eq!(status, 200, "{path}: {reply}");
        reply
    }
}
