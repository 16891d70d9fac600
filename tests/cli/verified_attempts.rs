//! Agents attempt WebArena-Verified tasks, and the gateway's log serves as the HAR.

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
    support::{Attempt, Served, Tiltyard, has_webview, text, wait_until},
};

const TYPED_PASSWORD: &str = "open \"sesame\" 77";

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

struct Bench {
    served: Served,
    tiltyard: Tiltyard,
    /// As the browser sees the site.
    url: String,
    contacts_sent: Arc<AtomicU32>,
    _site: StandIn,
}

impl Bench {
    /// Each task is its type, its start page and its network checks, and its id is its position.
    fn start(browser: &str, tasks: &[(&str, &str, Value)]) -> Self {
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

    fn begin(&self, task: usize) -> Attempt<'_> {
        self.served.begin(json!({ "task": task }))
    }

    /// Reports success, and gives the score.
    #[track_caller]
    fn end(&self, attempt: &mut Attempt, task_type: &str, verdict: &str) -> Value {
        let response = json!({"task_type": task_type, "status": "SUCCESS", "retrieved_data": null});
        let reply = attempt.step(&format!("stop [{response}]")).clone();
        let score = self.served.detail(&attempt.id)["score"].clone();
        assert_eq!([&reply["verdict"], &reply["ending"]], [verdict, "answered"], "{score:#}");
        score
    }

    fn evidence(&self, attempt: &Attempt) -> Evidence {
        let store = tiltyard_store::Store::open(&self.tiltyard.data()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let stored = runtime.block_on(store.attempt(text(&attempt.id).parse().unwrap()));
        stored.unwrap().unwrap().end.unwrap().evidence
    }

    fn trace(&self, attempt: &Attempt) -> Vec<TraceEntry> {
        self.evidence(attempt).trace().unwrap().to_vec()
    }

    /// As of the latest step.
    fn live_checks(&self, attempt: &Attempt) -> Vec<String> {
        let id = text(&attempt.id);
        let sql = format!("SELECT checks FROM steps WHERE attempt_id = '{id}' ORDER BY step DESC");
        serde_json::from_str(&self.tiltyard.column(&sql)[0]).unwrap()
    }

    #[track_caller]
    fn assert_not_stored(&self, attempt: &Attempt, secrets: &[&str]) {
        let (log, detail) = (self.tiltyard.requests(&attempt.id), self.served.detail(&attempt.id));
        let stored = format!("{:?} {log:?} {detail}", self.evidence(attempt));
        for secret in secrets {
            assert!(!stored.contains(secret), "`{secret}` was stored");
        }
    }
}

fn task((id, (task_type, start, checks)): (usize, &(&str, &str, Value))) -> Value {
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

fn pages(contacts_sent: Arc<AtomicU32>) -> Router {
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

fn await_text(attempt: &mut Attempt, words: &str) {
    wait_until(words, || {
        attempt.tree().contains(words) || {
            attempt.step("noop(100)");
            false
        }
    });
}

fn checks_of_every_kind() -> Value {
    json!([
        {"expected": {
            "url": "__SHOPPING__/wishlist/add/", "http_method": "POST", "response_status": 302,
            "headers": {"referer": "__SHOPPING__/desk?from=mail"},
            "post_data": {"product": "Tea & milk", "token_color": "gold", "qty": null},
            "response_cookies": {"mage-messages": "^.*tea has been added.*$"},
        }},
        {"ignored_query_params_patterns": ["isAjax"], "expected": {
            "url": "__SHOPPING__/save", "http_method": "POST", "response_status": 201,
            "post_data": {"product[price]": "27.50"},
        }},
        {"expected": {
            "url": "__SHOPPING__/issue.json", "http_method": "PUT",
            "post_data": {"$.issue.assignee_ids[0]": "7"},
        }},
        {"expected": {
            "url": "^.*/totals$", "headers": {"Cookie": "^.*_engine=bicycle.*$"},
            "response_content": {"$.items[0].name": "Tea"},
        }},
        {"expected": {"url": "__SHOPPING__/never", "response_status": -1}},
        {"should_not_exist": true, "expected": {
            "url": "__SHOPPING__/customer/account/login/", "http_method": "POST",
        }},
    ])
}

fn checks_of_an_unsent_form() -> Value {
    json!([
        {"expected": {
            "url": "^http://.*/dummy_bin$", "http_method": "POST", "response_status": -1,
            "post_data": {"form_id": "contact-form", "name": "Emma Lopez", "comment": "A refund, please"},
        }},
        {"should_not_exist": true, "expected": {"url": "__SHOPPING__/contact/post", "http_method": "POST"}},
    ])
}

fn all_that_checks_read_is_traced(bench: &Bench) {
    let mut attempt = bench.begin(0);
    assert_eq!(bench.live_checks(&attempt)[1..], ["fail", "fail", "fail", "fail", "fail", "pass"]);
    attempt.on("textbox 'Code'", &format!("fill('@', '{TYPED_PASSWORD}')"));
    attempt.on("button 'Run'", "click [@]");
    await_text(&mut attempt, "Ran");
    attempt.on("textbox 'Product'", "type [@] [Tea & milk]");
    assert_eq!(bench.live_checks(&attempt)[1..], ["pass"; 6]);
    bench.end(&mut attempt, "MUTATE", "pass");

    let trace = bench.trace(&attempt);
    let paths = trace.iter().map(|entry| entry.url.strip_prefix(&bench.url).unwrap());
    // Those two begin at the same moment.
    let paths: Vec<_> = paths.filter(|path| !["/never", "/pause"].contains(path)).collect();
    let asked = ["/save?isAjax=true", "/issue.json", "/totals", "/wishlist/add/", "/first"];
    assert_eq!((paths[0], &paths[1..]), ("/desk?from=mail", &asked[..]));
    bench.assert_not_stored(&attempt, &["sesame", "c5rf-s3cret", "session=1", "Password.123"]);
}

fn the_last_page_counts_however_it_was_reached(bench: &Bench) {
    let tries: [(&[&str], _); 3] =
        [(&[], "pass"), (&["goto [/second]"], "fail"), (&["goto [/second]", "go_back"], "pass")];
    for (actions, verdict) in tries {
        let mut attempt = bench.begin(1);
        for action in actions {
            assert_eq!(attempt.step(action)["error"], Value::Null);
        }
        bench.end(&mut attempt, "NAVIGATE", verdict);
    }
}

fn an_unsent_form_is_supplied(bench: &Bench) {
    let fill_in = |comment: &str| {
        let mut attempt = bench.begin(2);
        attempt.on("textbox 'Search'", "fill('@', 'mugs')");
        attempt.on("textbox 'Comment'", &format!("fill('@', '{comment}')"));
        attempt.on("textbox 'PIN'", "fill('@', '912')");
        attempt
    };
    let mut attempt = fill_in("A refund,\\nplease");
    assert_eq!(bench.live_checks(&attempt)[1..], ["undecided", "pass"]);
    // The scorer reads a line's end as a space.
    bench.end(&mut attempt, "MUTATE", "pass");
    let form = bench.trace(&attempt).pop().unwrap();
    assert_eq!((form.url, form.status), (format!("{}/dummy_bin", bench.url), -1));
    let fields = "form_id=contact-form&id=5&name=Emma+Lopez&comment=A+refund%2C%0D%0Aplease";
    assert_eq!(form.request_body.unwrap().text, fields);
    assert_eq!(bench.contacts_sent.load(Ordering::SeqCst), 0);

    let mut attempt = fill_in("A refund, please");
    attempt.on("button 'Submit'", "click [@]");
    let score = bench.end(&mut attempt, "MUTATE", "fail");
    assert_eq!([1, 2].map(|at| text(&score["checks"][at]["verdict"])), ["fail", "fail"]);
}

fn the_log_serves_as_the_har(browser: &str) {
    let bench = Bench::start(
        browser,
        &[
            ("mutate", "/desk?from=mail", checks_of_every_kind()),
            ("navigate", "/first", json!([{"expected": {"url": "__SHOPPING__/first"}}])),
            ("mutate", "/contact", checks_of_an_unsent_form()),
        ],
    );
    all_that_checks_read_is_traced(&bench);
    the_last_page_counts_however_it_was_reached(&bench);
    an_unsent_form_is_supplied(&bench);
}

#[test]
fn the_log_serves_as_the_har_on_chromium() {
    the_log_serves_as_the_har("chromium");
}

#[test]
fn the_log_serves_as_the_har_on_the_webview() {
    if has_webview() {
        the_log_serves_as_the_har("webview");
    }
}

#[test]
fn what_the_log_cannot_tell_is_undecided() {
    let code = json!({"url": "__SHOPPING__/issue.json", "http_method": "PUT", "post_data": {"code": "^open.*$"}});
    let tasks = [
        ("mutate", "/desk", json!([{"expected": code}])),
        (
            "mutate",
            "/desk",
            json!([{"ignored_query_params_patterns": [".*"], "expected": {"url": "^.*/second$"}}]),
        ),
    ];
    let bench = Bench::start("chromium", &tasks);
    for (typed, verdict) in [(TYPED_PASSWORD, "undecided"), ("wrong sesame", "fail")] {
        let mut attempt = bench.begin(0);
        attempt.on("textbox 'Code'", &format!("fill('@', '{typed}')"));
        attempt.on("button 'Unlock'", "click [@]");
        let score = bench.end(&mut attempt, "MUTATE", verdict);
        let blames_password = score["cause"].to_string().contains("typed password");
        assert_eq!(blames_password, verdict == "undecided", "{score:#}");
        bench.assert_not_stored(&attempt, &["sesame"]);
    }

    // A server of the test's own, which is not one of the task's sites.
    let outside = StandIn::start();
    let mut attempt = bench.begin(1);
    attempt.step(&format!("goto [/away?to={}/second]", outside.url));
    await_text(&mut attempt, "Asked");
    let score = bench.end(&mut attempt, "MUTATE", "undecided");
    assert!(text(&score["cause"]).contains("refused"), "{score:#}");
}

#[test]
fn an_agent_is_told_the_format_and_may_respond_in_several_lines() {
    let bench = Bench::start("chromium", &[("retrieve", "/first", json!([]))]);
    let found =
        json!({"task_type": "RETRIEVE", "status": "SUCCESS", "retrieved_data": ["c", "a [b]"]});
    let lines = format!("{found:#}");
    for action in [format!("stop [{lines}]"), format!("send_msg_to_user('{lines}')")] {
        let mut attempt = bench.begin(0);
        assert!(text(&attempt.reply["response_format"]).contains("PERMISSION_DENIED_ERROR"));
        let intent = text(&attempt.reply["intent"]);
        assert!(intent.contains("error status") && !intent.contains("N/A"), "{intent}");
        assert_eq!(attempt.step(&action)["verdict"], "pass", "{action}");
        let evidence = bench.evidence(&attempt);
        assert_eq!((evidence.trace(), evidence.answer.as_ref()), (None, Some(&lines)));
    }
}
