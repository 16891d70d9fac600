//! Numbers and amounts of money in an answer.

use std::ops::Range;

use rust_decimal::{Decimal, RoundingStrategy};
use tiltyard_model::{AnswerKind, AnswerShape, ExpectedAnswer};

use super::dates;
use super::mention::{Mention, Reading, Standing};
use super::units::{HOURS, MINUTES, is_unit, measure};
use super::vocabulary::{COPULAS, Given, is_filler};
use super::words::Word;
use crate::finding::Finding;

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, u32); 5] = [
    ("hundred", 100),
    ("thousand", 1000),
    ("k", 1000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
];
const DOLLARS: [&str; 4] = ["usd", "dollar", "dollars", "bucks"];
const OTHER_CURRENCIES: [&str; 9] =
    ["eur", "euro", "euros", "gbp", "pounds", "yen", "jpy", "cad", "aud"];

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

    let mut figures = find(words, given);
    if expected.shape != AnswerShape::One {
        figures = figures.into_iter().flat_map(|figure| ungroup(figure, words, &member)).collect();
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
    if wants_money && expected.shape == AnswerShape::One {
        figures.dedup_by(|cents, dollars| join_at_comma(dollars, cents, words));
    }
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
    // The 5 of `4/5` is the scale, not a second guess.
    mentions.retain(|mention| mention.member.is_some() || !is_scale(mention, words));
    let reading = Reading { words, given, expected, mentions };
    // `I gave up after 3 tries` has a number, but shares no subject with the question.
    let on_topic = (wants_money && has_dollars)
        || wanted.len() > 1
        || words.iter().any(|word| given.has(word) && !is_filler(word));
    let opens = words[0].is_number() && words.get(1).is_none_or(Word::starts_clause);
    if !on_topic
        && !opens
        && reading.strays().filter(|word| !word.is_number() && !is_unit(word)).count() > 1
    {
        return reading
            .finding()
            .and(Finding::undecided("Its number may be about something else."));
    }
    reading.finding()
}

#[derive(Clone)]
struct Figure {
    span: Range<usize>,
    value: Decimal,
    currency: Currency,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Currency {
    None,
    Dollars,
    Other,
}

fn find(words: &[Word], given: &Given) -> Vec<Figure> {
    let mut found: Vec<Figure> = Vec::new();
    for at in 0..words.len() {
        if found.last().is_none_or(|last| last.span.end <= at) {
            let number = in_digits(words, at).or_else(|| in_words(words, at, given));
            found.extend(number.map(|(value, end)| with_currency(words, at..end, value)));
        }
    }
    found
}

/// The value, and the position after it.
fn in_digits(words: &[Word], at: usize) -> Option<(Decimal, usize)> {
    let word = Some(&words[at]).filter(|word| word.is_number())?;
    // The digits of `X200` are part of a name.
    let is_mark =
        |prefix: &Word| prefix.is(&["usd", "no"]) || (prefix.is(&["x"]) && !prefix.capital);
    if word.is_glued() && !words[..at].last().is_some_and(is_mark) {
        return None;
    }
    let mut value: Decimal = word.text.replace(',', "").parse().unwrap_or(Decimal::MAX);
    // A dash that joins two words, or opens a later line as a bullet does, is no minus.
    let gap = word.before.trim_end_matches('$').strip_suffix('-').unwrap_or_default();
    if gap.ends_with([' ', '\t', '(', '[', '$', ':', '=', ',', ';', '/', '*', '`', '"'])
        || (at == 0 && gap.ends_with('\n'))
    {
        value = -value;
    }
    let scales = words[at + 1..].iter().map_while(scale);
    Some(scales.fold((value, at + 1), |(value, end), by| (value.saturating_mul(by), end + 1)))
}

fn in_words(words: &[Word], start: usize, given: &Given) -> Option<(Decimal, usize)> {
    let next = words.get(start + 1).filter(|next| !next.starts_clause());
    let counts_something =
        next.is_some_and(|next| given.has(next) && !is_filler(next) || next.is(&["such"]));
    if words[start].is(&["none", "nothing", "nobody"])
        || words[start].is(&["no"]) && counts_something
    {
        return Some((Decimal::ZERO, start + 1));
    }
    let (mut total, mut group, mut end) = (Decimal::ZERO, Decimal::ZERO, start);
    // What may come next is smaller than this: a unit after `twenty`, but nothing after `two`.
    let mut room = 100;
    for (at, word) in words.iter().enumerate().skip(start) {
        let small = |texts: &[&str]| texts.iter().position(|text| *text == word.text);
        let number = small(&UNITS).or(small(&TENS).map(|tens| tens * 10 + 20));
        match (number, scale(word)) {
            _ if at > start && word.starts_clause() => break,
            (Some(number), _) if number < room => {
                group = group.saturating_add(number.into());
                room = if number >= 20 { 10 } else { 0 };
            }
            (_, Some(by)) if at > start && by == Decimal::ONE_HUNDRED => {
                (group, room) = (group.saturating_mul(by), 100);
            }
            (_, Some(by)) if at > start => {
                (total, group, room) =
                    (total.saturating_add(group.saturating_mul(by)), Decimal::ZERO, 100);
            }
            _ if at > start && room == 100 && word.is(&["and"]) => continue,
            _ => break,
        }
        end = at + 1;
    }
    let is_pronoun = end == start + 1
        && words[start].is(&["one"])
        && !counts_something
        && !is_count(words, start);
    (end > start && !is_pronoun).then_some((total.saturating_add(group), end))
}

/// The `one` of `just one` counts, but not that of `the cheapest one` or `One of them is red`.
fn is_count(words: &[Word], at: usize) -> bool {
    if words[at].starts_clause() {
        return words.len() <= 3 || !words.get(at + 1).is_some_and(|next| next.is(&["of"]));
    }
    words[at - 1].is(&COPULAS)
        || words[at - 1].is(&["only", "just", "exactly", "have", "has", "or"])
}

fn scale(word: &Word) -> Option<Decimal> {
    let found = SCALES.iter().find(|(name, _)| *name == word.text && !word.starts_clause());
    found.map(|(_, by)| Decimal::from(*by))
}

fn with_currency(words: &[Word], mut span: Range<usize>, mut value: Decimal) -> Figure {
    let (first, last) = (&words[span.start], &words[span.end - 1]);
    let previous = words[..span.start].last().filter(|_| !first.starts_clause());
    let next = words.get(span.end).filter(|next| !next.starts_clause());
    let named = |names| previous.into_iter().chain(next).any(|word| word.is(names));
    let signed = |signs: &[char]| {
        first.before.trim_end_matches([' ', '-']).ends_with(signs)
            || last.after.trim_start_matches(' ').starts_with(signs)
                && next.is_none_or(|next| !next.is_number())
    };
    let is_cents = |word: &Word| word.is(&["cent", "cents"]);
    let currency = if signed(&['€', '£', '¥', '₹']) || named(&OTHER_CURRENCIES) {
        Currency::Other
    } else if next.is_some_and(is_cents) || signed(&['¢']) {
        value /= Decimal::ONE_HUNDRED;
        Currency::Dollars
    } else if signed(&['$']) || named(&DOLLARS) {
        Currency::Dollars
    } else {
        Currency::None
    };
    if next.is_some_and(|word| word.is(&DOLLARS) || is_cents(word)) {
        span.end += 1;
    }
    if next.is_some_and(|word| word.is(&DOLLARS)) {
        let at = span.end + usize::from(words.get(span.end).is_some_and(|word| word.is(&["and"])));
        if let Some([count, unit]) = words.get(at..at + 2)
            && is_cents(unit)
            && let Ok(cents) = count.text.parse::<u8>()
        {
            value = value.saturating_add(Decimal::new(cents.into(), 2));
            span.end = at + 2;
        }
    }
    Figure { span, value, currency }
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
