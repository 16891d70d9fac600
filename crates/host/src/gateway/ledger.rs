//! The gateway's books: which requests are open, which may have changed state, and the log.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Instant, SystemTime, UNIX_EPOCH},
};

use hyper::{Request, Response};
use parking_lot::Mutex;
use tiltyard_model::{Exchange, ExchangeOutcome, OpenRequest, Traffic};
use tokio::sync::watch;

use super::{
    body::Capture,
    redact,
    trace::{Tracer, Tracing},
};
use crate::WorldCopy;

/// The most that the log holds between two takings. Reads may fill only half, so that a page
/// that floods it cannot push out the form submission that matters.
const LOG_BYTES: usize = 32 << 20;

pub(super) struct Ledger {
    traffic: watch::Sender<Traffic>,
    log: Mutex<Log>,
    /// A request for a page ended before its answer began. A link can change a site too.
    pub left_page: Arc<AtomicBool>,
    pub tracer: OnceLock<Tracer>,
}

#[derive(Default)]
struct Log {
    exchanges: Vec<Exchange>,
    bytes: usize,
    dropped: u64,
}

impl Ledger {
    pub fn new() -> Self {
        let (traffic, log, left_page, tracer) = Default::default();
        Self { traffic, log, left_page, tracer }
    }

    pub fn traffic(&self) -> watch::Receiver<Traffic> {
        self.traffic.subscribe()
    }

    pub fn take_log(&self) -> Vec<Exchange> {
        let Log { mut exchanges, dropped, .. } = std::mem::take(&mut *self.log.lock());
        if dropped > 0 {
            tracing::warn!("a page flooded the network log, so {dropped} requests were left out");
        }
        exchanges.sort_by_key(|exchange| exchange.serial);
        exchanges
    }

    pub fn begin<B>(self: &Arc<Self>, request: &Request<B>, url: &str) -> Entry {
        let since = Instant::now();
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let mut exchange = Exchange {
            started_ms: now.as_millis() as i64,
            method: request.method().to_string(),
            url: redact::ALL.url(url),
            request_headers: redact::headers(request.headers()),
            outcome: ExchangeOutcome::Cancelled,
            ..Exchange::default()
        };
        self.traffic.send_modify(|traffic| {
            exchange.serial = traffic.begun;
            traffic.begun += 1;
            let (method, url) = (exchange.method.clone(), exchange.url.clone());
            traffic.open.push(OpenRequest { serial: exchange.serial, method, url, since });
        });
        Entry {
            ledger: self.clone(),
            tracing: self.tracer.get().and_then(|it| it.begin(exchange.serial, request, url)),
            exchange,
            since,
            request_body: None,
            response_body: None,
            change: None,
            is_page: false,
        }
    }

    fn keep(&self, exchange: Exchange) {
        let is_read = exchange.method == "GET" || exchange.outcome == ExchangeOutcome::Refused;
        let room = if is_read { LOG_BYTES / 2 } else { LOG_BYTES };
        let bytes = weight(&exchange);
        let mut log = self.log.lock();
        if log.bytes + bytes > room {
            log.dropped += 1;
        } else {
            log.bytes += bytes;
            log.exchanges.push(exchange);
        }
    }
}

fn weight(exchange: &Exchange) -> usize {
    let headers = exchange.request_headers.iter().chain(&exchange.response_headers);
    let headers = headers.map(|header| size_of_val(header) + header.0.len() + header.1.len());
    let bodies = exchange.request_body.iter().chain(&exchange.response_body);
    let bodies = bodies.map(|body| body.text.len());
    size_of::<Exchange>() + exchange.url.len() + headers.chain(bodies).sum::<usize>()
}

/// One open request. Dropping it closes it, as cancelled unless it was ended, so no path can
/// leave a request open for ever.
pub(super) struct Entry {
    ledger: Arc<Ledger>,
    exchange: Exchange,
    since: Instant,
    pub request_body: Option<Arc<Mutex<Capture>>>,
    pub response_body: Option<Capture>,
    pub change: Option<ChangeWatch>,
    pub is_page: bool,
    pub tracing: Option<Tracing>,
}

impl Entry {
    pub fn url(&self) -> &str {
        &self.exchange.url
    }

    pub fn method(&self) -> &str {
        &self.exchange.method
    }

    pub fn respond<B>(&mut self, response: &Response<B>) {
        self.exchange.status = Some(response.status().as_u16());
        self.exchange.response_headers = redact::headers(response.headers());
    }

    pub fn end(mut self, outcome: ExchangeOutcome) {
        self.exchange.outcome = outcome;
    }

    /// Leaves the list of open requests. A change is announced first, so that whoever sees the
    /// traffic go quiet also sees the change.
    pub fn stop_holding(&mut self) {
        self.change = None;
        self.ledger.traffic.send_if_modified(|traffic| {
            let held = traffic.open.iter().position(|open| open.serial == self.exchange.serial);
            held.map(|at| traffic.open.remove(at)).is_some()
        });
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        if self.is_page && self.exchange.status.is_none() {
            self.ledger.left_page.store(true, Ordering::SeqCst);
        }
        if let Some(tracer) = self.ledger.tracer.get() {
            tracer.note_tunnel(&self.exchange);
        }
        if let Some(tracing) = self.tracing.take() {
            let sent = self.request_body.as_ref().map(|body| body.lock());
            tracing.end(&self.exchange.outcome, sent.as_deref(), self.response_body.as_ref());
        }
        let serial = self.exchange.serial;
        self.ledger.keep(Exchange {
            took_ms: self.since.elapsed().as_millis() as u64,
            request_body: self.request_body.take().and_then(|body| body.lock().logged()),
            response_body: self.response_body.take().and_then(|body| body.logged()),
            ..std::mem::replace(&mut self.exchange, Exchange { serial, ..Exchange::default() })
        });
        self.stop_holding();
    }
}

/// Counts a change when it is dropped, if its request may have made one. It stays with the site's
/// work on the request, which can outlast the browser's interest.
pub(super) struct ChangeWatch {
    ledger: Arc<Ledger>,
    may_write: bool,
    /// With the count of its writes when the request began.
    world: Option<(WorldCopy, u64)>,
}

impl ChangeWatch {
    pub fn new(ledger: &Arc<Ledger>, may_write: bool, world: Option<&WorldCopy>) -> Self {
        let world = world.map(|world| (world.clone(), world.writes()));
        Self { ledger: ledger.clone(), may_write, world }
    }
}

impl Drop for ChangeWatch {
    fn drop(&mut self) {
        let wrote = self.world.as_ref().is_some_and(|(world, before)| world.writes() != *before);
        if self.may_write || wrote {
            self.ledger.traffic.send_modify(|traffic| traffic.changes += 1);
        }
    }
}
