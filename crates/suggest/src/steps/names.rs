//! Which part of a name stays the same in another run, another instance and another browser.

use std::sync::LazyLock;

use regex::Regex;
use tiltyard_model::Selector;
use tiltyard_task::slots::literal;

use crate::{Backdrop, backdrop::pattern};

const MOST_WORDS: usize = 10;

/// Times, ids, counts in brackets, and the access keys that each browser spells its own way.
static FLEETING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(about\ )?(\d+|an?)\ \w+\ ago\b | \bjust\ now\b | \b\d{1,2}:\d\d(:\d\d)?(\ ?[ap]m)?\b
        | \b[0-9a-f]{8}(-[0-9a-f]{4,12}){4}\b | \b[0-9a-f]*(\d[a-f]|[a-f]\d)[0-9a-f]{5,}\b
        | \[(ctrl|alt|shift|option)[\w+-]*[-+].\] | \([\d,]+(\ \p{L}+)?\)",
    )
});
/// Prices and days, which are often all that tells an element from its neighbours.
static FIGURES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) [$€£][\d,.]*\d | \b\p{Lu}\p{Ll}+\ \d{1,2},\ \d{4}\b | \b\d{1,2}\ \p{Lu}\p{Ll}+\ \d{4}\b
        | \b\d{4}-\d\d-\d\d\b",
    )
});
/// As in `3 comments` or `Cart 2`.
static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[\d,]+\s|\s[\d,]+$"));
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(page|step|size|order|issue|version|option|row|of) \d+$"));

/// How a node with this name is best described, and then how else. No part of a name that the
/// intent shows is left out.
pub(super) fn namings(role: &str, name: &str, backdrop: &Backdrop) -> Vec<Selector> {
    let bare = Selector { role: Some(role.into()), ..Selector::default() };
    if name.is_empty() {
        return vec![bare];
    }
    let exact = Selector { name: Some(literal(name)), ..bare.clone() };
    let Some(part) = steady_part(name, backdrop).filter(|part| part != name) else {
        return vec![exact];
    };
    let mut all = vec![Selector { contains: Some(literal(&part)), ..bare.clone() }];
    if name.starts_with(&part) {
        let start = format!("^{}", regex::escape(&part).replace(r"\&", "&"));
        all.push(Selector { matches: Some(literal(&start)), ..bare });
    }
    all.extend((!is_fleeting(name)).then_some(exact));
    all
}

pub(super) fn is_fleeting(name: &str) -> bool {
    FLEETING.is_match(name)
}

/// Absent if it has nothing but figures and times.
pub(super) fn steady_part(name: &str, backdrop: &Backdrop) -> Option<String> {
    if backdrop.shows(name) {
        return Some(name.to_owned());
    }
    let shown = backdrop.shown_part(name);
    let cut = |regex: &Regex, text: &str| {
        let cut = |found: &regex::Captures| match &shown {
            Some(shown) if shown.contains(found[0].trim()) || found[0].contains(shown) => {
                found[0].to_owned()
            }
            _ => "\n".to_owned(),
        };
        regex.replace_all(text, cut).into_owned()
    };
    let mut rest = cut(&FIGURES, &cut(&FLEETING, name));
    // In `4 stars (20)` the count is the other figure.
    if !is_fleeting(name) && !NUMBERED.is_match(name) {
        rest = cut(&COUNT, &rest);
    }
    let is_long = |part: &str| part.split(' ').count() > MOST_WORDS;
    if rest == name && !is_long(name) {
        return Some(rest);
    }
    let parts = rest.split('\n').map(|part| part.trim_matches([' ', ',', ':', '·', '|', '-', '–']));
    let parts = parts.filter(|part| part.contains(char::is_alphanumeric));
    let worth = |part: &&str| (shown.as_ref().is_some_and(|it| part.contains(it)), part.len());
    let best = parts.max_by_key(worth)?;
    let start = || best.split(' ').take(MOST_WORDS).collect::<Vec<_>>().join(" ");
    Some(shown.filter(|_| is_long(best)).unwrap_or_else(start))
}
