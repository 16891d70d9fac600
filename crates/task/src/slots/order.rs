//! Reads amounts and days out of page text, and orders values by them.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use rust_decimal::Decimal;

/// What values are ordered by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Amount(Decimal),
    Day(Date),
    Text(String),
}

/// Keys of one sort for all the texts.
pub(super) fn keys(texts: &[String]) -> Vec<Key> {
    let all = |key: fn(&str) -> Option<Key>| texts.iter().map(|text| key(text)).collect();
    let amounts: Option<Vec<_>> = all(|text| bare_amount(text).map(Key::Amount));
    amounts
        .or_else(|| all(|text| day(text).map(Key::Day)))
        .unwrap_or_else(|| texts.iter().map(|text| Key::Text(text.to_lowercase())).collect())
}

static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\B[-−])?\$?(?:[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|\B\.[0-9]+)")
        .expect("the pattern is valid")
});

/// The only number in a text such as `$1,299.50` or `12 reviews`.
pub(super) fn amount(text: &str) -> Option<Decimal> {
    let mut found = AMOUNT.find_iter(text);
    let only = found.next().filter(|_| found.next().is_none())?;
    only.as_str().replace(['$', ','], "").replace('−', "-").parse().ok()
}

fn bare_amount(text: &str) -> Option<Decimal> {
    amount(text).filter(|_| !text.contains(char::is_alphabetic))
}

/// A month stands for its first day.
pub(super) fn day(text: &str) -> Option<Date> {
    const FORMATS: [&str; 7] =
        ["%Y-%m-%d", "%m/%d/%y", "%m/%d/%Y", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y"];
    let text = text.replace([',', '.'], " ").split_whitespace().collect::<Vec<_>>().join(" ");
    let before_time = text.get(..10).filter(|_| text[10..].starts_with([' ', 'T']));
    // `March 2024` would otherwise read as the 20th of March in the year 24.
    let read =
        |format, text: &str| Date::strptime(format, text).ok().filter(|day| day.year() > 999);
    let parse = |text: &str| FORMATS.iter().find_map(|format| read(*format, text));
    parse(&text)
        .or_else(|| parse(before_time?))
        .or_else(|| parse(&format!("{text}-01")))
        .or_else(|| parse(&format!("1 {text}")))
}
