//! Starts the app through WebKitWebDriver, and reads its pages. It sends no input.

use std::{net::TcpListener, process::Command};

use reqwest::blocking::Client;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    desktop::{Area, Desktop},
    process::{Running, wait_for},
    support::PATIENCE,
};

const INHERITED: [&str; 2] = ["TILTYARD_UI_DIR", "DOCKER_HOST"];

/// An element of the app's own pages that is being shown.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Element {
    /// A field's value, or else the visible text.
    pub text: String,
    /// Its ARIA label, or the description of an image that has loaded.
    pub label: Option<String>,
    /// From the page's corner.
    pub area: Area,
    /// A click on its centre would reach it.
    pub reachable: bool,
    pub enabled: bool,
    /// Keys would go to it.
    pub focused: bool,
}

impl Element {
    pub fn says(&self, words: &str) -> bool {
        self.text.contains(words) || self.label.as_ref().is_some_and(|label| label.contains(words))
    }
}

pub struct WebDriver {
    _process: Running,
    session_url: String,
    client: Client,
}

impl WebDriver {
    pub fn start(desktop: &Desktop, app: &Command) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = desktop.command("WebKitWebDriver");
        command.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true");
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs(app.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let process = desktop.start_logged(&mut command);

        let client = http_client();
        let root = format!("http://127.0.0.1:{port}");
        wait_for("WebKitWebDriver", || {
            client.get(format!("{root}/status")).send().map_err(|error| error.to_string())
        });
        let arguments: Vec<_> = app.get_args().map(|argument| argument.to_str()).collect();
        let options = json!({ "binary": app.get_program().to_str(), "args": arguments });
        let wanted =
            json!({ "capabilities": { "alwaysMatch": { "webkitgtk:browserOptions": options } } });
        let session = post(&client, &format!("{root}/session"), &wanted).unwrap();
        let session_url = format!("{root}/session/{}", session["sessionId"].as_str().unwrap());
        Self { _process: process, session_url, client }
    }

    pub fn find(&self, selector: &str) -> Result<Vec<Element>, String> {
        let source = concat!(include_str!("describe.js"), "return describe(arguments[0]);");
        let script = json!({ "script": source, "args": [selector] });
        let found = post(&self.client, &format!("{}/execute/sync", self.session_url), &script)?;
        serde_json::from_value(found).map_err(|error| error.to_string())
    }
}

pub fn http_client() -> Client {
    Client::builder().no_proxy().timeout(PATIENCE).build().unwrap()
}

fn post(client: &Client, url: &str, body: &Value) -> Result<Value, String> {
    let response = client.post(url).json(body).send().map_err(|error| error.to_string())?;
    let succeeded = response.status().is_success();
    let mut reply: Value = response.json().map_err(|error| error.to_string())?;
    if succeeded { Ok(reply["value"].take()) } else { Err(reply.to_string()) }
}
