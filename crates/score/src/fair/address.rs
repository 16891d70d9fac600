//! Addresses, compared by meaning.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use rust_decimal::Decimal;
use tiltyard_model::ExpectedAddress;
use url::Url;

use crate::describe::quoted;
use crate::finding::Finding;

pub(super) fn compare(expected: &ExpectedAddress, actual: &str) -> Finding {
    let Some(actual) = Address::parse(actual) else {
        return Finding::fail("It is not an address.");
    };
    let Some(wanted) =
        expected.urls.iter().map(|url| Address::parse(url)).collect::<Option<Vec<_>>>()
    else {
        return Finding::undecided("The expected address is not valid.");
    };
    let same_page = wanted.iter().filter(|wanted| wanted.page == actual.page);
    let findings: Vec<_> =
        same_page.map(|wanted| compare_pairs(wanted, &actual, expected)).collect();
    let best = findings.into_iter().min_by_key(|finding| *finding != Finding::Pass);
    best.unwrap_or_else(|| Finding::fail("It is another page."))
}

struct Address {
    /// The host, the port and the path's segments.
    page: (Option<String>, Option<u16>, Vec<Vec<u8>>),
    pairs: BTreeSet<(String, String)>,
}

impl Address {
    fn parse(text: &str) -> Option<Self> {
        let url = Url::parse(text).ok()?;
        let segments = url.path().trim_end_matches('/').split('/');
        let path = segments.map(|segment| percent_decode_str(segment).collect()).collect();
        let pairs = url.query_pairs().map(|(key, value)| (key.into_owned(), fold(&value)));
        Some(Self {
            page: (url.host_str().map(str::to_owned), url.port(), path),
            // A form sends its blank fields too.
            pairs: pairs.filter(|(_, value)| !value.is_empty()).collect(),
        })
    }
}

pub(super) fn fold(value: &str) -> String {
    let text = value.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let number = text.parse::<Decimal>().ok().filter(|_| text.contains('.'));
    number.map_or(text, |number| number.normalize().to_string())
}

fn compare_pairs(wanted: &Address, actual: &Address, rules: &ExpectedAddress) -> Finding {
    let shown = |(key, value): &(String, String)| quoted(&format!("{key}={value}"));
    if let Some(pair) = wanted.pairs.difference(&actual.pairs).next() {
        return Finding::Fail(format!("It lacks {}.", shown(pair)));
    }
    let listed = |list: &[String], (key, value): &(String, String)| {
        list.iter().any(|entry| match entry.split_once('=') {
            Some((listed_key, listed_value)) => listed_key == key && fold(listed_value) == *value,
            None => entry == key || entry == "*",
        })
    };
    let mut others = actual.pairs.difference(&wanted.pairs);
    match others.find(|pair| !listed(&rules.ignore, pair) || listed(&rules.forbid, pair)) {
        Some(pair) => Finding::Fail(format!("It also has {}.", shown(pair))),
        None => Finding::Pass,
    }
}
