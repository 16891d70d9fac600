//! Strings, place names, comma lists and Markdown.

use regex::Captures;

use crate::compiled;
use crate::context::Context;
use crate::fold::{squeezed, words};
use crate::outcome::Outcome;
use crate::pattern::{Reach, is_pattern};

/// Both are folded. Only the official rules read the actual side as a pattern.
pub(crate) fn equal(expected: &str, actual: &str, context: &Context) -> Outcome {
    let (patterns, reach) = (&context.patterns, Reach::WholeIgnoringCase);
    let mut outcome = Outcome::of(unpunctuated(expected) == unpunctuated(actual));
    if is_pattern(expected) {
        let matches = || patterns.run(expected, reach, actual);
        outcome = if context.is_fair() { matches() } else { outcome.or(matches) };
    }
    if is_pattern(actual) && !context.is_fair() {
        outcome = outcome.or(|| patterns.run_actors(actual, reach, expected));
    }
    outcome
}

pub(crate) fn unpunctuated(text: &str) -> &str {
    text.trim_matches(['\'', '"', '`', '.', ',', ';', ':', '!', '?'])
}

/// Whether the token sort ratio, from 0 to 100, reaches `least`.
pub(crate) fn is_similar(one: &str, other: &str, least: u8) -> bool {
    let sorted = |text: &str| {
        let text = text.to_ascii_lowercase();
        let mut words = words(&text);
        words.sort_unstable();
        words.join(" ").into_bytes()
    };
    let (one, other) = (sorted(one), sorted(other));
    let reaches = |common: usize| {
        let ratio = 200.0 * common as f64 / (one.len() + other.len()) as f64;
        ratio.round_ties_even() >= f64::from(least)
    };
    // The lengths alone rule out a long text, for which the subsequence would be slow.
    one == other || reaches(one.len().min(other.len())) && reaches(common_length(&one, &other))
}

/// The length of the longest common subsequence.
fn common_length(one: &[u8], other: &[u8]) -> usize {
    let mut row = vec![0; other.len() + 1];
    for letter in one {
        let mut diagonal = 0;
        for (at, other_letter) in other.iter().enumerate() {
            let above = row[at + 1];
            row[at + 1] = if letter == other_letter { diagonal + 1 } else { above.max(row[at]) };
            diagonal = above;
        }
    }
    row[other.len()]
}

pub(crate) fn sorted_items(text: &str) -> Option<Vec<&str>> {
    let mut items: Vec<_> = text.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
    items.sort_unstable();
    (!items.is_empty()).then_some(items)
}

pub(crate) fn markdown(text: &str) -> Option<String> {
    let mut text = text.trim().replace("\r\n", "\n").replace('\r', "\n");
    for (found, replacement) in [
        (compiled!(r"(?m)[ \t]+$"), ""),
        (compiled!(r"\n{3,}"), "\n\n"),
        (compiled!(r"(?m)^([ \t]*#{1,6})[ \t]+"), "$1 "),
        (compiled!(r"(?m)^([ \t]*)[*+][ \t]+"), "$1- "),
        (compiled!(r"(?m)^[ \t]+-"), "  -"),
    ] {
        text = found.replace_all(&text, replacement).into_owned();
    }
    let label = |found: &Captures| format!("[{}]", squeezed(&found[1]));
    let text = compiled!(r"\[([^\]]+)\]").replace_all(&text, label);
    let text = compiled!(r"\(\s*([^)]+?)\s*\)").replace_all(&text, "($1)");
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
