//! A browser without a screen or scripts.

use std::cell::RefCell;
use std::collections::BTreeMap;

use axum::Router;
use axum::body::Body;
use axum::http::header::{ACCEPT, ALLOW, CONTENT_TYPE, COOKIE, LOCATION, REFERER, SET_COOKIE};
use axum::http::{Request, request};
use http_body_util::BodyExt;
use rusqlite::types::FromSql;
use tiltyard_kit::{Db, Sql};
use tokio::runtime::{Builder, Runtime};
use tower::ServiceExt;
use url::{Position, Url, form_urlencoded};

use crate::hash::table_hashes;
use crate::world::copy_of;
use crate::{Page, combined_hash};

pub type Fields<'a> = [(&'a str, &'a str)];

/// `fields`, with one of them changed or added.
pub fn with<'a>(fields: &Fields<'a>, key: &'a str, value: &'a str) -> Vec<(&'a str, &'a str)> {
    fields.iter().copied().filter(|(name, _)| *name != key).chain([(key, value)]).collect()
}

/// Keeps cookies and follows redirects.
pub struct Visitor {
    pub db: Db,
    host: &'static str,
    router: Router,
    cookies: RefCell<BTreeMap<String, String>>,
    /// Sent as the referrer.
    page_url: RefCell<String>,
}

/// The pattern that an address matches, such as `/orders/{id}`, and the methods it takes.
#[derive(Clone)]
pub(crate) struct Route {
    pub pattern: String,
    pub methods: String,
}

impl Visitor {
    pub(crate) fn new(host: &'static str, router: Router, db: Db) -> Self {
        Self { db, host, router, cookies: RefCell::default(), page_url: RefCell::new("/".into()) }
    }

    /// Another browser on the same data.
    pub fn guest(&self) -> Self {
        Self::new(self.host, self.router.clone(), self.db.clone())
    }

    /// The same browser on a copy of the data as it is now.
    pub fn fork(&self) -> Self {
        Self { db: copy_of(&self.db), cookies: self.cookies.clone(), ..self.guest() }
    }

    pub fn set_cookie(&self, name: &str, value: &str) {
        self.cookies.borrow_mut().insert(name.into(), value.into());
    }

    pub fn get(&self, url: &str) -> Page {
        self.follow(Request::get(self.target(url)), vec![])
    }

    /// As a page's script asks.
    pub fn get_in_background(&self, url: &str) -> Page {
        self.follow(in_background(Request::get(self.target(url))), vec![])
    }

    pub fn post(&self, url: &str, fields: &Fields) -> Page {
        self.follow(Request::post(self.target(url)), encoded(fields).into())
    }

    /// As a page's script sends a form.
    pub fn post_in_background(&self, url: &str, fields: &Fields) -> Page {
        self.follow(in_background(Request::post(self.target(url))), encoded(fields).into())
    }

    /// Sends a form with a file in its field called `field`.
    pub fn upload(
        &self,
        url: &str,
        fields: &Fields,
        field: &str,
        file_name: &str,
        content: &[u8],
    ) -> Page {
        let head = |names: String| {
            format!("--probe-boundary\r\nContent-Disposition: form-data; {names}\r\n\r\n")
        };
        let part = |(key, value): &(&str, &str)| head(format!("name=\"{key}\"")) + value + "\r\n";
        let text = fields.iter().map(part).collect::<String>()
            + &head(format!("name=\"{field}\"; filename=\"{file_name}\""));
        let request = Request::post(self.target(url))
            .header(CONTENT_TYPE, "multipart/form-data; boundary=probe-boundary");
        self.follow(request, [text.as_bytes(), content, b"\r\n--probe-boundary--\r\n"].concat())
    }

    /// The first column of the first row.
    #[track_caller]
    pub fn value<T: FromSql>(&self, sql: &str) -> T {
        self.db.lock().value(sql, []).unwrap()
    }

    /// The same as text, whatever its type, and `NULL` if there is none.
    #[track_caller]
    pub fn text(&self, sql: &str) -> String {
        self.value(&format!("SELECT coalesce(CAST(({sql}) AS TEXT), 'NULL')"))
    }

    /// The first column of every row.
    #[track_caller]
    pub fn column<T: FromSql>(&self, sql: &str) -> Vec<T> {
        let db = self.db.lock();
        let mut statement = db.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    #[track_caller]
    pub fn execute(&self, sql: &str) {
        self.db.lock().execute_batch(sql).unwrap();
    }

    /// As [`crate::World::hash`], of this visitor's data.
    pub fn hash(&self, prefix: &str) -> String {
        combined_hash(table_hashes(&self.db.lock(), prefix))
    }

    pub(crate) fn route(&self, path: &str) -> Route {
        let page = self.send(Request::options(path), vec![]);
        Route { methods: page.header(ALLOW.as_str()).into(), pattern: page.body }
    }

    /// Where `link` leads from the page at `base`, unless that is off the site.
    pub(crate) fn resolve(&self, base: &str, link: &str) -> Option<String> {
        let url = Url::parse(&format!("http://{}{base}", self.host)).ok()?.join(link).ok()?;
        (url.host_str() == Some(self.host)).then(|| url[Position::BeforePath..].to_owned())
    }

    /// Encodes what a browser would, such as spaces.
    fn target(&self, url: &str) -> String {
        self.resolve("/", url).unwrap_or_else(|| panic!("{url} is not on {}", self.host))
    }

    fn follow(&self, request: request::Builder, body: Vec<u8>) -> Page {
        let mut stays = request.headers_ref().is_some_and(|headers| headers.contains_key(ACCEPT));
        let mut page = self.send(request, body);
        for _ in 0..8 {
            let next = Some(page.header(LOCATION.as_str())).filter(|next| !next.is_empty());
            let Some(next) = next.and_then(|next| self.resolve(&page.url, next)) else {
                if !stays {
                    self.page_url.replace(without_fragment(&page.url).into());
                }
                return page;
            };
            stays = false;
            page = Page { url: next.clone(), ..self.send(Request::get(&next), vec![]) };
        }
        panic!("{} redirects without end", page.url);
    }

    fn send(&self, request: request::Builder, body: Vec<u8>) -> Page {
        thread_local! {
            static RUNTIME: Runtime = Builder::new_current_thread().build().unwrap();
        }
        let cookies: Vec<_> =
            self.cookies.borrow().iter().map(|(name, value)| format!("{name}={value}")).collect();
        let request = request
            .header(REFERER, format!("http://{}{}", self.host, self.page_url.borrow()))
            .header(COOKIE, cookies.join("; "))
            .extension(self.db.clone())
            .body(Body::from(body))
            .unwrap();
        let url = request.uri().to_string();
        let exchange = async {
            let (head, body) = self.router.clone().oneshot(request).await.unwrap().into_parts();
            (head, body.collect().await.unwrap().to_bytes())
        };
        let (head, body) = RUNTIME.with(|runtime| runtime.block_on(exchange));
        for line in head.headers.get_all(SET_COOKIE) {
            let pair = line.to_str().unwrap().split(';').next().and_then(|it| it.split_once('='));
            let (name, value) = pair.expect("a cookie has a name and a value");
            self.set_cookie(name, value);
        }
        let body = String::from_utf8_lossy(&body).into_owned();
        Page { url, status: head.status.as_u16(), headers: head.headers, body }
    }
}

pub(crate) fn encoded(fields: &Fields) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

pub(crate) fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(before, _)| before)
}

/// The path and the query.
pub(crate) fn split_url(url: &str) -> (&str, &str) {
    let url = without_fragment(url);
    url.split_once('?').unwrap_or((url, ""))
}

fn in_background(request: request::Builder) -> request::Builder {
    request.header(ACCEPT, "application/json, text/html").header("x-requested-with", "fetch")
}
