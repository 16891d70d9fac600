//! Finding whole words and quotations in a text.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use crate::backdrop::pattern;

/// An apostrophe within a word neither opens nor closes one.
static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""([^"]+)"|“([^”]+)”|\B'((?:[^']|\b'\b)+)'\B"#));

/// The parts of a text that are not its words.
#[derive(Default)]
pub(crate) struct Bars {
    /// No hit may overlap one of these.
    pub closed: Vec<Range<usize>>,
    /// Escapes, which a hit may hold but not cut. They end a word.
    pub escapes: Vec<Range<usize>>,
}

pub(crate) fn is_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Where `part` stands as whole words, and a number as the whole of one.
pub(crate) fn hits(text: &str, part: &str, bars: &Bars) -> Vec<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_joint = |c: char| ".,:-".contains(c);
    let stands_alone = |hit: &Range<usize>| {
        let is_after_escape = bars.escapes.iter().any(|escape| escape.end == hit.start);
        let (before, after) =
            (if is_after_escape { "" } else { &text[..hit.start] }, &text[hit.end..]);
        let cuts = |escape: &Range<usize>| {
            [hit.start, hit.end].iter().any(|at| escape.start < *at && *at < escape.end)
        };
        !(part.starts_with(is_of_word) && before.ends_with(is_of_word)
            || part.ends_with(is_of_word) && after.starts_with(is_of_word)
            || part.starts_with(is_digit)
                && before.strip_suffix(is_joint).is_some_and(|rest| rest.ends_with(is_digit))
            || part.ends_with(is_digit)
                && after.strip_prefix(is_joint).is_some_and(|rest| rest.starts_with(is_digit))
            || bars.closed.iter().any(|closed| overlap(closed, hit))
            || bars.escapes.iter().any(cuts))
    };
    let all = text.match_indices(part).map(|(at, _)| at..at + part.len());
    all.filter(|hit| !hit.is_empty() && stands_alone(hit)).collect()
}

/// Without their quotes.
pub(crate) fn quotations(text: &str) -> impl Iterator<Item = &str> {
    QUOTED.captures_iter(text).filter_map(|it| Some(it.iter().skip(1).flatten().next()?.as_str()))
}
