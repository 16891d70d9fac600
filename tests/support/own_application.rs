//! A small application that runs by itself, with a login and a style sheet on another host.
#![allow(dead_code, reason = "each user needs only a part")]

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use axum::{
    Form, Router,
    http::{HeaderMap, header},
    response::{Html, IntoResponse, Redirect},
    routing::get,
};

pub const PASSWORD: &str = "low tide & 7";

/// It stops when this is dropped.
pub struct OwnApplication {
    pub url: String,
    /// The origin of its style sheet.
    pub assets: String,
    asset_requests: Arc<AtomicUsize>,
    _runtime: tokio::runtime::Runtime,
}

impl OwnApplication {
    pub fn start() -> Self {
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let serve = |router: Router| {
            let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            runtime.spawn(axum::serve(listener, router).into_future());
            url
        };
        let asset_requests = Arc::new(AtomicUsize::new(0));
        let count = asset_requests.clone();
        let assets = serve(Router::new().fallback(async move || {
            count.fetch_add(1, Ordering::SeqCst);
            ([(header::CONTENT_TYPE, "text/css")], "h1 { color: teal }")
        }));
        let head = format!(
            "<!doctype html><title>Logbook</title><link rel=stylesheet href={assets}/a.css>"
        );
        let form = format!(
            "{head}<h1>Logbook</h1><form method=post><label>Skipper <input name=who autofocus></label>\
             <input type=password name=word><button>Come aboard</button></form>"
        );
        let home = async move |headers: HeaderMap| match headers.get(header::COOKIE) {
            Some(cookie) if cookie == "who=ann" => {
                Html(format!("{head}<h1>Ahoy, ann</h1><p>Berth: Osprey</p>")).into_response()
            }
            _ => Redirect::to("/in").into_response(),
        };
        let log_in = async |Form(sent): Form<HashMap<String, String>>| {
            let is_right = sent["who"] == "ann" && sent["word"] == PASSWORD;
            ([(header::SET_COOKIE, if is_right { "who=ann" } else { "who=" })], Redirect::to("/"))
        };
        let pages = Router::new().route("/", get(home)).route("/in", get(Html(form)).post(log_in));
        Self { url: serve(pages), assets, asset_requests, _runtime: runtime }
    }

    pub fn asset_requests(&self) -> usize {
        self.asset_requests.load(Ordering::SeqCst)
    }
}

/// For the site `logbook`. Only one who is logged in can do it.
pub const BERTH_TASK: &str = r#"sites = ["logbook"]
kind = "find"
intent = "Which berth is mine?"
check = { answer = "text", value = "Osprey" }
solution.steps = [{ read = "page", regex = 'Berth: (\w+)', into = "berth" }, { answer = "{{berth}}" }]
"#;

/// The files under `folder` that hold `text`.
pub fn files_with(folder: &std::path::Path, text: &str) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| match std::fs::read(&path) {
        Ok(bytes) => Vec::from_iter(String::from_utf8_lossy(&bytes).contains(text).then_some(path)),
        Err(_) => files_with(&path, text),
    });
    found.collect()
}
