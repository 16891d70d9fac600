//! What tables and columns are for, as far as their names and values tell.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use serde_json::Value;
use tiltyard_data::{ColumnKind, DataColumn, DataTable, is_stand_in};

use crate::names::{noun, own_words, words};

/// The best first.
const NAMES: [&str; 15] = [
    "path", "handle", "login", "username", "email", "title", "name", "subject", "label", "term",
    "code", "sku", "slug", "nickname", "key",
];
const TOKENS: [&str; 19] = [
    "token", "hash", "password", "pass", "passwd", "pwd", "secret", "salt", "nonce", "sha", "sha1",
    "guid", "uuid", "session", "random", "ip", "agent", "digest", "checksum",
];
const COUNTERS: [&str; 17] = [
    "counter", "len", "length", "size", "bytes", "views", "uses", "hits", "version", "revision",
    "latest", "position", "number", "order", "total", "depth", "lock",
];
const STAMPS: [&str; 6] = ["created", "updated", "modified", "touched", "edited", "timestamp"];
const RECORDS: [&str; 17] = [
    "log",
    "logging",
    "history",
    "audit",
    "cache",
    "session",
    "job",
    "queue",
    "stat",
    "statistic",
    "activity",
    "event",
    "recentchange",
    "index",
    "searchindex",
    "tracking",
    "notification",
];

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*|20\d{12}|[12]\d{9}(\d{3})?([.:]\d+)?)$")
        .expect("the pattern is valid")
});
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[0-9a-fA-F-]{24,}$").expect("the pattern is valid"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// Never in a check.
    Token,
    Id,
    Time,
    Day(Date),
    Counter,
    Flag,
    Cents,
    Other,
}

pub(super) fn sort(table: &DataTable, column: &DataColumn, value: &Value) -> Sort {
    let all = own_words(table, &column.name);
    let last = all.last().map_or("", String::as_str);
    let text = text(value);
    let is_number = value.is_number();
    let is_own_key = is_number && table.primary_key == [column.name.as_str()];
    let is_token = TOKENS.contains(&last) || TOKEN.is_match(&text);
    if column.is_secret || column.is_noise || is_stand_in(value) || is_token {
        Sort::Token
    } else if is_own_key || column.is_auto_increment || last == "id" && !value.is_string() {
        Sort::Id
    } else if TIME.is_match(&text) && last != "phone" || is_stamp(&column.name) && !is_number {
        Sort::Time
    } else if let Some(day) = day(&text).filter(|_| text.len() == 10) {
        Sort::Day(day)
    } else if column.kind == ColumnKind::Truth || all.iter().any(|it| it == "is" || it == "has") {
        Sort::Flag
    } else if last == "cents" {
        Sort::Cents
    } else if is_number
        && (COUNTERS.contains(&last) || last.ends_with("count") && last != "discount")
    {
        Sort::Counter
    } else {
        Sort::Other
    }
}

/// It says when the row was written, whatever the author chose.
pub(super) fn is_stamp(column: &str) -> bool {
    let all = words(column);
    all.last().is_some_and(|last| last != "by")
        && all.iter().any(|word| STAMPS.contains(&word.as_str()))
}

pub(super) fn day(text: &str) -> Option<Date> {
    text.get(..10).filter(|day| day.as_bytes()[4] == b'-')?.parse().ok()
}

/// The lower, the better it names its row.
pub(super) fn name_rank(table: &DataTable, column: &str) -> Option<usize> {
    let last = own_words(table, column).pop()?;
    NAMES.iter().position(|name| *name == last)
}

pub(super) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The table's name in words, without a prefix that it shares with others, such as `shop_`.
pub(super) fn table_words(table: &DataTable, all: &[DataTable]) -> Vec<String> {
    let mut found = words(table.name.rsplit('.').next().unwrap_or_default());
    if found.len() > 1 {
        let prefix = format!("{}_", found[0]);
        let sharing = all.iter().filter(|other| other.name.starts_with(&prefix)).count();
        if sharing > 4 && all.iter().all(|other| other.name != found[0]) {
            found.remove(0);
        }
    }
    found
}

/// It notes what happened elsewhere, and so differs by route.
pub(super) fn is_record(table: &DataTable) -> bool {
    let all = words(&table.name);
    RECORDS.contains(&noun(&table.name).as_str()) || all.iter().any(|word| word == "log")
}

/// It would be another in the next run.
pub(super) fn is_volatile(text: &str) -> bool {
    TIME.is_match(text) || TOKEN.is_match(text)
}
