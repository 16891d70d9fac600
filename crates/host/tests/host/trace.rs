use std::io::Read;

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
    response::AppendHeaders,
    routing::get,
};
use flate2::{Compression, read::GzEncoder};
use tiltyard_host::{Gateway, TraceGap, TracePlan, Tracer, Upstream};
use tiltyard_model::TraceEntry;

use crate::support::*;

const FORM: &str = "Content-Type: application/x-www-form-urlencoded\r\n";

fn with_bodies() -> TracePlan {
    TracePlan { request_bodies: true, response_bodies: true, ..TracePlan::default() }
}

async fn taking_bodies() -> Gateway {
    let router = Router::new().fallback(async |_: String| ());
    local(router.layer(axum::extract::DefaultBodyLimit::disable())).await
}

async fn stored(gateway: &Gateway, tracer: &Tracer) -> Vec<TraceEntry> {
    quiet(gateway).await;
    let mut entries: Vec<_> = tracer.read().requests.into_iter().map(|it| it.entry).collect();
    tracer.redact(&mut entries);
    entries
}

#[tokio::test]
async fn bodies_that_the_log_cuts_off_are_whole_in_the_trace() {
    let reply = format!(r#"{{"items":"{}","count":7}}"#, "x".repeat(100_000));
    let mut packed = Vec::new();
    GzEncoder::new(reply.as_bytes(), Compression::fast()).read_to_end(&mut packed).unwrap();
    let headers = [("content-type", "application/json"), ("content-encoding", "gzip")];
    let site = Router::new().fallback(move |_: String| async move { (headers, packed) });
    for gateway in both_ways(site).await {
        let tracer = gateway.trace(with_bodies());
        let form = format!("filler={}&qty=2", "y".repeat(300_000));
        send(&gateway, "POST http://site.test/save", FORM, &form).await;
        fetch(&gateway, "http://site.test/app.js?v=2").await;

        let [entry] = stored(&gateway, &tracer).await.try_into().unwrap();
        let (sent, got) = (entry.request_body.unwrap(), entry.response_body.unwrap());
        assert!(sent.text == form && got.text == reply && !sent.truncated && !got.truncated);
        let logged = gateway.take_log().remove(0);
        assert!(logged.request_body.unwrap().truncated && logged.response_body.unwrap().truncated);
    }
}

#[tokio::test]
async fn past_its_size_the_largest_bodies_are_marked_as_cut_off() {
    let gateway = taking_bodies().await;
    let tracer = gateway.trace(with_bodies());
    for length in [10, 5 << 20, 3 << 20, 3 << 20] {
        send(&gateway, "POST http://site.test/", FORM, &"y".repeat(length)).await;
    }
    quiet(&gateway).await;
    let bodies = tracer.read().requests.into_iter().map(|it| it.entry.request_body.unwrap());
    let kept: Vec<_> = bodies.map(|body| (body.text.len(), body.truncated)).collect();
    assert_eq!(kept, [(10, false), (0, true), (3 << 20, false), (3 << 20, false)]);
    assert!(tracer.read().gaps.is_empty());

    let long = format!("Referer: http://site.test/{}\r\n", "z".repeat(300_000));
    for _ in 0..30 {
        send(&gateway, "GET http://site.test/", &long, "").await;
    }
    assert_eq!(Vec::from_iter(tracer.read().gaps), [TraceGap::Full]);
}

#[tokio::test]
async fn only_cookies_that_are_named_and_are_no_credentials_keep_their_values() {
    let set = ["notice=Saved%21; Path=/", "admin=hunter2; HttpOnly", "other=hunter2"];
    let reply = AppendHeaders(set.map(|line| ("set-cookie", line)));
    let gateway = local(Router::new().fallback(get(move || async move { reply }))).await;
    let tracer = gateway.trace(TracePlan {
        headers: ["cookie".into()].into(),
        cookies: ["notice", "admin", "engine", "PHPSESSID"].map(Into::into).into(),
        ..TracePlan::default()
    });
    let sent = "Cookie: engine=bike; admin=hunter2; PHPSESSID=hunter2; other=hunter2\r\n\
                Authorization: hunter2\r\n";
    send(&gateway, "GET http://site.test/", sent, "").await;

    let [entry] = stored(&gateway, &tracer).await.try_into().unwrap();
    let cookie = "engine=bike; admin=REDACTED; PHPSESSID=REDACTED; other=REDACTED";
    assert_eq!(entry.request_headers, [("cookie".into(), cookie.into())]);
    let set = [("notice".into(), "Saved%21".into()), ("admin".into(), "REDACTED".into())];
    assert_eq!(entry.response_cookies, set);
    assert!(!format!("{:?}", gateway.take_log()).contains("bike"), "the log spares nothing");
}

#[tokio::test]
async fn a_value_that_the_task_holds_stays_under_a_secret_name() {
    let gateway = taking_bodies().await;
    let tracer = gateway.trace(TracePlan { public_values: vec!["gold".into()], ..with_bodies() });
    let json = "Content-Type: application/json\r\n";
    let bodies = [
        (FORM, "token_color=Gold&form_key=hunter2&note=See+http%3A%2F%2Fa.test+or+b%40c.test"),
        (json, r#"{"pass":"gold","token":"hunter2"}"#),
    ];
    for (header, body) in bodies {
        send(&gateway, "POST http://site.test/", header, body).await;
    }
    for (entry, (_, body)) in stored(&gateway, &tracer).await.into_iter().zip(bodies) {
        assert_eq!(entry.request_body.unwrap().text, body.replace("hunter2", "REDACTED"));
    }
}

#[tokio::test]
async fn a_traced_page_is_never_served_from_a_cache() {
    let page = async |headers: HeaderMap| {
        let known = headers.contains_key("if-none-match");
        let status = if known { StatusCode::NOT_MODIFIED } else { StatusCode::OK };
        (status, [("cache-control", "max-age=600")])
    };
    let gateway = local(Router::new().fallback(page)).await;
    let again = "Accept: text/html\r\nIf-None-Match: \"1\"\r\n";
    assert_has(&send(&gateway, "GET http://site.test/", again, "").await, "304");

    gateway.trace(TracePlan::default());
    let reply = send(&gateway, "GET http://site.test/", again, "").await;
    assert_has(&reply, "200 OK");
    assert_has(&reply, "cache-control: no-store");
    assert_has(&fetch(&gateway, "http://site.test/logo.png").await, "max-age=600");
}

#[tokio::test]
async fn what_the_gateway_cannot_see_is_noted() {
    let (_listener, address) = listen().await;
    let gateway = gateway("https://site.test", Upstream::Address(address.to_string())).await;
    let tracer = gateway.trace(TracePlan::default());
    Wire::open(&gateway, &request("CONNECT site.test:443", "", "")).await.head().await;
    send(&gateway, "GET http://outside.test/worker.js", "Service-Worker: script\r\n", "").await;
    fetch(&gateway, "http://outside.test/").await;
    quiet(&gateway).await;

    let trace = tracer.read();
    let gaps = [TraceGap::Tunnel("https://site.test:443/".into()), TraceGap::ServiceWorker];
    assert_eq!(trace.gaps, gaps.into());
    let requests = trace.requests.iter().map(|it| (&*it.entry.url, it.entry.status, it.unanswered));
    assert_eq!(Vec::from_iter(requests), [("http://outside.test/", -1, true)]);
}
