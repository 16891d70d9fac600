//! Names that an answer shortens or spells a little differently. No rule can tell them from wrong.

use std::ops::Range;

use super::extras::items;
use super::mention::{Mention, Reading, Standing};
use super::names::key;
use super::official::place::is_short_for;
use super::vocabulary::is_filler;
use super::words::{Word, words};

/// A shorter name that is one letter off is more likely another name.
const SHORTEST_MISSPELT: usize = 6;
/// From this many words on, a name is a description, which people copy loosely.
const LONG_NAME: usize = 7;

/// Adds a vague mention for each missing name that the answer comes near, and says if it added any.
pub(super) fn add_near_names(reading: &mut Reading) -> bool {
    let before = reading.mentions.len();
    for (member, value) in reading.expected.values.iter().enumerate() {
        // A code is right or wrong.
        let is_code =
            value.contains(|c: char| c.is_ascii_digit()) && !value.contains([' ', '-', '.']);
        if is_code || reading.mentions.iter().any(|mention| mention.member == Some(member)) {
            continue;
        }
        let name = words(value);
        let span =
            [misspelt, shortened, loosely_copied].into_iter().find_map(|find| find(reading, &name));
        let (member, standing) = (Some(member), Standing::Vague);
        reading.mentions.extend(span.map(|span| Mention {
            span,
            member,
            standing,
            text: value.clone(),
        }));
        reading.mentions.sort_by_key(|mention| mention.span.start);
    }
    reading.mentions.len() > before
}

fn is_free(reading: &Reading, span: &Range<usize>) -> bool {
    !span.clone().any(|at| reading.in_mention(at) || reading.words[at].claimed.is_some())
}

fn is_in(word: &Word, others: &[Word]) -> bool {
    others.iter().any(|other| other.text == word.text)
}

/// One letter off. A digit that is off makes another product.
fn misspelt(reading: &Reading, name: &[Word]) -> Option<Range<usize>> {
    let wanted = Some(key(name)).filter(|key| key.len() >= SHORTEST_MISSPELT)?;
    let has_no_digit = |text: &str| !text.contains(|c: char| c.is_ascii_digit());
    let mut spans = (name.len()..=reading.words.len()).map(|end| end - name.len()..end);
    spans.find(|span| {
        let written = key(&reading.words[span.clone()]);
        written.len().abs_diff(wanted.len()) <= 1
            && has_no_digit(&written)
            && has_no_digit(&wanted)
            && strsim::osa_distance(&written, &wanted) <= 1
            && is_free(reading, span)
    })
}

/// `Acadia` for `Acadia National Park`, or `MIT`, with no word against it.
fn shortened(reading: &Reading, name: &[Word]) -> Option<Range<usize>> {
    let given = reading.given;
    let initials: String =
        name.iter().filter(|w| w.capital).filter_map(|w| w.text.get(..1)).collect();
    // Where the intent lists the names, an answer need only tell them apart.
    let is_listed = name.iter().all(|word| given.has(word));
    let tells = |word: &Word| {
        is_in(word, name)
            && !is_filler(word)
            && !word.is_number()
            && (is_listed || !given.has(word))
            || word.capital
                && (initials.len() > 2 && word.text == initials || is_short_for(word, name))
    };
    let fits = |word: &Word| tells(word) || is_in(word, name) || !given.is_strange(word);
    items(reading).into_iter().find_map(|item| {
        let mut free = item.filter(|&at| is_free(reading, &(at..at + 1)));
        let fitting = free.clone().all(|at| fits(&reading.words[at]));
        free.find(|&at| fitting && tells(&reading.words[at])).map(|at| at..at + 1)
    })
}

/// Most of a long name's words, wherever they stand.
fn loosely_copied(reading: &Reading, name: &[Word]) -> Option<Range<usize>> {
    let free: Vec<_> =
        (0..reading.words.len()).filter(|&at| is_free(reading, &(at..at + 1))).collect();
    let place = |word: &Word| free.iter().copied().find(|&at| reading.words[at].text == word.text);
    let places: Vec<_> = name.iter().filter_map(place).collect();
    let is_long = name.iter().filter(|word| word.before.contains(' ')).count() + 1 >= LONG_NAME;
    (is_long && places.len() * 2 > name.len()).then(|| places[0]..places[0] + 1)
}
