//! Reads an error response, in the shapes that providers and local servers give it.

use serde_json::Value;

use crate::ErrorKind;

/// Parts of the codes for an empty account. Both providers send those as 429, like a rate limit.
const QUOTA_CODES: [&str; 5] =
    ["insufficient_quota", "spend_limit", "usage_limit", "credit_balance", "billing"];
/// Anthropic sends these as 400, with no code.
const QUOTA_PHRASES: [&str; 2] = ["credit balance is too low", "api usage limits"];
/// Some compatible providers send these as 400.
const KEY_PHRASES: [&str; 2] = ["api key not valid", "incorrect api key"];

#[derive(Debug)]
pub(crate) struct Rejection {
    pub status: u16,
    /// The server's words, which may quote the key.
    pub message: String,
    /// llama.cpp gives it with a prompt that is too long.
    pub context_size: Option<u32>,
    /// The error's type, codes and parameter.
    codes: String,
}

impl Rejection {
    pub fn read(status: u16, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").unwrap_or(json);
        let message =
            [&error["message"], error, &error["detail"]].into_iter().find_map(Value::as_str);
        let codes =
            [&error["type"], &error["code"], &error["details"]["error_code"], &error["param"]];
        // A gateway may send 200, and give the real status as the code.
        let inner = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let inner = inner.filter(|code| status < 300 && (400..600).contains(code));
        let message = match message {
            Some(message) => message.to_owned(),
            None if body.trim_start().starts_with('<') => String::new(),
            None if json.is_null() => body.to_owned(),
            // Written out again, so that no escape can disguise the key.
            None => json.to_string(),
        };
        Self {
            status: inner.unwrap_or(status),
            message,
            context_size: error["n_ctx"].as_u64().and_then(|size| size.try_into().ok()),
            codes: codes.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
        }
    }

    pub fn kind(&self) -> ErrorKind {
        let is_quota = QUOTA_CODES.iter().any(|code| self.codes.contains(code))
            || self.status == 400 && QUOTA_PHRASES.iter().any(|phrase| self.mentions(phrase));
        match self.status {
            300..400 => ErrorKind::Redirect,
            _ if is_quota => ErrorKind::Quota,
            402 => ErrorKind::Quota,
            401 | 403 => ErrorKind::Key,
            400 if KEY_PHRASES.iter().any(|phrase| self.mentions(phrase)) => ErrorKind::Key,
            404 | 405 => ErrorKind::NotFound,
            400 if self.mentions("model_not_found") => ErrorKind::NotFound,
            407 => ErrorKind::Unreachable,
            429 => ErrorKind::RateLimit,
            ..300 | 408 | 409 | 500.. => ErrorKind::Server,
            _ => ErrorKind::Rejected,
        }
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.codes.contains(words) || self.message.to_lowercase().contains(words)
    }
}
