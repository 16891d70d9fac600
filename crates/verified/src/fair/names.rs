//! Texts and place names in an answer. All are folded.

use super::{is_evasive, spellings};
use crate::compiled;
use crate::context::Context;
use crate::outcome::Outcome;
use crate::pattern::is_pattern;
use crate::value::text::{equal, is_similar, unpunctuated};

/// Spellings of one word, the first of which stands for all.
const SYNONYMS: [&str; 22] = [
    "and &",
    "avenue ave",
    "street st",
    "road rd",
    "boulevard blvd",
    "drive dr",
    "lane ln",
    "north n",
    "south s",
    "east e",
    "west w",
    "pennsylvania pa",
    "massachusetts ma",
    "international intl",
    "center centre",
    "theater theatre",
    "gray grey",
    "canceled cancelled",
    "complete completed",
    "walking walk foot",
    "driving car",
    "biking bike bicycle cycling",
];

pub(super) fn text(expected: &str, actual: &str, context: &Context) -> Outcome {
    if is_pattern(actual) {
        return Outcome::Differs("which is a pattern, not a value".into());
    }
    let trimmed = unpunctuated(actual.trim_matches(['*', ' '])).trim();
    let outcome = equal(expected, actual, context).or(|| equal(expected, trimmed, context));
    if !outcome.differs() {
        return outcome;
    } else if is_pattern(expected) {
        let parts =
            actual.split(' ').take(20).map(|part| equal(expected, unpunctuated(part), context));
        let is_within = !is_evasive(actual) && Outcome::any(parts).is_same();
        return if is_within { Outcome::unknown("it says more") } else { outcome };
    } else if is_same_figure(expected, trimmed) {
        return Outcome::Same;
    }
    by_words(&words(expected), &words(actual), 90)
}

/// Word order and small words do not count.
pub(super) fn place(expected: &str, actual: &str) -> Outcome {
    let [expected, actual] = [expected, actual].map(|name| {
        let mut words = words(name);
        words.retain(|word| !["the", "of", "at", "on", "in", "by", "and"].contains(&word.as_str()));
        words.sort_unstable();
        words
    });
    by_words(&expected, &actual, 80)
}

fn by_words(expected: &[String], actual: &[String], least_similarity: u8) -> Outcome {
    if expected.is_empty() || actual.is_empty() {
        return Outcome::of(false);
    } else if expected == actual {
        return Outcome::Same;
    }
    let added: Vec<_> = actual.iter().filter(|word| !expected.contains(word)).cloned().collect();
    let lacking: Vec<_> = expected.iter().filter(|word| !actual.contains(word)).cloned().collect();
    let (added, lacking) = (added.join(" "), lacking.join(" "));
    let has_figure = |text: &str| text.contains(|c: char| c.is_ascii_digit() || c == '@');
    if is_evasive(&added) {
        Outcome::Differs("it hedges or denies".into())
    } else if lacking.is_empty() {
        Outcome::unknown("it says more")
    } else if added.is_empty() && actual.len() * 2 >= expected.len() {
        Outcome::unknown("it is a part of that")
    } else if has_figure(&added) && has_figure(&lacking) {
        Outcome::of(false)
    } else if is_similar(&expected.join(" "), &actual.join(" "), least_similarity) {
        Outcome::unknown("it is nearly that")
    } else {
        Outcome::of(false)
    }
}

/// A number or an email address is one word, with its punctuation. So is `c++`.
fn words(text: &str) -> Vec<String> {
    let text = text.replace('\'', "").replace("united states of america", "usa");
    let text = text.replace("united states", "usa");
    let word = compiled!(r"[\w.+-]+@[\w.-]*\w|(?:^-)?[0-9]+(?:[.,:/][0-9]+)*|[a-z]+[+#]*|&");
    let usual = |word: &str| {
        let group = SYNONYMS.iter().find(|group| group.split(' ').any(|it| it == word));
        group.and_then(|group| group.split(' ').next()).unwrap_or(word).to_owned()
    };
    let words = word.find_iter(&text).map(|found| usual(found.as_str()));
    words.skip_while(|word| word == "the").collect()
}

/// The same number, or the same North American phone number.
fn is_same_figure(expected: &str, actual: &str) -> bool {
    let phone = |text: &str| {
        let shape = compiled!(r"^(?:\+?1[ .-]?)?\(?([0-9]{3})\)?[ .-]*([0-9]{3})[ .-]?([0-9]{4})$");
        shape.captures(text).map(|found| format!("{}{}{}", &found[1], &found[2], &found[3]))
    };
    // A float cannot tell longer numbers apart.
    let number = spellings::figure(expected).filter(|_| expected.len() < 16);
    number.is_some_and(|number| Some(number) == spellings::figure(actual))
        || phone(expected).is_some_and(|digits| Some(digits) == phone(actual))
}
