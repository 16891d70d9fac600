//! The hosts that a pack declares. Only servers made here are connected to.

use std::{net::SocketAddr, sync::Arc};

use axum::Router;
use futures_util::FutureExt;
use tiltyard_host::{Consent, Gateway, Lease, OtherSites, Reach, Sites, reserve_port};
use tiltyard_model::ExchangeOutcome;
use tiltyard_pack::Pack;
use tokio::io::AsyncReadExt;

use crate::{leases::task, support::*};

/// The sites of a pack `own` with these keys, which is attached unless `keys` has its address.
async fn sites(keys: &str, allowed: Option<Reach>) -> Sites {
    let address = format!("http://{}", serve(Router::new().fallback("the site")).await);
    let is_attached = !keys.contains("address");
    let own = if is_attached { format!("address = '{address}'") } else { String::new() };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.toml");
    std::fs::write(&path, format!("attached = true\nready.contains = 's'\n{own}\n{keys}")).unwrap();
    let packs = vec![Arc::new(Pack::read(&path).unwrap())];
    let attached = is_attached.then(|| ("own".into(), address)).into_iter().collect();
    let consent: Consent = Arc::new(move |_, _| allowed);
    let others = OtherSites { attached, packs, ..OtherSites::default() };
    Sites::with(Vec::new(), others).unwrap().with_consent(consent)
}

async fn open(keys: &str, allowed: Option<Reach>) -> (Lease, Gateway) {
    let mut visit = task(&["own"]);
    visit.kind = tiltyard_model::TaskKind::Navigate;
    let lease = sites(keys, allowed).await.lease(&visit, 0).await.unwrap();
    let gateway = lease.gateway().await.unwrap();
    (lease, gateway)
}

#[tokio::test]
async fn an_allowed_host_is_forwarded_or_tunnelled_and_no_other() {
    let plain = serve(Router::new().fallback("a font")).await;
    let ((secure, tls), (other, elsewhere)) = (listen().await, listen().await);
    let named = format!("http://fonts.localhost:{}", plain.port());
    let keys = format!("hosts = ['{named}', 'https://{tls}']\naliases = ['http://static.test']");
    let (_lease, gateway) = open(&keys, Some(Reach::Nearby)).await;

    assert_has(&fetch(&gateway, &format!("{named}/a.woff")).await, "a font");
    assert_eq!(only_exchange(&gateway).await.url, format!("{named}/a.woff"));
    assert_has(&fetch(&gateway, "http://static.test/").await, "the site");
    only_exchange(&gateway).await;

    let mut wire = Wire::open(&gateway, &request(&format!("CONNECT {tls}"), "", "")).await;
    assert_has(&wire.head().await, "200");
    wire.write("!").await;
    assert_eq!(in_time(secure.accept()).await.unwrap().0.read_u8().await.unwrap(), b'!');
    assert_eq!(only_exchange(&gateway).await.outcome, ExchangeOutcome::Tunnelled);

    for url in
        [format!("http://{elsewhere}/"), format!("http://{plain}/"), format!("http://{tls}/")]
    {
        assert_has(&fetch(&gateway, &url).await, "403 Forbidden");
    }
    assert!(other.accept().now_or_never().is_none());
}

#[tokio::test]
async fn a_pack_alone_opens_nothing() {
    let (server, address) = listen().await;
    let port = address.port();
    let keys =
        format!("hosts = ['http://{address}', 'http://localhost:{port}', 'https://{address}']");
    let lines = [format!("GET http://{address}/"), format!("GET http://localhost:{port}/")];
    for (allowed, is_own, status) in [
        (None, false, "403"),
        (Some(Reach::Internet), false, "502"),
        (Some(Reach::Nearby), true, "502"),
    ] {
        if is_own {
            reserve_port(port);
        }
        let (_lease, gateway) = open(&keys, allowed).await;
        for line in &lines {
            assert_has(&Wire::open(&gateway, &request(line, "", "")).await.head().await, status);
        }
        let (_lease, gateway) = open(&format!("hosts = 'https://{address}'"), allowed).await;
        let tunnel = request(&format!("CONNECT {address}"), "", "");
        assert_has(&Wire::open(&gateway, &tunnel).await.head().await, status);
        assert_eq!(gateway.site_fault().is_some(), allowed.is_some());
    }
    let unattached = sites(&format!("address = 'http://{address}'"), Some(Reach::Nearby)).await;
    let refusal = unattached.lease(&task(&["own"]), 0).await.err().unwrap();
    assert_has(&refusal.to_string(), "--site own=URL");
    assert!(server.accept().now_or_never().is_none());
}

#[test]
fn an_address_is_public_nearby_or_closed() {
    let (public, near) = (Some(Reach::Internet), Some(Reach::Nearby));
    for (host, wanted) in [
        ("cdn.example", public),
        ("203.0.113.7", public),
        ("[2001:db8::1]", public),
        ("api.LOCALHOST.", near),
        ("0x7f.1", near),
        ("10.1.2.3", near),
        ("172.31.0.1", near),
        ("192.168.0.1", near),
        ("100.64.0.1", near),
        ("[::1]", near),
        ("[fd12::1]", near),
        ("[::ffff:10.0.0.1]", near),
        ("[64:ff9b::10.0.0.1]", near),
        ("169.254.1.1", None),
        ("[::ffff:169.254.1.1]", None),
        ("[fe80::1]", None),
        ("0.0.0.0", None),
        ("[::]", None),
        ("224.0.0.1", None),
    ] {
        let origin = format!("http://{host}").parse().unwrap();
        assert_eq!(Reach::needed_for(&origin).ok(), wanted, "{host}");
    }
    let found: [SocketAddr; 2] = ["10.0.0.1:80", "203.0.113.7:80"].map(|it| it.parse().unwrap());
    assert_eq!(Reach::Internet.admit(&found).unwrap(), found[1..]);
    assert_has(&Reach::Internet.admit(&found[..1]).unwrap_err(), "private network");
}
