//! What type of answer a text is, and how closely it must be met.

use std::sync::LazyLock;

use regex::Regex;
use tiltyard_model::{AnswerKind, AnswerShape, ExpectedAnswer};
use tiltyard_task::slots::{self, Variables};

use super::members::Member;
use crate::backdrop::pattern;

const DATES: [&str; 4] = [
    r"[A-Z][a-z]+\.? \d{1,2}, \d{4}",
    r"\d{1,2} [A-Z][a-z]+ \d{4}",
    r"\d{4}-\d\d-\d\d",
    r"\d{1,2}/\d{1,2}/\d{4}",
];
const MONEY_PATTERN: &str = r"-?\$[\d,.]*\d";
pub(super) const NUMBER_PATTERN: &str = r"-?\d(?:[\d,.]*\d)?";

static MONEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([-−]?)(?:US)?\$ ?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d\d?)?)$"));
/// With its unit or its currency's sign.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^([-−]?)[€£¥]?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?: ?%| \p{Ll}+)?$")
});
/// An order's number or a postcode is a name.
static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(0\d+|\d{5,})$"));
static ASKS_FOR_AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(how (many|much)|(total|(is|get|me) the) number of|count of)\b")
});
static ASKS_FOR_VERSION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(version|release)s?\b"));
static TIME_OF_DAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[, ]*(?:at )?(?:\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)?[, ]*$"));

pub(super) struct Guess {
    pub expected: ExpectedAnswer,
    /// Matches the whole of such a text, whatever its value.
    pub pattern: Option<&'static str>,
}

/// Likeliest first. The last is text.
pub(super) fn guesses(members: &[Member], shape: AnswerShape, intent: &str) -> Vec<Guess> {
    let kinds = [AnswerKind::Money, AnswerKind::Date, AnswerKind::YesNo, AnswerKind::Number];
    let guess = |kind| {
        let values = members.iter().map(|member| value(kind, &member.text, intent));
        let mut values = values.collect::<Option<Vec<_>>>()?;
        let count = values.len();
        let mut seen = std::collections::HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
        let is_refused = (shape == AnswerShape::List && values.len() < count)
            || (kind == AnswerKind::YesNo && shape != AnswerShape::One);
        let tolerance = (kind == AnswerKind::Number).then(|| rounding(&values)).flatten();
        let expected = ExpectedAnswer { kind, shape, values, tolerance, ..Default::default() };
        (!is_refused).then(|| Guess { expected, pattern: pattern_of(kind, &members[0].text) })
    };
    kinds.into_iter().chain([AnswerKind::Text]).filter_map(guess).collect()
}

fn value(kind: AnswerKind, text: &str, intent: &str) -> Option<String> {
    let figure = |regex: &Regex| {
        let parts = regex.captures(text)?;
        let sign = if parts[1].is_empty() { "" } else { "-" };
        Some(format!("{sign}{}", parts[2].replace(',', "")))
    };
    match kind {
        AnswerKind::Money => figure(&MONEY),
        AnswerKind::Number => figure(&NUMBER).filter(|_| !is_label(text, intent)),
        AnswerKind::YesNo => Some(text.to_lowercase()).filter(|it| it == "yes" || it == "no"),
        AnswerKind::Text => Some(text.to_owned()),
        AnswerKind::Date => {
            let day = DATES.iter().find_map(|form| pattern(form).find(text))?.as_str();
            TIME_OF_DAY.is_match(&text.replacen(day, "", 1)).then_some(())?;
            let variables = Variables::from_iter([("day".to_owned(), day.into())]);
            slots::evaluate("day | date", &variables).ok()?.as_str().map(str::to_owned)
        }
    }
}

/// Figures that name a thing: version 3.10 is not 3.1, but 12345 orders are 12,345.
fn is_label(text: &str, intent: &str) -> bool {
    let is_version = text.contains('.') && ASKS_FOR_VERSION.is_match(intent);
    (is_version || CODE.is_match(text)) && !ASKS_FOR_AMOUNT.is_match(intent)
}

/// A fraction on a page is often rounded, and another page may show more of it.
fn rounding(values: &[String]) -> Option<String> {
    let places = values.iter().filter_map(|value| Some(value.split_once('.')?.1.len())).max()?;
    Some(format!("0.{}5", "0".repeat(places)))
}

fn pattern_of(kind: AnswerKind, text: &str) -> Option<&'static str> {
    let forms: &[_] = match kind {
        AnswerKind::Money => &[MONEY_PATTERN],
        AnswerKind::Date => &DATES,
        AnswerKind::YesNo => &["(?i:yes|no)"],
        AnswerKind::Number | AnswerKind::Text => {
            &[NUMBER_PATTERN, r"[\d,.]+ ?%", r"[€£¥][\d,.]+", r"[\d,.]+ \w+"]
        }
    };
    let fits = |form: &&str| pattern(&format!("^(?:{form})$")).is_match(text);
    let is_name = kind == AnswerKind::Text && text.contains(char::is_alphabetic);
    forms.iter().copied().find(fits).filter(|_| !is_name)
}
