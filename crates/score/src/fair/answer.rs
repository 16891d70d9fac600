//! What holds for answers of every type.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tiltyard_model::AnswerShape;

use super::impossible::{gives_up, says_not_applicable};
use super::mention::{Mention, Standing};
use super::vocabulary::Given;
use super::wanted::{Kind, Wanted};
use super::words::{Word, words};
use super::{codes, coordinates, dates, figures, names, official, yes_no};
use crate::finding::Finding;
use crate::pattern;

const LONGEST_ANSWER: usize = 10_000;

/// `others` are what the task's other checks look for in the same answer.
pub(super) fn compare(
    expected: &Wanted,
    others: &[&Wanted],
    answer: &str,
    intent: &str,
) -> Finding {
    if expected.values.is_empty() {
        return Finding::undecided("The check expects no value.");
    }
    let is_list = expected.shape != AnswerShape::One;
    let mut words = match own_words(
        &if is_list { without_numbering(answer) } else { answer.to_owned() },
        intent,
    ) {
        Ok(words) => words,
        Err(finding) => return finding,
    };
    // Within prose, N/A may stand for one part of the answer.
    let declines =
        if expected.kind == Kind::Prose { gives_up(answer) } else { says_not_applicable(&words) };
    if declines && !expected.values.iter().any(|v| says_not_applicable(&self::words(v))) {
        return if expected.official && expected.is_zero() {
            Finding::undecided("It says N/A, which may mean that there are none.")
        } else {
            Finding::fail("It says N/A, but the task can be done.")
        };
    }
    let names = others.iter().filter(|other| other.kind.is_wording());
    let given = Given::new(intent, names.flat_map(|other| &other.values));
    claim(&mut words, &given, others);
    if expected.official {
        official::claim_owners(&mut words, &given, expected);
    }
    compare_words(&words, &given, expected)
}

/// There is at least one word.
pub(super) fn compare_words(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    match expected.kind {
        Kind::Number | Kind::Money | Kind::Measure(_) | Kind::Coordinates
            if !expected.has_only_numbers() =>
        {
            Finding::undecided("The expected value is not a number.")
        }
        Kind::Number | Kind::Money | Kind::Measure(_) => figures::compare(words, given, expected),
        Kind::Coordinates => coordinates::compare(words, given, expected),
        Kind::Date => dates::compare(words, given, expected),
        Kind::YesNo => yes_no::compare(words, given, expected),
        Kind::Text => names::compare(words, given, expected),
        Kind::Code(code) => codes::compare(code, words, given, expected),
        Kind::Place => official::place::compare(words, given, expected),
        Kind::Prose => official::compare_prose(words, given, expected),
    }
}

pub(super) fn mentions(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    match expected.kind {
        Kind::Number | Kind::Money | Kind::Measure(_) => figures::mentions(words, given, expected),
        Kind::Coordinates => coordinates::read(words, given, expected).0,
        Kind::Date => dates::mentions(words, given, expected),
        Kind::YesNo => Vec::new(),
        Kind::Text | Kind::Prose => names::mentions(words, given, expected),
        Kind::Code(code) => codes::mentions(code, words, given, expected),
        Kind::Place => official::place::mentions(words, given, expected),
    }
}

/// Marks the words that give the other checks' values. The 12 of `Acme 12 oz Mug` is the name's.
fn claim(words: &mut [Word], given: &Given, others: &[&Wanted]) {
    let mut claims = Vec::new();
    for other in others {
        let own = mentions(words, given, other).into_iter().filter(|mention| {
            mention.member.is_some()
                && !matches!(mention.standing, Standing::Aside | Standing::Copied)
        });
        claims.extend(own.map(|mention| (mention.span, other.kind)));
    }
    claims.sort_by_key(|(span, _)| span.len());
    for (span, kind) in claims {
        words[span].iter_mut().for_each(|word| word.claimed = Some(kind));
    }
}

pub(super) fn is_too_long(answer: &str) -> bool {
    answer.chars().count() > LONGEST_ANSWER
}

static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)</?(?:answer|b|br|code|em|i|li|ol|p|span|strong|ul) ?/?>"));

/// The answer without any copy of the whole intent, if something is left to judge.
pub(super) fn own_words(answer: &str, intent: &str) -> Result<Vec<Word>, Finding> {
    if is_too_long(answer) {
        return Err(Finding::Undecided(format!("It is longer than {LONGEST_ANSWER} characters.")));
    }
    let (mut own, intent) = (words(&TAG.replace_all(answer, " ")), words(intent));
    if own.is_empty() {
        return Err(Finding::fail("There is no answer."));
    }
    let is_intent = |run: &[Word]| run.iter().map(|w| &w.text).eq(intent.iter().map(|w| &w.text));
    while let Some(at) = own.windows(intent.len().max(1)).position(is_intent) {
        own.drain(at..at + intent.len());
        own.iter_mut().skip(at).take(1).for_each(|next| next.before.insert(0, '\n'));
    }
    if own.is_empty() { Err(Finding::fail("It only repeats the task.")) } else { Ok(own) }
}

static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)\(?([0-9]{1,2})[.)] +"));

/// Drops the `1.` and `2.` of a numbered list.
pub(super) fn without_numbering(answer: &str) -> String {
    let mut next = 1;
    let unnumbered = MARKER.replace_all(answer, |marker: &Captures| {
        if marker[1] != next.to_string() {
            return marker[0].to_owned();
        }
        next += 1;
        "\n".to_owned()
    });
    let opens_with_it = MARKER.find(answer).is_some_and(|marker| marker.start() == 0);
    if next > 2 || opens_with_it { unnumbered.into_owned() } else { answer.to_owned() }
}
