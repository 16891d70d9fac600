//! Finding whole words in a text, and telling which names speak of the same thing.

use std::{collections::BTreeSet, ops::Range};

/// The parts of a text that are not its words.
#[derive(Default)]
pub(super) struct Bars {
    /// No hit may overlap one of these.
    pub closed: Vec<Range<usize>>,
    /// Escapes, which a hit may hold but not cut. They end a word.
    pub escapes: Vec<Range<usize>>,
}

pub(super) fn is_of_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Where `part` stands as whole words, and a number as the whole of one.
pub(super) fn hits(text: &str, part: &str, bars: &Bars) -> Vec<Range<usize>> {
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

const IDLE_WORDS: &str = "a an and are as at be by called did do does for from ha has have how i id \
    in is it its me many much my named no of on or than that the thi this titled to was what which with";

fn singular(word: &str) -> String {
    match word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u'])) {
        Some(stem) if stem.ends_with("ie") => format!("{}y", &stem[..stem.len() - 2]),
        Some(stem) if ["sse", "she", "che", "xe", "tuse"].iter().any(|end| stem.ends_with(end)) => {
            stem[..stem.len() - 1].to_owned()
        }
        stem => stem.unwrap_or(word).to_owned(),
    }
}

pub(super) fn plain_words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

pub(super) fn is_idle(word: &str) -> bool {
    IDLE_WORDS.split(' ').any(|idle| idle == word) || !word.starts_with(char::is_alphabetic)
}

/// The words of a name or phrase that tell what it is about.
pub(super) fn cues(text: &str) -> BTreeSet<String> {
    plain_words(text).iter().filter(|word| !is_idle(word)).map(|word| singular(word)).collect()
}

/// Those of the word before a hit and the word after it.
pub(super) fn cues_beside(text: &str, hit: &Range<usize>) -> BTreeSet<String> {
    let before = plain_words(&text[..hit.start]).pop();
    let after = plain_words(&text[hit.end..]).into_iter().next();
    before.iter().chain(&after).flat_map(|word| cues(word)).collect()
}

/// `shop_products` gives `product`.
pub(super) fn noun_of(table: &str) -> String {
    singular(&plain_words(table).pop().unwrap_or_default())
}

pub(super) fn is_id(column: &str) -> bool {
    plain_words(column).last().is_some_and(|word| word == "id")
}

pub(super) fn is_flag(column: &str) -> bool {
    column.starts_with("is_") || column.starts_with("has_")
}

/// `a`, `a and b`, `a, b and c`, each once.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut all = once_each(items);
    match (all.pop(), all.is_empty()) {
        (Some(last), false) => format!("{} and {last}", all.join(", ")),
        (only, _) => only.unwrap_or_default(),
    }
}

pub(super) fn once_each<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        if !all.contains(&item) {
            all.push(item);
        }
    }
    all
}

/// `text` with these parts, which do not overlap, replaced.
pub(super) fn spliced(text: &str, mut parts: Vec<(Range<usize>, String)>) -> String {
    parts.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = text.to_owned();
    parts.into_iter().for_each(|(range, new)| text.replace_range(range, &new));
    text
}
