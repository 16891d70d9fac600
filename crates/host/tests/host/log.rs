use std::io::Read;

use axum::{Router, http::HeaderName, routing::any};
use flate2::{
    Compression,
    read::{DeflateEncoder, GzEncoder, ZlibEncoder},
};
use tiltyard_model::{Exchange, LoggedBody};

use crate::support::*;

const FORM: &str = "application/x-www-form-urlencoded";
const JSON: &str = "application/json";

async fn logged_request(content_type: &str, body: &str) -> Option<LoggedBody> {
    let gateway = local(Router::new().fallback(async |_: String| ())).await;
    let headers = format!("Content-Type: {content_type}\r\n");
    assert_has(&send(&gateway, "POST http://site.test/", &headers, body).await, "200 OK");
    only_exchange(&gateway).await.request_body
}

async fn logged_response(headers: &[(&'static str, &'static str)], body: &[u8]) -> Exchange {
    let headers = headers.iter().map(|(k, v)| (HeaderName::from_static(k), v.parse().unwrap()));
    let reply = (headers.collect::<axum::http::HeaderMap>(), body.to_vec());
    let gateway = local(Router::new().fallback(any(reply))).await;
    fetch(&gateway, SITE).await;
    only_exchange(&gateway).await
}

/// In each text, `hunter2` stands for a credential and must be all that is taken out.
#[tokio::test]
async fn credentials_are_taken_out_of_bodies() {
    for (content_type, body) in [
        (FORM, "login%5Bpassword%5D=hunter2&login%5Busername%5D=emma+l&passenger=Bo"),
        (FORM, "pass=hunter2&confirm=hunter2&qty=1&password_hint="),
        (FORM, "form_key=hunter2&wpRetype=hunter2&newPwd=hunter2&_csrf=hunter2&%ff=%zz"),
        (FORM, "next=%2Freset%3Ftoken%3Dhunter2&data=%7B%22password%22%3A%22hunter2%22%7D"),
        (FORM, r#"{"password":"hunter2"}"#),
        (JSON, r#"{"user":{"accessToken":"hunter2","name":"pass \"word\""},"has_token":true}"#),
        (JSON, r#"[{"pass\u0077ord":"hunter2"},{"next":"/a?api_key=hunter2"},"é"]"#),
        (JSON, r#"{"inner":"{\"password\":\"hunter2\"}"}"#),
        ("text/plain", "user=emma\npassword=hunter2"),
        ("text/xml", "<login><name>emma</name><password>hunter2</password></login>"),
        ("application/graphql", r#"mutation { logIn(password: "hunter2") }"#),
        ("text/html", r#"<input value="hunter2" type=password><input name="q" value="a>b">"#),
        ("text/html", r#"<meta name="csrf-token" content="hunter2"><label>Password</label>"#),
        ("text/html", r#"<a href="/r?token=hunter2&amp;x=1"><script>k={"apiKey":'hunter2'}"#),
        (
            "multipart/form-data; boundary=b",
            "--b\r\nContent-Disposition: form-data; name=\"user[password]\"\r\n\r\nhunter2\r\n\
             --b\r\nContent-Disposition: form-data; name=\"bio\"\r\n\r\nHello\r\n--b--\r\n",
        ),
    ] {
        let logged = logged_request(content_type, body).await.unwrap();
        assert_eq!(logged.text, body.replace("hunter2", "REDACTED"));
        assert!(!logged.truncated);
    }
}

#[tokio::test]
async fn a_body_cut_off_anywhere_gives_no_credential_away() {
    for (content_type, body) in [
        (FORM, "a=é&password=ZZZZ&b=1"),
        (JSON, r#"{"a":"é","token" : {"x":["Z\"}Z"]},"secret":99,"b":"{\"pwd\":\"ZZ\"}"}"#),
        ("text/html", r#"<p>é<input name="token" value="ZZZZ"><password>ZZZ</password>"#),
        ("multipart/form-data", "--b\r\nContent-Disposition: x; name=\"pwd\"\r\n\r\nZZ\r\n--b--"),
    ] {
        for (end, _) in body.char_indices() {
            let logged = logged_request(content_type, &body[..end]).await.unwrap_or_default();
            assert!(!logged.text.contains(['Z', '9']), "{}", logged.text);
        }
    }
}

#[tokio::test]
async fn credentials_are_taken_out_of_addresses_and_headers() {
    let reply = [
        ("set-cookie", "id=hunter2; Path=/"),
        ("location", "http://me:hunter2@site.test/@me?x=1#access_token=hunter2"),
    ];
    let gateway = local(Router::new().fallback(any(reply))).await;
    let headers = "Cookie: a=hunter2; b=hunter2\r\nAuthorization: Bearer hunter2\r\n\
                   X-CSRF-Token: hunter2\r\nReferer: http://site.test/?password=hunter2\r\n";
    send(&gateway, "GET http://site.test/a?q=red+mug&private_token=hunter2", headers, "").await;
    let logged = format!("{:?}", only_exchange(&gateway).await);
    assert!(!logged.contains("hunter2"), "{logged}");
    for kept in [
        "http://site.test/a?q=red+mug&private_token=REDACTED",
        "a=REDACTED; b=REDACTED",
        "id=REDACTED; Path=/",
        "http://site.test/@me?x=1#access_token=REDACTED",
    ] {
        assert_has(&logged, kept);
    }
}

#[tokio::test]
async fn files_and_assets_are_not_kept() {
    assert_eq!(logged_request("image/png", "picture").await, None);
    let part = "--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a.png\"\r\n\r\n";
    let upload = logged_request("multipart/form-data", &format!("{part}\0PNG\r\n--b--")).await;
    assert_eq!(upload.unwrap().text, format!("{part}\r\n--b--"));
    for asset in ["text/css", "text/javascript", "image/svg+xml", "application/pdf"] {
        assert_eq!(logged_response(&[("content-type", asset)], b"x").await.response_body, None);
    }
}

#[tokio::test]
async fn responses_are_decoded_and_capped() {
    for (text, truncated) in
        [("[1]".to_owned(), false), (format!("[{}", "1,".repeat(1 << 19)), true)]
    {
        let (plain, level) = (text.as_bytes(), Compression::fast());
        let encoders: [(_, Box<dyn Read>); 4] = [
            ("identity", Box::new(plain)),
            ("gzip", Box::new(GzEncoder::new(plain, level))),
            ("deflate", Box::new(ZlibEncoder::new(plain, level))),
            ("deflate", Box::new(DeflateEncoder::new(plain, level))),
        ];
        for (encoding, mut encoder) in encoders {
            let mut sent = Vec::new();
            encoder.read_to_end(&mut sent).unwrap();
            let headers = [("content-type", JSON), ("content-encoding", encoding)];
            let text = text[..text.len().min(64 * 1024)].to_owned();
            let logged = logged_response(&headers, &sent).await.response_body;
            assert!(logged == Some(LoggedBody { text, truncated }), "{encoding}");
        }
    }
}

#[tokio::test]
async fn a_flood_is_bounded_and_does_not_push_out_a_submission() {
    let gateway = local(Router::new().fallback(any(()))).await;
    let padding = format!("X-Padding: {}\r\n", "x".repeat(200_000));
    for _ in 0..200 {
        send(&gateway, "GET http://site.test/", &padding, "").await;
    }
    send(&gateway, "POST http://site.test/order", &padding, "").await;
    assert_eq!(quiet(&gateway).await.begun, 201);
    let log = gateway.take_log();
    assert!((50..100).contains(&log.len()), "{}", log.len());
    assert_eq!(log.last().map(|last| (&*last.method, last.serial)), Some(("POST", 200)));
    send(&gateway, "GET http://site.test/", &padding, "").await;
    assert_eq!(only_exchange(&gateway).await.serial, 201);
}
