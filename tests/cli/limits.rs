//! The limits on requests, flags and pages, just inside them and just past them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpStream,
    time::Instant,
};

use axum::{Router, response::Html, routing::get};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, question},
    support::{PATIENCE, Served, Tiltyard, skip_unless, text, wait_until},
};

const MEGABYTE: usize = 1 << 20;

fn serve(tiltyard: &Tiltyard) -> Served {
    tiltyard.start(&["serve", "--tasks", &tiltyard.file("tasks.json", question().to_string())])
}

#[track_caller]
fn assert_refused((status, reply): (u16, Value), wanted: u16, cause: &str) {
    assert!(
        status == wanted && text(&reply["error"]["message"]).contains(cause),
        "{status} {reply}"
    );
}

/// A connection, and the head of a request whose body has two bytes.
fn post(served: &Served, path: &str, more_headers: &str) -> (TcpStream, String) {
    let host = served.url.trim_start_matches("http://");
    let stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {}\r\n\
         Content-Length: 2\r\n{more_headers}\r\n",
        served.token
    );
    (stream, head)
}

/// A lookup that the server has begun on, and whose body it waits for.
fn unfinished_lookup(served: &Served, path: &str) -> TcpStream {
    let (mut stream, head) = post(served, path, "Expect: 100-continue\r\n");
    stream.write_all(head.as_bytes()).unwrap();
    let status = BufReader::new(&stream).lines().next().unwrap().unwrap();
    assert_eq!(status, "HTTP/1.1 100 Continue");
    stream
}

#[test]
fn a_body_has_a_limit_that_its_refusal_names() {
    let tiltyard = Tiltyard::new();
    let served = serve(&tiltyard);
    let reply = |request: reqwest::blocking::RequestBuilder, body: &str, bytes: usize| {
        let reply = request.body(body.to_owned() + &" ".repeat(bytes - body.len())).send().unwrap();
        (reply.status().as_u16(), reply.json().unwrap())
    };
    let run = |bytes| {
        let request = served.client.post(format!("{}/v1/runs", served.url));
        reply(request.bearer_auth(&served.token), r#"{"actor": "a"}"#, bytes)
    };
    assert_eq!(run(2 * MEGABYTE).0, 200);
    assert_refused(run(2 * MEGABYTE + 1), 413, "may have 2 MB");

    let upload =
        |bytes| reply(served.as_operator(Method::POST, "/imports/file?name=a"), "PAR1", bytes);
    assert_refused(upload(64 * MEGABYTE), 400, "Parquet");
    assert_refused(upload(64 * MEGABYTE + 1), 413, "may have 64 MB");
}

#[test]
fn requests_that_pile_up_on_an_attempt_are_refused() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let attempt = served.begin(json!({"task": 0}));
    let path = attempt.path("/lookups");
    let look_up = || served.agent(Method::POST, &path, json!({"read": "text"}));
    let mut waiting = Vec::from_iter((0..255).map(|_| unfinished_lookup(&served, &path)));
    assert_eq!(look_up().0, 200);
    waiting.push(unfinished_lookup(&served, &path));
    assert_refused(look_up(), 429, "256 requests under way");

    waiting.pop();
    wait_until("a request that was broken off gives up its place", || look_up().0 == 200);
    waiting.push(unfinished_lookup(&served, &path));
    assert_eq!(served.agent(Method::DELETE, &attempt.path(""), Value::Null).0, 200);
}

#[test]
fn a_loop_that_begins_runs_is_refused() {
    if !tiltyard_probe::is_full_test() {
        return;
    }
    let tiltyard = Tiltyard::new();
    let served = serve(&tiltyard);
    // They name no actor and are sent without waiting, so that they take about a second.
    let began = Instant::now();
    let (stream, request) = post(&served, "/v1/runs", "");
    let (mut sender, requests) = (stream.try_clone().unwrap(), (request + "{}").repeat(3001));
    std::thread::spawn(move || sender.write_all(requests.as_bytes()));
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let statuses = lines.filter_map(|line| Some(line.split_once("HTTP/1.1 ")?.1[..3].to_owned()));
    let statuses = Vec::from_iter(statuses.take(3001));
    if skip_unless(began.elapsed().as_secs() < 60, "the machine is too busy to reach the rate") {
        assert_eq!(statuses.iter().position(|status| status == "429"), Some(3000));
    }
}

#[test]
fn neither_a_page_nor_an_agent_opens_tabs_without_end() {
    if !tiltyard_probe::is_full_test() {
        return;
    }
    let page = "<button onclick='for (let n = 0; n < 3; n++) window.open()'>Open</button>";
    let site = StandIn::start_with(Router::new().route("/tabs", get(Html(page))));
    let tiltyard = Tiltyard::new();
    let served = site.serve(&tiltyard, question(), &["--limits=none"]);
    let mut attempt = served.begin(json!({"task": 0}));
    attempt.step(&format!("goto [{}/tabs]", site.url));
    let tabs = |observation: &Value| observation["tabs"].as_array().map_or(0, Vec::len);
    // A few at a time, since on a slow machine a script that opens them all counts as hung.
    for _ in 0..35 {
        attempt.on("button 'Open'", "click [@]");
    }
    let refused = attempt.step("new_tab");
    assert!(text(&refused["error"]).contains("100 tabs are open"), "{}", refused["error"]);
    assert_eq!(tabs(&refused["observation"]), 100);
    attempt.step("close_tab");
    assert_eq!(tabs(&attempt.step("new_tab")["observation"]), 100);
}

#[test]
fn flags_and_settings_have_limits() {
    let tiltyard = Tiltyard::new();
    for (flag, most) in [("--jobs", 64), ("--repeats", 1000), ("--pool", 64)] {
        let run = |count: u32| {
            tiltyard.run(&[
                "run",
                "--agent=noop",
                "--tasks=absent.json",
                &format!("{flag}={count}"),
            ])
        };
        run(most).refused(2, &["absent.json"]);
        run(most + 1).refused(2, &[flag, &format!("..={most}")]);
    }
    let tasks = tiltyard.file("tasks.json", question().to_string());
    let list = |settings_bytes| {
        fs::create_dir_all(tiltyard.data()).unwrap();
        fs::write(tiltyard.data().join("settings.toml"), " ".repeat(settings_bytes)).unwrap();
        tiltyard.run(&["tasks", "list", "--tasks", &tasks])
    };
    assert_eq!(list(MEGABYTE).lines.len(), 1);
    list(MEGABYTE + 1).refused(2, &["settings.toml", "larger than 1 MB"]);
}
