//! Figures that can be read in two ways, read as what is expected suggests.

use rust_decimal::Decimal;
use tiltyard_model::AnswerShape;

use super::measures;
use super::numerals::{Currency, Figure, find};
use super::units::{Measure, measure};
use super::vocabulary::Given;
use super::wanted::{Kind, Wanted};
use super::words::Word;

/// The answer's figures, split, joined, signed and converted.
pub(super) fn as_meant(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Figure> {
    let mut figures = find(words, given);
    if expected.shape != AnswerShape::One {
        figures = figures.into_iter().flat_map(|figure| ungroup(figure, words, expected)).collect();
    }
    restore_minus(&mut figures, words, expected);
    if expected.shape == AnswerShape::One {
        figures.dedup_by(|fraction, whole| join_at_comma(whole, fraction, words, expected.kind));
    }
    match expected.kind {
        Kind::Measure(unit) => measures::read(figures, words, unit),
        _ => figures,
    }
}

/// A dash that opens a line is a bullet, unless the value is one that has a minus.
pub(super) fn restore_minus(figures: &mut [Figure], words: &[Word], expected: &Wanted) {
    for figure in figures.iter_mut().filter(|f| words[f.span.start].before.ends_with("\n-")) {
        if figure.value.is_sign_positive() && expected.member(figure.value).is_none() {
            figure.value = expected.member(-figure.value).map_or(figure.value, |_| -figure.value);
        }
    }
}

/// `170,171` is two numbers if several are asked for and it is not one of them.
fn ungroup(figure: Figure, words: &[Word], expected: &Wanted) -> Vec<Figure> {
    let parts = words[figure.span.start].text.split(',').filter_map(|part| part.parse().ok());
    let parts: Vec<_> = parts.map(|value| Figure { value, ..figure.clone() }).collect();
    let is_list = parts.len() > 1
        && figure.currency == Currency::None
        && expected.member(figure.value).is_none();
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
