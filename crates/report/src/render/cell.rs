//! A table's cell: how it reads to a person, and the unrounded values that a program gets.

use super::{
    chart::Plot,
    who::{Who, role_word},
};
pub(super) use crate::analysis::word;

#[derive(Clone, Default)]
pub(super) enum Cell {
    #[default]
    Empty,
    Text(String),
    Count(u64),
    /// A count whose column people are not shown if it is all zeros.
    Rare(u32),
    Number(f64, Unit),
    Interval([f64; 2], Unit),
    /// So many of so many.
    Fraction(u32, u32),
    /// A warning, and whether it applies.
    Flag(&'static str, bool),
    Who(Box<Who>),
    Plot(Box<Plot>),
    /// The words of a link.
    Action(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Share,
    /// A difference of two shares.
    Points,
    Seconds,
    Dollars,
    Probability,
    Plain,
}

pub(super) enum Value<'a> {
    Text(&'a str),
    Whole(u64),
    Number(f64),
    Truth(bool),
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn maybe<T>(value: Option<T>, cell: impl FnOnce(T) -> Self) -> Self {
        value.map(cell).unwrap_or_default()
    }

    /// Empty if there is nothing to join.
    pub fn list(texts: &[String], between: &str) -> Self {
        if texts.is_empty() { Self::Empty } else { Self::Text(texts.join(between)) }
    }

    pub fn share(share: Option<f64>) -> Self {
        Self::maybe(share, |share| Self::Number(share, Unit::Share))
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty | Self::Rare(0) | Self::Flag(_, false))
    }

    pub fn is_figure(&self) -> bool {
        matches!(
            self,
            Self::Count(_)
                | Self::Rare(_)
                | Self::Number(..)
                | Self::Interval(..)
                | Self::Fraction(..)
        )
    }

    pub fn words(&self) -> String {
        match self {
            Self::Empty | Self::Flag(..) | Self::Plot(_) => String::new(),
            Self::Text(text) => text.clone(),
            Self::Count(number) => count(*number),
            Self::Number(value, unit) => unit.show(*value),
            Self::Interval(ends, unit) => unit.show_range(*ends),
            Self::Fraction(part, whole) => format!("{} of {}", count(*part), count(*whole)),
            Self::Rare(number) => count(*number),
            Self::Who(who) => who.title().into(),
            Self::Action(words) => (*words).into(),
        }
    }

    pub fn marks(&self) -> Vec<&'static str> {
        match self {
            Self::Flag(warning, true) => vec![warning],
            Self::Who(who) => who.marks(),
            _ => Vec::new(),
        }
    }

    /// Gives one for each of its column's keys, or none if it is empty.
    pub fn values(&self, give: &mut dyn FnMut(Value<'_>)) {
        match self {
            Self::Empty | Self::Plot(_) | Self::Action(_) => {}
            Self::Text(text) => give(Value::Text(text)),
            Self::Count(count) => give(Value::Whole(*count)),
            Self::Number(value, _) => give(Value::Number(*value)),
            Self::Interval(ends, _) => ends.iter().for_each(|end| give(Value::Number(*end))),
            Self::Fraction(part, whole) => {
                give(Value::Whole((*part).into()));
                give(Value::Whole((*whole).into()));
            }
            Self::Rare(count) => give(Value::Whole((*count).into())),
            Self::Flag(_, applies) => give(Value::Truth(*applies)),
            Self::Who(who) => {
                for text in [&who.name, role_word(who.role), who.source.word()] {
                    give(Value::Text(text));
                }
            }
        }
    }
}

impl From<u32> for Cell {
    fn from(count: u32) -> Self {
        Self::Count(count.into())
    }
}

impl From<Who> for Cell {
    fn from(who: Who) -> Self {
        Self::Who(Box::new(who))
    }
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            // Rounding must not turn a few failures into none.
            Self::Share if (0.9995..1.0).contains(&value) => "> 99.9%".into(),
            Self::Share if value > 0.0 && value < 0.0005 => "< 0.1%".into(),
            Self::Share => format!("{:.1}%", value * 100.0),
            Self::Points if value.abs() < 0.0005 => "0.0".into(),
            Self::Points => format!("{:+.1}", value * 100.0).replace('-', "−"),
            Self::Seconds if value < 10.0 => format!("{} s", trimmed(value, 2)),
            Self::Seconds => format!("{} s", count(value.round() as u64)),
            Self::Dollars if value > 0.0 && value < 0.1 => format!("${value:.4}"),
            Self::Dollars => format!("${value:.2}"),
            Self::Probability if value < 0.001 => "< 0.001".into(),
            Self::Probability => format!("{value:.3}"),
            Self::Plain if value >= 100.0 => count(value.round() as u64),
            Self::Plain => trimmed(value, 2),
        }
    }

    pub fn show_range(self, [low, high]: [f64; 2]) -> String {
        let show = |end: f64| match self {
            Self::Share => format!("{:.1}%", end * 100.0),
            _ => self.show(end),
        };
        format!("{} to {}", show(low), show(high))
    }
}

pub(super) fn with_marks(words: &str, marks: &[&str]) -> String {
    match (words, marks.join("; ").as_str()) {
        (only, "") | ("", only) => only.into(),
        (words, marks) => format!("{words} ({marks})"),
    }
}

/// With commas between thousands.
pub(super) fn count(number: impl Into<u64>) -> String {
    match number.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", count(large / 1000), large % 1000),
    }
}

/// Such as `1 task` or `2 tasks`.
pub(super) fn counted(number: u32, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "person") => format!("{} people", count(number)),
        _ => format!("{} {noun}s", count(number)),
    }
}

fn trimmed(value: f64, decimals: usize) -> String {
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}
