//! An attempt's requests as a HAR 1.2 file.

use jiff::Timestamp;
use reqwest::{StatusCode, Url};
use serde_json::{Value, json};
use tiltyard_model::{Exchange, ExchangeOutcome, LoggedBody, TraceBody, TraceEntry};
use tiltyard_verified::is_static;

type Pairs = [(String, String)];

/// The log has every header and the timings, but the trace is what the checks read: it is whole,
/// less redacted, and has the runner's own submission. So the trace wins where there is one.
pub(super) fn har(log: &[Exchange], trace: Option<&[TraceEntry]>, started_ms: i64) -> Value {
    let mut log = log.iter().filter(|logged| logged.method != "CONNECT").peekable();
    let mut entries = Vec::new();
    let mut latest_ms = started_ms;
    for traced in trace.unwrap_or_default() {
        while let Some(logged) = log.next_if(|logged| is_static(&logged.url)) {
            latest_ms = logged.started_ms;
            entries.push(entry(&as_traced(logged), logged));
        }
        let unlogged = Exchange { started_ms: latest_ms, ..Exchange::default() };
        let logged = log.next_if(|logged| is_same(logged, traced)).unwrap_or(&unlogged);
        latest_ms = logged.started_ms;
        entries.push(entry(&filled_in(traced, logged), logged));
    }
    // What began after the trace was read had no part in the verdict.
    let rest = log.filter(|logged| trace.is_none() || is_static(&logged.url));
    entries.extend(rest.map(|logged| entry(&as_traced(logged), logged)));
    if entries.is_empty() {
        entries.push(placeholder(started_ms));
    }
    let creator = json!({ "name": "Tiltyard", "version": env!("CARGO_PKG_VERSION") });
    json!({ "log": { "version": "1.2", "creator": creator, "entries": entries } })
}

/// Their queries may be redacted differently.
fn is_same(logged: &Exchange, traced: &TraceEntry) -> bool {
    logged.method == traced.method && logged.url.split('?').next() == traced.url.split('?').next()
}

fn as_traced(logged: &Exchange) -> TraceEntry {
    let body = |body: &Option<LoggedBody>, headers| {
        body.clone().map(|LoggedBody { text, truncated }| TraceBody {
            mime_type: header(headers, "content-type").to_owned(),
            text,
            truncated,
        })
    };
    TraceEntry {
        method: logged.method.clone(),
        url: logged.url.clone(),
        request_headers: logged.request_headers.clone(),
        request_body: body(&logged.request_body, &logged.request_headers),
        status: logged.status.map_or(-1, i32::from),
        response_body: body(&logged.response_body, &logged.response_headers),
        response_cookies: Vec::new(),
    }
}

/// The traced request, with what only the log kept of it.
fn filled_in(traced: &TraceEntry, logged: &Exchange) -> TraceEntry {
    let TraceEntry { mut request_headers, request_body, response_body, .. } = as_traced(logged);
    request_headers.retain(|(name, _)| traced.request_headers.iter().all(|(it, _)| it != name));
    request_headers.extend_from_slice(&traced.request_headers);
    let traced = traced.clone();
    TraceEntry {
        request_headers,
        request_body: traced.request_body.or(request_body),
        response_body: traced.response_body.or(response_body),
        ..traced
    }
}

/// Upstream refuses a HAR with no entries. No check can match this one.
fn placeholder(started_ms: i64) -> Value {
    let nothing = TraceEntry {
        method: "HEAD".into(),
        url: "about:blank".into(),
        status: -1,
        ..TraceEntry::default()
    };
    let mut entry = entry(&nothing, &Exchange { started_ms, ..Exchange::default() });
    entry["comment"] = "A placeholder: the attempt has no requests.".into();
    entry
}

fn entry(seen: &TraceEntry, logged: &Exchange) -> Value {
    let query = Url::parse(&seen.url).map(|url| Vec::from_iter(url.query_pairs().into_owned()));
    let mut request = json!({
        "method": seen.method,
        "url": seen.url,
        "httpVersion": "HTTP/1.1",
        "cookies": [],
        "headers": pairs(&seen.request_headers),
        "queryString": pairs(&query.unwrap_or_default()),
        "headersSize": -1,
        "bodySize": -1,
    });
    if let Some(sent) = &seen.request_body {
        request["postData"] = body(sent);
    }

    let headers = &logged.response_headers;
    let mut content = seen
        .response_body
        .as_ref()
        .map_or_else(|| json!({ "mimeType": header(headers, "content-type") }), body);
    content["size"] = seen.response_body.as_ref().map_or(0, |body| body.text.len()).into();
    let status = u16::try_from(seen.status).ok().and_then(|code| StatusCode::from_u16(code).ok());
    let mut entry = json!({
        "startedDateTime": format!("{:.3}", Timestamp::from_millisecond(logged.started_ms).unwrap_or_default()),
        "time": logged.took_ms,
        "request": request,
        "response": {
            "status": seen.status,
            "statusText": status.and_then(|status| status.canonical_reason()).unwrap_or_default(),
            "httpVersion": "HTTP/1.1",
            "cookies": pairs(&seen.response_cookies),
            "headers": pairs(headers),
            "content": content,
            "redirectURL": header(headers, "location"),
            "headersSize": -1,
            "bodySize": -1,
        },
        "cache": {},
        "timings": { "send": 0, "wait": logged.took_ms, "receive": 0 },
    });
    match &logged.outcome {
        ExchangeOutcome::Refused => {
            entry["comment"] = "Refused: not one of the task's sites.".into()
        }
        ExchangeOutcome::Failed(cause) => entry["comment"] = cause.as_str().into(),
        _ => {}
    }
    entry
}

fn body(body: &TraceBody) -> Value {
    let mut written = json!({ "mimeType": body.mime_type, "text": body.text });
    if body.truncated {
        written["_truncated"] = true.into();
    }
    written
}

fn pairs(pairs: &Pairs) -> Value {
    pairs.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

fn header<'a>(headers: &'a Pairs, name: &str) -> &'a str {
    headers.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
}
