//! Reads a cell's text as an amount or a date. What is in doubt is not read, and is reported.

use std::{cmp::Ordering, sync::LazyLock};

use regex::Regex;
use rust_decimal::Decimal;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Amount {
    pub value: Decimal,
    /// What stood around the digits, such as `$` or `km`.
    pub unit: String,
}

/// Year, month, day, hour, minute and second, as far as they were given.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(pub Vec<u32>);

impl Moment {
    /// As exactly as both are known, so that every day of March equals `2026-03`.
    pub fn compare(&self, other: &Self) -> Ordering {
        let length = self.0.len().min(other.0.len());
        self.0[..length].cmp(&other.0[..length])
    }

    /// In ISO's form, with this many of year, month and day.
    pub fn cut(&self, length: usize) -> Option<String> {
        let parts = self.0.get(..length)?.iter().map(|part| format!("{part:02}"));
        Some(parts.collect::<Vec<_>>().join("-"))
    }
}

/// A text with one number in it, such as `$1,299.50`, `-$5`, `($5.00)`, `#0042` or `4.5 km`.
pub(super) fn amount(text: &str) -> Option<Amount> {
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
        let digits = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+";
        let before = r"(?:[A-Z]{0,3}\p{Sc}|#|[A-Z]{3} )?";
        Regex::new(&format!(r"\A([-−–+]?) ?({before}) ?([-−–]?)({digits})([^0-9]*)\z"))
            .expect("a constant")
    });
    let text = text.trim();
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let found = AMOUNT.captures(in_brackets.unwrap_or(text))?;
    let size = Decimal::from_str_exact(&found[4].replace(',', "")).ok()?;
    // Accounts put a loss in brackets, but a count in brackets is just a count.
    let is_loss = in_brackets.is_some() && !found[2].is_empty();
    let is_negative = is_loss || !matches!((&found[1], &found[3]), ("" | "+", ""));
    let after = found[5].trim().to_lowercase();
    let after = after.strip_suffix('s').filter(|word| word.len() > 2).unwrap_or(&after);
    let unit = format!("{}{after}", found[2].trim());
    Some(Amount { value: if is_negative { -size } else { size }, unit })
}

/// A text with a date in it. With slashes the month comes first, as on the sites of the field.
pub(super) fn moment(text: &str) -> Option<Moment> {
    const MONTHS: &str = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
    static DATES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let name = format!(r"(?<m>{MONTHS})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?");
        let (day, year) = (r"(?<d>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?<y>[0-9]{4})\b");
        let forms = [
            r"(?<y>[0-9]{4})-(?<m>[0-9]{2})(?:-(?<d>[0-9]{2})|\b)".to_owned(),
            r"(?<m>[0-9]{1,2})/(?<d>[0-9]{1,2})/(?<y>[0-9]{4}|[0-9]{2})\b".to_owned(),
            format!("{name} {day},? {year}"),
            format!("{day} {name},? {year}"),
            format!("{name} {year}"),
        ];
        forms.iter().map(|it| Regex::new(&format!(r"(?-u)\b{it}")).expect("a constant")).collect()
    });
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))? ?(am|pm)?").expect("a constant")
    });
    let text = text.to_lowercase();
    let date = DATES.iter().find_map(|form| form.captures(&text))?;
    let named = MONTHS.split('|').zip(1..).find(|(name, _)| *name == &date["m"]).map(|it| it.1);
    let month = named.or(date["m"].parse().ok()).filter(|month| (1..=12).contains(month))?;
    let year: u32 = date["y"].parse().ok()?;
    let mut parts = vec![if year < 100 { year + 2000 } else { year }, month];
    let Some(day) = date.name("d") else { return Some(Moment(parts)) };
    parts.push(day.as_str().parse().ok().filter(|day| (1..=31).contains(day))?);
    if let Some(time) = TIME.captures(&text[date.get_match().end()..]) {
        parts.extend((1..=3).filter_map(|group| time.get(group)?.as_str().parse::<u32>().ok()));
        if let Some(half) = time.get(4) {
            parts[3] = parts[3] % 12 + if half.as_str() == "pm" { 12 } else { 0 };
        }
    }
    Some(Moment(parts))
}

/// A cell as its column is ordered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Date(Moment),
    Number(Decimal),
    Text(String),
}

/// By date or by amount if most cells have one, and else by text. `None` where a cell has not.
pub(super) fn ranks(cells: &[&str]) -> Vec<Option<Rank>> {
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    let readers: [fn(&str) -> Option<Rank>; 3] = [
        |cell| moment(cell).map(Rank::Date),
        |cell| amount(cell).map(|it| Rank::Number(it.value)),
        |cell| (!cell.is_empty()).then(|| Rank::Text(cell.to_lowercase())),
    ];
    let mut readings =
        readers.iter().map(|read| cells.iter().map(|it| read(it)).collect::<Vec<_>>());
    let best = readings.find(|ranks| 2 * ranks.iter().flatten().count() >= filled.max(1));
    best.unwrap_or_else(|| vec![None; cells.len()])
}
