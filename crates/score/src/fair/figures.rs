//! Whether the numbers, amounts, durations or distances in an answer are the expected ones.

use std::ops::Range;

use rust_decimal::{Decimal, RoundingStrategy};
use tiltyard_model::AnswerShape;

use super::mention::{Mention, Reading, Standing};
use super::numerals::{Currency, Figure, find};
use super::units::{Measure, measure};
use super::vocabulary::{Given, is_filler, negates};
use super::wanted::{Kind, Wanted};
use super::words::Word;
use super::{dates, measures};
use crate::finding::Finding;

pub(super) fn compare(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    let figures = as_meant(words, given, expected);
    let reading = Reading {
        words,
        given,
        expected,
        mentions: among(&figures, words, given, expected),
    };
    let shares_subject = words
        .iter()
        .any(|word| given.has(word) && !is_filler(word) || word.claimed.is_some());
    let gives_none = reading
        .mentions
        .iter()
        .all(|m| m.member.is_none() && m.standing != Standing::Firm);
    if expected.is_zero() && gives_none && shares_subject && words.iter().any(negates) {
        return Finding::undecided("It may say that there are none.");
    }
    // `I gave up after 3 tries` has a number, but shares no subject with the question.
    let is_of_kind = |figure: &Figure| {
        figure.unit.is_some()
            || expected.kind == Kind::Money && figure.currency == Currency::Dollars
    };
    let on_topic = shares_subject || expected.values.len() > 1 || figures.iter().any(is_of_kind);
    let opens = words[0].is_number() && words.get(1).is_none_or(Word::starts_clause);
    if !on_topic && !opens && reading.strays().filter(|word| !word.is_number()).count() > 1 {
        return reading.finding().and(Finding::undecided(
            "Its number may be about something else.",
        ));
    }
    reading.finding()
}

pub(super) fn mentions(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    among(&as_meant(words, given, expected), words, given, expected)
}

fn member(expected: &Wanted, value: Decimal) -> Option<usize> {
    let cents = value.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
    expected.nearest(
        if expected.kind == Kind::Money {
            cents
        } else {
            value
        },
        expected.tolerance,
    )
}

fn among(figures: &[Figure], words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    let wants_money = expected.kind == Kind::Money;
    let wants_unit = expected.official && matches!(expected.kind, Kind::Measure(_));
    let is_member = |figure: &&Figure| member(expected, figure.value).is_some();
    let in_intent = find(given.intent(), given);
    let is_given = |figure: &Figure| in_intent.iter().any(|other| other.value == figure.value);
    let has_dollars = figures
        .iter()
        .any(|f| f.currency == Currency::Dollars && !is_given(f));
    // In `order #170 has 3 items` the 170 is a detail, unless an order is what was asked for.
    let wants_id = figures
        .iter()
        .filter(is_member)
        .any(|figure| is_id(figure, words))
        || expected.shape != AnswerShape::One;
    // In `28 minutes (31 km)`, one of the two is a detail.
    let members = figures.iter().filter(is_member);
    let asked: Option<Vec<_>> = members.map(|figure| measure(words, &figure.span)).collect();
    let measures_else = |figure: &Figure| match (&asked, measure(words, &figure.span)) {
        (Some(asked), Some(own)) => !asked.is_empty() && !asked.contains(&own),
        _ => false,
    };
    let mention = |figure: &Figure| {
        let exact = member(expected, figure.value).filter(|_| figure.currency != Currency::Other);
        let rounded = || expected.nearest(figure.value, figure.rounding);
        let member = exact.or_else(|| figure.unit.and_then(|_| rounded()));
        let claim = words[figure.span.start].claimed;
        let lacks_unit = wants_unit && figure.unit.is_none();
        // In `5, $385.71` for a count and a total, neither is a second guess at the other.
        // Nor is the 5 of `4/5`, which is the scale.
        let is_no_guess = claim.is_some_and(|kind| kind != expected.kind)
            || lacks_unit
            || is_scale(figure, words);
        if member.is_none() && is_no_guess {
            return None;
        }
        let unsuited = match (wants_money, figure.currency) {
            (true, Currency::None) => has_dollars && figure.value.scale() != 2,
            (true, _) | (false, Currency::None) => false,
            (false, _) => true,
        };
        let standing = if member != exact || lacks_unit {
            Standing::Vague
        } else if claim.is_some_and(Kind::is_wording)
            || is_given(figure) && is_copied(figure, words, given)
        {
            Standing::Copied
        } else if unsuited
            || measures_else(figure)
            || is_detail(figure, words)
            || (is_id(figure, words) && !wants_id)
        {
            Standing::Aside
        } else if is_given(figure) || claim == Some(expected.kind) {
            Standing::Echo
        } else {
            Standing::Firm
        };
        let text = expected.shown(&figure.value.to_string());
        Some(Mention {
            span: figure.span.clone(),
            member,
            standing,
            text,
        })
    };
    let dated = dates::spans(words);
    let is_undated = |figure: &&Figure| {
        figure.unit.is_some() || !dated.iter().any(|date| date.contains(&figure.span.start))
    };
    let mut found: Vec<_> = figures.iter().filter(is_undated).collect();
    // A year is asked for as a number, and is often given with its month.
    if found.is_empty() && expected.kind == Kind::Number {
        found.extend(
            figures
                .iter()
                .filter(|f| dates::full_year(&words[f.span.start]).is_some()),
        );
    }
    let found = found
        .into_iter()
        .filter_map(|figure| Some((figure.value, mention(figure)?)));
    without_addends(found.collect(), words, expected)
}

/// In `7 min on foot and 31 min by car, 38 min in total`, the parts are no rivals of their sum.
fn without_addends(
    mut found: Vec<(Decimal, Mention)>,
    words: &[Word],
    expected: &Wanted,
) -> Vec<Mention> {
    let is_rival =
        |mention: &Mention| mention.member.is_none() && mention.standing == Standing::Firm;
    let addends: Vec<_> = found
        .iter()
        .filter(|(_, m)| is_rival(m))
        .map(|(value, _)| *value)
        .collect();
    let sum = addends
        .iter()
        .fold(Decimal::ZERO, |sum, value| sum.saturating_add(*value));
    let sums = words
        .iter()
        .any(|w| w.is(&["total", "altogether"]) || w.before.contains('='));
    if expected.official && sums && addends.len() > 1 && member(expected, sum).is_some() {
        found.retain(|(_, mention)| !is_rival(mention));
    }
    found.into_iter().map(|(_, mention)| mention).collect()
}

/// The answer's figures, split, joined and signed as what is expected suggests.
fn as_meant(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Figure> {
    let member = |value| member(expected, value);
    let mut figures = find(words, given);
    if expected.shape != AnswerShape::One {
        figures = figures
            .into_iter()
            .flat_map(|figure| ungroup(figure, words, &member))
            .collect();
    }
    restore_minus(&mut figures, words, &member);
    if expected.shape == AnswerShape::One {
        figures.dedup_by(|fraction, whole| join_at_comma(whole, fraction, words, expected.kind));
    }
    match expected.kind {
        Kind::Measure(unit) => measures::read(figures, words, unit),
        _ => figures,
    }
}

/// A dash that opens a line is a bullet, unless the value is one that has a minus.
pub(super) fn restore_minus(
    figures: &mut [Figure],
    words: &[Word],
    member: &dyn Fn(Decimal) -> Option<usize>,
) {
    for figure in figures
        .iter_mut()
        .filter(|f| words[f.span.start].before.ends_with("\n-"))
    {
        if figure.value.is_sign_positive() && member(figure.value).is_none() {
            figure.value = member(-figure.value).map_or(figure.value, |_| -figure.value);
        }
    }
}

/// `170,171` is two numbers if several are asked for and it is not one of them.
fn ungroup(
    figure: Figure,
    words: &[Word],
    member: &dyn Fn(Decimal) -> Option<usize>,
) -> Vec<Figure> {
    let parts = words[figure.span.start]
        .text
        .split(',')
        .filter_map(|part| part.parse().ok());
    let parts: Vec<_> = parts
        .map(|value| Figure {
            value,
            ..figure.clone()
        })
        .collect();
    let is_list =
        parts.len() > 1 && figure.currency == Currency::None && member(figure.value).is_none();
    if is_list { parts } else { vec![figure] }
}

/// Reads `45,10` as one amount and `1,7 km` as one distance, and says whether it did.
fn join_at_comma(whole: &mut Figure, fraction: &Figure, words: &[Word], kind: Kind) -> bool {
    let word = &words[fraction.span.start];
    let fits = match kind {
        Kind::Money => word.text.len() == 2,
        Kind::Measure(_) => {
            word.text.len() <= 2 && measure(words, &fraction.span) == Some(Measure::Length)
        }
        _ => false,
    };
    let joins = fits && whole.span.end == fraction.span.start && word.before == ",";
    if joins {
        let place = Decimal::new(1, word.text.len() as u32);
        whole.value = whole.value.saturating_add(fraction.value * place);
        whole.span.end = fraction.span.end;
        if fraction.currency != Currency::None {
            whole.currency = fraction.currency;
        }
    }
    joins
}

fn is_copied(figure: &Figure, words: &[Word], given: &Given) -> bool {
    let Range { start, mut end } = figure.span;
    if figure.unit.is_some() {
        end = start + 1;
    }
    let previous = words[..start]
        .last()
        .filter(|word| !is_filler(word) || word.is(&["last"]));
    let next = words
        .get(end)
        .filter(|word| !is_filler(word) && !word.starts_clause());
    previous.is_some_and(|previous| {
        !words[start].starts_sentence() && given.has_pair(previous, &words[start])
    }) || next.is_some_and(|next| given.has_pair(&words[end - 1], next))
}

/// `in 2023`, `out of 40`, or the tail of a code such as `ORD-170`.
fn is_detail(figure: &Figure, words: &[Word]) -> bool {
    let word = &words[figure.span.start];
    match &words[..figure.span.start] {
        [.., out, of] if out.is(&["out"]) && of.is(&["of"]) => true,
        [.., previous] if previous.is(&["in", "since", "during"]) => {
            dates::full_year(word).is_some()
        }
        [.., previous] => word.before == "-" && !previous.is_number(),
        [] => false,
    }
}

fn is_id(figure: &Figure, words: &[Word]) -> bool {
    let word = &words[figure.span.start];
    let named = words[..figure.span.start]
        .last()
        .is_some_and(|noun| noun.is(&["order", "id"]));
    word.before.ends_with('#') || (named && word.before == " ")
}

fn is_scale(figure: &Figure, words: &[Word]) -> bool {
    let word = &words[figure.span.start];
    word.before.trim() == "/" && word.is(&["5", "10", "100"])
}
