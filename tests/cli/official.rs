//! The official task files: loading them, fetching them and scoring answers to WebArena's.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Tiltyard, send, text, webarena_file};

const TASKS: &str = "data/test.raw.json";

/// Serves these files by their paths, and gives the address of the first.
fn mirror(files: Vec<(&'static str, Vec<u8>)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}{}", listener.local_addr().unwrap(), files[0].0);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let file = files.iter().find(|(path, _)| head[0].split(' ').nth(1) == Some(path));
            let (status, bytes) = file.map_or(("404 Not Found", &[][..]), |it| ("200 OK", &it.1));
            let length = format!("Content-Length: {}", bytes.len());
            write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n{length}\r\n\r\n").unwrap();
            stream.write_all(bytes).unwrap();
        }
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
    let url = mirror(vec![("/test.raw.json", fs::read(tasks).unwrap())]);
    tiltyard.lines(&["tasks", "fetch", "webarena", "--url", &url]);
    let listed = tiltyard.lines(&["tasks", "list", "--tasks", "webarena"]);
    let ids: Vec<String> = listed.iter().map(|task| text(&task["id"])).collect();
    assert_eq!(ids, (0..812).map(|id| id.to_string()).collect::<Vec<_>>());
}

#[test]
fn verified_is_fetched_with_its_hard_subset() {
    let (Some(tasks), Some(hard)) = (
        webarena_file("data/webarena-verified.json"),
        webarena_file("data/webarena-verified-hard.json"),
    ) else {
        return;
    };
    let (tasks, hard) = (fs::read(tasks).unwrap(), fs::read(hard).unwrap());
    for place in ["/subsets/webarena-verified-hard.json", "/webarena-verified-hard.json"] {
        let tiltyard = Tiltyard::new();
        let fetch = |hard: &[u8]| {
            let url = mirror(vec![("/tasks.json", tasks.clone()), (place, hard.to_vec())]);
            tiltyard.run(&["tasks", "fetch", "webarena-verified", "--url", &url])
        };
        fetch(b"{}").refused(1, &["only the hard subset"]);
        let ran = fetch(&hard);
        assert!(ran.code == 0 && ran.stderr.contains("El hattami"), "{ran:#?}");

        let list = |flags: &[&str]| tiltyard.lines(&[&["tasks", "list"], flags].concat());
        assert_eq!(list(&["--tasks=webarena-verified"]).len(), 812);
        let (listed, copy) =
            (list(&["--tasks=webarena-verified-hard"]), tiltyard.file("hard.json", &hard));
        assert_eq!((listed.len(), &listed[0]["id"]), (258, &json!("11")));
        assert_eq!(list(&["--tasks=webarena-verified", "--ids", &copy]), listed);
        assert_eq!(list(&["--tasks", &copy]), listed);
    }
}

#[test]
fn a_download_with_another_hash_is_not_saved() {
    let (tiltyard, url) = (Tiltyard::new(), mirror(vec![("/tasks.json", b"[]".to_vec())]));
    for (name, owner) in [("webarena", "WebArena"), ("webarena-verified", "WebArena-Verified")] {
        let ran = tiltyard.run(&["tasks", "fetch", name, "--url", &url]);
        ran.refused(1, &[&format!("not {owner}'s official task file"), "SHA-256"]);
        let ran = tiltyard.run(&["tasks", "list", "--tasks", name]);
        ran.refused(2, &[&format!("`tiltyard tasks fetch {name}`")]);
    }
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
