//! Units of time and length.

use std::ops::Range;

use rust_decimal::Decimal;

use super::words::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Time,
    Length,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Unit {
    pub measure: Measure,
    pub symbol: &'static str,
    /// In seconds, or in tenths of a millimetre, so that all are whole.
    pub size: u32,
}

const fn unit(measure: Measure, symbol: &'static str, size: u32) -> Unit {
    Unit { measure, symbol, size }
}

pub(super) const SECOND: Unit = unit(Measure::Time, "sec", 1);
pub(super) const MINUTE: Unit = unit(Measure::Time, "min", 60);
pub(super) const HOUR: Unit = unit(Measure::Time, "h", 3600);
pub(super) const METRE: Unit = unit(Measure::Length, "m", 10_000);

const NAMES: [(Unit, &[&str]); 8] = [
    (SECOND, &["secs", "seconds"]),
    (MINUTE, &["mins", "minute", "minutes"]),
    (HOUR, &["hr", "hrs", "hour", "hours"]),
    (METRE, &["meter", "meters", "metre", "metres"]),
    (
        unit(Measure::Length, "km", 10_000_000),
        &["kms", "kilometer", "kilometers", "kilometre", "kilometres"],
    ),
    (unit(Measure::Length, "mi", 16_093_440), &["mile", "miles"]),
    (unit(Measure::Length, "yd", 9144), &["yards"]),
    (unit(Measure::Length, "ft", 3048), &["foot", "feet"]),
];

impl Unit {
    pub fn named(word: &Word) -> Option<Self> {
        let found = NAMES.iter().find(|(unit, names)| word.text == unit.symbol || word.is(names));
        found.map(|(unit, _)| *unit)
    }

    /// The one unit of `how many minutes` or `in kilometers`. That of `within 2 km` is not asked.
    pub fn asked_by(intent: &[Word]) -> Option<Self> {
        let asks = |pair: &&[Word]| pair[0].is(&["many", "in"]) && !pair[1].capital;
        let mut units = intent.windows(2).filter(asks).filter_map(|pair| Self::named(&pair[1]));
        units.next().filter(|first| units.all(|other| other == *first))
    }

    pub fn convert(self, value: Decimal, to: Self) -> Decimal {
        if self == to {
            return value;
        }
        (value.saturating_mul(self.size.into()) / Decimal::from(to.size)).round_dp(6).normalize()
    }
}

/// Of the number that these words make up.
pub(super) fn unit_after(words: &[Word], number: &Range<usize>) -> Option<Unit> {
    words.get(number.end).filter(|unit| !unit.starts_clause()).and_then(Unit::named)
}

pub(super) fn measure(words: &[Word], number: &Range<usize>) -> Option<Measure> {
    unit_after(words, number).map(|unit| unit.measure)
}
