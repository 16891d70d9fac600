//! A scripted model that speaks the reference agent's reply format. Its user declares the server,
//! `crates/chat/tests/client/mock.rs`, as the module `chat_mock`.
#![allow(dead_code, reason = "each user needs only a part")]

use serde_json::{Value, json};

use crate::chat_mock::{Canned, Mock, Received, completion};

/// What every scripted reply says that it used.
pub const INPUT_TOKENS: u64 = 1000;
pub const OUTPUT_TOKENS: u64 = 100;

/// One request of the agent's.
pub struct Asked {
    /// `Planner`, `Browser` or `Answer`.
    pub role: String,
    pub system: String,
    pub user: String,
    pub images: usize,
}

impl Asked {
    pub fn of(request: &Received) -> Self {
        let messages = request.body["messages"].as_array().unwrap();
        let parts = |role: &str| -> Vec<Value> {
            let contents = messages.iter().filter(|it| it["role"] == role).map(|it| &it["content"]);
            let parts = contents.flat_map(|content| match content {
                Value::Array(parts) => parts.clone(),
                text => vec![json!({ "text": text })],
            });
            parts.collect()
        };
        let text = |role| parts(role).iter().filter_map(|part| part["text"].as_str()).collect();
        let system: String = text("system");
        Self {
            role: system.lines().next().unwrap_or_default().trim_start_matches("# ").into(),
            system,
            user: text("user"),
            images: parts("user").iter().filter(|part| part["text"].is_null()).count(),
        }
    }

    /// The id of the tree's line that holds `node`.
    pub fn node(&self, node: &str) -> Option<&str> {
        let mut lines = self.user.lines().filter(|line| line.contains(node));
        lines.find_map(|line| Some(line.trim_start().strip_prefix('[')?.split_once(']')?.0))
    }
}

pub fn scripted_model(script: impl Fn(&Asked) -> Canned + Send + Sync + 'static) -> Mock {
    Mock::start(move |request| script(&Asked::of(request)))
}

pub fn says(text: &str) -> Canned {
    let mut reply = completion(text, "stop");
    reply["usage"] = json!({ "prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS });
    Canned::ok(reply)
}

/// A reply with these calls, one a line.
pub fn calls(calls: &str) -> Canned {
    says(&format!("This is my reasoning.\n<action>\n{calls}\n</action>"))
}
