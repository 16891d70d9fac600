//! One value against its reference. A difference that only the official tolerance covers is
//! unknown, since the reference itself may be off by that much.

use serde_json::Value;

use super::{is_evasive, names, spellings};
use crate::context::{Context, Mode};
use crate::fold::{fold, fold_literal, words};
use crate::outcome::Outcome;
use crate::value::date::{self, Day};
use crate::value::numbers::{decimal, word_value};
use crate::value::{Kind, Scalar, Typed, text};
use crate::{compiled, python};

const HALF_A_CENT: f64 = 0.005;
const SHARE_OF_A_DURATION: f64 = 0.1;
const LEAST_SECONDS: f64 = 60.0;
const SHARE_OF_A_DISTANCE: f64 = 0.02;
const NEAR_SHARE_OF_A_DISTANCE: f64 = 0.1;
/// About 11 m, and 110 m.
const SAME_DEGREES: f64 = 0.0001;
const NEAR_DEGREES: f64 = 0.001;
const LONGEST_ANSWER_BYTES: usize = 10_000;

/// Absent where the official conversion serves.
pub(crate) fn reference(kind: Kind, value: &Value, context: &Context) -> Option<Typed> {
    match kind {
        Kind::String if value.is_string() => None,
        _ => readings(kind, value, context).into_iter().next(),
    }
}

pub(crate) fn compare(scalar: &Scalar, actual: &Value, context: &Context) -> Outcome {
    let kind = scalar.kind;
    let actual = match actual {
        Value::Array(items) if items.len() == 1 && kind != Kind::Raw => &items[0],
        other => other,
    };
    if context.mode == Mode::FairAnswer && python::text(actual).len() > LONGEST_ANSWER_BYTES {
        return Outcome::unknown("it is too long to read");
    }
    let readings = readings(kind, actual, context);
    if readings.is_empty() {
        return unread(scalar, actual, context);
    }
    Outcome::any(scalar.alternatives.iter().flat_map(|expected| {
        readings.iter().map(move |actual| equals(kind, expected, actual, context))
    }))
}

fn folded(value: &Value, context: &Context) -> String {
    match value {
        Value::String(text) => fold_literal(text, context.sites),
        other => fold(&python::text(other), context.sites),
    }
}

/// Every way to understand the value.
fn readings(kind: Kind, value: &Value, context: &Context) -> Vec<Typed> {
    let official = || kind.convert(value, context);
    if value.is_array() || value.is_object() || value.is_null() {
        let has_parts = matches!(kind, Kind::Coordinates | Kind::Raw);
        return official().filter(|_| has_parts).into_iter().collect();
    }
    let text = folded(value, context);
    let reading = match kind {
        Kind::String => Some(Typed::Text(text)),
        Kind::LocationName => Some(Typed::Place(text)),
        Kind::Markdown => value.as_str().and_then(|text| markdown(text, context)),
        Kind::Url | Kind::StringList | Kind::Json | Kind::Raw => official(),
        Kind::Boolean => spellings::yes_or_no(&text).map(|truth| Typed::Exact(truth.into())),
        _ if is_evasive(&text) => None,
        Kind::Number => spellings::number(&text).map(Typed::Number),
        Kind::Currency if spellings::is_foreign_money(&text) => None,
        Kind::Currency => spellings::money(&text).and_then(decimal).map(Typed::Money),
        Kind::Date => spellings::day(&text).map(Typed::Day),
        Kind::Month => {
            let named = || spellings::day(&text)?.month.map(f64::from);
            let number = spellings::figure(&text).or_else(named);
            number.and_then(|it| date::month(Some(it), "")).map(|name| Typed::Exact(name.into()))
        }
        Kind::Duration => {
            return spellings::durations(&text).into_iter().map(Typed::Seconds).collect();
        }
        Kind::Distance => spellings::distance(&text).and_then(decimal).map(Typed::Metres),
        Kind::Coordinates => spellings::point(&text).map(|(north, east)| Typed::Point(north, east)),
    };
    reading.into_iter().collect()
}

/// Blank lines, case and the kind of quotation mark do not count.
fn markdown(text: &str, context: &Context) -> Option<Typed> {
    let lines = text::markdown(text)?;
    let lines = lines.lines().filter(|line| !line.is_empty());
    Some(Typed::Exact(lines.map(|line| fold_literal(line, context.sites)).collect()))
}

fn equals(kind: Kind, expected: &Typed, actual: &Typed, context: &Context) -> Outcome {
    // The slack keeps a value at the very edge from being lost to rounding.
    let within = |one: f64, other: f64, most: f64| (one - other).abs() <= most * (1.0 + 1e-6);
    let float = |amount: &rust_decimal::Decimal| f64::try_from(*amount).unwrap_or(f64::NAN);
    let official = || expected.equals(actual, context);
    let is_same = match (expected, actual) {
        (Typed::Text(one), Typed::Text(other)) if context.mode == Mode::FairAnswer => {
            return names::text(one, other, context);
        }
        (Typed::Text(one), Typed::Text(other)) => {
            return official().or(|| Outcome::of(unpadded(one) == unpadded(other)));
        }
        (Typed::Place(one), Typed::Place(other)) => {
            return names::place(one, other).or(|| official().doubted("it is nearly that"));
        }
        (Typed::Day(one), Typed::Day(other)) if *other == (Day { year: None, ..*one }) => {
            return official().or(|| Outcome::unknown("it has no year"));
        }
        (Typed::Exact(one), Typed::Exact(other)) if kind == Kind::Markdown => {
            let same_words = words(&python::text(one)) == words(&python::text(other));
            return official().or(|| Outcome::of(same_words).doubted("only its marks differ"));
        }
        (Typed::Point(north, east), Typed::Point(other_north, other_east)) => {
            let near =
                |most| within(*north, *other_north, most) && within(*east, *other_east, most);
            return Outcome::of(near(SAME_DEGREES))
                .or(|| Outcome::of(near(NEAR_DEGREES)).doubted("it is close by"));
        }
        (Typed::Money(one), Typed::Money(other)) => within(float(one), float(other), HALF_A_CENT),
        (Typed::Seconds(one), Typed::Seconds(other)) => {
            within(*one, *other, (one * SHARE_OF_A_DURATION).max(LEAST_SECONDS))
        }
        (Typed::Metres(one), Typed::Metres(other)) => {
            let (one, other) = (float(one), float(other));
            // The map rounds to a tenth of a kilometre from one kilometre on.
            let least = if one < 1000.0 { 10.0 } else { 100.0 };
            let near = |share: f64| Outcome::of(within(one, other, (one * share).max(least)));
            return near(SHARE_OF_A_DISTANCE)
                .or(|| near(NEAR_SHARE_OF_A_DISTANCE).doubted("another route may explain it"));
        }
        _ => return official(),
    };
    Outcome::of(is_same).or(|| official().doubted("only the official tolerance covers it"))
}

/// A form sends 60 as `60.00`.
fn unpadded(text: &str) -> &str {
    let found = compiled!(r"^(-?[0-9]+)\.0+$").captures(text).and_then(|found| found.get(1));
    found.map_or(text, |whole| whole.as_str())
}

/// For a value that has no reading of its kind.
fn unread(scalar: &Scalar, actual: &Value, context: &Context) -> Outcome {
    let kind = scalar.kind;
    let no_such = || Outcome::Differs(format!("which is no {}", kind.name()));
    let is_it = |part: &Value| compare(scalar, part, context);
    match actual {
        // Several fields can answer to one key of the check.
        Value::Array(items) if context.mode == Mode::FairRequest && !items.is_empty() => {
            let any = || Outcome::any(items.iter().map(is_it)).doubted("only some of them match");
            return Outcome::all(items.iter().map(is_it)).or(any);
        }
        Value::Array(_) => return Outcome::Differs("which is a list, not one value".into()),
        Value::Object(fields) if context.mode == Mode::FairAnswer => {
            let within = Outcome::any(fields.values().filter(|it| !it.is_object()).map(is_it));
            let may_be_in_parts = matches!(kind, Kind::Duration | Kind::Distance | Kind::Date);
            let parts = || Outcome::of(may_be_in_parts && !fields.is_empty());
            return within.or(parts).doubted("it is an object, not one value");
        }
        Value::Null | Value::Object(_) => return no_such(),
        _ if context.mode == Mode::FairRequest => return no_such(),
        _ => {}
    }
    let text = folded(actual, context);
    if kind == Kind::Boolean {
        let is_sentence = text.contains(' ') && !words(&text).contains(&"or");
        return if is_sentence {
            Outcome::unknown("it says neither yes nor no")
        } else {
            no_such()
        };
    } else if is_evasive(&text) {
        return Outcome::Differs("it hedges or denies".into());
    } else if kind == Kind::Currency && spellings::is_foreign_money(&text) {
        return Outcome::Differs("it is not in dollars".into());
    }
    let units: &[&str] = match kind {
        Kind::Duration => &["s", "min", "h"],
        Kind::Distance => &["m", "km", "mi"],
        _ => &[],
    };
    if spellings::figure(&text).is_some() && !units.is_empty() {
        let with_units = units.iter().map(|unit| is_it(&format!("{text} {unit}").into()));
        return Outcome::any(with_units).doubted("it has no unit");
    }
    let is_figure =
        |word: &&str| word.contains(|c: char| c.is_ascii_digit()) || word_value(word).is_some();
    let could_be = words(&text).iter().any(is_figure) && spellings::figure(&text).is_none()
        || matches!(kind, Kind::Number | Kind::Currency) && text == "none";
    if could_be { Outcome::Unknown(format!("it is no plain {}", kind.name())) } else { no_such() }
}
