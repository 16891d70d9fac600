//! An outside agent, whose every turn the test chooses.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{agents::Connection, app::App, support::text};

pub struct Agent {
    pub connection: Arc<Connection>,
    pub id: String,
    /// The latest.
    pub reply: Value,
    /// Sent with each action.
    pub reasoning: &'static str,
}

impl Agent {
    pub fn begin(app: &App, connection: &Arc<Connection>) -> Self {
        Self::begin_with(app, connection, json!({ "task": 7 }))
    }

    pub fn begin_with(app: &App, connection: &Arc<Connection>, mut wanted: Value) -> Self {
        wanted["watch"] = true.into();
        wanted["observe"] = json!(["tree", "screenshot", "html"]);
        let reply = connection.post("/v1/attempts", wanted);
        app.see_state("running");
        Self {
            connection: connection.clone(),
            id: text(&reply["id"]),
            reply,
            reasoning: "I think <so>.",
        }
    }

    /// The first `@` in the action stands for the id of the tree's line that holds `node`.
    pub fn send(&self, node: &str, action: &str) -> JoinHandle<Value> {
        let line = self.sees(node);
        let id = line.trim_start().trim_start_matches('[').split(']').next().unwrap();
        let turn = json!({ "action": action.replacen('@', id, 1), "reasoning": self.reasoning, "tokens": 10 });
        let (connection, path) =
            (self.connection.clone(), format!("/v1/attempts/{}/steps", self.id));
        thread::spawn(move || connection.post(&path, turn))
    }

    pub fn hear(&mut self, sent: JoinHandle<Value>) -> &Value {
        self.reply = sent.join().unwrap();
        &self.reply
    }

    #[track_caller]
    pub fn act(&mut self, node: &str, action: &str) -> &Value {
        let reply = self.hear(self.send(node, action));
        assert_eq!(reply["error"], Value::Null, "{action}");
        reply
    }

    #[track_caller]
    pub fn sees(&self, words: &str) -> String {
        let tree = text(&self.reply["observation"]["tree"]);
        let line = tree.lines().find(|line| line.contains(words));
        line.unwrap_or_else(|| panic!("no `{words}` in:\n{tree}")).into()
    }

    pub fn look(&self) -> Value {
        let path = format!("/v1/attempts/{}/observation", self.id);
        self.connection.send(Method::GET, &path, Value::Null).1
    }
}
