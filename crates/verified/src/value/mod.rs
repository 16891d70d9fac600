//! Scalar types: how each is converted, and when two values are equal.

pub(crate) mod date;
pub(crate) mod measures;
pub(crate) mod numbers;
pub(crate) mod text;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use self::date::Day;
use crate::context::Context;
use crate::fold::fold;
use crate::outcome::{Outcome, shown};
use crate::url::{Url, UrlRules};
use crate::{fair, python};

const LONGEST_VALUE_BYTES: usize = 1 << 20;
const MOST_ALTERNATIVES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    String,
    Number,
    Boolean,
    Currency,
    Date,
    Month,
    Duration,
    Distance,
    Coordinates,
    LocationName,
    Url,
    StringList,
    Json,
    Markdown,
    /// Not converted. No schema names it.
    Raw,
}

const NAMES: [(&str, Kind); 15] = [
    ("string", Kind::String),
    ("number", Kind::Number),
    ("integer", Kind::Number),
    ("boolean", Kind::Boolean),
    ("currency", Kind::Currency),
    ("date", Kind::Date),
    ("month", Kind::Month),
    ("duration", Kind::Duration),
    ("distance", Kind::Distance),
    ("coordinates", Kind::Coordinates),
    ("location-name", Kind::LocationName),
    ("url", Kind::Url),
    ("string_list", Kind::StringList),
    ("json", Kind::Json),
    ("markdown", Kind::Markdown),
];

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Typed {
    Text(String),
    Number(f64),
    Money(Decimal),
    Day(Day),
    Seconds(f64),
    Metres(Decimal),
    /// Latitude and longitude.
    Point(f64, f64),
    Place(String),
    Url(Url),
    /// Equal only to itself.
    Exact(Value),
}

/// An expected scalar, with its alternatives.
pub(crate) struct Scalar {
    pub kind: Kind,
    pub alternatives: Vec<Typed>,
}

impl Scalar {
    pub fn read(kind: Kind, written: &Value, context: &Context) -> Result<Self, String> {
        let convert = |value: &Value| {
            let fairly = context.is_fair().then(|| fair::scalar::reference(kind, value, context));
            fairly.flatten().or_else(|| kind.convert(value, context))
        };
        let alternatives = kind.alternatives(written, convert).ok_or_else(|| {
            let cause = match written.as_array() {
                Some(items) if items.len() < 2 => "a list of too few alternatives".to_owned(),
                _ => format!("no {}", kind.name()),
            };
            format!("The reference {} is {cause}", shown(written))
        })?;
        Ok(Self { kind, alternatives })
    }

    pub fn raw(written: &Value) -> Self {
        Self { kind: Kind::Raw, alternatives: vec![raw(written)] }
    }

    pub fn compare(&self, actual: &Value, context: &Context) -> Outcome {
        if is_too_large(actual) {
            return Outcome::unknown("it is too large to compare");
        } else if context.is_fair() {
            return fair::scalar::compare(self, actual, context);
        }
        let convert = |value: &Value| self.kind.convert(value, context);
        let Some(actuals) = self.kind.alternatives(actual, convert) else {
            return Outcome::Differs(format!("which is no {}", self.kind.name()));
        };
        let reach =
            if matches!(self.kind, Kind::Currency | Kind::Coordinates) { 1 } else { usize::MAX };
        Outcome::any(self.alternatives.iter().take(reach).flat_map(|expected| {
            actuals.iter().take(reach).map(move |actual| expected.equals(actual, context))
        }))
    }
}

impl Kind {
    pub fn named(name: &str) -> Result<Self, String> {
        let found = NAMES.iter().find(|(known, _)| *known == name);
        found.map(|(_, kind)| *kind).ok_or_else(|| {
            format!("the type `{name}` is not one of {}", NAMES.map(|(name, _)| name).join(", "))
        })
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, kind)| *kind == self).map_or("value", |(name, _)| name)
    }

    /// The converted value, for reports.
    pub fn reported(self, value: &Value, context: &Context) -> Option<Value> {
        Some(match self.convert(Some(value).filter(|it| !is_too_large(it))?, context)? {
            _ if value.is_array() && self != Self::Coordinates => return None,
            Typed::Text(text) | Typed::Place(text) => text.into(),
            Typed::Number(number) | Typed::Seconds(number) => number.into(),
            Typed::Money(amount) | Typed::Metres(amount) => amount.to_string().into(),
            Typed::Day(day) => day.to_string().into(),
            Typed::Point(north, east) => json!({ "latitude": north, "longitude": east }),
            Typed::Url(url) => url.reported(),
            Typed::Exact(value) => value,
        })
    }

    fn alternatives(
        self,
        value: &Value,
        convert: impl Fn(&Value) -> Option<Typed>,
    ) -> Option<Vec<Typed>> {
        let single = || convert(value).map(|typed| vec![typed]);
        let Some(items) = value.as_array().filter(|_| self != Self::Raw) else { return single() };
        let as_pair = (self == Self::Coordinates).then(single).flatten();
        as_pair.or_else(|| (items.len() >= 2).then(|| items.iter().map(&convert).collect())?)
    }

    pub fn convert(self, value: &Value, context: &Context) -> Option<Typed> {
        let text = || match value {
            Value::String(text) => fold(text, context.sites),
            _ if python::is_falsy(value) => String::new(),
            other => python::text(other).to_lowercase(),
        };
        let number = python::number(value);
        Some(match self {
            Self::String => Typed::Text(text()),
            Self::Number => Typed::Number(number.or_else(|| numbers::number(&text()))?),
            Self::Boolean => Typed::Exact(
                number.map(|number| number != 0.0).or_else(|| numbers::boolean(&text()))?.into(),
            ),
            Self::Currency if value.is_number() => Typed::Money(numbers::decimal(number?)?),
            Self::Currency => Typed::Money(numbers::currency(&text())?),
            Self::Date => Typed::Day(value.is_string().then(|| Day::read(&text()))??),
            Self::Month => Typed::Exact(date::month(number, &text())?.into()),
            Self::Duration => Typed::Seconds(measures::seconds(&text())?),
            Self::Distance => Typed::Metres(numbers::decimal(measures::metres(&text())?)?),
            Self::Coordinates => measures::point(value, &text())?,
            Self::LocationName => Typed::Place((!value.is_null()).then(text)?),
            Self::Url => Typed::Url(Url::read(value.as_str()?, &UrlRules::default(), context)?),
            Self::StringList => Typed::Exact(text::sorted_items(&text())?.into()),
            Self::Json => Typed::Exact(value.is_string().then(|| python::json(&text()))??),
            Self::Markdown => Typed::Exact(text::markdown(value.as_str()?)?.into()),
            Self::Raw => raw(value),
        })
    }
}

impl Typed {
    pub fn equals(&self, actual: &Self, context: &Context) -> Outcome {
        Outcome::of(match (self, actual) {
            (Self::Text(one), Self::Text(other)) => return text::equal(one, other, context),
            (Self::Url(one), Self::Url(other)) => {
                return one.compare(other, &UrlRules::default(), context);
            }
            (Self::Money(one), Self::Money(other)) => (one - other).abs() <= Decimal::new(1, 1),
            (Self::Seconds(one), Self::Seconds(other)) => {
                (one - other).abs() <= (one.max(*other) * 0.1).max(180.0)
            }
            (Self::Metres(one), Self::Metres(other)) => {
                (one - other).abs() <= (one.max(other) * Decimal::new(2, 2)).max(Decimal::TEN)
            }
            (Self::Point(north, east), Self::Point(other_north, other_east)) => {
                (north - other_north).abs() <= 1e-5 && (east - other_east).abs() <= 1e-5
            }
            (Self::Place(one), Self::Place(other)) if !one.is_empty() && !other.is_empty() => {
                text::is_similar(one, other, 80)
            }
            _ => self == actual,
        })
    }
}

/// As in Python, `1`, `1.0` and `true` are equal.
fn raw(value: &Value) -> Typed {
    python::number(value).map_or_else(|| Typed::Exact(value.clone()), Typed::Number)
}

fn is_too_large(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() > LONGEST_VALUE_BYTES,
        Value::Array(items) if items.len() > MOST_ALTERNATIVES => true,
        other => other.to_string().len() > LONGEST_VALUE_BYTES,
    }
}
