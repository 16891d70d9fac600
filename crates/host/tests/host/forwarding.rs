use axum::{
    Router,
    body::Body,
    extract::Request,
    http::StatusCode,
    response::Redirect,
    routing::{any, get},
};
use hyper_util::rt::TokioIo;
use tiltyard_host::Upstream;
use tiltyard_model::ExchangeOutcome;
use tokio::io::{AsyncRead, AsyncWrite};

use crate::support::*;

const UPGRADE: &str = "Connection: keep-alive, Upgrade\r\nUpgrade: websocket\r\n";

async fn echo(stream: impl AsyncRead + AsyncWrite) {
    let (mut from, mut to) = tokio::io::split(stream);
    tokio::io::copy(&mut from, &mut to).await.ok();
}

fn site() -> Router {
    let mirror = |request: Request| async move {
        let seen = format!("{} {} {:?}", request.method(), request.uri(), request.headers());
        ([("connection", "x-private"), ("x-private", "1"), ("x-public", "1")], seen)
    };
    let socket = |request: Request| async move {
        assert_eq!(request.headers()["upgrade"], "websocket");
        tokio::spawn(async {
            echo(TokioIo::new(hyper::upgrade::on(request).await.unwrap())).await
        });
        (StatusCode::SWITCHING_PROTOCOLS, [("connection", "upgrade"), ("upgrade", "websocket")])
    };
    Router::new()
        .route("/socket", get(socket))
        .route("/away", get(Redirect::to("http://elsewhere.test/")))
        .route("/echo", any(|body: Body| async { body }))
        .fallback(mirror)
}

#[tokio::test]
async fn a_site_gets_the_request_as_if_there_were_no_proxy() {
    for gateway in both_ways(site()).await {
        let headers = "Proxy-Connection: keep-alive\r\nConnection: x-hop\r\nX-Hop: 1\r\n\
                       Cookie: id=7\r\nAccept-Encoding: gzip, deflate, br\r\n";
        let reply =
            send(&gateway, "PUT http://site.test/a%2Fb//c?q=%20+&token=t", headers, "").await;
        for part in [
            "PUT /a%2Fb//c?q=%20+&token=t {",
            r#""host": "site.test""#,
            r#""cookie": "id=7""#,
            r#""gzip, deflate""#,
            "x-public",
        ] {
            assert_has(&reply, part);
        }
        for hop in ["x-hop", "proxy-connection", "x-private"] {
            assert!(!reply.contains(hop), "{reply}");
        }
        assert_has(&fetch(&gateway, "http://SITE.test:80?q").await, "GET /?q {");
    }
}

#[tokio::test]
async fn redirects_are_left_to_the_browser() {
    for gateway in both_ways(site()).await {
        let reply = fetch(&gateway, "http://site.test/away").await;
        assert_has(&reply, "303 See Other");
        assert_has(&reply, "location: http://elsewhere.test/");
    }
}

#[tokio::test]
async fn bodies_stream_both_ways() {
    for gateway in both_ways(site()).await {
        let head = request("POST http://site.test/echo", "Transfer-Encoding: chunked\r\n", "");
        let mut wire = Wire::open(&gateway, &head).await;
        for word in ["first", "later"] {
            wire.write(&format!("5\r\n{word}\r\n")).await;
            wire.until(word).await;
        }
        wire.write("0\r\n\r\n").await;
        wire.until("0\r\n\r\n").await;
        assert_eq!(only_exchange(&gateway).await.request_body.unwrap().text, "firstlater");
    }
}

#[tokio::test]
async fn websockets_pass_both_ways_of_opening_them_and_close_with_the_gateway() {
    for gateway in both_ways(site()).await {
        let mut tunnelled = Wire::open(&gateway, &request("CONNECT site.test:80", "", "")).await;
        assert_has(&tunnelled.head().await, "200 OK");
        tunnelled.write(&request("GET /socket", UPGRADE, "")).await;
        let mut wires = vec![tunnelled];
        for line in ["GET http://site.test/socket", "GET ws://site.test/socket"] {
            wires.push(Wire::open(&gateway, &request(line, UPGRADE, "")).await);
        }
        for wire in &mut wires {
            assert_has(&wire.head().await, "101 Switching");
            wire.write("ping").await;
            assert_eq!(wire.until("ping").await, "ping");
        }
        assert_eq!(quiet(&gateway).await.begun, 3);
        let outcomes: Vec<_> = gateway.take_log().into_iter().map(|e| e.outcome).collect();
        assert_eq!(outcomes, vec![ExchangeOutcome::Tunnelled; 3]);
        drop(gateway);
        for wire in wires {
            assert_eq!(wire.rest().await, "");
        }
    }
}

#[tokio::test]
async fn https_is_tunnelled_unread() {
    let (listener, address) = listen().await;
    tokio::spawn(async move { echo(listener.accept().await.unwrap().0).await });
    let gateway = gateway("https://site.test", Upstream::Address(address.to_string())).await;
    let mut wire = Wire::open(&gateway, &request("CONNECT site.test:443", "", "")).await;
    assert_has(&wire.head().await, "200 OK");
    wire.write("\x16\x03\x01hello").await;
    assert_eq!(wire.until("hello").await, "\x16\x03\x01hello");
    let exchange = only_exchange(&gateway).await;
    assert_eq!(
        (&*exchange.url, exchange.outcome),
        ("https://site.test:443/", ExchangeOutcome::Tunnelled)
    );
    for plain in ["http://site.test:443/", "https://site.test/"] {
        assert_has(&fetch(&gateway, plain).await, "403");
    }
}

#[tokio::test]
async fn a_site_that_drops_a_kept_connection_is_asked_again() {
    let (listener, address) = listen().await;
    tokio::spawn(async move {
        loop {
            let mut wire = Wire(listener.accept().await.unwrap().0);
            tokio::spawn(async move {
                wire.head().await;
                wire.write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok").await;
                wire.0.peek(&mut [0]).await.ok();
            });
        }
    });
    let gateway = remote(address).await;
    for method in ["GET", "GET", "GET", "POST", "GET"] {
        assert_has(&send(&gateway, &format!("{method} {SITE}/"), "", "").await, "200 OK");
    }
    assert_eq!(gateway.site_fault(), None);
}

#[tokio::test]
async fn a_site_that_is_down_is_a_fault_until_it_answers() {
    let (socket, address) = closed_port();
    let gateway = remote(address).await;
    assert_eq!(gateway.site_fault(), None);
    assert_has(&fetch(&gateway, SITE).await, "502 Bad Gateway");
    let fault = gateway.site_fault().unwrap();
    assert_has(&fault, "http://site.test could not be reached: Connection refused");
    assert_eq!(only_exchange(&gateway).await.outcome, ExchangeOutcome::Failed(fault));

    tokio::spawn(axum::serve(socket.listen(8).unwrap(), site()).into_future());
    assert_has(&fetch(&gateway, SITE).await, "200 OK");
    assert_eq!(gateway.site_fault(), None);
}

#[tokio::test]
async fn a_panic_in_a_built_in_site_is_a_fault() {
    async fn broken() {
        panic!("no such <row>")
    }
    let gateway = local(site().route("/broken", get(broken))).await;
    assert_has(&fetch(&gateway, "http://site.test/broken").await, "no such &lt;row&gt;");
    assert_has(&gateway.site_fault().unwrap(), "no such <row>");
    assert_has(&fetch(&gateway, SITE).await, "200 OK");
    assert_eq!(gateway.site_fault(), None);
}
