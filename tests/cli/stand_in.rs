//! A small site that stands in for WebArena's shop, with its login form and REST routes, and for
//! the pages of its forum and GitLab that helper functions read.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Form, Json, Router,
    extract::{Query, Request, State},
    http::{HeaderMap, StatusCode, header},
    middleware::{self, Next},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use serde_json::{Value, json};

use crate::support::{Served, Tiltyard, has_webview};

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
    /// Sessions are numbered as logins are, and those up to this one have ended.
    expired: u32,
    one_session: bool,
    broken: bool,
    login_takes: Duration,
}

type Shared = Arc<Mutex<Data>>;
type Fields = HashMap<String, String>;

/// The check that the note, which only a logged-in visitor sees, says `milk`.
pub const NOTE: (&str, &str, &str) =
    ("__SHOPPING__/note", "document.querySelector('#note').outerText", "milk");

const LOGIN_PAGE: &str = "/customer/account/login/";

const HOME: &str = r#"<title>Home</title><h1>Welcome</h1>
<a href="/note">Note</a> <a href="/customer/account/logout/">Sign Out</a> <button disabled>Pay</button>
<label>Message <input id="message"></label> <label>PIN <input type="password"></label>
<button onclick="for (;;) {}">Hang</button> <button onclick="confirm('Sure?')">Ask</button>"#;

const LATE: &str = r#"<body><script>
setTimeout(() => { document.body.innerHTML = "<p>Here</p>"; }, 600);
</script>"#;

/// What it shows at first is not what it settles on.
const CHANGING: &str = r#"<p>Sold out</p><script>
setTimeout(() => { document.querySelector("p").append(", but more is coming"); }, 900);
</script>"#;

/// It keeps more requests going than a browser has connections for.
const ASKING: &str = r#"<p></p><script>
let answered = 0;
const ask = () => fetch(`/pause?${Math.random()}`).then(
  () => { document.querySelector("p").textContent = `Answered ${++answered}`; ask(); },
  () => document.body.append("A request failed"),
);
setTimeout(() => Array.from({ length: 40 }, ask), 700);
</script>"#;

/// It does not show what came of saving.
const QUICK_NOTE: &str = r#"<button
onclick="fetch('/note', {method: 'POST', body: new URLSearchParams({note: 'Milk'})})">Save</button>"#;

const WHERE: &str = r#"<p></p><script>
navigator.geolocation.getCurrentPosition(({ coords }) => {
  document.querySelector("p").append(`${coords.latitude},${coords.longitude}`);
});
</script>"#;

const MEMBERS: &str = r#"<table>
<tr><td data-label="Account"><span class="gl-avatar-labeled-sublabel">@annabel</span>
<td class="col-max-role"><span>Owner</span>
<tr><td data-label="Account"><span class="gl-avatar-labeled-sublabel">@ann</span>
<td class="col-max-role"><span>Guest</span></table>"#;

/// Every valid selector finds an element on it, and all that is read of that element is `found`.
const ANYTHING: &str = r#"<body><script>
const found = () => "found";
const element = new Proxy(() => {}, {
  apply: () => element,
  get(_, key) {
    if (key === "then") return undefined;
    if (key === Symbol.iterator) return () => [element].values();
    if (key === "querySelector" || key === "querySelectorAll") return find;
    return key === Symbol.toPrimitive || key === "toJSON" ? found : element;
  },
});
const find = (selector) => (document.body.matches(selector), element);
document.querySelector = document.querySelectorAll = find;
</script>"#;

const LOGIN: &str = r#"<form hidden><label>Email <input></label><button>Sign In</button></form>
<form method="post"><label>Email <input name="email"></label>
<label>Password <input name="password" type="password"></label><button>Sign In</button></form>"#;

impl StandIn {
    pub fn start() -> Self {
        Self::start_with(Router::new())
    }

    /// With further pages.
    pub fn start_with(more: Router) -> Self {
        let state = Shared::new(Data { password: "Password.123".into(), ..Data::default() }.into());
        let router = Router::new()
            .route("/", get(Html(HOME)))
            .route(LOGIN_PAGE, get(Html(LOGIN)).post(log_in))
            .route("/wishlist/", get(note))
            .route("/note", get(note).post(save_note))
            .route("/news", get(news))
            .route("/framed", get(Html("<h1>Welcome</h1><iframe src=/error></iframe>")))
            .route("/quick", get(Html(QUICK_NOTE)))
            .route("/late", get(Html(LATE)))
            .route("/customer/account/logout/", get(log_out))
            .route("/changing", get(Html(CHANGING)))
            .route("/asking", get(Html(ASKING)))
            .route("/pause", get(|| tokio::time::sleep(Duration::from_millis(100))))
            .route("/where", get(Html(WHERE)))
            .route("/anything", get(Html(ANYTHING)))
            .route("/f/books/12/", get(Html("<h1>A post</h1>")))
            .route("/f/books/12/a-post/comment/3", get(Html("<h1>A comment</h1>")))
            .route("/ann/notes/-/project_members", get(Html(MEMBERS)))
            .route("/error", get((StatusCode::INTERNAL_SERVER_ERROR, Html("<h1>Oops</h1>"))))
            .route("/reach", get(reach))
            .route("/down", get((StatusCode::BAD_GATEWAY, "Bad gateway")))
            .route("/sales/order/view/order_id/190/", get(Html("<p id=sku>B07-MUG</p>")))
            .route("/rest/default/V1/integration/admin/token", post(token))
            .route(
                "/rest/V1/orders",
                get(|headers| rest(headers, json!({"items": [{"increment_id": "000000190"}]}))),
            )
            .route("/rest/V1/products/B07-MUG/reviews", get(|headers| rest(headers, reviews())))
            .route("/rest/V1/products/B08-NEW/reviews", get(|headers| rest(headers, json!([]))))
            .layer(middleware::from_fn_with_state(state.clone(), unless_broken))
            .with_state(state.clone())
            .merge(more);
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

    pub fn expire_sessions(&self) {
        let mut state = self.state.lock().unwrap();
        state.expired = state.logins;
    }

    pub fn slow_down_logins(&self, to: Duration) {
        self.state.lock().unwrap().login_takes = to;
    }

    /// From now on a login ends the earlier ones.
    pub fn allow_one_session(&self) {
        self.state.lock().unwrap().one_session = true;
    }

    /// From now on it answers every request with 500.
    pub fn break_down(&self) {
        self.state.lock().unwrap().broken = true;
    }

    /// Serves one task, number 0, on this site.
    pub fn serve(&self, tiltyard: &Tiltyard, task: Value, flags: &[&str]) -> Served {
        let file = tiltyard.file("tasks.json", task.to_string());
        tiltyard.start(&[&["serve", "--tasks", &file, &self.attach()], flags].concat())
    }
}

/// The backends that can run here.
pub fn browsers() -> impl Iterator<Item = &'static str> {
    std::iter::once("chromium").chain(has_webview().then_some("webview"))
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
    let takes = state.lock().unwrap().login_takes;
    tokio::time::sleep(takes).await;
    let mut state = state.lock().unwrap();
    if form["email"] != "emma.lopez@gmail.com" || form["password"] != state.password {
        return Html(LOGIN).into_response();
    }
    if state.one_session {
        state.expired = state.logins;
    }
    state.logins += 1;
    (
        [(header::SET_COOKIE, format!("session={}; Path=/; HttpOnly", state.logins))],
        Redirect::to("/"),
    )
        .into_response()
}

async fn log_out() -> impl IntoResponse {
    ([(header::SET_COOKIE, "session=0; Path=/")], Redirect::to(LOGIN_PAGE))
}

async fn unless_broken(State(state): State<Shared>, request: Request, next: Next) -> Response {
    if state.lock().unwrap().broken {
        return (StatusCode::INTERNAL_SERVER_ERROR, Html("<h1>Broken</h1>")).into_response();
    }
    next.run(request).await
}

fn is_logged_in(state: &Shared, headers: &HeaderMap) -> bool {
    let cookie = headers.get(header::COOKIE).and_then(|value| value.to_str().ok());
    let session = cookie.and_then(|cookie| cookie.strip_prefix("session=")?.parse::<u32>().ok());
    session > Some(state.lock().unwrap().expired)
}

async fn note(State(state): State<Shared>, headers: HeaderMap) -> Response {
    if !is_logged_in(&state, &headers) {
        return Redirect::to(LOGIN_PAGE).into_response();
    }
    let note = &state.lock().unwrap().note;
    Html(format!(
        "<p id=note>{note}</p><form method=post><label>New note <input name=note></label></form>"
    ))
    .into_response()
}

/// A public page that counts its readers.
async fn news(State(state): State<Shared>, headers: HeaderMap) -> Html<String> {
    let greeting = match is_logged_in(&state, &headers) {
        true => "<h1>Hello, Emma</h1>".to_owned(),
        false => format!("<a href={LOGIN_PAGE}>Sign In</a>"),
    };
    Html(format!("{greeting}<script>fetch('/seen', {{method: 'POST'}})</script>"))
}

async fn save_note(
    State(state): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Redirect {
    if !is_logged_in(&state, &headers) {
        return Redirect::to(LOGIN_PAGE);
    }
    if form["note"] == "slowly" {
        // Longer than a step waits for its page.
        tokio::time::sleep(Duration::from_secs(7)).await;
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
