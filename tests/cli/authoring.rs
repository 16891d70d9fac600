//! Writing tasks, through the Author page's routes.

mod copies;
mod drafts;
mod parameters;
mod proofs;
mod proposed_checks;
mod standings;
mod values;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Served, Tiltyard, send, text};

/// The operator of a running Tiltyard. Its paths are under `/v1/operator/author`.
pub struct Author {
    pub served: Served,
    pub tiltyard: Tiltyard,
}

pub struct Draft<'a> {
    pub author: &'a Author,
    pub id: String,
}

impl Author {
    pub fn new() -> Self {
        Self::on(Tiltyard::new(), &["serve", FEW_TASKS])
    }

    pub fn on(tiltyard: Tiltyard, args: &[&str]) -> Self {
        Self { served: tiltyard.start(args), tiltyard }
    }

    pub fn attempt(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        send(self.served.as_operator(method, &format!("/author{path}")), body)
    }

    /// A request that must work.
    #[track_caller]
    pub fn call(&self, method: Method, path: &str, body: Value) -> Value {
        self.served.operator(method, &format!("/author{path}"), body)
    }

    #[track_caller]
    pub fn begin(&self, origin: Value) -> Draft<'_> {
        Draft { author: self, id: text(&self.call(Method::POST, "/drafts", origin)["id"]) }
    }

    #[track_caller]
    pub fn blank(&self, sites: &[&str]) -> Draft<'_> {
        self.begin(json!({ "from": "blank", "sites": sites }))
    }

    #[track_caller]
    pub fn written(&self, toml: &str) -> Draft<'_> {
        let draft = self.blank(&[]);
        draft.set_text(toml);
        draft
    }
}

impl Draft<'_> {
    pub fn path(&self, rest: &str) -> String {
        format!("/drafts/{}{rest}", self.id)
    }

    #[track_caller]
    pub fn view(&self) -> Value {
        self.get("")
    }

    #[track_caller]
    pub fn get(&self, rest: &str) -> Value {
        self.author.call(Method::GET, &self.path(rest), Value::Null)
    }

    #[track_caller]
    pub fn post(&self, rest: &str, body: Value) -> Value {
        self.author.call(Method::POST, &self.path(rest), body)
    }

    #[track_caller]
    pub fn put(&self, rest: &str, body: Value) -> Value {
        self.author.call(Method::PUT, &self.path(rest), body)
    }

    #[track_caller]
    pub fn edit(&self, edits: Value) -> Value {
        self.post("/edits", json!({ "edits": edits }))
    }

    #[track_caller]
    pub fn set_text(&self, toml: &str) -> Value {
        self.put("/text", json!({ "toml": toml }))
    }

    /// The status and the message of a request that must fail.
    #[track_caller]
    pub fn refused(&self, method: Method, rest: &str, body: Value) -> (u16, String) {
        let (status, reply) = self.author.attempt(method, &self.path(rest), body);
        assert!(status >= 400, "{rest} was not refused: {reply}");
        (status, text(&reply["error"]["message"]))
    }
}
