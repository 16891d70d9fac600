//! Finds numbers, in digits or in words, with their signs and currencies.

use std::ops::Range;

use rust_decimal::Decimal;

use super::units::Unit;
use super::vocabulary::{COPULAS, Given, is_filler, negates};
use super::words::Word;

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

#[derive(Clone)]
pub(super) struct Figure {
    pub span: Range<usize>,
    pub value: Decimal,
    pub currency: Currency,
    /// As written. It is read only where a duration or a distance is asked for.
    pub unit: Option<Unit>,
    /// How much the rounding of a value that was given in another unit may hide.
    pub rounding: Decimal,
}

impl Figure {
    pub fn new(span: Range<usize>, value: Decimal, currency: Currency) -> Self {
        Self { span, value, currency, unit: None, rounding: Decimal::ZERO }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Currency {
    None,
    Dollars,
    Other,
}

pub(super) fn find(words: &[Word], given: &Given) -> Vec<Figure> {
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
    let follows_hours =
        matches!(&words[..at], [.., count, h] if count.is_number() && h.is(&["h", "hr", "hrs"]));
    if word.is_glued() && !follows_hours && !words[..at].last().is_some_and(is_mark) {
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
    if let Some(count) =
        one_or_two(words, start, counts_something).filter(|_| !given.has(&words[start]))
    {
        return Some((count, start + 1));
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

/// `a single order`, `once`, `twice`. After a negation they may mean none.
fn one_or_two(words: &[Word], at: usize, counts_something: bool) -> Option<Decimal> {
    let ends_clause = words.get(at + 1).is_none_or(Word::starts_clause);
    match words[at].text.as_str() {
        _ if words[..at].iter().any(negates) => None,
        "single" if counts_something && words[..at].last()?.is(&["a"]) => Some(Decimal::ONE),
        "once" if ends_clause => Some(Decimal::ONE),
        "twice" if ends_clause => Some(Decimal::TWO),
        _ => None,
    }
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
    Figure::new(span, value, currency)
}
