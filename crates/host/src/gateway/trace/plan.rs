//! What a trace keeps of a request, and which of that may be stored.

use std::collections::BTreeSet;

use hyper::{HeaderMap, header::SET_COOKIE};
use tiltyard_model::TraceEntry;

use crate::gateway::redact::{self, MASK, Scope};

/// They tell a navigation from other requests, and where a request came from.
const USUAL_HEADERS: [&str; 5] =
    ["accept", "referer", "sec-fetch-dest", "sec-fetch-mode", "sec-fetch-user"];

/// What a task's checks read, beyond each request's method, address, status and usual headers.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TracePlan {
    /// Names, in lower case.
    pub headers: BTreeSet<String>,
    pub request_bodies: bool,
    pub response_bodies: bool,
    /// Their values are stored, sent or set, unless they are credentials.
    pub cookies: BTreeSet<String>,
    /// Cookies that are hidden from scripts, which marks a credential whatever its name.
    pub http_only: BTreeSet<String>,
    /// The task itself holds these, so they are no secret under any name.
    pub public_values: Vec<String>,
}

impl TracePlan {
    pub(super) fn request_headers(&self, headers: &HeaderMap) -> Vec<(String, String)> {
        let is_read = |name| USUAL_HEADERS.contains(&name) || self.headers.contains(name);
        let read = headers.iter().filter(|(name, _)| is_read(name.as_str()));
        read.map(|(name, value)| (name.to_string(), lossy(value.as_bytes()))).collect()
    }

    /// Also notes which cookies are hidden from scripts.
    pub(super) fn response_cookies(&mut self, headers: &HeaderMap) -> Vec<(String, String)> {
        let mut named = Vec::new();
        for line in headers.get_all(SET_COOKIE) {
            let line = lossy(line.as_bytes());
            let mut parts = line.split(';').map(str::trim);
            let pair = parts.next().and_then(|pair| pair.split_once('='));
            let Some((name, value)) = pair.filter(|(name, _)| self.cookies.contains(*name)) else {
                continue;
            };
            if parts.any(|attribute| attribute.eq_ignore_ascii_case("httponly")) {
                self.http_only.insert(name.to_owned());
            }
            named.push((name.to_owned(), value.to_owned()));
        }
        named
    }

    pub(super) fn redact(&self, entry: &mut TraceEntry) {
        let scope = Scope::sparing(&self.public_values);
        entry.url = scope.url(&entry.url);
        for (name, value) in &mut entry.request_headers {
            *value = match name.as_str() {
                "cookie" => redact::cookies(value, |cookie| self.may_store(cookie)),
                _ => scope.header(name, value),
            };
        }
        for body in entry.request_body.iter_mut().chain(&mut entry.response_body) {
            body.text = scope.body(&body.mime_type, &body.text);
        }
        for (name, value) in &mut entry.response_cookies {
            if !self.may_store(name) {
                *value = MASK.to_owned();
            }
        }
    }

    fn may_store(&self, cookie: &str) -> bool {
        self.cookies.contains(cookie)
            && !self.http_only.contains(cookie)
            && !redact::is_secret_cookie(cookie)
    }
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
