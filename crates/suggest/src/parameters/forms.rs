//! The ways in which a value may be written elsewhere, each with the expression that writes it so.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use serde_json::Value;
use tiltyard_task::slots::{self, Variables};

use crate::backdrop::pattern;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Form {
    /// Such as `product | lower`.
    pub expression: String,
    /// Names the form. It is empty for the value as it is.
    pub sort: &'static str,
    pub value: Value,
}

impl Form {
    pub fn text(&self) -> String {
        slots::plain(&self.value).unwrap_or_default()
    }

    pub fn slot(&self) -> String {
        slot(&self.expression)
    }
}

pub(super) fn slot(expression: &str) -> String {
    let gap = if expression.contains(' ') { " " } else { "" };
    format!("{{{{{gap}{expression}{gap}}}}}")
}

const OF_TEXTS: [(&str, &str); 6] = [
    ("lower", "lower"),
    ("upper", "upper"),
    ("title", "title"),
    ("capitalized", "capitalize"),
    ("underscored", "replace(' ', '_')"),
    ("slug", "slug"),
];
const OF_AMOUNTS: [(&str, &str); 6] = [
    ("text", "string"),
    ("number", "number"),
    ("money", "money"),
    ("decimal", "money | replace('$', '') | replace(',', '')"),
    ("grouped", "money | replace('$', '')"),
    ("cents", "times(100)"),
];
const OF_DAYS: [(&str, &str); 7] = [
    ("date", "date"),
    ("written", "date('%B %-d, %Y')"),
    ("written", "date('%b %-d, %Y')"),
    ("written", "date('%-d %B %Y')"),
    ("written", "date('%-d %b %Y')"),
    ("written", "date('%-m/%-d/%Y')"),
    ("written", "date('%m/%d/%Y')"),
];
const OF_MONTHS: [(&str, &str); 3] =
    [("month", "date('%Y-%m')"), ("written", "date('%B %Y')"), ("written", "date('%b %Y')")];

static AMOUNT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^-?\$?(?:0|[1-9][0-9]*(?:,[0-9]{3})*)(?:\.[0-9]+)?$"));

pub(super) fn is_amount(value: &Value) -> bool {
    slots::plain(value).is_some_and(|text| AMOUNT.is_match(&text))
}

/// So short that it often stands somewhere by chance.
pub(super) fn is_slight(value: &Value) -> bool {
    slots::plain(value).is_some_and(|text| text.chars().count() < 3)
}

/// A number, if `text` is a whole one as a slot would write it.
pub(super) fn whole_number(text: &str) -> Option<Value> {
    text.parse::<i64>().ok().filter(|number| number.to_string() == text).map(Value::from)
}

pub(super) fn filtered(value: &Value, filter: &str) -> Option<Value> {
    let it = Variables::from_iter([("it".to_owned(), value.clone())]);
    slots::evaluate(&format!("it | {filter}"), &it).ok()
}

pub(crate) fn spellings_of_day(day: Date) -> impl Iterator<Item = String> {
    let day = Value::from(day.to_string());
    OF_DAYS.iter().filter_map(move |(_, filter)| slots::plain(&filtered(&day, filter)?))
}

/// The plainest first. Several may give the same text.
pub(super) fn forms(name: &str, value: &Value) -> Vec<Form> {
    let is_one_of = |filters: &[(&str, &str)]| {
        filters.iter().any(|(_, filter)| filtered(value, filter).as_ref() == Some(value))
    };
    let filters: &[_] = match value {
        _ if is_amount(value) => &OF_AMOUNTS,
        Value::String(_) if is_slight(value) => &[],
        Value::String(_) if filtered(value, "date").is_none() => &OF_TEXTS,
        Value::String(_) if is_one_of(&OF_MONTHS) => &OF_MONTHS,
        Value::String(_) => &OF_DAYS,
        _ => &[],
    };
    let form = |&(sort, filter): &(&'static str, &str)| {
        Some(Form {
            expression: format!("{name} | {filter}"),
            sort,
            value: filtered(value, filter)?,
        })
    };
    let plain = Form { expression: name.to_owned(), sort: "", value: value.clone() };
    let mut all = Vec::from_iter([plain].into_iter().chain(filters.iter().filter_map(form)));
    // The slug of `C++` is some other word.
    all.retain(|form| form.sort != "slug" || !is_slight(&form.value));
    all
}
