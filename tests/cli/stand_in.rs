//! A small site that stands in for WebArena's shop, with its login form and REST routes.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    Form, Json, Router,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde_json::{Value, json};

use crate::support::{Served, Tiltyard};

/// It stops when this is dropped.
pub struct StandIn {
    pub url: String,
    state: Shared,
    _runtime: tokio::runtime::Runtime,
}

#[derive(Default)]
struct Data {
    note: String,
    password: String,
    logins: u32,
}

type Shared = Arc<Mutex<Data>>;
type Fields = HashMap<String, String>;

const HOME: &str = r#"<title>Home</title><h1>Welcome</h1>
<a href="/note">Note</a> <button disabled>Pay</button>
<label>Message <input id="message"></label> <label>PIN <input type="password"></label>
<button onclick="for (;;) {}">Hang</button> <button onclick="confirm('Sure?')">Ask</button>"#;

const LATE: &str = r#"<body><script>
setTimeout(() => { document.body.innerHTML = "<p>Here</p>"; }, 600);
</script>"#;

const LOGIN: &str = r#"<form hidden><label>Email <input></label><button>Sign In</button></form>
<form method="post"><label>Email <input name="email"></label>
<label>Password <input name="password" type="password"></label><button>Sign In</button></form>"#;

impl StandIn {
    pub fn start() -> Self {
        let state = Shared::new(Data { password: "Password.123".into(), ..Data::default() }.into());
        let router = Router::new()
            .route("/", get(Html(HOME)))
            .route("/customer/account/login/", get(Html(LOGIN)).post(log_in))
            .route("/wishlist/", get(note))
            .route("/note", get(note).post(save_note))
            .route("/late", get(Html(LATE)))
            .route("/reach", get(reach))
            .route("/down", get((StatusCode::BAD_GATEWAY, "Bad gateway")))
            .route("/sales/order/view/order_id/190/", get(Html("<p id=sku>B07-MUG</p>")))
            .route("/rest/default/V1/integration/admin/token", post(token))
            .route(
                "/rest/V1/orders",
                get(|headers| rest(headers, json!({"items": [{"increment_id": "000000190"}]}))),
            )
            .route("/rest/V1/products/B07-MUG/reviews", get(|headers| rest(headers, reviews())))
            .with_state(state.clone());
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { url, state, _runtime: runtime }
    }

    pub fn attach(&self) -> String {
        format!("--site=shopping={}", self.url)
    }

    pub fn logins(&self) -> u32 {
        self.state.lock().unwrap().logins
    }

    pub fn change_password(&self) {
        self.state.lock().unwrap().password = "changed".into();
    }

    /// Serves one task, number 0, on this site.
    pub fn serve(&self, tiltyard: &Tiltyard, task: Value, flags: &[&str]) -> Served {
        let file = tiltyard.file("tasks.json", task.to_string());
        tiltyard.start(&[&["serve", "--tasks", &file, &self.attach()], flags].concat())
    }
}

/// A WebArena task that is right if the answer includes `42`, and needs no login.
pub fn question() -> Value {
    json!({
        "task_id": 0,
        "sites": ["shopping"],
        "start_url": "__SHOPPING__",
        "intent": "How many are there?",
        "eval": {"eval_types": ["string_match"], "reference_answers": {"must_include": ["42"]}},
    })
}

/// A WebArena task with a login and these page checks: address, locator, exact text.
pub fn page_task(checks: &[(&str, &str, &str)]) -> Value {
    let checks = checks.iter().map(|(url, locator, text)| {
        json!({"url": url, "locator": locator, "required_contents": {"exact_match": text}})
    });
    let mut task = question();
    task["storage_state"] = json!("./.auth/shopping_state.json");
    task["eval"] =
        json!({"eval_types": ["program_html"], "program_html": checks.collect::<Vec<_>>()});
    task
}

async fn log_in(State(state): State<Shared>, Form(form): Form<Fields>) -> Response {
    let mut state = state.lock().unwrap();
    if form["email"] != "emma.lopez@gmail.com" || form["password"] != state.password {
        return Html(LOGIN).into_response();
    }
    state.logins += 1;
    (
        [(header::SET_COOKIE, format!("session={}; Path=/; HttpOnly", state.logins))],
        Redirect::to("/"),
    )
        .into_response()
}

async fn note(State(state): State<Shared>, headers: HeaderMap) -> Response {
    if !headers.contains_key(header::COOKIE) {
        return Redirect::to("/customer/account/login/").into_response();
    }
    let note = &state.lock().unwrap().note;
    Html(format!(
        "<p id=note>{note}</p><form method=post><label>New note <input name=note></label></form>"
    ))
    .into_response()
}

async fn save_note(State(state): State<Shared>, Form(form): Form<Fields>) -> Redirect {
    if form["note"] == "slowly" {
        // Longer than a step waits for its page.
        tokio::time::sleep(std::time::Duration::from_secs(7)).await;
    }
    state.lock().unwrap().note.clone_from(&form["note"]);
    Redirect::to("/note?saved=1")
}

/// A page that has learnt the API's address and token, and tries to start an attempt with them.
async fn reach(Query(api): Query<Fields>) -> Html<String> {
    let (url, token) = (&api["url"], &api["token"]);
    Html(format!(
        r#"<body><script>
        const bridges = ["__TAURI_INTERNALS__", "__TAURI__", "ipc", "webkit"].filter((name) => name in window);
        const post = (options) => fetch("{url}/v1/attempts", {{method: "POST", body: '{{"task":0}}', ...options}});
        Promise.allSettled([post({{mode: "no-cors"}}), post({{headers: {{Authorization: "Bearer {token}"}}}})])
          .then(() => document.body.append("Tried, with " + bridges.length + " bridges"));
        </script>"#
    ))
}

async fn token(Json(account): Json<Value>) -> Result<Json<&'static str>, StatusCode> {
    let is_admin = account == json!({"username": "admin", "password": "admin1234"});
    is_admin.then_some(Json("t0ken")).ok_or(StatusCode::UNAUTHORIZED)
}

async fn rest(headers: HeaderMap, reply: Value) -> Result<Json<Value>, StatusCode> {
    let has_token = headers.get(header::AUTHORIZATION).is_some_and(|value| value == "Bearer t0ken");
    has_token.then_some(Json(reply)).ok_or(StatusCode::UNAUTHORIZED)
}

fn reviews() -> Value {
    json!([
        {"nickname": "First", "ratings": [{"rating_name": "Rating", "percent": 20}]},
        {"nickname": "Latest", "ratings": [{"rating_name": "Rating", "percent": 80}]},
    ])
}
