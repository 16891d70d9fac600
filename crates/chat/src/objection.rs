//! Complaints that a caller can meet by changing its request. Servers have no common code for
//! them, and send them under several statuses, so their words are read.

use crate::{Request, rejection::Rejection};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objection {
    /// The prompt and the reply do not fit the context, or the account's tokens for one minute.
    /// `limit` is in tokens, if the server named it.
    TooLong { limit: Option<u32> },
    /// `max_tokens` is more than the model can write.
    ReplyTooLong { limit: Option<u32> },
    /// The model used up `max_tokens` before it had written anything.
    CutOff,
    /// The model takes no temperature, and the request insists on one.
    Temperature,
    /// The model takes no images.
    Images,
    /// The provider's filter would not let the model read the prompt.
    Content,
}

const TOO_LONG: [&str; 12] = [
    // OpenAI, and vLLM after it.
    "context_length_exceeded",
    "maximum context length",
    "request too large for",
    "maximum model length",
    // Anthropic.
    "prompt is too long",
    "exceed context limit",
    // llama.cpp.
    "exceed_context_size",
    "exceeds the available context size",
    // Compatible servers.
    "input is too long",
    "exceeds the context window",
    "exceeds the maximum number of tokens",
    "longer than the model's context length",
];
/// The limit is the number that follows one of these.
const BEFORE_CONTEXT: [&str; 6] = [
    "maximum context length is",
    "maximum model length of",
    "available context size (",
    "): limit",
    "configured limit of",
    " >",
];
const REPLY_TOO_LONG: [&str; 2] =
    ["completion tokens, whereas", "maximum allowed number of output tokens"];
const ABOUT_IMAGES: [&str; 4] = ["image", "multimodal", "multi-modal", "vision"];
const UNSUPPORTED: [&str; 10] = [
    "not support",
    "n't support",
    "unsupported",
    "only supported",
    "support image",
    "not a multi",
    "at most 0",
    "unknown variant",
    "not allowed",
    "not enabled",
];
/// A complaint about one of these may name a model that has `vision` in its name.
const PARAMETERS: [&str; 3] = ["max_tokens", "temperature", "top_p"];
const FILTERED: [&str; 3] = ["invalid_prompt", "content_filter", "content_policy"];

impl Objection {
    pub(crate) fn of(rejection: &Rejection, request: &Request) -> Option<Self> {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| rejection.mentions(phrase));
        let limit =
            |marks: &[&str]| marks.iter().find_map(|it| number_after(&rejection.message, it));
        if matches!(rejection.status, 401..=403) {
            None
        } else if !request.images.is_empty()
            && says(&ABOUT_IMAGES)
            && says(&UNSUPPORTED)
            && !says(&PARAMETERS)
        {
            Some(Self::Images)
        } else if says(&["model output limit was reached"]) {
            Some(Self::CutOff)
        } else if says(&REPLY_TOO_LONG) {
            Some(Self::ReplyTooLong { limit: limit(&["at most", " >"]) })
        } else if says(&TOO_LONG) || rejection.status == 413 {
            Some(Self::TooLong { limit: rejection.context_size.or_else(|| limit(&BEFORE_CONTEXT)) })
        } else {
            (rejection.status == 400 && says(&FILTERED)).then_some(Self::Content)
        }
    }
}

fn number_after(message: &str, mark: &str) -> Option<u32> {
    let message = message.to_lowercase();
    let rest = message.split_once(mark)?.1.trim_start();
    let digits = rest.chars().take_while(|c| c.is_ascii_digit() || *c == ',');
    digits.filter(|c| *c != ',').collect::<String>().parse().ok()
}
