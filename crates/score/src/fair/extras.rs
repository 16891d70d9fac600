//! What else an answer names beside the expected names.

use std::ops::Range;

use tiltyard_model::AnswerShape;

use super::mention::{Mention, Reading};
use super::vocabulary::is_filler;
use crate::describe::quoted;
use crate::finding::Finding;

/// They often stand just before a name, and are no part of it.
const VERBS: [&str; 10] = [
    "bought",
    "call",
    "chose",
    "email",
    "ordered",
    "picked",
    "purchased",
    "selected",
    "try",
    "use",
];

/// `Dark Blue` may not be `Blue`.
pub(super) fn longer_names(reading: &Reading) -> Finding {
    let words = reading.words;
    let runs_on = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| matches!(word.before.trim_matches(' '), "") || word.before == "-")
    };
    let members = reading
        .mentions
        .iter()
        .filter(|mention| mention.member.is_some());
    let neighbours = members.flat_map(|Mention { span, .. }| {
        // In `Acme makes it`, capitals show where the name ends.
        let sentence_goes_on = |at: usize| {
            words[span.start].capital
                && !words[at].capital
                && !words[at].is_number()
                && runs_on(at + 1)
        };
        let before = span.start.checked_sub(1).filter(|_| runs_on(span.start));
        let before = before.filter(|&at| !words[at].is(&VERBS));
        before
            .into_iter()
            .chain(Some(span.end).filter(|&at| runs_on(at) && !sentence_goes_on(at)))
    });
    Finding::all(neighbours.filter(|&at| reading.is_stray(at)).map(|at| {
        Finding::Undecided(format!(
            "With {} it may be another name.",
            quoted(&words[at].text)
        ))
    }))
}

/// Looks at the parts of a list in which no known value stands.
pub(super) fn other_items(reading: &Reading) -> Finding {
    let (words, items) = (reading.words, items(reading));
    let is_name = |at: usize| reading.is_stray(at) && !words[at].is_number();
    let several = reading.expected.shape != AnswerShape::One;
    let finding = |(index, item): (usize, &Range<usize>)| {
        let leads_in = words[item.end - 1].after.contains(':');
        if leads_in || item.clone().any(|at| reading.in_mention(at)) || !item.clone().any(is_name) {
            return Finding::Pass;
        }
        // The words that touch a value across a comma, as `Cy` does in `They are Cy, Al and Bo`.
        let follows = index > 0 && reading.in_mention(items[index - 1].end - 1);
        let precedes = items
            .get(index + 1)
            .is_some_and(|next| reading.in_mention(next.start));
        let edges = [
            follows.then_some(item.start),
            precedes.then_some(item.end - 1),
        ];
        let edges: Vec<_> = edges
            .into_iter()
            .flatten()
            .filter(|&at| is_name(at))
            .collect();
        let bare = !words[item.clone()].iter().any(is_filler);
        let named = edges
            .iter()
            .any(|&at| words[at].capital && !words[at].starts_sentence());
        let text: Vec<_> = words[item.clone()]
            .iter()
            .map(|word| word.text.as_str())
            .collect();
        let text = quoted(&text.join(" "));
        let all_strange = item.clone().all(|at| reading.is_stray(at));
        let is_title = words[item.start].capital && !words[item.end - 1].after.contains(['.', '!']);
        // After `Ann and Lee`, `verified buyers` is a remark; after `ann and lee` it may not be.
        let like_a_member = reading
            .mentions
            .iter()
            .any(|m| words[m.span.start].capital == words[item.start].capital);
        // Beside phone numbers or codes, a name is a remark at least as likely as one more of them.
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit() || c == '@');
        let is_code = |value: &String| has_digit(value) && !value.contains(char::is_whitespace);
        let values = || reading.expected.values.iter();
        // With no list of rivals, a code or a labelled field beside plain names is one too.
        let is_field = has_digit(&text) && !values().any(|value| has_digit(value))
            || words[item.start..item.end - 1]
                .iter()
                .any(|word| word.after.contains(':') && !reading.given.is_strange(word));
        let of_another_sort = values().all(is_code) && !has_digit(&text)
            || reading.expected.official && is_field
            || reading.expected.open;
        let is_extra =
            !of_another_sort && (named || (bare && like_a_member && (all_strange || is_title)));
        let may_be_extra = if several {
            bare || !edges.is_empty()
        } else {
            all_strange || (!edges.is_empty() && reading.expected.rivals.is_empty())
        };
        if several && is_extra {
            Finding::Fail(format!("It also gives {text}."))
        } else if may_be_extra {
            Finding::Undecided(format!("It may also give {text}."))
        } else {
            Finding::Pass
        }
    };
    Finding::all(items.iter().enumerate().map(finding))
}

/// The runs of words between list separators. Brackets keep a remark with its item.
pub(super) fn items(reading: &Reading) -> Vec<Range<usize>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let (mut depth, mut open) = (0, false);
    for (at, word) in reading.words.iter().enumerate() {
        depth = (depth + word.before.matches('(').count())
            .saturating_sub(word.before.matches(')').count());
        let protected = depth > 0
            || reading
                .mentions
                .iter()
                .any(|m| m.span.start < at && at < m.span.end);
        if !protected && word.is(&["and", "or", "plus"]) && !reading.in_mention(at) {
            open = false;
            continue;
        }
        let separated = word.before.contains(|c| ",;/|•\n.".contains(c));
        match items.last_mut() {
            Some(item) if open && (protected || !separated) => item.end = at + 1,
            _ => items.push(at..at + 1),
        }
        open = true;
    }
    items
}

/// Without a list of rivals, any other name in the answer may be one.
pub(super) fn other_names(reading: &Reading) -> Finding {
    let name = reading
        .strays()
        .find(|word| word.capital && !word.starts_sentence());
    match name.filter(|_| reading.expected.rivals.is_empty()) {
        Some(word) => Finding::Undecided(format!("It may also give {}.", quoted(&word.text))),
        None => Finding::Pass,
    }
}
