use axum::Router;
use futures_util::FutureExt;
use tiltyard_host::{Gateway, Route, Upstream};
use tiltyard_model::ExchangeOutcome;

use crate::support::*;

fn site() -> Router {
    Router::new().fallback("inside")
}

#[tokio::test]
async fn all_but_the_routes_is_refused_without_a_connection() {
    let (outsider, outside) = listen().await;
    let port = outside.port();
    let inside = serve(site()).await;
    let gateway = gateway(&format!("http://{inside}"), Upstream::Address(inside.to_string())).await;
    assert_has(&fetch(&gateway, &format!("http://{inside}/")).await, "inside");
    only_exchange(&gateway).await;

    for line in [
        format!("GET http://{outside}/"),
        format!("POST http://localhost:{port}/"),
        format!("GET http://{inside}@{outside}/"),
        format!("GET http://localhost:{}/", inside.port()),
        format!("GET http://{}/", gateway.address()),
        format!("GET ftp://{inside}/"),
        format!("GET https://{inside}/"),
        format!("CONNECT {outside}"),
        // Straight at the proxy's port, with the site's name in `Host`.
        format!("GET /x/{inside}"),
        "OPTIONS *".to_owned(),
    ] {
        let head = Wire::open(&gateway, &request(&line, "", "")).await.head().await;
        assert!(head.contains("403 Forbidden"), "{line}: {head}");
        assert_eq!(only_exchange(&gateway).await.outcome, ExchangeOutcome::Refused, "{line}");
    }
    assert!(outsider.accept().now_or_never().is_none());
    assert_eq!((gateway.site_fault(), quiet(&gateway).await.changes), (None, 0));
}

#[tokio::test]
async fn a_tunnel_to_a_site_leads_nowhere_else() {
    let (_outsider, outside) = listen().await;
    let gateway = local(site()).await;
    let mut wire = Wire::open(&gateway, &request("CONNECT site.test:80", "", "")).await;
    wire.head().await;
    wire.write(&request(&format!("GET http://{outside}/"), "", "")).await;
    assert_has(&wire.head().await, "403 Forbidden");
}

#[tokio::test]
async fn the_refusal_says_why_and_keeps_the_address_as_text() {
    let (_outsider, outside) = listen().await;
    let page = fetch(&local(site()).await, &format!("http://{outside}/?a=1&lt;b&gt;")).await;
    assert_has(&page, "/?a=1&amp;lt;b&amp;gt;");
    assert_has(&page, "only its own sites: http://site.test");
}

#[tokio::test]
async fn allows_compares_scheme_host_and_port() {
    let allows = local(site()).await.allows();
    for url in ["http://site.test", "HTTP://Site.Test:80/a?b#c", "ws://site.test/live"] {
        assert!(allows(url), "{url}");
    }
    for url in [
        "https://site.test/",
        "http://site.test:81/",
        "http://sub.site.test/",
        "http://site.test.other.test/",
        "http://site.test@other.test/",
        "http://other.test\\@site.test/",
        "file://site.test/notes.txt",
        "blob:http://site.test/1",
        "site.test",
        "",
    ] {
        assert!(!allows(url), "{url}");
    }
}

#[tokio::test]
async fn a_route_that_cannot_be_served_is_an_error() {
    for (origin, problem) in
        [("https://site.test", "must use http"), ("ftp://site.test", "http://")]
    {
        let route = Route { origin: origin.parse().unwrap(), upstream: Upstream::Router(site()) };
        assert_has(&Gateway::start(vec![route]).await.err().unwrap().to_string(), problem);
    }
}

#[tokio::test]
async fn garbage_costs_only_its_own_connection() {
    let gateway = local(site()).await;
    assert_has(&Wire::open(&gateway, "\x16\x03\x01 not HTTP\r\n\r\n").await.rest().await, "400");
    assert_has(&fetch(&gateway, SITE).await, "inside");
}
