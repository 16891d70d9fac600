//! What else an answer names beside the expected names.

use std::ops::Range;

use tiltyard_model::AnswerShape;

use super::mention::{Mention, Reading};
use super::vocabulary::{COPULAS, is_filler};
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
    let members = reading.mentions.iter().filter(|mention| mention.member.is_some());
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
        before.into_iter().chain(Some(span.end).filter(|&at| runs_on(at) && !sentence_goes_on(at)))
    });
    Finding::all(neighbours.filter(|&at| reading.is_stray(at)).map(|at| {
        Finding::Undecided(format!("With {} it may be another name.", quoted(&words[at].text)))
    }))
}

/// Looks at the parts of a list in which no known value stands.
pub(super) fn other_items(reading: &Reading) -> Finding {
    let items = items(reading);
    let others: Vec<_> =
        (0..items.len()).filter_map(|at| OtherItem::of(reading, &items, at)).collect();
    let several = reading.expected.shape != AnswerShape::One;
    let is_list = !reading.expected.official || is_plain_list(reading, &items);
    // After a place, the parts of its address look like more guesses.
    let is_place = reading.given.intent().iter().any(|w| w.is(&["closest", "nearest", "where"]));
    let guesses = others.iter().filter(|other| other.is_alike && other.all_strange).count();
    let lists_many = reading.expected.official && !is_place && guesses > 1;
    Finding::all(others.iter().map(|other| {
        let may_be_extra = if several {
            other.bare || other.touches
        } else {
            other.all_strange || (other.touches && reading.expected.rivals.is_empty())
        };
        if (several || lists_many) && is_list && other.is_alike {
            Finding::Fail(format!("It also gives {}.", other.text))
        } else if may_be_extra {
            Finding::Undecided(format!("It may also give {}.", other.text))
        } else {
            Finding::Pass
        }
    }))
}

struct OtherItem {
    text: String,
    /// It has no filler.
    bare: bool,
    all_strange: bool,
    /// A strange word of it meets a value across a comma, as `Cy` does in `They are Cy, Al and Bo`.
    touches: bool,
    /// It looks like one more of the expected values.
    is_alike: bool,
}

impl OtherItem {
    fn of(reading: &Reading, items: &[Range<usize>], index: usize) -> Option<Self> {
        let (words, item, expected) = (reading.words, &items[index], reading.expected);
        let own = &words[item.clone()];
        let is_name = |at: usize| reading.is_stray(at) && !words[at].is_number();
        let leads_in = words[item.end - 1].after.contains(':');
        if leads_in || item.clone().any(|at| reading.in_mention(at)) || !item.clone().any(is_name) {
            return None;
        }
        let follows = index > 0 && reading.in_mention(items[index - 1].end - 1);
        let precedes = items.get(index + 1).is_some_and(|next| reading.in_mention(next.start));
        let edges = [follows.then_some(item.start), precedes.then_some(item.end - 1)];
        let edges: Vec<_> = edges.into_iter().flatten().filter(|&at| is_name(at)).collect();
        let bare = !own.iter().any(is_filler);
        let named = edges.iter().any(|&at| words[at].capital && !words[at].starts_sentence());
        let text = quoted(&Vec::from_iter(own.iter().map(|word| word.text.as_str())).join(" "));
        let all_strange = item.clone().all(|at| reading.is_stray(at));
        let is_title = own[0].capital && !words[item.end - 1].after.contains(['.', '!']);
        // After `Ann and Lee`, `verified buyers` is a remark; after `ann and lee` it may not be.
        let like_a_member =
            reading.mentions.iter().any(|m| words[m.span.start].capital == own[0].capital);
        // Beside phone numbers or codes, a name is a remark at least as likely as one more of them.
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit() || c == '@');
        let is_code = |value: &String| has_digit(value) && !value.contains(char::is_whitespace);
        // So is a code or a labelled field beside plain names, where no rivals are known.
        let is_field = has_digit(&text) && !expected.values.iter().any(|value| has_digit(value))
            || index > 0 && own.iter().any(|word| word.after.contains(':'));
        let of_another_sort = expected.values.iter().all(is_code) && !has_digit(&text)
            || expected.official && is_field
            || expected.open;
        let is_alike =
            !of_another_sort && (named || (bare && like_a_member && (all_strange || is_title)));
        Some(Self { text, bare, all_strange, touches: !edges.is_empty(), is_alike })
    }
}

/// In a table, or once a value has a remark after it, what follows may be more of the remark.
fn is_plain_list(reading: &Reading, items: &[Range<usize>]) -> bool {
    let has_remark = |item: &Range<usize>| {
        item.clone().skip_while(|&at| !reading.in_mention(at)).any(|at| {
            !reading.in_mention(at)
                && (reading.is_stray(at) || reading.words[at].before.contains(':'))
        })
    };
    !items.iter().any(has_remark) && !reading.words[0].before.contains('|')
}

/// The runs of words between list separators. Brackets keep a remark with its item.
pub(super) fn items(reading: &Reading) -> Vec<Range<usize>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let (mut depth, mut open) = (0, false);
    for (at, word) in reading.words.iter().enumerate() {
        depth = (depth + word.before.matches('(').count())
            .saturating_sub(word.before.matches(')').count());
        let protected =
            depth > 0 || reading.mentions.iter().any(|m| m.span.start < at && at < m.span.end);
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
    let name = reading.strays().find(|word| word.capital && !word.starts_sentence());
    match name.filter(|_| reading.expected.rivals.is_empty()) {
        Some(word) => Finding::Undecided(format!("It may also give {}.", quoted(&word.text))),
        None => Finding::Pass,
    }
}

/// `Dash is first, followed by Sprite` names Sprite, but not as the answer.
pub(super) fn ranks(reading: &Reading) -> Finding {
    let words = reading.words;
    let ranks = |at: usize| {
        let is_rank = words[at].is(&["second", "third", "followed", "behind", "runner"]);
        let is_subject = words[at].capital
            && reading.is_stray(at)
            && words.get(at + 1).is_some_and(|next| next.is(&COPULAS));
        is_subject || is_rank && !reading.given.has(&words[at]) && !reading.in_mention(at)
    };
    let applies = reading.expected.official && reading.expected.shape == AnswerShape::One;
    if applies && (0..words.len()).any(ranks) {
        return Finding::undecided("It may rank another name first.");
    }
    Finding::Pass
}
