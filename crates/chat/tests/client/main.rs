//! The client against scripted servers. Their replies have the shapes of the providers' SDKs.

mod failures;
mod mock;

use std::time::Duration;

use mock::{Canned, Mock, completion};
use serde_json::{Value, json};
use tiltyard_chat::{
    Api, ChatError, Client, Endpoint, Finish, Key, Message, Patience, Reply, Request,
};

const KEY: &str = "sk-test-0123456789abcdef";

fn client_with(url: &str, api: Api, key: Option<&str>, timeout: Duration) -> Client {
    let endpoint = Endpoint::new("small", Some(url), Some(api)).unwrap();
    let key = Key::from_variables("TEST_KEY", &endpoint, |_| key.map(str::to_owned)).unwrap();
    let mut patience = Patience::default();
    (patience.first_wait, patience.timeout) = (Duration::from_millis(1), timeout);
    Client::new(endpoint, key, patience).unwrap()
}

fn client(url: &str, api: Api) -> Client {
    client_with(url, api, Some(KEY), Patience::default().timeout)
}

fn request() -> Request {
    let turns =
        [Message::User("a".into()), Message::Assistant("b".into()), Message::User("c".into())];
    let mut request = Request::new(turns.into(), 64);
    (request.system, request.temperature, request.top_p) = (Some("s".into()), Some(0.0), Some(1.0));
    request
}

async fn send(api: Api, script: Vec<Canned>) -> (Result<Reply, ChatError>, Mock) {
    let mock = Mock::in_turn(script);
    (client(&mock.url, api).send(&request()).await, mock)
}

fn turn(role: &str, content: &str) -> Value {
    json!({ "role": role, "content": content })
}

#[tokio::test]
async fn speaks_chat_completions() {
    let mut reply = completion("héllo", "stop");
    reply["usage"] = json!({ "prompt_tokens": 11, "completion_tokens": 3 });
    let (reply, mock) = send(Api::OpenAi, vec![Canned::ok(reply)]).await;
    let (reply, sent) = (reply.unwrap(), &mock.received()[0]);
    assert_eq!((reply.text.as_str(), reply.finish), ("héllo", Finish::Complete));
    assert_eq!(json!(reply.usage), json!({ "input_tokens": 11, "output_tokens": 3 }));
    assert_eq!(sent.path, "/v1/chat/completions");
    assert_eq!(sent.header("authorization"), Some(format!("Bearer {KEY}").as_str()));
    let messages =
        [turn("system", "s"), turn("user", "a"), turn("assistant", "b"), turn("user", "c")];
    assert_eq!(
        sent.body,
        json!({ "model": "small", "messages": messages, "max_tokens": 64, "temperature": 0.0, "top_p": 1.0 })
    );
}

#[tokio::test]
async fn speaks_anthropics_messages() {
    let reply = json!({
        "content": [
            { "type": "thinking", "thinking": "hm" },
            { "type": "text", "text": "hé" },
            { "type": "text", "text": "llo" },
        ],
        "stop_reason": "end_turn",
        "usage": {
            "input_tokens": 4, "cache_read_input_tokens": 7,
            "cache_creation_input_tokens": null, "output_tokens": 3,
        },
    });
    let (reply, mock) = send(Api::Anthropic, vec![Canned::ok(reply)]).await;
    let (reply, sent) = (reply.unwrap(), &mock.received()[0]);
    assert_eq!((reply.text.as_str(), reply.finish), ("héllo", Finish::Complete));
    assert_eq!(json!(reply.usage), json!({ "input_tokens": 11, "output_tokens": 3 }));
    assert_eq!(sent.path, "/v1/messages");
    assert_eq!(sent.header("x-api-key"), Some(KEY));
    assert_eq!(sent.header("anthropic-version"), Some("2023-06-01"));
    assert_eq!(sent.body["system"], "s");
    assert_eq!(sent.body["max_tokens"], 64);
    assert_eq!(
        sent.body["messages"],
        json!([turn("user", "a"), turn("assistant", "b"), turn("user", "c")])
    );
}

#[tokio::test]
async fn a_local_server_needs_no_key() {
    let mock = Mock::start(|request| request.reply("hi"));
    for api in [Api::OpenAi, Api::Anthropic] {
        let reply =
            client_with(&mock.url, api, None, Patience::default().timeout).send(&request()).await;
        assert_eq!(reply.unwrap().usage, None);
    }
    for sent in mock.received() {
        assert_eq!((sent.header("authorization"), sent.header("x-api-key")), (None, None));
    }
}

#[tokio::test]
async fn refusals_and_cut_off_replies_say_so() {
    let message = |stop: &str| json!({ "content": [], "stop_reason": stop });
    let refusal = json!({ "choices": [{ "message": { "content": null, "refusal": "No." }, "finish_reason": "stop" }] });
    let cases = [
        (Api::OpenAi, completion("It i", "length"), Finish::CutOff),
        (Api::OpenAi, completion("", "content_filter"), Finish::Refused),
        (Api::OpenAi, refusal, Finish::Refused),
        (Api::Anthropic, message("max_tokens"), Finish::CutOff),
        (Api::Anthropic, message("model_context_window_exceeded"), Finish::CutOff),
        (Api::Anthropic, message("refusal"), Finish::Refused),
    ];
    for (api, body, finish) in cases {
        let (reply, _) = send(api, vec![Canned::ok(body.clone())]).await;
        assert_eq!(reply.unwrap().finish, finish, "{body}");
    }
}

#[tokio::test]
async fn a_reasoning_models_parameters_are_learnt_once() {
    let mock = Mock::start(|request| {
        let mut refused = ["max_tokens", "temperature", "top_p"].into_iter();
        match refused.find(|name| request.body.get(name).is_some()) {
            Some("max_tokens") => Canned::error(
                400,
                "'max_tokens' is unsupported; use 'max_completion_tokens' instead",
            ),
            Some(name) => {
                Canned::new(400, json!({ "error": { "message": "Unsupported", "param": name } }))
            }
            None => request.reply("hi"),
        }
    });
    let client = client(&mock.url, Api::OpenAi);
    client.send(&request()).await.unwrap();
    client.send(&request()).await.unwrap();
    assert_eq!(mock.count(), 5);
    assert_eq!(mock.received()[4].body["max_completion_tokens"], 64);
}

#[tokio::test]
async fn the_temperature_is_kept_if_only_one_sampling_parameter_may_be() {
    let mock = Mock::start(|request| match request.body.get("top_p") {
        Some(_) => Canned::error(400, "`temperature` and `top_p` cannot both be specified"),
        None => request.reply("hi"),
    });
    client(&mock.url, Api::Anthropic).send(&request()).await.unwrap();
    assert_eq!(mock.received()[1].body["temperature"], 0.0);
}

#[tokio::test]
async fn a_refused_api_version_gives_way_to_the_newest() {
    let mock = Mock::start(|request| match request.header("anthropic-version") {
        Some("2026-10-21") => request.reply("hi"),
        _ => Canned::error(400, "anthropic-version: not available"),
    });
    client(&mock.url, Api::Anthropic).send(&request()).await.unwrap();
    let sent = &mock.received()[1].body;
    assert_eq!((sent.get("temperature"), sent.get("top_p")), (None, None));
}

#[tokio::test]
async fn a_complaint_that_only_mentions_a_parameter_changes_nothing() {
    let mock = Mock::start(|request| match request.index {
        0 | 1 => Canned::error(400, "too long: 'What is the temperature in…'"),
        _ => request.reply("hi"),
    });
    let client = client(&mock.url, Api::OpenAi);
    client.send(&request()).await.unwrap_err();
    client.send(&request()).await.unwrap();
    assert_eq!(mock.received()[2].body["temperature"], 0.0);
}

#[tokio::test]
async fn images_go_with_the_last_message() {
    let url = json!({ "type": "image_url", "image_url": { "url": "data:image/png;base64,UE5H" } });
    let source = json!({ "type": "base64", "media_type": "image/png", "data": "UE5H" });
    let block = json!({ "type": "image", "source": source });
    for (api, image) in [(Api::OpenAi, url), (Api::Anthropic, block)] {
        let mock = Mock::start(|request| request.reply("seen"));
        let mut request = request();
        request.images.push(b"PNG".into());
        client(&mock.url, api).send(&request).await.unwrap();
        let messages = mock.received()[0].body["messages"].as_array().unwrap().clone();
        let last = json!({ "role": "user", "content": [image, { "type": "text", "text": "c" }] });
        assert_eq!(messages[messages.len() - 2..], [turn("assistant", "b"), last]);
    }
    // The judge's cache is keyed by this form.
    assert!(json!(request()).get("images").is_none());
}

#[tokio::test]
async fn a_word_that_stands_in_for_a_key_is_hidden_in_errors_but_not_in_replies() {
    let reply = Canned::ok(completion("I did not find anything", "stop"));
    let mock = Mock::in_turn(vec![reply, Canned::error(401, "Wrong key:anything")]);
    let client = client_with(&mock.url, Api::OpenAi, Some("anything"), Patience::default().timeout);
    assert_eq!(client.send(&request()).await.unwrap().text, "I did not find anything");
    assert!(client.send(&request()).await.unwrap_err().cause.contains("(Wrong key:[key])"));
}
