//! One spelling for each URL, as url-normalize 2.2.1 gives it.

use percent_encoding::percent_encode_byte;
use unicode_normalization::UnicodeNormalization;

use crate::compiled;
use crate::python::unquote;

pub(super) fn normalize(url: &str) -> String {
    let url = with_scheme(url).replace("#!", "?_escaped_fragment_=");
    let url = url.trim_end_matches(['&', '?', ' ']).replace(['\t', '\r', '\n'], "");
    let (rest, fragment) = url.split_once('#').unwrap_or((&url, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (origin, path) = split_origin(rest);
    let mut normal = normal_origin(origin) + &normal_path(path);
    for (mark, part) in [('?', normal_query(query)), ('#', requote(fragment, "="))] {
        if !part.is_empty() {
            normal.push(mark);
            normal += &part;
        }
    }
    normal
}

/// The origin is empty if there is none.
pub(super) fn split_origin(url: &str) -> (&str, &str) {
    url.split_at(
        compiled!("^[a-zA-Z][a-zA-Z0-9+.-]*:(?://[^/]*)?").find(url).map_or(0, |it| it.end()),
    )
}

fn with_scheme(url: &str) -> String {
    match url.split_once(':').filter(|(scheme, _)| scheme.len() < 7) {
        _ if url.starts_with('/') && !url.starts_with("//") => url.to_owned(),
        None => format!("https://{}", url.trim_start_matches('/')),
        Some((scheme, rest)) if compiled!("^(?i:https?|ftps?)$").is_match(scheme) => {
            format!("{scheme}://{}", rest.trim_start_matches('/'))
        }
        Some(_) => url.to_owned(),
    }
}

fn normal_origin(origin: &str) -> String {
    let origin = origin.to_lowercase();
    let Some(found) = compiled!(r"^(.+?)://(?::?@)?(.*?)\.*(?::0*([0-9]*))?$").captures(&origin)
    else {
        return origin;
    };
    match (&found[1], found.get(3).map_or("", |port| port.as_str())) {
        (_, "") | ("http", "80") | ("https", "443") => format!("{}://{}", &found[1], &found[2]),
        (scheme, port) => format!("{scheme}://{}:{port}", &found[2]),
    }
}

fn normal_path(path: &str) -> String {
    let path = requote(path, ":/#[]@!$&'()*+,;=");
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    if matches!(path.rsplit('/').next(), Some("" | "." | "..")) {
        segments.push("");
    }
    format!("/{}", segments.join("/"))
}

fn normal_query(query: &str) -> String {
    let pair = |pair: &str| {
        let parts = pair.splitn(2, '=').map(|part| requote(part, ":/?[]@!$'()*+,;"));
        parts.collect::<Vec<_>>().join("=")
    };
    query.split('&').filter(|pair| !pair.is_empty()).map(pair).collect::<Vec<_>>().join("&")
}

fn requote(text: &str, spared: &str) -> String {
    let mut quoted = String::with_capacity(text.len());
    for byte in unquote(text).nfc().collect::<String>().bytes() {
        let c = char::from(byte);
        if c.is_ascii_alphanumeric() || "-._~".contains(c) || spared.contains(c) {
            quoted.push(c);
        } else {
            quoted += percent_encode_byte(byte);
        }
    }
    quoted
}
