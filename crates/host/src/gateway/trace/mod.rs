//! The requests as network checks read them. Unlike the log, a trace lasts for the whole attempt
//! and holds requests as they were sent, so it stays in memory until it has been redacted.

mod plan;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hyper::{
    HeaderMap, Method, Request, Response,
    header::{ACCEPT, CACHE_CONTROL, CONTENT_TYPE, HeaderValue, IF_MODIFIED_SINCE, IF_NONE_MATCH},
};
use parking_lot::Mutex;
use tiltyard_model::{Exchange, ExchangeOutcome, TraceBody, TraceEntry};
use tiltyard_verified::is_static;

pub use self::plan::TracePlan;
use super::body::{Capture, header, media_type};

/// Of one body, once it is decoded.
pub(super) const BODY_BYTES: usize = 4 << 20;
/// Past this the largest bodies go, and when there are none left, further requests.
const TRACE_BYTES: usize = 8 << 20;

const READABLE_TYPES: [&str; 3] =
    ["application/x-www-form-urlencoded", "application/json", "multipart/form-data"];

/// Follows one gateway's requests. See [`super::Gateway::trace`].
#[derive(Clone)]
pub struct Tracer(Arc<Mutex<Book>>);

/// It holds credentials, so it cannot be printed.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Trace {
    /// In the order they began, without static files.
    pub requests: Vec<TracedRequest>,
    pub gaps: BTreeSet<TraceGap>,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct TracedRequest {
    pub entry: TraceEntry,
    /// It was refused or has not ended, so what its site would answer is not known.
    pub unanswered: bool,
}

/// Why requests may be missing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TraceGap {
    /// HTTPS to this address, which passed unread.
    Tunnel(String),
    /// It can answer a page's requests inside the browser.
    ServiceWorker,
    Full,
}

#[derive(Default)]
struct Book {
    plan: TracePlan,
    requests: BTreeMap<u64, TracedRequest>,
    gaps: BTreeSet<TraceGap>,
    bytes: usize,
}

/// One request's place in the trace.
pub(super) struct Tracing {
    tracer: Tracer,
    serial: u64,
    is_get: bool,
    is_page: bool,
    pub keeps_request_body: bool,
    pub keeps_response_body: bool,
}

impl Tracer {
    pub(super) fn new(plan: TracePlan) -> Self {
        Self(Arc::new(Mutex::new(Book { plan, ..Book::default() })))
    }

    pub fn read(&self) -> Trace {
        let book = self.0.lock();
        Trace { requests: book.requests.values().cloned().collect(), gaps: book.gaps.clone() }
    }

    /// Takes the credentials out, so that the entries can be stored.
    pub fn redact(&self, entries: &mut [TraceEntry]) {
        let plan = self.0.lock().plan.clone();
        entries.iter_mut().for_each(|entry| plan.redact(entry));
    }

    pub(super) fn begin<B>(&self, serial: u64, request: &Request<B>, url: &str) -> Option<Tracing> {
        let (headers, mut book) = (request.headers(), self.0.lock());
        if headers.contains_key("service-worker") {
            book.gaps.insert(TraceGap::ServiceWorker);
        }
        let is_unread = is_static(url) || request.method() == Method::CONNECT;
        if is_unread || book.gaps.contains(&TraceGap::Full) {
            return None;
        }
        let request_body = awaited_body(headers).filter(|_| book.plan.request_bodies);
        let tracing = Tracing {
            tracer: self.clone(),
            serial,
            is_get: request.method() == Method::GET,
            is_page: header(headers, ACCEPT).starts_with("text/html"),
            keeps_request_body: request_body.is_some(),
            keeps_response_body: false,
        };
        let entry = TraceEntry {
            method: request.method().to_string(),
            url: url.to_owned(),
            request_headers: book.plan.request_headers(headers),
            request_body,
            status: -1,
            ..TraceEntry::default()
        };
        book.bytes += weight(&entry);
        book.requests.insert(serial, TracedRequest { entry, unanswered: true });
        book.make_room();
        Some(tracing)
    }

    pub(super) fn note_tunnel(&self, exchange: &Exchange) {
        if exchange.method == "CONNECT" && exchange.outcome == ExchangeOutcome::Tunnelled {
            self.0.lock().gaps.insert(TraceGap::Tunnel(exchange.url.clone()));
        }
    }
}

impl Tracing {
    /// A check expects the status and the body that a 304 would stand for.
    pub fn ask_afresh(&self, headers: &mut HeaderMap) {
        if self.is_get {
            headers.remove(IF_NONE_MATCH);
            headers.remove(IF_MODIFIED_SINCE);
        }
    }

    pub fn respond<B>(&mut self, response: &mut Response<B>) {
        let (status, headers) = (response.status(), response.headers_mut());
        self.tracer.0.lock().amend(self.serial, |TracedRequest { entry, .. }, plan| {
            entry.status = status.as_u16().into();
            entry.response_cookies = plan.response_cookies(headers);
            entry.response_body = awaited_body(headers).filter(|_| plan.response_bodies);
            self.keeps_response_body = entry.response_body.is_some();
        });
        // What the browser took from its cache, as it does on going back, would never come by.
        if self.is_get && (self.is_page || media_type(headers).contains("json")) {
            headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        }
    }

    pub fn end(self, outcome: &ExchangeOutcome, sent: Option<&Capture>, got: Option<&Capture>) {
        let decode = |capture: Option<&Capture>, wanted| capture.filter(|_| wanted)?.decoded();
        let bodies = [decode(sent, self.keeps_request_body), decode(got, self.keeps_response_body)];
        self.tracer.0.lock().amend(self.serial, |TracedRequest { entry, unanswered }, _| {
            *unanswered = *outcome == ExchangeOutcome::Refused;
            for (awaited, came) in bodies_of(entry).into_iter().zip(bodies) {
                if let (Some(body), Some(came)) = (awaited, came) {
                    (body.text, body.truncated) = (came.text, came.truncated);
                }
            }
        });
    }
}

impl Book {
    fn amend(&mut self, serial: u64, change: impl FnOnce(&mut TracedRequest, &mut TracePlan)) {
        let Some(request) = self.requests.get_mut(&serial) else { return };
        self.bytes -= weight(&request.entry);
        change(request, &mut self.plan);
        self.bytes += weight(&request.entry);
        self.make_room();
    }

    fn make_room(&mut self) {
        while self.bytes > TRACE_BYTES {
            let bodies = self.requests.values_mut().flat_map(|it| bodies_of(&mut it.entry));
            let filled = bodies.flatten().filter(|body| !body.text.is_empty());
            // Of equals the oldest goes, since checks mostly read the last request of a kind.
            let Some(largest) = filled.rev().max_by_key(|body| body.text.len()) else {
                self.gaps.insert(TraceGap::Full);
                return;
            };
            self.bytes -= std::mem::take(&mut largest.text).len();
            largest.truncated = true;
        }
    }
}

/// A body that checks can read counts as cut off until all of it has come.
fn awaited_body(headers: &HeaderMap) -> Option<TraceBody> {
    let mime_type = header(headers, CONTENT_TYPE).to_owned();
    let is_readable = READABLE_TYPES.iter().any(|kind| media_type(headers).contains(kind));
    is_readable.then_some(TraceBody { mime_type, text: String::new(), truncated: true })
}

fn bodies_of(entry: &mut TraceEntry) -> [Option<&mut TraceBody>; 2] {
    [entry.request_body.as_mut(), entry.response_body.as_mut()]
}

fn weight(entry: &TraceEntry) -> usize {
    let pairs = entry.request_headers.iter().chain(&entry.response_cookies);
    let pairs = pairs.map(|(name, value)| name.len() + value.len());
    let bodies = entry.request_body.iter().chain(&entry.response_body);
    let bodies = bodies.map(|body| body.mime_type.len() + body.text.len());
    size_of::<TraceEntry>() + entry.url.len() + pairs.chain(bodies).sum::<usize>()
}
