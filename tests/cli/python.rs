//! The Python package: its own tests, and its examples on built-in tasks.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{
    Tiltyard, has_webview,
    python::{checkout, printed},
    text,
};

#[test]
fn the_packages_tests_pass() {
    let tiltyard = Tiltyard::new();
    let Some(mut python) = tiltyard.python() else { return };
    if has_webview() {
        python.env("TILTYARD_TEST_WEBVIEW", "1");
    }
    printed(python.args(["-m", "pytest", "--quiet"]).current_dir(checkout("python")));
}

#[test]
fn the_examples_pass_built_in_tasks() {
    let tiltyard = Tiltyard::new();
    let Some(client) = tiltyard.example("client_agent.py") else { return };
    let Some(gym) = tiltyard.example("gym_agent.py") else { return };
    let served = tiltyard.start(&["serve", "--tasks", checkout("tasks/shop").to_str().unwrap()]);
    for mut example in [client, gym] {
        printed(example.env("TILTYARD_URL", &served.url).env("TILTYARD_TOKEN", &served.token));
    }
    served.begin(json!({"task": "shop/support-phone.0", "actor": "curl"})).step("stop []");

    let history = served.operator(Method::GET, "/attempts", Value::Null);
    let said = |entry: &Value| {
        [&entry["actor"]["name"], &entry["way_in"], &entry["verdict"]].map(text).join(" ")
    };
    assert_eq!(
        history.as_array().unwrap().iter().rev().map(said).collect::<Vec<_>>(),
        ["client-example python pass", "gym-example python pass", "curl http fail"]
    );
}
