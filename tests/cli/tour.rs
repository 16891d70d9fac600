//! The tour is the window's alone.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::question,
    support::{Tiltyard, send},
};

#[test]
fn without_a_window_the_tour_is_neither_offered_nor_begun() {
    let tiltyard = Tiltyard::new();
    let tasks = tiltyard.file("tasks.json", json!([question()]).to_string());
    let served = tiltyard.start(&["serve", "--tasks", &tasks]);
    assert_eq!(served.operator(Method::GET, "/tour", Value::Null)["offered"], false);
    for path in ["/tour", "/tour/stops/solution"] {
        let sent = send(served.as_operator(Method::POST, path), json!({ "command": "leave" }));
        assert_eq!(sent.0, 409, "{path}: {sent:?}");
    }
    assert!(!tiltyard.data().join("tour.json").exists(), "the window would no longer offer it");
}
