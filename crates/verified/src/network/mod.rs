//! Network checks under the official rules: which requests are examined.

pub(crate) mod body;
pub(crate) mod request;
mod selector;

use tiltyard_model::TraceEntry;

use self::request::Wanted;
pub(crate) use self::selector::Selector;
use crate::Seen;
use crate::context::Context;
use crate::definition::NetworkCheck;
use crate::outcome::{Outcome, shortened};

pub(crate) fn evaluate(
    check: &NetworkCheck,
    navigates: bool,
    trace: &[TraceEntry],
    context: &Context,
    seen: &mut Seen,
) -> Result<Outcome, String> {
    let wanted = Wanted::read(check, context)?;
    let mut candidates: Vec<_> = if navigates && check.method == "GET" {
        events(trace).rfind(|entry| is_navigation(entry)).into_iter().collect()
    } else {
        events(trace).filter(|entry| wanted.is_candidate(entry)).collect()
    };
    candidates.reverse();
    if check.last_only {
        candidates.truncate(1);
    }
    wanted.report(&candidates, seen);
    Ok(wanted
        .by_presence(&candidates)
        .unwrap_or_else(|| Outcome::any(candidates.iter().map(|entry| wanted.compare(entry)))))
}

/// All but the static entries.
pub(crate) fn events(trace: &[TraceEntry]) -> impl DoubleEndedIterator<Item = &TraceEntry> {
    trace.iter().filter(|entry| !is_static(&entry.url))
}

/// Whether it is the address of a style, script, image or font, which no check reads.
pub fn is_static(url: &str) -> bool {
    const ENDINGS: [&str; 12] =
        ["css", "js", "png", "jpg", "jpeg", "gif", "svg", "woff", "woff2", "ttf", "ico", "webp"];
    let path = url.split(['?', '#']).next().and_then(|url| url.splitn(4, '/').nth(3));
    // To Python's `urlparse`, what follows a `;` in the last segment is no part of the path.
    let file = path.and_then(|path| path.rsplit('/').next()?.split(';').next());
    file.and_then(|file| file.rsplit_once('.')).is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

pub(crate) fn is_navigation(entry: &TraceEntry) -> bool {
    let lower = |name| header(entry, name).unwrap_or_default().to_ascii_lowercase();
    if entry.method != "GET" {
        return false;
    } else if header(entry, "sec-fetch-user").is_none() {
        return lower("accept").starts_with("text/html");
    }
    lower("sec-fetch-user") == "?1"
        && lower("sec-fetch-dest") == "document"
        && lower("sec-fetch-mode") == "navigate"
        && lower("accept").contains("text/html")
}

pub(crate) fn header<'a>(entry: &'a TraceEntry, name: &str) -> Option<&'a str> {
    let found = entry.request_headers.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_str())
}

pub(crate) fn named(entry: &TraceEntry) -> String {
    format!("{} {}", shortened(&entry.method), shortened(&entry.url))
}
