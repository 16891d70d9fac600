//! Durations and distances, read into the unit that is asked for.

use rust_decimal::Decimal;

use super::numerals::{Currency, Figure};
use super::units::{HOUR, METRE, MINUTE, Measure, SECOND, Unit, measure, unit_after};
use super::words::Word;

/// Figures of the other measure are left out, and those without a unit stay as they are.
pub(super) fn read(mut figures: Vec<Figure>, words: &[Word], asked: Unit) -> Vec<Figure> {
    if asked.measure == Measure::Time {
        figures.extend((0..words.len()).filter_map(|at| hour_in_words(words, at)));
        figures.sort_by_key(|figure| figure.span.start);
        figures.dedup_by(|inner, outer| inner.span.start < outer.span.end);
    }
    let names_minutes = words.iter().any(|word| Unit::named(word) == Some(MINUTE));
    let has_time = figures.iter().any(|figure| {
        measure(words, &figure.span) == Some(Measure::Time) || words[figure.span.start].after == ":"
    });
    let mut read: Vec<Figure> = Vec::new();
    for mut figure in figures {
        let previous = read.last().filter(|last| continues(last, &figure, words));
        let mut unit = unit_after(words, &figure.span);
        let is_m = unit == Some(METRE) && words[figure.span.end].is(&["m"]);
        let after_hours = previous.is_some_and(|last| last.unit == Some(HOUR));
        if asked.measure == Measure::Time && is_m && (after_hours && !names_minutes || !has_time) {
            unit = Some(MINUTE);
        }
        figure.span.end += usize::from(unit.is_some());
        // `1h35`
        let is_glued = after_hours && words[figure.span.start].is_glued();
        figure.unit = unit.or(is_glued.then_some(MINUTE));
        match (read.last_mut(), figure.unit) {
            (Some(last), Some(unit)) if is_larger_part(last, &figure, words) => {
                let whole = last.unit.map_or(last.value, |own| own.convert(last.value, unit));
                last.value = whole.saturating_add(figure.value);
                (last.unit, last.span.end) = (Some(unit), figure.span.end);
            }
            _ => read.push(figure),
        }
    }
    if asked.measure == Measure::Time {
        read.dedup_by(|part, clock| join_clock(clock, part, words));
        read.iter_mut().for_each(|figure| add_half(figure, words));
    }
    read.retain(|figure| figure.unit.is_none_or(|unit| unit.measure == asked.measure));
    for figure in &mut read {
        if let Some(unit) = figure.unit.filter(|unit| *unit != asked) {
            let half_step = Decimal::new(5, (figure.value.scale() + 1).min(28));
            figure.value = unit.convert(figure.value, asked);
            figure.rounding = unit.convert(half_step, asked).min(figure.value.abs() / Decimal::TEN);
        }
    }
    read
}

/// How far an answer may be from an official reference, since routes start at slightly different
/// points: a minute or 5%; 100 m or 2%, but never more than 10%.
pub(super) fn official_tolerance(value: Decimal, unit: Unit) -> Decimal {
    let percent = |count| value.abs().saturating_mul(Decimal::new(count, 2));
    match unit.measure {
        Measure::Time => MINUTE.convert(Decimal::ONE, unit).max(percent(5)),
        Measure::Length => {
            METRE.convert(Decimal::ONE_HUNDRED, unit).max(percent(2)).min(percent(10))
        }
    }
    .normalize()
}

/// The number in `an hour` and in `half an hour`.
fn hour_in_words(words: &[Word], at: usize) -> Option<Figure> {
    let (value, end) = match &words[at..] {
        [half, an, ..] if half.is(&["half"]) && an.is(&["an"]) => (Decimal::new(5, 1), at + 2),
        [an, ..] if an.is(&["an"]) => (Decimal::ONE, at + 1),
        _ => return None,
    };
    (unit_after(words, &(at..end)) == Some(HOUR))
        .then(|| Figure::new(at..end, value, Currency::None))
}

/// `an hour and a half`
fn add_half(figure: &mut Figure, words: &[Word]) {
    let rest = words[figure.span.end..].iter().map(|word| word.text.as_str());
    if figure.unit == Some(HOUR) && rest.take(3).eq(["and", "a", "half"]) {
        figure.value = figure.value.saturating_add(Decimal::new(5, 1));
        figure.span.end += 3;
    }
}

fn continues(first: &Figure, second: &Figure, words: &[Word]) -> bool {
    let between = words.get(first.span.end..second.span.start);
    between.is_some_and(|between| between.iter().all(|word| word.is(&["and"])))
        && !words[second.span.start].before.contains(['(', '=', '\n', ';'])
}

/// As `1 h` is in `1 h 2 min`.
fn is_larger_part(first: &Figure, second: &Figure, words: &[Word]) -> bool {
    matches!((first.unit, second.unit), (Some(HOUR), Some(MINUTE)) | (Some(MINUTE), Some(SECOND)))
        && continues(first, second, words)
}

/// Reads `1:35` as a route planner means it, in hours and minutes, and says whether it did.
/// `7:30 min` is minutes and seconds, and `at 10:15` no duration.
fn join_clock(clock: &mut Figure, part: &Figure, words: &[Word]) -> bool {
    let (start, word) = (clock.span.start, &words[part.span.start]);
    let is_time_of_day = words[..start].last().is_some_and(|word| word.is(&["at", "by"]))
        || words.get(part.span.end).is_some_and(|word| word.is(&["am", "pm"]));
    let joins = clock.span.end == part.span.start
        && words[part.span.start - 1].is_number()
        && word.before == ":"
        && word.text.len() == 2
        && !is_time_of_day;
    if joins {
        // Nobody writes `0:07 min` for seven seconds of a journey.
        let is_in_minutes = part.unit == Some(MINUTE) && !clock.value.is_zero();
        clock.unit = Some(if clock.unit.is_some() || is_in_minutes { SECOND } else { MINUTE });
        clock.value = clock.value.saturating_mul(60.into()).saturating_add(part.value);
        clock.span.end = part.span.end;
    }
    joins
}
