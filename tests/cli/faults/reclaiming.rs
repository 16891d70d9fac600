//! Attempts whose client has gone.

use std::{
    io::{Read, Write},
    net::TcpStream,
    sync::Arc,
    time::Duration,
};

use axum::{Router, response::Html, routing::get};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{command_line, descendants};
use crate::{
    stand_in::{StandIn, question},
    support::{Attempt, Served, Tiltyard, has_webview, text, wait_until},
};

const IDLE: [&str; 2] = ["--limits=none", "--max-idle-seconds=2"];

fn ending(served: &Served, attempt: &Attempt) -> Value {
    served.detail(&attempt.id)["summary"]["ending"].clone()
}

/// Outlasts the idle limit, as the reclaiming of another attempt shows.
fn outlast_the_limit(served: &Served) {
    let forgotten = served.begin(json!({"task": 0, "actor": "forgetful"}));
    wait_until("it is reclaimed", || ending(served, &forgotten) == "interrupted");
}

#[test]
fn a_forgotten_attempt_is_reclaimed_and_its_task_can_be_done_again() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[IDLE[0], IDLE[1], "--max-attempts=1"]);
    let mut forgotten = served.begin(json!({"task": 0}));
    // A step that outlasts the limit is no silence.
    forgotten.step("noop(3000)");
    assert_eq!(forgotten.reply["done"], false);
    wait_until("it is reclaimed", || ending(&served, &forgotten) == "interrupted");
    wait_until("its page is closed", || {
        let is_page = |process| command_line(process).contains("--type=renderer");
        !descendants(served.process.0.id()).into_iter().any(is_page)
    });

    let late = forgotten.step("stop [42]");
    assert_eq!(json!([late["done"], late["verdict"]]), json!([true, "undecided"]));
    assert!(text(&late["error"]).contains("--max-idle-seconds"), "{late}");
    assert_eq!(tiltyard.actions(&forgotten.id), ["noop(3000)"]);
    let score = || {
        let actor = &tiltyard.lines(&["report"])[0]["actors"][0];
        json!([actor["n"], actor["passed"], actor["undecided"]])
    };
    assert_eq!(score(), json!([1, 0, 1]));
    served.begin(json!({"task": 0})).step("stop [42]");
    assert_eq!(score(), json!([1, 1, 0]));
}

#[test]
fn an_attempt_is_not_idle_while_it_is_looked_at_or_has_a_guest() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &IDLE);
    let driven = served.begin(json!({"task": 0, "cdp": true}));
    let guest = connect(&text(&driven.reply["cdp_url"]));
    let mut looked_at = served.begin(json!({"task": 0}));
    let look = || served.agent(Method::GET, &looked_at.path("/observation"), Value::Null).0;
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| outlast_the_limit(&served));
        wait_until("the limit has passed", || look() != 200 || waiting.is_finished());
    });
    assert_eq!(looked_at.step("stop [42]")["verdict"], "pass");
    assert_eq!(ending(&served, &driven), Value::Null);
    drop(guest);
    wait_until("it is reclaimed", || ending(&served, &driven) == "interrupted");
}

/// A guest that says nothing.
fn connect(cdp_url: &str) -> TcpStream {
    let (host, path) = cdp_url["ws://".len()..].split_once('/').unwrap();
    let mut socket = TcpStream::connect(host).unwrap();
    let request = format!(
        "GET /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    );
    socket.write_all(request.as_bytes()).unwrap();
    let mut status = [0; 12];
    socket.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 101");
    socket
}

#[test]
fn an_attempt_is_not_idle_while_a_person_holds_it_up() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let tasks = tiltyard.file("tasks.json", question().to_string());
    let window = tiltyard.start(&["--tasks", &tasks, &site.attach(), IDLE[0], IDLE[1]]);
    let watched = window.begin(json!({"task": 0, "watch": true}));
    let steer = |command: &str| {
        let path = format!("/attempts/{}/steer", text(&watched.id));
        window.operator(Method::POST, &path, json!({ "command": command }));
    };
    for command in ["pause", "take_over"] {
        steer(command);
        outlast_the_limit(&window);
        assert_eq!(ending(&window, &watched), Value::Null, "{command}");
    }
    steer("hand_back");
    wait_until("it is reclaimed", || ending(&window, &watched) == "interrupted");
}

#[test]
fn a_client_that_hangs_up_before_its_attempt_has_begun_leaves_none() {
    let (asked, may_answer) = (Arc::new(watch::Sender::new(false)), watch::Sender::new(false));
    let (tell, wait) = (asked.clone(), may_answer.subscribe());
    let slow = async move || {
        tell.send_replace(true);
        wait.clone().wait_for(|may| *may).await.ok();
        Html("<h1>At last</h1>")
    };
    let (tiltyard, site) =
        (Tiltyard::new(), StandIn::start_with(Router::new().route("/slow", get(slow))));
    let mut task = question();
    task["start_url"] = json!("__SHOPPING__/slow");
    let served = site.serve(&tiltyard, task, &["--limits=none", "--max-attempts=1"]);

    let (host, token) = (&served.url["http://".len()..], &served.token);
    let mut client = TcpStream::connect(host).unwrap();
    let request = format!(
        "POST /v1/attempts HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n\
         Content-Length: 10\r\n\r\n{{\"task\":0}}"
    );
    client.write_all(request.as_bytes()).unwrap();
    wait_until("its page is asked for", || *asked.borrow());
    client.shutdown(std::net::Shutdown::Write).unwrap();
    client.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    assert_eq!(client.read(&mut [0]).unwrap(), 0, "the server closes its side too");
    may_answer.send_replace(true);

    let mut second = Value::Null;
    wait_until("its place is free", || {
        second = served.agent(Method::POST, "/v1/attempts", json!({"task": 0})).1;
        second["id"].is_string()
    });
    assert_eq!(tiltyard.column("SELECT id FROM attempts"), [text(&second["id"])]);
    assert_eq!(tiltyard.column("SELECT task_id FROM slots"), ["0"]);
}
