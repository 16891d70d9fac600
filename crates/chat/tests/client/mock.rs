//! A scripted model server on loopback. The tests of the client, the judge and the binary share it.
#![allow(dead_code, reason = "each user needs only a part")]

use std::{
    net::TcpListener,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode, Uri},
    response::IntoResponse,
};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

pub struct Mock {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    is_held: watch::Sender<bool>,
    _running: oneshot::Sender<()>,
}

#[derive(Debug, Clone)]
pub struct Received {
    /// How many requests came before it.
    pub index: usize,
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

#[derive(Clone)]
pub struct Canned {
    status: u16,
    headers: HeaderMap,
    body: String,
}

impl Mock {
    pub fn start(script: impl Fn(&Received) -> Canned + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let received = Arc::new(Mutex::new(Vec::new()));
        let (log, script) = (received.clone(), Arc::new(script));
        let (is_held, mut gate) = watch::channel(false);
        let answer = move |uri: Uri, headers: HeaderMap, Json(body): Json<Value>| async move {
            let canned = {
                let mut log = log.lock().unwrap();
                let request = Received { index: log.len(), path: uri.to_string(), headers, body };
                log.push(request.clone());
                script(&request)
            };
            let _ = gate.wait_for(|is_held| !is_held).await;
            (StatusCode::from_u16(canned.status).unwrap(), canned.headers, canned.body)
                .into_response()
        };
        let (running, dropped) = oneshot::channel::<()>();
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
                let _ = dropped.await;
            });
        });
        Self { url, received, is_held, _running: running }
    }

    /// Gives these in order, and then the last again.
    pub fn in_turn(script: Vec<Canned>) -> Self {
        Self::start(move |request| script[request.index.min(script.len() - 1)].clone())
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }

    pub fn count(&self) -> usize {
        self.received.lock().unwrap().len()
    }

    /// While held, it takes requests and answers none.
    pub fn hold(&self, is_held: bool) {
        self.is_held.send_replace(is_held);
    }

    pub async fn until_received(&self, count: usize) {
        for _ in 0..12_000 {
            if self.count() >= count {
                return;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        panic!("only {} of {count} requests came", self.count());
    }
}

impl Received {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// The last message.
    pub fn prompt(&self) -> &str {
        self.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
    }

    /// A whole reply in the API that was called.
    pub fn reply(&self, text: &str) -> Canned {
        Canned::ok(match self.path.ends_with("/messages") {
            true => {
                json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn" })
            }
            false => completion(text, "stop"),
        })
    }

    /// A verdict in the word that one of Tiltyard's prompts asks for.
    pub fn rule(&self, accepts: bool) -> Canned {
        let stems = match accepts {
            true => ["ACCEPTED", "COVERED", "INFORMED", "UPHELD"],
            false => ["REJECTED", "LACKING", "MISLED", "FAULTED"],
        };
        let mut words = self.prompt().rsplit([' ', '\n', ',', '.']);
        let word = words.find(|word| stems.iter().any(|stem| word.starts_with(stem)));
        self.reply(&format!("I compared them.\n{}", word.unwrap()))
    }
}

impl Canned {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: HeaderMap::new(), body: body.to_string() }
    }

    pub fn ok(body: Value) -> Self {
        Self::new(200, body)
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::new(status, json!({ "error": { "message": message } }))
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.insert(name, value.parse().unwrap());
        self
    }
}

pub fn completion(text: &str, finish: &str) -> Value {
    json!({ "choices": [{ "message": { "content": text }, "finish_reason": finish }] })
}

/// An address that refuses connections, for as long as the socket is kept.
pub fn closed_port() -> (String, tokio::net::TcpSocket) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    (format!("http://{}", socket.local_addr().unwrap()), socket)
}
