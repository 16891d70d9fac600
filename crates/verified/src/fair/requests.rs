//! Which requests tell what the actor did.

use tiltyard_model::TraceEntry;

use super::page::last_page;
use crate::context::Context;
use crate::definition::NetworkCheck;
use crate::network::body::Body;
use crate::network::request::Wanted;
use crate::network::{Selector, events, header, named};
use crate::outcome::Outcome;
use crate::structure::Layout;
use crate::{Attempt, Seen, compiled};

const CREATED: i32 = 201;

pub(crate) fn evaluate(
    check: &NetworkCheck,
    navigates: bool,
    attempt: &Attempt,
    context: &Context,
    seen: &mut Seen,
) -> Result<Outcome, String> {
    let wanted = Wanted::read(check, context)?;
    let latest_first: Vec<_> = events(attempt.trace).rev().filter(|it| !is_prefetch(it)).collect();
    let reads = check.method.eq_ignore_ascii_case("GET");
    if navigates && reads && check.last_only {
        return Ok(last_page(&wanted, &latest_first, attempt.address, seen));
    }
    let candidates = candidates(&wanted, &latest_first);
    wanted.report(&candidates, seen);
    let only_looks = reads && check.response_content.is_empty();
    Ok(match wanted.by_presence(&candidates) {
        Some(absent) if candidates.is_empty() => {
            absent.or(|| by_another_way(&wanted, &latest_first))
        }
        Some(present) => present,
        None if only_looks || !check.last_only => {
            Outcome::any(candidates.iter().map(|entry| wanted.compare(entry)))
        }
        None => last_word(&wanted, &candidates),
    })
}

/// A page from the cache is the page, and a form's redirect has several codes.
pub(crate) fn means_the_same(expected: i32, actual: i32) -> bool {
    matches!((expected, actual), (200, 304) | (302 | 303, 302 | 303))
}

/// All values of a key count, not only the first.
pub(crate) fn compare_parameter(
    key: &str,
    wanted: &[String],
    given: &[String],
    equal: impl Fn(&str, &str) -> Outcome,
) -> Outcome {
    let is_first_page = ["p", "page"].contains(&key) && given == ["1"];
    if wanted.is_empty() && (is_first_page || key == "_" || key.starts_with("utm_")) {
        return Outcome::Same;
    }
    let [wanted, given] = [wanted, given].map(|values| {
        let filled: Vec<_> =
            values.iter().map(String::as_str).filter(|it| !it.is_empty()).collect();
        if filled.is_empty() { vec![""] } else { filled }
    });
    let has_each = wanted.iter().map(|one| Outcome::any(given.iter().map(|it| equal(one, it))));
    let has_no_other = given.iter().map(|one| Outcome::any(wanted.iter().map(|it| equal(it, one))));
    Outcome::all(has_each.chain(has_no_other))
}

fn is_prefetch(entry: &TraceEntry) -> bool {
    ["sec-purpose", "purpose"]
        .iter()
        .filter_map(|it| header(entry, it))
        .any(|it| it.contains("prefetch"))
}

/// One path may serve several things. A request is about another thing if it shares nothing with
/// the expected query, or adds a record with another id. One that the site refused did nothing.
pub(super) fn candidates<'a>(wanted: &Wanted, entries: &[&'a TraceEntry]) -> Vec<&'a TraceEntry> {
    let is_related = |entry: &TraceEntry| {
        let Some(actual) = wanted.url(&entry.url) else { return false };
        wanted.urls.iter().any(|url| {
            let filled: Vec<_> =
                url.query.iter().filter(|(_, it)| !it.concat().is_empty()).collect();
            let rules = &wanted.check.url_rules;
            let agrees = |key| url.compare_parameter(key, &actual, rules, wanted.context).is_same();
            filled.len() < 2 || filled.iter().any(|(key, _)| agrees(key))
        })
    };
    let all: Vec<_> = entries.iter().copied().filter(|entry| wanted.is_candidate(entry)).collect();
    let took_effect =
        |entry: &TraceEntry| entry.status < 400 || entry.status == wanted.check.status;
    let telling: Vec<_> = all
        .iter()
        .copied()
        .filter(|it| is_related(it) && took_effect(it) && !adds_another(wanted, it))
        .collect();
    if telling.is_empty() { all } else { telling }
}

fn adds_another(wanted: &Wanted, entry: &TraceEntry) -> bool {
    let body = entry.request_body.as_ref().filter(|_| entry.status == CREATED).and_then(Body::read);
    let mut ids = wanted.post_data.iter().filter(|(selector, _)| selector.key.ends_with("_id"));
    ids.any(|(selector, expected)| {
        let id = body.as_ref().and_then(|body| selector.select(&body.value, wanted.context));
        id.is_some_and(|id| expected.compare(&id, "", Layout::default(), wanted.context).differs())
    })
}

/// A wrong request after the right one fails the check only if it surely replaces it.
fn last_word(wanted: &Wanted, latest_first: &[&TraceEntry]) -> Outcome {
    let [last, earlier @ ..] = latest_first else { return Outcome::of(false) };
    let names_a_record = compiled!(r"^[^?]*[^/?]/[0-9]+(?:$|[/?]|\.[a-z])").is_match(&last.url);
    let replaces = names_a_record && last.status != CREATED
        || !last.method.eq_ignore_ascii_case("POST")
        || !wanted.check.response_content.is_empty();
    match wanted.compare(last) {
        Outcome::Differs(line)
            if (!replaces || last.status < 0)
                && earlier.iter().any(|it| !wanted.compare(it).differs()) =>
        {
            Outcome::Unknown(format!("{line}; an earlier request was right, and may still stand"))
        }
        outcome => outcome,
    }
}

/// The same fields, taken by a neighbouring endpoint, may have done the same.
fn by_another_way(wanted: &Wanted, entries: &[&TraceEntry]) -> Outcome {
    let check = wanted.check;
    let endpoint = compiled!(r"/[a-z_]+/?\$?$");
    let is_neighbour = |entry: &TraceEntry| {
        let path = entry.url.split('?').next().unwrap_or_default();
        let has_fields = |body: Body| {
            let value = |selector: &Selector| selector.select(&body.value, wanted.context);
            check
                .post_data
                .iter()
                .all(|(selector, _)| value(selector).is_some_and(|it| !it.is_null()))
        };
        let mut names = wanted.urls.iter().filter_map(|url| endpoint.find(&url.base));
        names.any(|name| {
            let url = endpoint.replace(path, name.as_str().trim_end_matches('$')).into_owned();
            wanted.is_candidate(&TraceEntry {
                url,
                method: entry.method.clone(),
                ..Default::default()
            })
        }) && entry.request_body.as_ref().and_then(Body::read).is_some_and(has_fields)
    };
    let accepted =
        entries.iter().filter(|it| it.status == check.status && !check.post_data.is_empty());
    accepted.copied().find(|entry| is_neighbour(entry)).map_or(Outcome::of(false), |entry| {
        let (method, url) = (&check.method, &check.url);
        Outcome::Unknown(format!("Expected {method} {url}, got its fields in {}", named(entry)))
    })
}
