//! Durations, distances and coordinates, from folded text.

use serde_json::Value;

use super::Typed;
use crate::{compiled, python};

const DAY: f64 = 86_400.0;
/// From the largest to the smallest, in seconds.
const TIME_UNITS: [(&str, f64); 8] = [
    ("y ys yr yrs yr. yrs. year years", 365.0 * DAY),
    ("mo mos mo. mos. mth mths month months", 30.0 * DAY),
    ("w wk wks week weeks", 7.0 * DAY),
    ("d dy dys day days", DAY),
    ("h hr hrs hour hours", 3600.0),
    ("m min mins minute minutes", 60.0),
    ("s sec secs second seconds", 1.0),
    ("ms msec msecs millis millisecond milliseconds", 0.001),
];
/// In metres.
const LENGTH_UNITS: [(&str, f64); 8] = [
    ("m meter meters metre metres", 1.0),
    ("k km kilometer kilometers kilometre kilometres", 1000.0),
    ("cm centimeter centimeters centimetre centimetres", 0.01),
    ("mm millimeter millimeters millimetre millimetres", 0.001),
    ("mi mis mile miles", 1609.344),
    ("yd yds yard yards", 0.9144),
    ("ft fts foot feet", 0.3048),
    ("in ins inch inches", 0.0254),
];

pub(crate) fn time_unit(name: &str) -> Option<f64> {
    unit(&TIME_UNITS, name)
}

pub(crate) fn length_unit(name: &str) -> Option<f64> {
    unit(&LENGTH_UNITS, name)
}

fn unit(units: &[(&str, f64)], name: &str) -> Option<f64> {
    units.iter().find(|(names, _)| names.split(' ').any(|it| it == name)).map(|(_, size)| *size)
}

pub(crate) fn seconds(text: &str) -> Option<f64> {
    let text = compiled!("([0-9]+):([0-9]+) ?hours?").replace_all(text, "${1}h${2}m");
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(&text).trim_start();
    let (mut total, mut last_unit) = (0.0, f64::INFINITY);
    while let Some(pair) = compiled!(r"^([0-9.]+) ?([a-z]+\.?) ?([,/] ?)?").captures(rest) {
        last_unit = time_unit(&pair[2]).filter(|unit| *unit < last_unit)?;
        total += pair[1].parse::<f64>().ok()? * last_unit;
        rest = &rest[pair[0].len()..];
    }
    let is_alone = last_unit.is_infinite();
    if is_alone || !rest.is_empty() {
        let may_follow = last_unit >= DAY && rest.matches(':').count() == 2;
        total += clock(rest).filter(|_| is_alone || may_follow)?;
    }
    Some(sign * total).filter(|total| total.is_finite())
}

/// `:SS`, `M:SS`, `H:MM:SS` or `D:HH:MM:SS`.
fn clock(text: &str) -> Option<f64> {
    let shape = compiled!(r"^(?:[0-9]{0,2}|[0-9]+(?::[0-9]{2}){1,2}):[0-9]{2}(?:\.[0-9]+)?$");
    let parts = text.rsplit(':').zip([1.0, 60.0, 3600.0, DAY]);
    shape.is_match(text).then(|| parts.map(|(part, unit)| part.parse().unwrap_or(0.0) * unit).sum())
}

/// Pint skips most punctuation, as in `~2 km`. Of its arithmetic, only sums are read.
pub(crate) fn metres(text: &str) -> Option<f64> {
    let term = |term: &str| {
        let shape =
            compiled!(r"^(-?(?:[0-9]*\.[0-9]*|[1-9][0-9]*|0+)(?:e-?[0-9]+)?) *([a-z]+)\.?$");
        let found = shape.captures(term.trim())?;
        Some(found[1].parse::<f64>().ok()? * length_unit(&found[2])?)
    };
    let text = text.split('#').next().filter(|it| !compiled!(r#"".*"|'.*'"#).is_match(it))?;
    let text = text.replace(',', "").replace(|c| r#"!"$&':;<=>?@\`|~()[]"#.contains(c), " ");
    text.trim_start_matches('+').split('+').map(term).sum()
}

/// `text` is the value, folded.
pub(crate) fn point(value: &Value, text: &str) -> Option<Typed> {
    let degrees = |value: &Value| match value {
        _ if python::is_falsy(value) => Some(0.0),
        Value::String(text) => python::float(text),
        other => python::number(other),
    };
    let (north, east) = match value {
        Value::Object(fields) => {
            let field = |name: &str, other_name: &str| {
                let is_it =
                    |key: &str| key.len() >= 2 && (name.starts_with(key) || key == other_name);
                degrees(fields.iter().find(|(key, _)| is_it(&key.to_lowercase()))?.1)
            };
            (field("latitude", "lat")?, field("longitude", "lng")?)
        }
        Value::Array(pair) if pair.len() == 2 => (degrees(&pair[0])?, degrees(&pair[1])?),
        Value::String(_) => {
            let pair =
                compiled!(r"([+-]?[0-9]+(?:\.[0-9]+)?) ?[,;/ ] ?([+-]?[0-9]+(?:\.[0-9]+)?)$");
            let found = pair.captures(text)?;
            (found[1].parse().ok()?, found[2].parse().ok()?)
        }
        _ => return None,
    };
    let east: f64 =
        if east.abs() > 180.0 { (east + 180.0).rem_euclid(360.0) - 180.0 } else { east };
    (north.abs() <= 90.0 && east.is_finite()).then_some(Typed::Point(north, east))
}
