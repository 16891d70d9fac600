//! Attached sites: resets between attempts, and turns where there is no reset.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use axum::{Router, http::StatusCode, routing::get};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, page_task, question},
    support::{Served, Tiltyard, text},
};

/// Task 0 changes the site, and task 1 only reads it.
fn tasks() -> Value {
    let mut reading = question();
    reading["task_id"] = json!(1);
    json!([
        page_task(&[("__SHOPPING__/note", "document.querySelector('#note').outerText", "milk")]),
        reading
    ])
}

fn is_on_shared_state(served: &Served, attempt: &Value) -> bool {
    served.detail(attempt)["conditions"]["sites"][0]["shared_state"].as_bool().unwrap()
}

#[test]
fn a_site_is_reset_unless_it_is_known_to_be_clean() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let log = tiltyard.file("resets", "");
    let reset = format!("--reset=shopping=echo \"$TILTYARD_SITE $TILTYARD_SITE_URL\" >> '{log}'");
    let served = site.serve(&tiltyard, tasks(), &[&reset]);
    for (task, resets) in [(1, 1), (1, 1), (0, 1), (1, 2), (1, 2)] {
        let mut attempt = served.begin(json!({ "task": task }));
        let wanted = format!("shopping {}\n", site.url).repeat(resets);
        assert_eq!(fs::read_to_string(&log).unwrap(), wanted);
        attempt.step("stop [42]");
        assert!(!is_on_shared_state(&served, &attempt.id));
    }
}

#[test]
fn a_reset_can_be_a_url_in_the_settings() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let calls = Arc::new(AtomicU32::new(0));
    let counted = calls.clone();
    // WebArena's own reset servers take only a GET. This one breaks after its first.
    let reset = get(async move || match counted.fetch_add(1, Ordering::SeqCst) {
        0 => StatusCode::OK,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    });
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}/reset?key=s3cret", listener.local_addr().unwrap());
    runtime.spawn(axum::serve(listener, Router::new().route("/reset", reset)).into_future());
    fs::create_dir(tiltyard.data()).unwrap();
    tiltyard.file("data/settings.toml", format!("[resets]\nshopping = '{url}'"));

    let served = site.serve(&tiltyard, tasks(), &[]);
    served.begin(json!({"task": 0})).step("stop []");
    assert_eq!(calls.load(Ordering::SeqCst), 1);
    let (status, reply) = served.agent(Method::POST, "/v1/attempts", json!({"task": 0}));
    let message = text(&reply["error"]["message"]);
    assert_eq!(status, 503);
    assert!(message.contains("answered 500") && !message.contains("s3cret"), "{message}");
}

#[test]
fn a_saved_reset_is_not_run_for_another_address() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let log = tiltyard.file("resets", "");
    fs::create_dir(tiltyard.data()).unwrap();
    let file = tiltyard.file("tasks.json", question().to_string());
    for (saved, resets) in [("http://localhost:1".into(), 0), (format!("{}/", site.url), 1)] {
        let settings = format!("sites.shopping = '{saved}'\nresets.shopping = 'echo >> {log}'");
        tiltyard.file("data/settings.toml", settings);
        let ran = tiltyard.run(&["run", "--agent=noop", "--tasks", &file, &site.attach()]);
        assert_eq!(ran.lines[0]["verdict"], "fail", "{ran:#?}");
        assert_eq!(fs::read(&log).unwrap().len(), resets);
        assert_eq!(ran.stderr.contains("is not reset"), resets == 0, "{ran:#?}");
    }
}

#[test]
fn a_reset_that_fails_leaves_the_attempt_undecided() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let file = tiltyard.file("tasks.json", question().to_string());
    let reset = "--reset=shopping=echo no such container; exit 3";
    let lines = tiltyard.lines(&["run", "--agent=noop", "--tasks", &file, &site.attach(), reset]);
    assert_eq!(lines[0]["verdict"], "undecided");
    assert!(text(&lines[0]["detail"]).contains("no such container"), "{lines:?}");
}

#[test]
fn a_reset_needs_its_site_attached() {
    let tiltyard = Tiltyard::new();
    tiltyard.run(&["serve", "--reset=shopping=true"]).refused(2, &["--site shopping=URL"]);
    let empty = ["serve", "--site=shopping=http://localhost:1", "--reset=shopping= "];
    tiltyard.run(&empty).refused(2, &["its reset is empty"]);
    fs::create_dir_all(tiltyard.data()).unwrap();
    tiltyard.file("data/settings.toml", "resets.gone = 'true'");
    tiltyard.run(&["serve"]).refused(2, &["no site `gone` to reset", "settings.toml"]);
}

#[test]
fn without_a_reset_changes_take_turns_across_processes_and_are_marked() {
    let (one, other, site) = (Tiltyard::new(), Tiltyard::new(), StandIn::start());
    let (first, second) = (site.serve(&one, tasks(), &[]), site.serve(&other, tasks(), &[]));
    let mut changing = first.begin(json!({"task": 0}));
    std::thread::scope(|threads| {
        let waiting = threads.spawn(|| second.begin(json!({"task": 0})).id);
        // An attempt that only reads goes ahead, and takes as long as the other would to start.
        for _ in 0..2 {
            assert_eq!(second.begin(json!({"task": 1})).step("stop [42]")["verdict"], "pass");
        }
        let has_waited = !waiting.is_finished();
        changing.step("stop []");
        assert!(has_waited);
        assert!(is_on_shared_state(&second, &waiting.join().unwrap()));
    });
    assert!(is_on_shared_state(&first, &changing.id));
}
