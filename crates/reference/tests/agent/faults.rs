//! What each of a provider's errors comes to. The bodies have the shapes that the servers send.

use serde_json::Value;

use crate::*;

fn openai(status: u16, kind: &str, code: Option<&str>, message: &str) -> (Api, Canned) {
    let error = json!({ "message": message, "type": kind, "param": null, "code": code });
    (Api::OpenAi, Canned::new(status, json!({ "error": error })))
}

fn anthropic(status: u16, kind: &str, message: &str) -> (Api, Canned) {
    let error = json!({ "type": kind, "message": message });
    (Api::Anthropic, Canned::new(status, json!({ "type": "error", "error": error })))
}

fn llama(status: u16, kind: &str, message: &str, n_ctx: Value) -> (Api, Canned) {
    let error = json!({ "code": status, "message": message, "type": kind, "n_ctx": n_ctx });
    (Api::OpenAi, Canned::new(status, json!({ "error": error })))
}

fn vllm(status: u16, kind: &str, message: &str) -> (Api, Canned) {
    let error = json!({ "object": "error", "message": message, "type": kind, "code": status });
    (Api::OpenAi, Canned::new(status, error))
}

/// The server fails so many times, and then answers.
async fn after(times: usize, (api, failure): (Api, Canned)) -> (Vec<String>, Play, Mock) {
    let model = Mock::start(move |request| match request.index < times {
        true => failure.clone(),
        false => request.reply("answer('42')"),
    });
    let agent = reference(&model.url, api, bare()).agent(Brief::new(TASK), Memory::default());
    let mut play = Play::of(agent);
    (play.through().await, play, model)
}

const INVALID: &str = "invalid_request_error";

#[tokio::test]
async fn what_no_attempt_would_get_past_is_fatal_at_once() {
    let no_images = "switch off the agent's part `screenshots`";
    for (failure, words) in [
        (openai(401, INVALID, Some("invalid_api_key"), "Incorrect API key provided"), "TEST_KEY"),
        (openai(429, "insufficient_quota", Some("insufficient_quota"), "Over quota"), "add credit"),
        (openai(404, INVALID, Some("model_not_found"), "No such model"), "for `small`"),
        (openai(400, INVALID, None, "image_url is only supported by certain models."), no_images),
        (anthropic(401, "authentication_error", "invalid x-api-key"), "TEST_KEY"),
        (anthropic(403, "permission_error", "Not for this key"), "TEST_KEY"),
        (anthropic(402, "billing_error", "Check your billing"), "add credit"),
        (anthropic(400, INVALID, "Your credit balance is too low"), "add credit"),
        (anthropic(404, "not_found_error", "model: small"), "for `small`"),
        (llama(401, "authentication_error", "Invalid API Key", Value::Null), "TEST_KEY"),
        (llama(500, "server_error", "image input is not supported - hint", Value::Null), no_images),
        (llama(400, "exceed_context_size_error", "Too long", 512.into()), "at least 2048 tokens"),
        (vllm(404, "NotFoundError", "The model `small` does not exist."), "for `small`"),
        (vllm(400, "BadRequestError", "small is not a multimodal model"), no_images),
    ] {
        let (moves, play, model) = after(1, failure).await;
        assert!(moves[0].starts_with("Fatal") && moves[0].contains(words), "{moves:?}");
        assert_eq!((model.count(), play.calls[0].error.is_some()), (1, true));
    }
}

#[tokio::test]
async fn rate_limits_and_short_outages_are_waited_out() {
    for (times, failure) in [
        (
            20,
            openai(
                429,
                "tokens",
                Some("rate_limit_exceeded"),
                "small-vision is limited; ask support",
            ),
        ),
        (20, anthropic(429, "rate_limit_error", "This would exceed your rate limit")),
        (5, anthropic(529, "overloaded_error", "Overloaded")),
        (5, llama(503, "unavailable_error", "Loading model", Value::Null)),
    ] {
        let (moves, play, _) = after(times, failure).await;
        assert_eq!(moves, ["stop [42]"]);
        assert_eq!(play.calls.iter().filter(|call| call.error.is_some()).count(), times);
    }
}

#[tokio::test]
async fn a_request_that_is_too_large_is_made_to_fit() {
    let too_long =
        "This model's maximum context length is 8192 tokens. However, you requested more.";
    let per_minute =
        "Request too large for small on tokens per min (TPM): Limit 30000, Requested 40000.";
    let long_reply =
        "This model supports at most 4096 completion tokens, whereas you provided 8192.";
    let long_output =
        "max_tokens: 8192 > 4000, which is the maximum allowed number of output tokens";
    let with_reply =
        "input length and `max_tokens` exceed context limit: 9000 + 8192 > 16000, decrease";
    let both_names = "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's \
                      maximum context length is 4096 tokens and your request has 37 input tokens";
    for (failure, max_tokens) in [
        (openai(400, INVALID, Some("context_length_exceeded"), too_long), 2048),
        (openai(429, "tokens", Some("rate_limit_exceeded"), per_minute), 7500),
        (openai(400, INVALID, None, long_reply), 4096),
        (anthropic(400, INVALID, "prompt is too long: 25000 tokens > 20000 maximum"), 5000),
        (anthropic(400, INVALID, with_reply), 4000),
        (anthropic(400, INVALID, long_output), 4000),
        (llama(500, "exceed_context_size_error", "Too long", 6000.into()), 1500),
        (vllm(400, "BadRequestError", both_names), 1024),
    ] {
        let (moves, _, model) = after(1, failure).await;
        assert_eq!(moves, ["stop [42]"]);
        assert_eq!(model.received()[1].body["max_tokens"], max_tokens);
    }
}

#[tokio::test]
async fn an_outage_is_no_result_and_a_wrong_address_ends_the_run() {
    for failure in [
        anthropic(500, "api_error", "Internal server error"),
        anthropic(413, "request_too_large", "Request exceeds the maximum size"),
        vllm(400, "BadRequestError", "This template has no system role"),
        (Api::OpenAi, Canned::new(200, "<html>Sign in to the proxy</html>")),
    ] {
        let (moves, ..) = after(100, failure).await;
        assert!(moves[0].starts_with("Outage"), "{moves:?}");
    }
    let (url, _socket) = mock::closed_port();
    let reference = reference(&url, Api::OpenAi, bare());
    for expected in [["Outage"; 9].as_slice(), &["Fatal"]].concat() {
        let moves = Play::of(reference.agent(Brief::new(TASK), Memory::default())).through().await;
        assert!(
            moves[0].starts_with(expected) && moves[0].contains("could not reach"),
            "{moves:?}"
        );
    }
}

#[tokio::test]
async fn time_that_runs_out_in_a_rate_limit_or_a_silence_is_an_outage() {
    let limited = Mock::in_turn(vec![Canned::error(429, "Slow").with("retry-after", "60")]);
    let silent = script(&["click(2)"]);
    silent.hold(true);
    let mut settings = bare();
    settings.budgets.seconds = Some(1);
    let [mut first, mut second] = [&limited, &silent].map(|it| Play::new(it, settings.clone()));
    let moves = tokio::join!(first.think(), second.think());
    assert!(matches!(moves, (Move::Outage(_), Move::Outage(_))), "{moves:?}");
}

#[tokio::test]
async fn a_bad_reply_is_a_step_and_the_retry_says_why() {
    let refusal = json!({ "content": [], "stop_reason": "refusal" });
    for (failure, words) in [
        ((Api::OpenAi, Canned::ok(completion("Hello!", "stop"))), "it holds no call"),
        ((Api::OpenAi, Canned::ok(completion("<action>click(1", "length"))), "it was cut off"),
        (
            openai(400, INVALID, None, "max_tokens or model output limit was reached"),
            "it was cut off",
        ),
        ((Api::OpenAi, says("click(two)")), "must be an id"),
        ((Api::Anthropic, Canned::ok(refusal)), "it was a refusal"),
        (openai(400, INVALID, Some("invalid_prompt"), "Your prompt was flagged"), "flagged"),
    ] {
        let (moves, play, _) = after(1, failure).await;
        assert_eq!(moves, ["unusable", "stop [42]"]);
        assert!(
            matches!(&play.moves[0], Move::Unusable { problem, .. } if problem.contains(words))
        );
        play.told(1, words);
    }
}

#[tokio::test]
async fn a_planner_or_an_answer_pass_that_only_babbles_is_passed_by() {
    let model = Mock::start(|request| match request.body.to_string().contains("# Browser") {
        true => says("answer('42')"),
        false => request.reply("Hello!"),
    });
    let mut play = Play::new(&model, Settings::default());
    assert_eq!(play.through().await, [&["unusable"; 4][..], &["stop [42]"]].concat());
    assert_eq!(play.purposes(), ["plan", "plan", "browse", "plan", "plan", "answer"]);
}

#[tokio::test]
async fn the_draft_stands_after_two_bad_replies_of_the_answer_pass() {
    let model = script(&["answer('42')", "Hello"]);
    let mut play = Play::new(&model, without(&[Part::Planner]));
    assert_eq!(play.through().await, ["unusable", "stop [42]"]);
    assert_eq!(play.purposes(), ["browse", "answer", "answer"]);
}

#[tokio::test]
async fn a_temperature_that_is_refused_is_not_dropped_in_silence() {
    let refusal = Canned::error(400, "Unsupported value: 'temperature' does not support 0");
    let (model, mut settings) = (Mock::in_turn(vec![refusal, says("answer('42')")]), bare());
    settings.temperature = Some(0.0);
    let moves = Play::new(&model, settings).through().await;
    assert!(moves[0].starts_with("Fatal") && moves[0].contains("temperature unset"), "{moves:?}");
}
