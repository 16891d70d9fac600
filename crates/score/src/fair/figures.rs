//! Whether the numbers or amounts of money in an answer are the expected ones.

use std::ops::Range;

use rust_decimal::{Decimal, RoundingStrategy};
use tiltyard_model::{AnswerKind, AnswerShape, ExpectedAnswer};

use super::dates;
use super::mention::{Mention, Reading, Standing};
use super::numerals::{Currency, Figure, find};
use super::units::{HOURS, MINUTES, measure};
use super::vocabulary::{Given, is_filler};
use super::words::Word;
use crate::finding::Finding;

pub(super) fn compare(words: &[Word], given: &Given, expected: &ExpectedAnswer) -> Finding {
    let wanted: Result<Vec<Decimal>, _> =
        expected.values.iter().map(|value| value.parse()).collect();
    let tolerance = expected.tolerance.as_deref().unwrap_or("0").parse::<Decimal>();
    let (Ok(wanted), Ok(tolerance)) = (wanted, tolerance) else {
        return Finding::undecided("The expected value is not a number.");
    };
    let wants_money = expected.kind == AnswerKind::Money;
    let member = |value: Decimal| {
        let cents = value.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
        let value = if wants_money { cents } else { value };
        let distance = |member: &usize| wanted[*member].saturating_sub(value).abs();
        (0..wanted.len()).min_by_key(distance).filter(|member| distance(member) <= tolerance)
    };

    let figures = as_meant(words, given, expected, &member);
    let in_intent = find(&given.words, given);
    let is_given = |figure: &Figure| in_intent.iter().any(|other| other.value == figure.value);
    let has_dollars = figures.iter().any(|f| f.currency == Currency::Dollars && !is_given(f));
    let dated = dates::spans(words);
    // In `order #170 has 3 items` the 170 is a detail, unless an order is what was asked for.
    let wants_id = figures.iter().any(|f| is_id(f, words) && member(f.value).is_some())
        || expected.shape != AnswerShape::One;
    // In `28 minutes (31 km)`, one of the two is a detail.
    let members = figures.iter().filter(|figure| member(figure.value).is_some());
    let asked: Option<Vec<_>> = members.map(|figure| measure(words, &figure.span)).collect();
    let measures_else = |figure: &Figure| match (&asked, measure(words, &figure.span)) {
        (Some(asked), Some(own)) => !asked.is_empty() && !asked.contains(&own),
        _ => false,
    };
    let mention = |figure: &Figure| {
        let unsuited = match (wants_money, figure.currency) {
            (true, Currency::None) => has_dollars && figure.value.scale() != 2,
            (true, _) | (false, Currency::None) => false,
            (false, _) => true,
        };
        let standing = if is_given(figure) && is_copied(figure, words, given) {
            Standing::Copied
        } else if unsuited
            || measures_else(figure)
            || is_detail(figure, words)
            || (is_id(figure, words) && !wants_id)
        {
            Standing::Aside
        } else if is_given(figure) {
            Standing::Echo
        } else {
            Standing::Firm
        };
        let member = member(figure.value).filter(|_| figure.currency != Currency::Other);
        Mention { span: figure.span.clone(), member, standing, text: figure.value.to_string() }
    };
    let undated = figures.iter().filter(|f| !dated.iter().any(|date| date.contains(&f.span.start)));
    let mut mentions: Vec<_> = undated.map(mention).collect();
    // A year is asked for as a number, and is often given with its month.
    let years = figures.iter().filter(|f| dates::full_year(&words[f.span.start]).is_some());
    if mentions.is_empty() && !wants_money {
        mentions = years.map(mention).collect();
    }
    // In `5, $385.71` for a count and a total, neither is a second guess at the other.
    let others = find(given.others(), given);
    let is_for_another = |figure: &&Figure| {
        let is_money = figure.currency == Currency::Dollars || figure.value.scale() == 2;
        is_money != wants_money && others.iter().any(|other| other.value == figure.value)
    };
    for figure in figures.iter().filter(is_for_another) {
        mentions.retain(|mention| mention.member.is_some() || mention.span != figure.span);
    }
    // The 5 of `4/5` is the scale, not a second guess.
    mentions.retain(|mention| mention.member.is_some() || !is_scale(mention, words));
    let reading = Reading { words, given, expected, mentions };
    // `I gave up after 3 tries` has a number, but shares no subject with the question.
    let on_topic = (wants_money && has_dollars)
        || wanted.len() > 1
        || words.iter().any(|word| given.has(word) && !is_filler(word));
    let opens = words[0].is_number() && words.get(1).is_none_or(Word::starts_clause);
    if !on_topic && !opens && reading.strays().filter(|word| !word.is_number()).count() > 1 {
        return reading
            .finding()
            .and(Finding::undecided("Its number may be about something else."));
    }
    reading.finding()
}

/// The answer's figures, split, joined and signed as what is expected suggests.
fn as_meant(
    words: &[Word],
    given: &Given,
    expected: &ExpectedAnswer,
    member: &dyn Fn(Decimal) -> Option<usize>,
) -> Vec<Figure> {
    let mut figures = find(words, given);
    if expected.shape != AnswerShape::One {
        figures = figures.into_iter().flat_map(|figure| ungroup(figure, words, member)).collect();
    }
    let names = |unit: &[&str]| given.words.iter().any(|word| word.is(unit));
    if names(&MINUTES) && !names(&HOURS) {
        figures.dedup_by(|minutes, hours| join_as_minutes(hours, minutes, words));
    }
    // A dash that opens a line is a bullet, unless the value is one that has a minus.
    for figure in figures.iter_mut().filter(|f| words[f.span.start].before.ends_with("\n-")) {
        if figure.value.is_sign_positive() && member(figure.value).is_none() {
            figure.value = member(-figure.value).map_or(figure.value, |_| -figure.value);
        }
    }
    if expected.kind == AnswerKind::Money && expected.shape == AnswerShape::One {
        figures.dedup_by(|cents, dollars| join_at_comma(dollars, cents, words));
    }
    figures
}

/// `170,171` is two numbers if several are asked for and it is not one of them.
fn ungroup(
    figure: Figure,
    words: &[Word],
    member: &dyn Fn(Decimal) -> Option<usize>,
) -> Vec<Figure> {
    let parts = words[figure.span.start].text.split(',').filter_map(|part| part.parse().ok());
    let parts: Vec<_> = parts.map(|value| Figure { value, ..figure.clone() }).collect();
    let is_list =
        parts.len() > 1 && figure.currency == Currency::None && member(figure.value).is_none();
    if is_list { parts } else { vec![figure] }
}

/// Reads `1 h 2 min` as 62 minutes, and says whether it did.
fn join_as_minutes(hours: &mut Figure, minutes: &Figure, words: &[Word]) -> bool {
    let has_unit = |figure: &Figure, names| words.get(figure.span.end).is_some_and(|w| w.is(names));
    let between = words.get(hours.span.end + 1..minutes.span.start);
    let joins = has_unit(hours, &HOURS)
        && has_unit(minutes, &MINUTES)
        && between.is_some_and(|between| between.iter().all(|word| word.is(&["and"])))
        && !words[minutes.span.start].before.contains(['(', '=', '\n']);
    if joins {
        hours.value = hours.value.saturating_mul(60.into()).saturating_add(minutes.value);
        hours.span.end = minutes.span.end;
    }
    joins
}

/// Reads `45,10` as one amount, and says whether it did.
fn join_at_comma(dollars: &mut Figure, cents: &Figure, words: &[Word]) -> bool {
    let word = &words[cents.span.start];
    let joins = dollars.span.end == cents.span.start && word.before == "," && word.text.len() == 2;
    if joins {
        dollars.value = dollars.value.saturating_add(cents.value / Decimal::ONE_HUNDRED);
        dollars.span.end = cents.span.end;
        if cents.currency != Currency::None {
            dollars.currency = cents.currency;
        }
    }
    joins
}

fn is_copied(figure: &Figure, words: &[Word], given: &Given) -> bool {
    let Range { start, end } = figure.span;
    let previous = words[..start].last().filter(|word| !is_filler(word) || word.is(&["last"]));
    let next = words.get(end).filter(|word| !is_filler(word) && !word.starts_clause());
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
    let named = words[..figure.span.start].last().is_some_and(|noun| noun.is(&["order", "id"]));
    word.before.ends_with('#') || (named && word.before == " ")
}

fn is_scale(mention: &Mention, words: &[Word]) -> bool {
    let word = &words[mention.span.start];
    word.before.trim() == "/" && word.is(&["5", "10", "100"])
}
