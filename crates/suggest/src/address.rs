//! The present address as a check on where an attempt ends, and as a checkpoint.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use tiltyard_task::slots::literal;
use url::form_urlencoded;

use crate::{
    Addition, Backdrop, Offer,
    backdrop::{Entry, pattern},
};

/// Keys whose values differ between visits to the same page.
static VOLATILE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(_|ts|rand|cb|referr?er|wprov|searchtoken|form_key|utm_\w+)$|csrf|token$|nonce|timestamp",
    )
});
/// With a short value, such a key may as well name a story or a conference's session.
static SESSION_PAIR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(sid|[^=]*sess(ion)?_?(id)?)=\S{16,}$"));
/// Pairs that say what leaving them out would.
static DEFAULT_PAIR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^((p|page)=1|(offset|start)=0|utf8=.*|.*=(default|relevance))$")
});

/// `Err` is a sentence for the author.
pub fn offers(url: &str, backdrop: &Backdrop) -> Result<Vec<Offer>, String> {
    let (page, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (page, query) = page.split_once('?').unwrap_or((page, ""));
    let (mut required, mut ignore) = (Vec::new(), Vec::new());
    for written in query.split('&') {
        let Some((key, value)) = form_urlencoded::parse(written.as_bytes()).next() else {
            continue;
        };
        let pair = format!("{key}={value}");
        match () {
            // Blank fields are never compared.
            () if value.trim().is_empty() => {}
            () if VOLATILE_KEY.is_match(&key) || SESSION_PAIR.is_match(&pair) => {
                ignore.push(key.into_owned())
            }
            // There it is WordPress's first post, and not a list's first page.
            () if query == "p=1" && page.ends_with('/') => required.push(written),
            () if DEFAULT_PAIR.is_match(&pair) => ignore.push(pair),
            () => required.push(written),
        }
    }
    let mark = if required.is_empty() { "" } else { "?" };
    let address = backdrop
        .address(&format!("{page}{mark}{}", required.join("&")))
        .ok_or("This page is on none of the task's sites. Open one of them first.")?;

    let mut check = json!({ "url": address });
    let mut notes = Vec::new();
    if !ignore.is_empty() {
        check["ignore"] = Value::from_iter(ignore.iter().map(|entry| literal(entry)));
        notes.push(format!("It may or may not have {}.", ignore.join(", ")));
    }
    if !fragment.is_empty() {
        notes.push("What follows the # is not compared.".to_owned());
    }
    let checkpoint = json!({ "label": "Reached the page", "visited": address });
    let shown = (backdrop.scrub)(&address);
    Ok(vec![
        Offer {
            name: "url",
            words: format!("The attempt ends at {shown}"),
            detail: (!notes.is_empty()).then(|| notes.join(" ")),
            recommended: true,
            addition: Addition::Url(backdrop.finished(Entry::Check, check)),
        },
        Offer {
            name: "visited",
            words: format!("Checkpoint: {shown} was visited"),
            detail: Some("It counts as progress, and never decides the verdict.".into()),
            recommended: false,
            addition: Addition::Checkpoint(backdrop.finished(Entry::Checkpoint, checkpoint)),
        },
    ])
}
