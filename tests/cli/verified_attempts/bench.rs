//! A stand-in shop with pages that make every kind of request, and Verified tasks on it.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use axum::{
    Json, Router,
    body::Bytes,
    http::{StatusCode, header},
    response::Html,
    routing::{get, post, put},
};
use serde_json::{Value, json};
use tiltyard_model::{Evidence, TraceEntry};

use crate::{
    stand_in::StandIn,
    support::{Attempt, Served, Tiltyard, text},
};

const DESK: &str = r#"<form method="post" action="/wishlist/add/">
<input type="hidden" name="form_key" value="c5rf-s3cret">
<input type="hidden" name="token_color" value="gold">
<label>Product <input name="product"></label> <button>Add</button></form>
<label>Code <input id="code" type="password"></label>
<button onclick="run()">Run</button> <button onclick="unlock()">Unlock</button>
<script>
const send = (url, method, data) =>
  fetch(url, {method, headers: {"Content-Type": "application/json"}, body: JSON.stringify(data)});
const unlock = () => send("/issue.json", "PUT", {code: code.value});
async function run() {
  const large = new FormData();
  large.append("filler", "x".repeat(300000));
  large.append("product[price]", "27.50");
  await fetch("/save?isAjax=true", {method: "POST", body: large});
  await send("/issue.json", "PUT", {issue: {assignee_ids: [7]}, code: code.value});
  document.cookie = "_engine=bicycle";
  await (await fetch("/totals")).text();
  const impatient = new AbortController();
  fetch("/never", {signal: impatient.signal}).catch(() => {});
  await fetch("/pause");
  impatient.abort();
  document.body.append("Ran");
}
</script>"#;

const CONTACT: &str = r#"<form id="search"><label>Search <input name="q"></label></form>
<form id="contact-form" method="post" action="/contact/post">
<input name="id" type="hidden" value="5"> <input name="name" value="Emma Lopez">
<input name="off" value="1" disabled> <input name="news" type="checkbox">
<label>Comment <textarea name="comment"></textarea></label>
<label>PIN <input name="digits" type="password"></label> <button>Submit</button></form>
<form id="newsletter"><input name="email"></form>"#;

const AWAY: &str = r#"<body><script>
fetch(new URLSearchParams(location.search).get("to"), {mode: "no-cors"})
  .finally(() => document.body.append("Asked"));
</script>"#;

pub struct Bench {
    served: Served,
    tiltyard: Tiltyard,
    /// As the browser sees the site.
    pub url: String,
    pub contacts_sent: Arc<AtomicU32>,
    _site: StandIn,
}

impl Bench {
    /// Each task is its type, its start page and its network checks, and its id is its position.
    pub fn start(browser: &str, tasks: &[(&str, &str, Value)]) -> Self {
        let contacts_sent = Arc::new(AtomicU32::new(0));
        let site = StandIn::start_with(pages(contacts_sent.clone()));
        let (tiltyard, url) = (Tiltyard::new(), site.url.replace("127.0.0.1", "localhost"));
        let tasks = Value::from_iter(tasks.iter().enumerate().map(task));
        let file = tiltyard.file("verified.json", tasks.to_string());
        let attach = format!("--site=shopping={url}");
        let flags = ["--browser", browser, "--limits=none", "--tell-impossible"];
        let served = tiltyard.start(&[&["serve", "--tasks", &file, &attach], &flags[..]].concat());
        Self { served, tiltyard, url, contacts_sent, _site: site }
    }

    pub fn begin(&self, task: usize) -> Attempt<'_> {
        self.served.begin(json!({ "task": task }))
    }

    /// Reports success, and gives the score.
    #[track_caller]
    pub fn end(&self, attempt: &mut Attempt, task_type: &str, verdict: &str) -> Value {
        let response = json!({"task_type": task_type, "status": "SUCCESS", "retrieved_data": null});
        let reply = attempt.step(&format!("stop [{response}]")).clone();
        let score = self.served.detail(&attempt.id)["score"].clone();
        assert_eq!([&reply["verdict"], &reply["ending"]], [verdict, "answered"], "{score:#}");
        score
    }

    pub fn evidence(&self, attempt: &Attempt) -> Evidence {
        let store = tiltyard_store::Store::open(&self.tiltyard.data()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let stored = runtime.block_on(store.attempt(text(&attempt.id).parse().unwrap()));
        stored.unwrap().unwrap().end.unwrap().evidence
    }

    pub fn trace(&self, attempt: &Attempt) -> Vec<TraceEntry> {
        self.evidence(attempt).trace().unwrap().to_vec()
    }

    /// As of the latest step.
    pub fn live_checks(&self, attempt: &Attempt) -> Vec<String> {
        let id = text(&attempt.id);
        let sql = format!("SELECT checks FROM steps WHERE attempt_id = '{id}' ORDER BY step DESC");
        serde_json::from_str(&self.tiltyard.column(&sql)[0]).unwrap()
    }

    #[track_caller]
    pub fn assert_not_stored(&self, attempt: &Attempt, secrets: &[&str]) {
        let (log, detail) = (self.tiltyard.requests(&attempt.id), self.served.detail(&attempt.id));
        let stored = format!("{:?} {log:?} {detail}", self.evidence(attempt));
        for secret in secrets {
            assert!(!stored.contains(secret), "`{secret}` was stored");
        }
    }
}

pub fn task((id, (task_type, start, checks)): (usize, &(&str, &str, Value))) -> Value {
    let (data, schema) = match *task_type {
        "retrieve" => {
            (json!(["a [b]", "c"]), json!({"type": "array", "items": {"type": "string"}}))
        }
        _ => (Value::Null, json!({"type": "null"})),
    };
    let mut eval = vec![json!({
        "evaluator": "AgentResponseEvaluator",
        "results_schema": schema,
        "expected": {"task_type": task_type, "status": "SUCCESS", "retrieved_data": data},
    })];
    for mut check in checks.as_array().unwrap().clone() {
        check["evaluator"] = json!("NetworkEventEvaluator");
        eval.push(check);
    }
    json!({
        "task_id": id, "intent_template_id": id, "revision": 1, "sites": ["shopping"],
        "start_urls": [format!("__SHOPPING__{start}")], "intent": "Do it.", "eval": eval,
    })
}

pub fn pages(contacts_sent: Arc<AtomicU32>) -> Router {
    let cached = |page| get(([(header::CACHE_CONTROL, "max-age=600")], Html(page)));
    let added = [
        (header::LOCATION, "/first"),
        (header::SET_COOKIE, "mage-messages=%5B%22Tea%20has%20been%20added%22%5D; Path=/"),
    ];
    let totals = json!({"filler": "x".repeat(70_000), "items": [{"name": "Tea"}]});
    let contact = move || async move { contacts_sent.fetch_add(1, Ordering::SeqCst).to_string() };
    Router::new()
        .route("/desk", get(Html(DESK)))
        .route("/wishlist/add/", post(move |_: Bytes| async move { (StatusCode::FOUND, added) }))
        .route("/save", post(async |_: Bytes| StatusCode::CREATED))
        .route("/issue.json", put(async |body: Bytes| body))
        .route("/totals", get(Json(totals)))
        .route("/never", get(std::future::pending::<()>))
        .route("/first", cached("<img src=/logo.png><a href=/second>Second</a>"))
        .route("/second", cached("<h1>Second</h1>"))
        .route("/away", get(Html(AWAY)))
        .route("/contact", get(Html(CONTACT)))
        .route("/contact/post", post(contact))
}
