//! The JSON of a request and of a reply, in both APIs.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{Api, Endpoint, Finish, Reply, Request, Usage, dialect::Dialect};

pub(crate) fn body(endpoint: &Endpoint, request: &Request, dialect: Dialect) -> Value {
    let mut body = json!({ "model": endpoint.model() });
    let mut messages: Vec<Value> = request.messages.iter().map(|message| json!(message)).collect();
    if let Some(last) = messages.last_mut().filter(|_| !request.images.is_empty()) {
        let images = request.images.iter().map(|png| image(endpoint.api(), png));
        let text = json!({ "type": "text", "text": last["content"].take() });
        last["content"] = images.chain([text]).collect();
    }
    match (&request.system, endpoint.api()) {
        (Some(system), Api::OpenAi) => {
            messages.insert(0, json!({ "role": "system", "content": system }));
        }
        (Some(system), Api::Anthropic) => body["system"] = json!(system),
        (None, _) => {}
    }
    body["messages"] = messages.into();
    body[dialect.token_limit()] = request.max_tokens.into();
    if let Some(temperature) = dialect.temperature(request) {
        body["temperature"] = temperature.into();
    }
    if let Some(top_p) = dialect.top_p(request) {
        body["top_p"] = top_p.into();
    }
    body
}

fn image(api: Api, png: &[u8]) -> Value {
    let data = BASE64_STANDARD.encode(png);
    match api {
        Api::OpenAi => {
            let url = format!("data:image/png;base64,{data}");
            json!({ "type": "image_url", "image_url": { "url": url } })
        }
        Api::Anthropic => {
            let source = json!({ "type": "base64", "media_type": "image/png", "data": data });
            json!({ "type": "image", "source": source })
        }
    }
}

/// `None` if it is not a reply of this API.
pub(crate) fn reply(api: Api, body: &Value) -> Option<Reply> {
    match api {
        Api::OpenAi => completion(body),
        Api::Anthropic => message(body),
    }
}

/// Some servers that fail halfway still answer 200, with the text so far.
pub(crate) fn is_aborted(body: &Value) -> bool {
    let finish = body["choices"][0]["finish_reason"].as_str();
    matches!(finish, Some("abort" | "error" | "insufficient_system_resource"))
}

fn completion(body: &Value) -> Option<Reply> {
    let choice = &body["choices"][0];
    let message = choice.get("message")?;
    let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
    let finish = match choice["finish_reason"].as_str() {
        _ if refusal.is_some() => Finish::Refused,
        Some("content_filter") => Finish::Refused,
        Some("length" | "model_length") => Finish::CutOff,
        _ => Finish::Complete,
    };
    Some(Reply {
        text: refusal.map_or_else(|| text(&message["content"]), str::to_owned),
        finish,
        usage: usage(&body["usage"], &["prompt_tokens"], "completion_tokens"),
    })
}

fn message(body: &Value) -> Option<Reply> {
    let content = body.get("content").filter(|content| content.is_array())?;
    let finish = match body["stop_reason"].as_str() {
        Some("refusal") => Finish::Refused,
        Some("max_tokens" | "model_context_window_exceeded" | "pause_turn") => Finish::CutOff,
        _ => Finish::Complete,
    };
    let inputs = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    Some(Reply {
        text: text(content),
        finish,
        usage: usage(&body["usage"], &inputs, "output_tokens"),
    })
}

/// Content is a text, or a list of blocks of which some are text.
fn text(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    content.as_str().into_iter().chain(blocks.filter_map(|block| block["text"].as_str())).collect()
}

fn usage(counts: &Value, inputs: &[&str], output: &str) -> Option<Usage> {
    let inputs = inputs.iter().filter_map(|name| counts[name].as_u64());
    Some(Usage {
        input_tokens: inputs.fold(0, u64::saturating_add),
        output_tokens: counts[output].as_u64()?,
    })
}
