//! Network checks under the official rules: which requests are examined.

pub(crate) mod body;
pub(crate) mod request;
mod selector;

use tiltyard_model::TraceEntry;

use self::request::Wanted;
pub(crate) use self::selector::Selector;
use crate::context::Context;
use crate::definition::NetworkCheck;
use crate::outcome::{Outcome, shortened};
use crate::{Seen, compiled};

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
    let is_static = compiled!(
        r"^[^/]*//[^/?#]*/[^?#]*\.(?:css|js|png|jpe?g|gif|svg|woff2?|ttf|ico|webp)(?:;[^/?#]*)?(?:$|[?#])"
    );
    trace.iter().filter(|entry| !is_static.is_match(&entry.url))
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
