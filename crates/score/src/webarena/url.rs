//! `url_match`. Addresses are split as Python's `urlparse` splits them, with no normalisation.

use std::collections::BTreeMap;

use super::OR;
use crate::describe::quoted;
use crate::finding::Finding;

pub(super) fn url_match(reference: &str, actual: &str) -> Finding {
    let references: Option<Vec<_>> = reference.split(OR).map(parse).collect();
    let (Some(references), Some(actual)) = (references, parse(actual)) else {
        return Finding::Broken(
            "WebArena cannot parse a host with an unmatched bracket.".to_owned(),
        );
    };
    if !references.iter().any(|reference| actual.base.contains(&reference.base)) {
        return Finding::fail("It is another page.");
    }
    // The pairs of all alternatives are pooled, whichever base matched.
    let mut pooled = BTreeMap::<_, Vec<_>>::new();
    for (key, value) in references.iter().flat_map(|reference| &reference.pairs) {
        pooled.entry(key).or_default().push(value);
    }
    Finding::all(pooled.into_iter().map(|(key, values)| {
        let found = actual.pairs.iter().any(|(k, value)| k == key && values.contains(&value));
        Finding::pass_if(found, || format!("It lacks {}.", quoted(&format!("{key}={}", values[0]))))
    }))
}

struct Parts {
    /// The authority and the path.
    base: String,
    pairs: Vec<(String, String)>,
}

const SCHEMES_WITH_PARAMS: [&str; 16] = [
    "", "ftp", "hdl", "prospero", "http", "imap", "https", "shttp", "rtsp", "rtsps", "rtspu",
    "sip", "sips", "mms", "sftp", "tel",
];

/// Absent where Python raises an error.
fn parse(url: &str) -> Option<Parts> {
    let url =
        url.trim_end_matches('/').trim_start_matches(|c| c <= ' ').replace(['\t', '\r', '\n'], "");
    let is_scheme = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let (scheme, rest) =
        url.split_once(':').filter(|(word, _)| is_scheme(word)).unwrap_or(("", &url));
    let (authority, rest) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len())),
        None => ("", rest),
    };
    if authority.contains('[') != authority.contains(']') {
        return None;
    }
    let rest = rest.split('#').next().unwrap_or_default();
    let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
    if SCHEMES_WITH_PARAMS.contains(&scheme.to_ascii_lowercase().as_str()) {
        let last_segment = path.rfind('/').unwrap_or(0);
        path = path[last_segment..].find(';').map_or(path, |at| &path[..last_segment + at]);
    }
    let pairs = form_urlencoded::parse(query.as_bytes()).into_owned();
    let pairs = pairs.filter(|(_, value)| !value.is_empty()).collect();
    Some(Parts { base: format!("{authority}{path}"), pairs })
}
