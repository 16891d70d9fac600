//! A check on the address, as `url_match`.

use std::collections::BTreeSet;

use tiltyard_model::{Evidence, Expect, ExpectedAddress, Source, Task};
use url::Url;

use super::eval::{Note, passes};
use crate::How;

pub(super) const OR: &str = " |OR| ";

/// A slot encodes these, and most sites' links do not. The harness compares paths undecoded.
const OFTEN_BARE: &str = "!$&'()*+,:=@";

/// The reference's alternatives, or why there can be none.
pub(super) fn references(
    task: &Task,
    expected: &ExpectedAddress,
) -> Result<(Vec<String>, Vec<Note>), String> {
    let (mut kept, mut lost) = (Vec::<Url>::new(), Vec::new());
    for text in &expected.urls {
        kept.push(Url::parse(text).map_err(|_| format!("`{text}` is not an address."))?);
        // The harness asks every alternative for the query keys of them all.
        let pooled = Vec::from_iter(kept.iter().map(Url::to_string));
        if !pooled.iter().all(|url| accepts(task, &pooled, url)) {
            lost.extend(kept.pop().map(String::from));
        }
    }
    if kept.is_empty() {
        return Err("`url_match` cannot read this address.".to_owned());
    }
    let mut notes = vec![(How::Looser, looseness(&kept, expected))];
    if !lost.is_empty() {
        let detail = format!(
            "Alternatives cannot differ in their query keys, so these are left out: {}",
            lost.join(", ")
        );
        notes.push((How::Stricter, detail));
    }
    if kept.iter().any(|url| url.query().is_some()) {
        let detail = "Query values must have the same case, spacing and decimals.";
        notes.push((How::Stricter, detail.to_owned()));
    }
    Ok((kept.iter().flat_map(spellings).collect(), notes))
}

pub(super) fn accepts(task: &Task, references: &[String], url: &str) -> bool {
    let shown = Url::parse(url).map_or_else(|_| url.to_owned(), String::from);
    let evidence = Evidence { url: Some(shown), ..Evidence::default() };
    passes(task, Source::Url, Expect::UrlMatch(references.join(OR)), &evidence)
}

fn spellings(url: &Url) -> Vec<String> {
    let decode = |path: String, mark: char| {
        path.replace(&format!("%{:02X}", u32::from(mark)), &mark.to_string())
    };
    let mut bare = url.clone();
    bare.set_path(&OFTEN_BARE.chars().fold(url.path().to_owned(), decode));
    let mut both = vec![url.to_string(), bare.into()];
    both.dedup();
    both
}

fn looseness(urls: &[Url], expected: &ExpectedAddress) -> String {
    let mut passing = vec!["a longer path".to_owned()];
    if !expected.ignore.iter().any(|entry| entry == "*") {
        passing.push("any other query pair, whatever `ignore` allows".to_owned());
    }
    if !expected.forbid.is_empty() {
        passing.push(format!("the forbidden `{}`", expected.forbid.join("`, `")));
    }
    let repeats_a_key = |url: &Url| {
        BTreeSet::from_iter(url.query_pairs().map(|(key, _)| key)).len() < url.query_pairs().count()
    };
    if urls.iter().any(repeats_a_key) {
        passing.push("just one of a repeated key's values".to_owned());
    }
    if urls.iter().any(|url| url.query() != urls[0].query()) {
        passing.push("a mix of the alternatives".to_owned());
    }
    format!("These pass too: {}.", passing.join("; "))
}
