//! The small values that several parts of a pack have: names, sizes and deadlines.

use std::{sync::LazyLock, time::Duration};

use regex::Regex;
use serde_json::Value;
use tiltyard_task::reading::{Field, Table};

/// Such a name is valid in a host's, an image's and a volume's name alike.
pub(super) const NAME_RULE: &str = "up to 40 small letters and digits, and `-` or `_` between them";
const LONGEST_NAME: usize = 40;
const LONGEST_SECONDS: u64 = 24 * 60 * 60;

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Whether a pack, a site or a container may be called so.
pub fn is_name(text: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern("^[a-z0-9]+([_-][a-z0-9]+)*$"));
    text.len() <= LONGEST_NAME && NAME.is_match(text)
}

pub(super) fn name(field: &Field) -> Option<String> {
    text_that(field, is_name, &format!("a name of {NAME_RULE}"))
}

pub(super) fn is_variable(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(super) fn variable(field: &Field) -> Option<String> {
    text_that(field, is_variable, "a name of letters, digits and `_`")
}

pub(super) fn text_that(field: &Field, holds: fn(&str) -> bool, wanted: &str) -> Option<String> {
    let text = field.value.as_str().filter(|text| holds(text));
    text.map(str::to_owned).or_else(|| field.must_be(wanted))
}

/// Text for a program. A fraction is refused, since `1.10` would reach the program as `1.1`.
pub(super) fn word(field: &Field) -> Option<String> {
    match field.value {
        Value::String(text) if text.contains('\0') => field.refuse("must not hold a NUL character"),
        Value::String(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(whole) if !whole.is_f64() => Some(whole.to_string()),
        _ => field.must_be("text in quotes"),
    }
}

/// One value, or a list that may be empty.
pub(super) fn any_number<'a, T>(
    field: &Field<'a>,
    read: impl FnMut(&Field<'a>) -> Option<T>,
) -> Option<Vec<T>> {
    if field.value.is_array() { field.list(read) } else { field.several(read) }
}

/// One of `known`. `what` is the sort of name, such as `container`.
pub(super) fn reference(field: &Field, what: &str, known: &[&str]) -> Option<String> {
    let name = field.text()?;
    if known.contains(&name.as_str()) {
        return Some(name);
    }
    field.note(field.place().unknown(what, &name, known))
}

/// Remembers `name`, and refuses it the second time.
pub(super) fn unique(field: &Field, name: String, seen: &mut Vec<String>) -> Option<String> {
    if seen.contains(&name) {
        return field.refuse(format!("`{name}` is there twice"));
    }
    seen.push(name.clone());
    Some(name)
}

pub(super) fn deadline(table: &Table, key: &'static str, usual_seconds: u64) -> Duration {
    let seconds = table.optional(key, |seconds| seconds.whole(1..=LONGEST_SECONDS));
    Duration::from_secs(seconds.unwrap_or(usual_seconds))
}

pub(super) fn bytes(field: &Field) -> Option<u64> {
    static SIZE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([0-9]{1,6}(?:\.[0-9]+)?)\s*([kmgt])(ib|b|)$"));
    let parse = |text: &str| {
        let text = text.trim().to_lowercase();
        let (_, [number, prefix, unit]) = SIZE.captures(&text)?.extract();
        let step: f64 = if unit == "ib" { 1024.0 } else { 1000.0 };
        let power = "kmgt".find(prefix)? as i32 + 1;
        Some((number.parse::<f64>().ok()? * step.powi(power)).round() as u64)
    };
    let size = field.value.as_str().and_then(parse).filter(|bytes| *bytes > 0);
    size.or_else(|| field.must_be("a size such as \"256 MB\" or \"1.5 GB\""))
}
