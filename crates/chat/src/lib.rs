//! A client for OpenAI-compatible endpoints and for Anthropic. It knows nothing of tasks.

mod client;
mod dialect;
mod endpoint;
mod error;
mod key;
mod keyring;
mod objection;
mod rejection;
mod retry;
mod wire;

pub use client::Client;
pub use endpoint::{Api, Endpoint};
pub use error::{ChatError, ErrorKind};
pub use key::Key;
pub use keyring::{KeyringError, KeyringSlot};
pub use objection::Objection;
pub use retry::Patience;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Request {
    pub system: Option<String>,
    pub messages: Vec<Message>,
    /// Left out for a model that refuses it, as is `top_p`.
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    /// A model that refuses the temperature is then an error instead.
    #[serde(skip)]
    pub insists_on_temperature: bool,
    /// A model's hidden reasoning counts towards it.
    pub max_tokens: u32,
    /// PNGs, which go with the last message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Vec<u8>>,
}

impl Request {
    pub fn new(messages: Vec<Message>, max_tokens: u32) -> Self {
        Self {
            system: None,
            messages,
            temperature: None,
            top_p: None,
            insists_on_temperature: false,
            max_tokens,
            images: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "role", content = "content", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Message {
    User(String),
    Assistant(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// Without the reasoning that the server sets apart.
    pub text: String,
    pub finish: Finish,
    /// Not every server counts tokens.
    pub usage: Option<Usage>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    Complete,
    /// It reached the token limit or the end of the model's context.
    CutOff,
    /// The model or the provider's filter declined.
    Refused,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// With those that the provider had cached.
    pub input_tokens: u64,
    pub output_tokens: u64,
}

/// The start of a server's or a model's text, on one line, to show in a message.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 300;
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
