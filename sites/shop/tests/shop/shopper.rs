//! A browser without a screen, on its own copy of seed 0.

use std::sync::{LazyLock, Mutex};

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderMap, Request, StatusCode, header};
use http_body_util::BodyExt;
use regex::Regex;
use rusqlite::Connection;
use rusqlite::backup::Backup;
use rusqlite::types::FromSql;
use tiltyard_kit::{BuiltinSite, Db, Form, Sql};
use tiltyard_shop::Shop;
use tower::ServiceExt;

pub const EMAIL: &str = "nora.ellison@mail.test";
pub const PASSWORD: &str = "wren-and-willow";

pub type Fields<'a> = [(&'a str, &'a str)];

pub struct Shopper {
    pub db: Db,
    cookie: String,
    /// Sent as the referrer.
    page_url: String,
}

/// Where a request ended, after redirects.
pub struct Page {
    pub url: String,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub html: String,
}

pub fn world(seed: u64) -> Connection {
    let connection = Connection::open_in_memory().unwrap();
    connection.pragma_update(None, "foreign_keys", true).unwrap();
    Shop.generate(&connection, seed).unwrap();
    connection
}

impl Shopper {
    pub fn guest() -> Self {
        static FRESH: LazyLock<Mutex<Connection>> = LazyLock::new(|| Mutex::new(world(0)));
        let mut copy = Connection::open_in_memory().unwrap();
        Backup::new(&FRESH.lock().unwrap(), &mut copy).unwrap().step(-1).unwrap();
        copy.pragma_update(None, "foreign_keys", true).unwrap();
        Self { db: Db::new(copy), cookie: String::new(), page_url: "/".into() }
    }

    pub fn usual() -> Self {
        let guest = Self::guest();
        let cookie = Shop.log_in(&guest.db.lock(), None).unwrap().remove(0);
        Self { cookie: format!("{}={}", cookie.name, cookie.value), ..guest }
    }

    #[track_caller]
    pub fn value<T: FromSql>(&self, sql: &str) -> T {
        self.db.lock().value(sql, []).unwrap()
    }

    /// The first column of the first row, whatever its type.
    #[track_caller]
    pub fn text(&self, sql: &str) -> String {
        self.value(&format!("SELECT coalesce(CAST(({sql}) AS TEXT), 'NULL')"))
    }

    pub fn footprint(&self) -> String {
        self.text("SELECT group_concat(state, '|') FROM shop_footprint")
    }

    pub async fn get(&mut self, url: &str) -> Page {
        self.follow(Request::get(url).body(Body::empty()).unwrap()).await
    }

    pub async fn post(&mut self, url: &str, fields: &Fields<'_>) -> Page {
        self.follow(Request::post(url).body(encoded(fields)).unwrap()).await
    }

    /// As the page's script sends a form.
    pub async fn post_in_background(
        &mut self,
        url: &str,
        fields: &Fields<'_>,
    ) -> serde_json::Value {
        let request = Request::post(url).header(header::ACCEPT, "application/json");
        serde_json::from_str(&self.send(request.body(encoded(fields)).unwrap()).await.html).unwrap()
    }

    pub async fn post_with_file(
        &mut self,
        url: &str,
        fields: &Fields<'_>,
        name: &str,
        size: usize,
    ) -> Page {
        let part = |head: &str, value: &str| {
            format!("--B\r\nContent-Disposition: form-data; {head}\r\n\r\n{value}\r\n")
        };
        let text: String =
            fields.iter().map(|(key, value)| part(&format!("name=\"{key}\""), value)).collect();
        let file = part(&format!("name=\"attachment\"; filename=\"{name}\""), &"x".repeat(size));
        let request =
            Request::post(url).header(header::CONTENT_TYPE, "multipart/form-data; boundary=B");
        self.follow(request.body(Body::from(text + &file + "--B--\r\n")).unwrap()).await
    }

    async fn follow(&mut self, request: Request<Body>) -> Page {
        let mut page = self.send(request).await;
        for _ in 0..5 {
            let Some(next) = page.headers.get(header::LOCATION) else {
                self.page_url.clone_from(&page.url);
                return page;
            };
            page = self.send(Request::get(next.as_bytes()).body(Body::empty()).unwrap()).await;
        }
        panic!("{} redirects without end", page.url);
    }

    async fn send(&mut self, mut request: Request<Body>) -> Page {
        static ROUTER: LazyLock<Router> = LazyLock::new(|| Shop.router());
        let url = request.uri().to_string();
        let referrer = format!("http://shop.test{}", self.page_url);
        request.headers_mut().insert(header::REFERER, referrer.parse().unwrap());
        request.headers_mut().insert(header::COOKIE, self.cookie.parse().unwrap());
        request.extensions_mut().insert(self.db.clone());
        let (head, body) = ROUTER.clone().oneshot(request).await.unwrap().into_parts();
        if let Some(cookie) = head.headers.get(header::SET_COOKIE) {
            self.cookie = cookie.to_str().unwrap().split(';').next().unwrap().into();
        }
        let html = String::from_utf8(body.collect().await.unwrap().to_bytes().into()).unwrap();
        Page { url, status: head.status, headers: head.headers, html }
    }
}

impl Page {
    /// The first group of each match in the markup, unescaped.
    pub fn all(&self, pattern: &Regex) -> Vec<String> {
        pattern.captures_iter(&self.html).map(|found| unescaped(&found[1])).collect()
    }

    /// The names on its product cards.
    pub fn products(&self) -> Vec<String> {
        self.all(&Regex::new("<h3>(.*?)</h3></a>").unwrap())
    }

    #[track_caller]
    pub fn shows(&self, text: &str) -> &Self {
        let main = self.html.split("<main").last().unwrap().split("</main>").next().unwrap();
        assert!(unescaped(main).contains(text), "{} does not show `{text}`:\n{main}", self.url);
        self
    }
}

/// `fields`, with one of them changed.
pub fn with<'a>(fields: &Fields<'a>, key: &'a str, value: &'a str) -> Vec<(&'a str, &'a str)> {
    fields.iter().copied().filter(|(name, _)| *name != key).chain([(key, value)]).collect()
}

fn encoded(fields: &Fields<'_>) -> Body {
    let form = fields.iter().fold(Form::default(), |form, (name, value)| form.and(name, value));
    Body::from(form.url("").trim_start_matches('?').to_owned())
}

fn unescaped(html: &str) -> String {
    html.replace("&#39;", "'").replace("&#34;", "\"").replace("&#38;", "&")
}
