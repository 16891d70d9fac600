//! Copying the start of a body for the log while the whole of it streams through.

use std::{
    io::Read,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use axum::body::Body;
use bytes::Bytes;
use flate2::read::{DeflateDecoder, GzDecoder, ZlibDecoder};
use http_body_util::BodyExt;
use hyper::{
    HeaderMap, Request, Response,
    body::{Body as HttpBody, Frame, Incoming, SizeHint},
    header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HeaderName},
};
use parking_lot::Mutex;
use tiltyard_model::{ExchangeOutcome, LoggedBody};

use super::{ledger::Entry, redact, trace, upstream::root_cause};

const REQUEST_BYTES: usize = 256 * 1024;
const RESPONSE_BYTES: usize = 64 * 1024;

/// The start of a body, as it was sent.
pub(super) struct Capture {
    content_type: String,
    encoding: String,
    /// For the log. More is kept if a trace wants the body.
    log_limit: usize,
    limit: usize,
    bytes: Vec<u8>,
    /// A site may answer before it has read the whole of a request.
    declared_bytes: usize,
    /// More was sent than was kept.
    overflowed: bool,
    /// The sender stopped before the end.
    pub broken: bool,
}

impl Capture {
    fn new(headers: &HeaderMap, log_limit: usize, is_traced: bool) -> Self {
        Self {
            content_type: header(headers, CONTENT_TYPE).to_owned(),
            encoding: header(headers, CONTENT_ENCODING).trim().to_ascii_lowercase(),
            log_limit,
            limit: if is_traced { trace::BODY_BYTES } else { log_limit },
            bytes: Vec::new(),
            declared_bytes: header(headers, CONTENT_LENGTH).parse().unwrap_or_default(),
            overflowed: false,
            broken: false,
        }
    }

    fn push(&mut self, frame: &Frame<Bytes>) {
        let Some(data) = frame.data_ref() else { return };
        let room = self.limit - self.bytes.len();
        self.overflowed |= data.len() > room;
        self.bytes.extend_from_slice(&data[..data.len().min(room)]);
    }

    /// Decoded and redacted. An empty or binary body gives nothing.
    pub fn logged(&self) -> Option<LoggedBody> {
        let LoggedBody { text, truncated } = self.decode(self.log_limit)?;
        let text = redact::ALL.body(&self.content_type, &text);
        (!text.is_empty() && !text.contains('\0')).then_some(LoggedBody { text, truncated })
    }

    /// Not redacted. An encoding that cannot be read gives nothing.
    pub fn decoded(&self) -> Option<LoggedBody> {
        self.decode(self.limit)
    }

    fn decode(&self, limit: usize) -> Option<LoggedBody> {
        let raw = self.bytes.as_slice();
        let reader: Box<dyn Read> = match self.encoding.as_str() {
            _ if raw.is_empty() => Box::new(raw),
            "" | "identity" => Box::new(raw),
            "gzip" | "x-gzip" => Box::new(GzDecoder::new(raw)),
            // Servers disagree on whether "deflate" has a zlib header.
            "deflate" if raw[0] & 0x0f == 8 => Box::new(ZlibDecoder::new(raw)),
            "deflate" => Box::new(DeflateDecoder::new(raw)),
            _ => return None,
        };
        let mut plain = Vec::new();
        // A stream that was cut off still yields what came before the cut.
        let cut = reader.take(limit as u64 + 1).read_to_end(&mut plain).is_err();
        let is_short = self.overflowed || self.broken || raw.len() < self.declared_bytes;
        let truncated = cut || is_short || plain.len() > limit;
        plain.truncate(limit);
        Some(LoggedBody { text: String::from_utf8_lossy(&plain).into_owned(), truncated })
    }
}

/// The content type in lower case, without parameters.
pub(super) fn media_type(headers: &HeaderMap) -> String {
    let content_type = header(headers, CONTENT_TYPE);
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub(super) fn tap_request(
    request: Request<Incoming>,
    entry: &Entry,
) -> (Request<Body>, Arc<Mutex<Capture>>) {
    let media = media_type(request.headers());
    let is_text = media.is_empty() || media.contains("form") || is_text(&media);
    let limit = if is_text { REQUEST_BYTES } else { 0 };
    let is_traced = entry.tracing.as_ref().is_some_and(|it| it.keeps_request_body);
    let capture = Arc::new(Mutex::new(Capture::new(request.headers(), limit, is_traced)));
    let (on_frame, on_error) = (capture.clone(), capture.clone());
    let request = request.map(|body| {
        let body = body.inspect_frame(move |frame| on_frame.lock().push(frame));
        Body::new(body.inspect_err(move |_| on_error.lock().broken = true))
    });
    (request, capture)
}

/// `entry` ends when the response's body does.
pub(super) fn tap_response(response: Response<Body>, mut entry: Entry) -> Response<Body> {
    let media = media_type(response.headers());
    let is_asset = ["css", "script", "image/"].iter().any(|kind| media.contains(kind));
    if is_text(&media) && !(is_asset && entry.method() == "GET") {
        let is_traced = entry.tracing.as_ref().is_some_and(|it| it.keeps_response_body);
        entry.response_body = Some(Capture::new(response.headers(), RESPONSE_BYTES, is_traced));
    }
    let is_bodiless = entry.method() == "HEAD" || matches!(response.status().as_u16(), 204 | 304);
    let length = header(response.headers(), CONTENT_LENGTH).parse().ok();
    let remaining = if is_bodiless { Some(0) } else { length };
    response.map(|body| Body::new(Tapped { body, entry: Some(entry), remaining }))
}

fn is_text(media: &str) -> bool {
    let is_data = ["json", "/xml", "+xml", "graphql", "script"].iter().any(|k| media.contains(k));
    is_data || media.starts_with("text/")
}

pub(super) fn header(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

struct Tapped {
    body: Body,
    entry: Option<Entry>,
    /// hyper stops reading at a declared length, and never sees the end of the stream.
    remaining: Option<usize>,
}

impl Tapped {
    fn end(&mut self, outcome: ExchangeOutcome) {
        if let Some(mut entry) = self.entry.take() {
            if let Some(capture) = &mut entry.response_body {
                capture.broken = outcome != ExchangeOutcome::Answered;
            }
            entry.end(outcome);
        }
    }
}

impl HttpBody for Tapped {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Self::Error>>> {
        let next = ready!(Pin::new(&mut self.body).poll_frame(context));
        match &next {
            Some(Ok(frame)) => {
                let length = frame.data_ref().map_or(0, Bytes::len);
                self.remaining = self.remaining.map(|left| left.saturating_sub(length));
                if let Some(capture) = self.entry.as_mut().and_then(|e| e.response_body.as_mut()) {
                    capture.push(frame);
                }
            }
            Some(Err(error)) => self.end(ExchangeOutcome::Failed(root_cause(error))),
            None => self.end(ExchangeOutcome::Answered),
        }
        Poll::Ready(next)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

impl Drop for Tapped {
    fn drop(&mut self) {
        let is_whole = self.remaining == Some(0) || self.body.is_end_stream();
        self.end(if is_whole { ExchangeOutcome::Answered } else { ExchangeOutcome::Cancelled });
    }
}
