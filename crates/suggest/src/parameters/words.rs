//! Telling which names speak of the same thing.

use std::{collections::BTreeSet, ops::Range};

use crate::{names::singular, wording::all_of};

const IDLE_WORDS: &str = "a an and are as at be by called did do does for from ha has have how i id \
    in is it its me many much my named no of on or than that the thi this titled to was what which with";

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

pub(super) fn is_flag(column: &str) -> bool {
    column.starts_with("is_") || column.starts_with("has_")
}

/// Each once.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    all_of(&once_each(items))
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
