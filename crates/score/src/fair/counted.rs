//! Whether a number is of the thing that was asked for. `6 stars` is no count of reviews.

use super::numerals::Figure;
use super::vocabulary::Given;
use super::wanted::Kind;
use super::words::Word;

/// They can follow a count of anything.
const NEUTRAL: [&str; 20] = [
    "altogether",
    "different",
    "distinct",
    "entries",
    "entry",
    "left",
    "match",
    "matches",
    "matching",
    "overall",
    "people",
    "records",
    "remain",
    "remaining",
    "separate",
    "such",
    "time",
    "times",
    "unique",
    "units",
];

/// `is_alone` says that the answer has no other figure, so this one is not an id beside its count.
pub(super) fn may_be_of_another_thing(
    figure: &Figure,
    words: &[Word],
    given: &Given,
    kind: Kind,
    is_alone: bool,
) -> bool {
    let is_share = words[figure.span.end - 1].after.trim_start().starts_with('%');
    if kind != Kind::Number || !asks_for_count(given) {
        return is_share && kind == Kind::Money;
    }
    let is_position = words[..figure.span.start].last().is_some_and(|previous| {
        previous.is(&["page", "step", "line", "row"]) && previous.after == " "
    });
    if is_position || is_id(figure, words) {
        return is_alone;
    }
    let names_another = |next: &Word| {
        next.before == " " && !next.is_number() && given.is_strange(next) && !next.is(&NEUTRAL)
    };
    is_share && is_alone || words.get(figure.span.end).is_some_and(names_another)
}

pub(super) fn is_id(figure: &Figure, words: &[Word]) -> bool {
    let word = &words[figure.span.start];
    let named = words[..figure.span.start].last().is_some_and(|noun| noun.is(&["order", "id"]));
    word.before.ends_with('#') || (named && word.before == " ")
}

/// `The number of my last order` is an id.
fn asks_for_count(given: &Given) -> bool {
    let intent = given.intent();
    intent.windows(2).any(|pair| pair[0].is(&["how"]) && pair[1].is(&["many"]))
        || intent.windows(4).any(|run| {
            run[0].is(&["the", "total"])
                && run[1].is(&["number", "count"])
                && run[2].is(&["of"])
                && !run[3].is(&["my", "the", "that", "this", "its", "their"])
        })
}
