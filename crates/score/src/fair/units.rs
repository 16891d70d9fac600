//! The units of time and length that follow a number.

use std::ops::Range;

use super::words::Word;

pub(super) const HOURS: [&str; 5] = ["h", "hr", "hrs", "hour", "hours"];
pub(super) const MINUTES: [&str; 4] = ["min", "mins", "minute", "minutes"];
const LENGTHS: [&str; 16] = [
    "m",
    "meter",
    "meters",
    "metre",
    "metres",
    "km",
    "kilometer",
    "kilometers",
    "kilometre",
    "kilometres",
    "mi",
    "mile",
    "miles",
    "ft",
    "foot",
    "feet",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Time,
    Length,
}

/// Of the number that these words make up.
pub(super) fn measure(words: &[Word], number: &Range<usize>) -> Option<Measure> {
    let unit = words.get(number.end).filter(|unit| !unit.starts_clause())?;
    if unit.is(&HOURS) || unit.is(&MINUTES) {
        Some(Measure::Time)
    } else {
        unit.is(&LENGTHS).then_some(Measure::Length)
    }
}
