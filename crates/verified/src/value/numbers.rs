//! Numbers, booleans and prices, from folded text.

use rust_decimal::Decimal;

use crate::{compiled, python};

const ONES: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const SCALES: [(&str, f64); 3] = [("billion", 1e9), ("million", 1e6), ("thousand", 1e3)];

pub(crate) fn number(text: &str) -> Option<f64> {
    python::float(&text.replace([',', ' '], "")).or_else(|| in_words(text))
}

pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "yes" | "y" | "1" | "t" | "on" => Some(true),
        "false" | "no" | "n" | "0" | "f" | "off" => Some(false),
        _ => None,
    }
}

pub(crate) fn currency(text: &str) -> Option<Decimal> {
    let is_negative = text.starts_with('-');
    let text = if is_negative { text.replace('-', "") } else { text.to_owned() };
    let Some(found) = compiled!(r"(\.?[0-9][0-9 .,']*)(?:[^%0-9]|$)").captures(&text) else {
        return text.contains("free").then_some(Decimal::ZERO);
    };
    let mut digits = found[1].trim_end_matches(['.', ',']);
    if digits.matches('.').count() != 1 {
        digits = digits.trim_start_matches('.');
    }
    let (mark, grouping) = if text.rfind('.') > text.rfind(',') { ('.', ',') } else { (',', '.') };
    let amount =
        decimal(digits.replace([grouping, ' ', '\''], "").replace(mark, ".").parse().ok()?);
    amount.map(|amount| if is_negative { -amount } else { amount })
}

/// The float's shortest decimal. Absent for one so large that arithmetic on it could overflow.
pub(crate) fn decimal(number: f64) -> Option<Decimal> {
    number.to_string().parse().ok().filter(|_| number.abs() < 1e20)
}

pub(crate) fn word_value(word: &str) -> Option<f64> {
    let place = |list: &str| list.split(' ').position(|it| it == word).map(|at| at as f64);
    let scale = || SCALES.iter().find(|(name, _)| *name == word).map(|(_, value)| *value);
    let hundred = (word == "hundred").then_some(100.0);
    place(ONES).or_else(|| place(TENS).map(|at| at * 10.0 + 20.0)).or(hundred).or_else(scale)
}

/// English number words. All other words are ignored.
pub(crate) fn in_words(text: &str) -> Option<f64> {
    let parts = text.split([' ', '-']).collect::<Vec<_>>();
    let values = |words: &[&str]| words.iter().filter_map(|it| word_value(it)).collect::<Vec<_>>();
    match &parts.split(|word| *word == "point").map(values).collect::<Vec<_>>()[..] {
        [whole] => whole_number(whole),
        [whole, digits] => {
            let whole = if whole.is_empty() { 0.0 } else { whole_number(whole)? };
            let fraction = digits.iter().map(f64::to_string).collect::<String>();
            let is_read = fraction.len() == digits.len();
            Some(whole + if is_read { format!("0.{fraction}").parse().ok()? } else { 0.0 })
        }
        _ => None,
    }
}

fn whole_number(values: &[f64]) -> Option<f64> {
    if values.len() < 2 {
        return values.first().copied();
    }
    let (mut total, mut rest) = (0.0, values);
    for (_, scale) in SCALES {
        if let Some(at) = rest.iter().position(|value| *value == scale) {
            total += group(&rest[..at])? * scale;
            rest = &rest[at + 1..];
        }
    }
    Some(total + if rest.is_empty() { 0.0 } else { group(rest)? })
}

/// Up to `nine hundred ninety nine`. Words are taken by their place, whatever they are.
fn group(values: &[f64]) -> Option<f64> {
    match *values {
        _ if values.iter().any(|value| *value > 100.0) => None,
        [one, other] if one != 100.0 && other != 100.0 => Some(one + other),
        [count, hundred, ref rest @ ..] if rest.len() <= 2 => {
            Some(count * hundred + rest.iter().sum::<f64>())
        }
        _ => values.first().copied(),
    }
}
