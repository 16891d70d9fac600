//! What is tried again, what is not, and what the errors say.

use std::time::{Duration, Instant};

use serde_json::json;
use tiltyard_chat::{Api, ErrorKind::*};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use crate::{
    KEY, client, client_with,
    mock::{Canned, Mock, closed_port, completion},
    request, send,
};

fn hello() -> Canned {
    Canned::ok(completion("hello", "stop"))
}

#[tokio::test]
async fn passing_failures_are_tried_again() {
    let statuses =
        [408, 409, 429, 500, 502, 503, 504, 529].map(|status| Canned::error(status, "later"));
    let others = [
        Canned::error(400, "odd").with("x-should-retry", "true"),
        Canned::ok(completion("The correct", "abort")),
        Canned::ok(json!({ "error": { "code": 502, "message": "the upstream failed" } })),
    ];
    for failure in statuses.into_iter().chain(others) {
        let (reply, mock) = send(Api::OpenAi, vec![failure, hello()]).await;
        assert_eq!((reply.unwrap().text.as_str(), mock.count()), ("hello", 2));
    }
}

#[tokio::test]
async fn lasting_failures_are_sent_once_and_name_their_cause() {
    let coded = |status, error| Canned::new(status, json!({ "error": error }));
    let spend_cap = json!({ "type": "rate_limit_error", "message": "Monthly cap",
        "details": { "error_code": "enforced_spend_limit_reached" } });
    let cases = [
        (Canned::error(401, "Bad key"), Key, "401 (Bad key), and the key is from TEST_KEY; set"),
        (Canned::error(403, "Not allowed"), Key, "Not allowed"),
        (
            Canned::new(400, json!([{ "error": { "message": "API key not valid." } }])),
            Key,
            "not valid",
        ),
        (
            coded(429, json!({ "type": "insufficient_quota", "message": "Empty" })),
            Quota,
            "add credit",
        ),
        (coded(429, json!({ "code": "credit_balance_exhausted" })), Quota, "credit_balance"),
        (coded(429, spend_cap).with("x-should-retry", "true"), Quota, "Monthly cap"),
        (Canned::error(400, "Your credit balance is too low"), Quota, "add credit"),
        (Canned::error(402, "Pay"), Quota, "Pay"),
        (
            coded(404, json!("no such model")),
            NotFound,
            "(no such model) for `small`; check the model",
        ),
        (Canned::new(404, "<html>Nothing</html>"), NotFound, "404 (Not Found)"),
        (Canned::new(413, "too\n\u{1b}large"), Rejected, "(too large)"),
        (Canned::new(422, json!({ "detail": "bad role" })), Rejected, "(bad role)"),
        (Canned::error(500, "Final").with("x-should-retry", "false"), Server, "Final"),
        (Canned::error(429, "Slow").with("retry-after", "3600"), RateLimit, "a wait of 3600s"),
        (Canned::new(200, "<html>Welcome</html>"), Garbled, "not one of the `openai` API"),
        (Canned::ok(json!({ "choices": [] })), Garbled, "check the address"),
        (Canned::new(200, " ".repeat(9 << 20)), Garbled, "more than 8 MiB"),
    ];
    for (failure, kind, words) in cases {
        let (reply, mock) = send(Api::OpenAi, vec![failure, hello()]).await;
        let error = reply.unwrap_err();
        assert_eq!((error.kind, mock.count()), (kind, 1), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[tokio::test]
async fn retries_end() {
    let (reply, mock) = send(Api::Anthropic, vec![Canned::error(529, "Overloaded")]).await;
    let error = reply.unwrap_err().to_string();
    assert_eq!(mock.count(), 6);
    assert!(
        error.ends_with("529 (Overloaded), on the last of 6 tries; try again later"),
        "{error}"
    );
}

#[tokio::test]
async fn the_wait_that_the_server_asks_for_is_kept() {
    let limited = Canned::error(429, "Slow").with("retry-after-ms", "400");
    let mock = Mock::in_turn(vec![limited, hello()]);
    let client = client(&mock.url, Api::OpenAi);
    let began = Instant::now();
    client.send(&request()).await.unwrap();
    assert!(began.elapsed() >= Duration::from_millis(400));
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Mock::in_turn(vec![hello()]);
    for status in [301, 307, 308] {
        let moved = Canned::new(status, "").with("location", &elsewhere.url);
        assert_eq!(send(Api::Anthropic, vec![moved]).await.0.unwrap_err().kind, Redirect);
    }
    assert_eq!(elsewhere.count(), 0);
}

#[tokio::test]
async fn a_server_that_is_absent_or_silent_is_given_up_on() {
    let (url, _socket) = closed_port();
    let error = client(&url, Api::OpenAi).send(&request()).await.unwrap_err();
    assert_eq!(error.kind, Unreachable);
    assert!(error.cause.contains("refused") && error.cause.ends_with("3 tries"), "{error}");

    let silent = Mock::in_turn(vec![hello()]);
    silent.hold(true);
    let hasty = client_with(&silent.url, Api::OpenAi, None, Duration::from_millis(200));
    let error = hasty.send(&request()).await.unwrap_err();
    assert_eq!(error.kind, Timeout);
    assert!(error.cause.ends_with("within 200ms, on the last of 2 tries"), "{error}");
}

#[tokio::test]
async fn a_reply_that_breaks_off_is_asked_for_again() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let body = completion("hello", "stop").to_string();
        for sent in [&body[..9], &body] {
            let (mut stream, _) = listener.accept().await.unwrap();
            stream.read_u8().await.unwrap();
            let reply = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{sent}", body.len());
            stream.write_all(reply.as_bytes()).await.unwrap();
            stream.shutdown().await.unwrap();
            let _ = stream.read_to_end(&mut Vec::new()).await;
        }
    });
    assert_eq!(client(&url, Api::OpenAi).send(&request()).await.unwrap().text, "hello");
}

#[tokio::test]
async fn the_key_shows_nowhere() {
    let echoes = [
        Canned::error(401, &format!("Wrong key: '{KEY}'.")),
        Canned::error(401, "Wrong key: sk-test-01********cdef."),
        Canned::new(500, format!("{}{KEY}", "x".repeat(285))),
        Canned::new(400, format!(r#"{{"seen": "{}"}}"#, KEY.replace('k', r"\u006b"))),
        Canned::ok(completion(&format!("You sent {KEY}"), "stop")),
    ];
    for echo in echoes {
        let mock = Mock::in_turn(vec![echo]);
        let client = client(&mock.url, Api::OpenAi);
        let shown = format!("{client:?} {:?}", client.send(&request()).await);
        assert!(shown.contains("[key]") && !shown.contains("-test-01"), "{shown}");
    }
}
