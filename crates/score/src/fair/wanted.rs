//! A typed expectation, whether a template states it or an official reference implies it.

use rust_decimal::{Decimal, RoundingStrategy};
use tiltyard_model::{AnswerKind, AnswerShape, ExpectedAnswer};

use super::codes::Code;
use super::units::Unit;
use super::words::words;
use crate::describe::answer_value;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Text,
    Number,
    Money,
    /// A duration or a distance, whose values are in this unit.
    Measure(Unit),
    /// A latitude and then a longitude.
    Coordinates,
    Date,
    YesNo,
    Code(Code),
    /// The parts of one street address.
    Place,
    /// Sentences, whose meaning only a judge can compare.
    Prose,
}

impl Kind {
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Number | Self::Money | Self::Measure(_))
    }

    pub fn is_wording(self) -> bool {
        matches!(self, Self::Text | Self::Place | Self::Code(_) | Self::Prose)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Wanted {
    pub kind: Kind,
    pub shape: AnswerShape,
    pub values: Vec<String>,
    /// Other accepted values, each with the position of the one that it stands for.
    pub also: Vec<(usize, String)>,
    pub rivals: Vec<String>,
    pub tolerance: Decimal,
    /// An official task names no unit and no rivals, and its reference may be loosely spelled.
    pub official: bool,
    /// The task asks for several sorts of thing, so one more name need not be one more guess.
    pub open: bool,
}

impl Wanted {
    /// Absent if the tolerance is not a number.
    pub fn of_template(expected: &ExpectedAnswer, intent: &str) -> Option<Self> {
        let intent = words(intent);
        let is_point = expected.shape == AnswerShape::List
            && expected.values.len() == 2
            && intent.iter().any(|word| word.is(&["coordinates"]));
        let kind = match expected.kind {
            AnswerKind::Text => Kind::Text,
            AnswerKind::Number if is_point => Kind::Coordinates,
            AnswerKind::Number => Unit::asked_by(&intent).map_or(Kind::Number, Kind::Measure),
            AnswerKind::Money => Kind::Money,
            AnswerKind::Date => Kind::Date,
            AnswerKind::YesNo => Kind::YesNo,
        };
        Some(Self {
            kind,
            shape: expected.shape,
            values: expected.values.clone(),
            also: expected.also.iter().map(|name| (0, name.clone())).collect(),
            rivals: expected.rivals.clone(),
            tolerance: expected.tolerance.as_deref().unwrap_or("0").parse().ok()?,
            ..Self::default()
        })
    }

    /// Each accepted value with its position. The values themselves come last.
    pub fn spellings(&self) -> impl Iterator<Item = (usize, &String)> {
        let also = self.also.iter().map(|(member, value)| (*member, value));
        also.chain(self.values.iter().enumerate())
    }

    pub fn has_only_numbers(&self) -> bool {
        self.values.iter().all(|value| value.parse::<Decimal>().is_ok())
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Money)
            && self.values.iter().all(|value| value.parse() == Ok(Decimal::ZERO))
    }

    /// Which expected number this is. Money is compared to the cent.
    pub fn member(&self, value: Decimal) -> Option<usize> {
        let cents = value.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero);
        self.nearest(if self.kind == Kind::Money { cents } else { value }, self.tolerance)
    }

    /// The closest expected number, if it is no further from `value` than `most`.
    pub fn nearest(&self, value: Decimal, most: Decimal) -> Option<usize> {
        let distances = self.spellings().filter_map(|(member, number)| {
            Some((number.parse::<Decimal>().ok()?.saturating_sub(value).abs(), member))
        });
        distances.min().filter(|(distance, _)| *distance <= most).map(|(_, member)| member)
    }

    pub fn shown(&self, value: &str) -> String {
        match self.kind {
            Kind::Money => answer_value(AnswerKind::Money, value),
            Kind::Measure(unit) => format!("{value} {}", unit.symbol),
            _ => value.to_owned(),
        }
    }
}
