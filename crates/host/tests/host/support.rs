//! A client that speaks to a gateway as a browser does, and servers to put behind it.

use std::{net::SocketAddr, time::Duration};

use axum::Router;
use tiltyard_host::{Gateway, Route, Upstream};
use tiltyard_model::{Exchange, Traffic};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpSocket, TcpStream},
};

pub const SITE: &str = "http://site.test";

pub async fn in_time<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work).await.expect("waited too long")
}

pub async fn gateway(origin: &str, upstream: Upstream) -> Gateway {
    Gateway::start(vec![Route { origin: origin.parse().unwrap(), upstream }]).await.unwrap()
}

pub async fn local(router: Router) -> Gateway {
    gateway(SITE, Upstream::Router(router)).await
}

pub async fn remote(address: SocketAddr) -> Gateway {
    gateway(SITE, Upstream::Address(address.to_string())).await
}

/// One site behind two gateways: in process, and over TCP.
pub async fn both_ways(router: Router) -> [Gateway; 2] {
    [local(router.clone()).await, remote(serve(router).await).await]
}

pub async fn listen() -> (TcpListener, SocketAddr) {
    let (socket, address) = closed_port();
    (socket.listen(128).unwrap(), address)
}

/// A port that is ours, and that refuses connections until the socket listens.
pub fn closed_port() -> (TcpSocket, SocketAddr) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

pub async fn serve(router: Router) -> SocketAddr {
    let (listener, address) = listen().await;
    tokio::spawn(axum::serve(listener, router).into_future());
    address
}

/// `line` is a method and a target. Each of `headers` ends in CRLF.
pub fn request(line: &str, headers: &str, body: &str) -> String {
    let host = line.split('/').nth(2).unwrap_or("site.test");
    let length = match body.len() {
        0 => String::new(),
        length => format!("Content-Length: {length}\r\n"),
    };
    format!("{line} HTTP/1.1\r\nHost: {host}\r\n{length}{headers}\r\n{body}")
}

pub struct Wire(pub TcpStream);

impl Wire {
    pub async fn open(gateway: &Gateway, first: &str) -> Self {
        let mut wire = Self(TcpStream::connect(gateway.address()).await.unwrap());
        wire.write(first).await;
        wire
    }

    pub async fn write(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    pub async fn until(&mut self, end: &str) -> String {
        let mut seen = Vec::new();
        while !seen.ends_with(end.as_bytes()) {
            let byte = in_time(self.0.read_u8()).await;
            seen.push(byte.unwrap_or_else(|_| panic!("got only {}", seen.escape_ascii())));
        }
        String::from_utf8_lossy(&seen).into_owned()
    }

    pub async fn head(&mut self) -> String {
        self.until("\r\n\r\n").await
    }

    /// All that comes before the connection closes.
    pub async fn rest(mut self) -> String {
        let mut seen = Vec::new();
        in_time(self.0.read_to_end(&mut seen)).await.ok();
        String::from_utf8_lossy(&seen).into_owned()
    }
}

/// The whole response, head included.
pub async fn send(gateway: &Gateway, line: &str, headers: &str, body: &str) -> String {
    let headers = format!("{headers}Connection: close\r\n");
    Wire::open(gateway, &request(line, &headers, body)).await.rest().await
}

pub async fn fetch(gateway: &Gateway, url: &str) -> String {
    send(gateway, &format!("GET {url}"), "", "").await
}

pub async fn wait_for(gateway: &Gateway, holds: impl FnMut(&Traffic) -> bool) -> Traffic {
    in_time(gateway.traffic().wait_for(holds)).await.unwrap().clone()
}

pub async fn quiet(gateway: &Gateway) -> Traffic {
    wait_for(gateway, |traffic| traffic.open.is_empty()).await
}

pub async fn only_exchange(gateway: &Gateway) -> Exchange {
    quiet(gateway).await;
    let [exchange] = gateway.take_log().try_into().unwrap();
    exchange
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
