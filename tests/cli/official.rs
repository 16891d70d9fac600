//! WebArena's own task file: loading it, fetching it and scoring answers to it.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Tiltyard, send, text, webarena_file};

const TASKS: &str = "data/test.raw.json";

/// Serves these bytes once, and gives their address.
fn mirror(bytes: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/test.raw.json", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", bytes.len()).unwrap();
        stream.write_all(&bytes).unwrap();
    });
    url
}

#[test]
fn score_agrees_with_every_classic_vector() {
    let (Some(tasks), Some(vectors)) =
        (webarena_file(TASKS), webarena_file("vectors/classic.jsonl"))
    else {
        return;
    };
    let scored = Tiltyard::new().lines(&[
        "score",
        "--tasks",
        &tasks,
        "--answers",
        &vectors,
        "--rules",
        "webarena",
    ]);
    let vectors = fs::read_to_string(vectors).unwrap();
    assert_eq!(scored.len(), vectors.lines().count());
    for (line, scored) in vectors.lines().zip(scored) {
        let vector: Value = serde_json::from_str(line).unwrap();
        assert_eq!(scored["task"], vector["task_id"].to_string());
        assert_eq!(scored["verdict"], if vector["score"] == 1 { "pass" } else { "fail" }, "{line}");
    }
}

#[test]
fn the_official_file_is_fetched_and_loads_whole() {
    let Some(tasks) = webarena_file(TASKS) else { return };
    let tiltyard = Tiltyard::new();
    tiltyard.lines(&["tasks", "fetch", "webarena", "--url", &mirror(fs::read(tasks).unwrap())]);
    let listed = tiltyard.lines(&["tasks", "list", "--tasks", "webarena"]);
    let ids: Vec<String> = listed.iter().map(|task| text(&task["id"])).collect();
    assert_eq!(ids, (0..812).map(|id| id.to_string()).collect::<Vec<_>>());
}

#[test]
fn a_download_with_another_hash_is_not_saved() {
    let tiltyard = Tiltyard::new();
    let ran = tiltyard.run(&["tasks", "fetch", "webarena", "--url", &mirror(b"[]".to_vec())]);
    ran.refused(1, &["not WebArena's official task file", "SHA-256"]);
    tiltyard
        .run(&["tasks", "list", "--tasks", "webarena"])
        .refused(2, &["tiltyard tasks fetch webarena"]);
}

#[test]
fn the_app_opens_the_official_file_and_attaches_its_sites() {
    let Some(tasks) = webarena_file(TASKS) else { return };
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let open = |bytes| {
        send(
            served.as_operator(Method::POST, "/suite/file?name=../mine.json").body(bytes),
            Value::Null,
        )
    };
    assert_eq!(open(fs::read(&tasks).unwrap()).0, 200);
    assert_eq!(open(b"[{}]".to_vec()).0, 400);
    assert_eq!(
        fs::read(tiltyard.data().join("tasks/mine.json")).unwrap(),
        fs::read(&tasks).unwrap()
    );
    assert_eq!(fs::read_dir(tiltyard.data().join("tasks")).unwrap().count(), 1);

    let cards = served.operator(Method::GET, "/tasks", Value::Null);
    assert_eq!(
        (cards.as_array().unwrap().len(), &cards[0]["missing_sites"]),
        (812, &json!(["shopping_admin"]))
    );
    let mut settings = served.operator(Method::GET, "/status", Value::Null)["settings"].clone();
    settings["sites"] = json!({"shopping_admin": "localhost:7780/admin/"});
    served.operator(Method::PUT, "/settings", settings);

    let restarted = tiltyard.start(&["serve", "--tasks", &tasks]);
    assert_eq!(
        restarted.operator(Method::GET, "/tasks", Value::Null)[0]["missing_sites"],
        json!([])
    );
}
