//! Where a navigate task ended.

use tiltyard_model::TraceEntry;

use super::requests::candidates;
use crate::Seen;
use crate::network::request::Wanted;
use crate::network::{header, is_navigation, named};
use crate::outcome::{Outcome, shortened};

/// What the actor was looking at in the end: the last page, or what that page then loaded.
pub(super) fn last_page(
    wanted: &Wanted,
    latest_first: &[&TraceEntry],
    address: Option<&str>,
    seen: &mut Seen,
) -> Outcome {
    let page_at = latest_first.iter().position(|entry| is_page(entry));
    let (loaded, earlier) = latest_first.split_at(page_at.unwrap_or(latest_first.len()));
    let page = &earlier[..earlier.len().min(1)];
    let background = candidates(wanted, loaded);
    let is_about_background = !wanted.check.headers.is_empty()
        || wanted.urls.iter().all(|url| !url.base.trim_start_matches('^').starts_with("__"));
    let examined = if is_about_background || wanted.check.should_not_exist {
        candidates(wanted, &latest_first[..loaded.len() + page.len()])
    } else {
        page.to_vec()
    };
    wanted.report(&examined, seen);
    if let Some(outcome) = wanted.by_presence(&examined) {
        return outcome.reworded(|line| format!("{line} on the last page"));
    }
    let outcome = wanted.compare(examined[0]);
    if is_about_background {
        let mut later = loaded.iter().take_while(|entry| !std::ptr::eq(**entry, examined[0]));
        let other = later.find(|it| folder(it) == folder(examined[0]) && !wanted.is_candidate(it));
        return match other {
            Some(other) => {
                outcome.doubted(&format!("{} came after the expected request", named(other)))
            }
            None => outcome,
        };
    }
    // A script can change the page and its address without a navigation.
    let is_there = address.map(|address| wanted.has_base(&wanted.urls, address));
    match (address, background.first()) {
        (Some(address), _) if outcome.is_same() && is_there == Some(false) => Outcome::Unknown(
            format!("The expected page was loaded, but the address became {}", shortened(address)),
        ),
        (_, None) => outcome,
        _ if outcome.is_same() => outcome,
        (Some(address), Some(entry)) if entry.status == wanted.check.status => {
            wanted.compare_address(address).reworded(|line| format!("In the last address, {line}"))
        }
        (Some(_), Some(_)) => outcome,
        (None, Some(entry)) => Outcome::Unknown(format!(
            "{} was loaded by a script, and may have been shown",
            named(entry)
        )),
    }
}

fn is_page(entry: &TraceEntry) -> bool {
    is_navigation(entry) && !header(entry, "sec-fetch-dest").is_some_and(|it| it.contains("frame"))
}

fn folder(entry: &TraceEntry) -> Option<&str> {
    entry.url.split('?').next()?.rsplit_once('/').map(|(folder, _)| folder)
}
