use std::{convert::Infallible, sync::Arc};

use axum::{
    Router,
    body::Body,
    http::StatusCode,
    routing::{any, get},
};
use futures_util::{StreamExt, stream};
use tiltyard_model::ExchangeOutcome;
use tokio::sync::Notify;

use crate::support::*;

#[derive(Default)]
struct Stages {
    entered: Notify,
    released: Notify,
    finished: Notify,
}

fn endless() -> Body {
    Body::from_stream(stream::iter([Ok::<_, Infallible>("begun")]).chain(stream::pending()))
}

fn site(stages: &Arc<Stages>) -> Router {
    let stages = stages.clone();
    let slow = move || async move {
        stages.entered.notify_one();
        stages.released.notified().await;
        stages.finished.notify_one();
    };
    Router::new()
        .route("/slow", any(slow))
        .route("/endless", get(async || endless()))
        .route("/events", get(async || ([("content-type", "text/event-stream")], endless())))
        .route("/unchanged", get(StatusCode::NOT_MODIFIED))
        .route("/upload", any(async |_: String| ()))
        .fallback("page")
}

#[tokio::test]
async fn a_request_is_open_until_its_response_ends() {
    let stages = Arc::default();
    for gateway in both_ways(site(&stages)).await {
        let mut wire = Wire::open(&gateway, &request("POST http://site.test/slow", "", "")).await;
        in_time(stages.entered.notified()).await;
        let during = gateway.traffic().borrow().clone();
        assert_eq!((during.begun, during.changes), (1, 0));
        assert_eq!(during.open[0].url, "http://site.test/slow");
        assert!(gateway.take_log().is_empty());

        stages.released.notify_one();
        wire.head().await;
        assert_eq!(quiet(&gateway).await.changes, 1);
        assert_eq!(only_exchange(&gateway).await.status, Some(200));
    }
}

#[tokio::test]
async fn reads_end_as_answered_and_change_nothing() {
    for gateway in both_ways(site(&Arc::default())).await {
        for (method, path) in [("GET", ""), ("HEAD", ""), ("OPTIONS", ""), ("GET", "unchanged")] {
            let line = format!("{method} {SITE}/{path}");
            let mut kept_open = Wire::open(&gateway, &request(&line, "", "")).await;
            kept_open.head().await;
            assert_eq!(only_exchange(&gateway).await.outcome, ExchangeOutcome::Answered, "{line}");
        }
        assert_eq!(quiet(&gateway).await.changes, 0);
    }
}

#[tokio::test]
async fn a_cancelled_change_closes_at_once_but_still_finishes_and_counts() {
    let stages = Arc::default();
    for gateway in both_ways(site(&stages)).await {
        let wire = Wire::open(&gateway, &request("POST http://site.test/slow", "", "x")).await;
        in_time(stages.entered.notified()).await;
        drop(wire);
        let exchange = only_exchange(&gateway).await;
        assert_eq!((exchange.outcome, exchange.status), (ExchangeOutcome::Cancelled, None));
        assert_eq!(quiet(&gateway).await.changes, 0);

        stages.released.notify_one();
        in_time(stages.finished.notified()).await;
        wait_for(&gateway, |traffic| traffic.changes == 1).await;
    }
}

#[tokio::test]
async fn a_beacon_arrives_though_its_sender_leaves_at_once() {
    let (sender, mut received) = tokio::sync::mpsc::unbounded_channel();
    let site = Router::new().fallback(async move |body: String| sender.send(body).unwrap());
    for gateway in both_ways(site).await {
        drop(Wire::open(&gateway, &request("POST http://site.test/", "", "goodbye")).await);
        assert_eq!(in_time(received.recv()).await.unwrap(), "goodbye");
    }
}

#[tokio::test]
async fn a_download_is_open_until_it_is_cancelled() {
    for gateway in both_ways(site(&Arc::default())).await {
        let mut wire = Wire::open(&gateway, &request("GET http://site.test/endless", "", "")).await;
        wire.until("begun").await;
        assert_eq!(gateway.traffic().borrow().open.len(), 1);
        drop(wire);
        assert_eq!(only_exchange(&gateway).await.outcome, ExchangeOutcome::Cancelled);
    }
}

#[tokio::test]
async fn an_upload_that_is_broken_off_is_not_the_sites_fault() {
    for gateway in both_ways(site(&Arc::default())).await {
        let head = request("POST http://site.test/upload", "Content-Length: 100\r\n", "");
        drop(Wire::open(&gateway, &format!("{head}part")).await);
        wait_for(&gateway, |traffic| traffic.changes == 1 && traffic.open.is_empty()).await;
        assert_eq!(gateway.site_fault(), None);
    }
}

#[tokio::test]
async fn an_event_stream_is_not_open_once_established_and_ends_with_the_gateway() {
    for gateway in both_ways(site(&Arc::default())).await {
        let mut wire = Wire::open(&gateway, &request("GET http://site.test/events", "", "")).await;
        wire.until("begun").await;
        assert!(gateway.traffic().borrow().open.is_empty());
        drop(gateway);
        assert_eq!(wire.rest().await, "\r\n");
    }
}
