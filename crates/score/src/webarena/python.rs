//! The parts of Python's behaviour that WebArena's scores depend on.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use crate::pattern;

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&c)
}

/// `str` of a value that came from JavaScript.
pub(crate) fn located_text(value: &Value) -> String {
    value.as_str().map_or_else(|| repr(value), str::to_owned)
}

fn repr(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Number(number) if number.is_f64() => number.as_f64().map(float).unwrap_or_default(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(repr).collect())),
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| format!("{}: {}", string(key), repr(value));
            format!("{{{}}}", joined(fields.iter().map(field).collect()))
        }
    }
}

/// JavaScript writes whole numbers below 1e21 without a point, so Python reads them as integers.
fn float(number: f64) -> String {
    if number == 0.0 || (1e-4..1e21).contains(&number.abs()) {
        return number.to_string();
    }
    let written = format!("{number:e}");
    let (digits, exponent) = written.split_once('e').unwrap_or_default();
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
}

static UNPRINTABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{C}\p{Z}--[ ]]"));

fn string(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let text = text.replace('\\', r"\\").replace(quote, &format!("\\{quote}"));
    let text = UNPRINTABLE.replace_all(&text, |found: &Captures| {
        match found[0].chars().next().map_or(0, u32::from) {
            0x09 => r"\t".to_owned(),
            0x0a => r"\n".to_owned(),
            0x0d => r"\r".to_owned(),
            code @ ..=0xff => format!(r"\x{code:02x}"),
            code @ ..=0xffff => format!(r"\u{code:04x}"),
            code => format!(r"\U{code:08x}"),
        }
    });
    format!("{quote}{text}{quote}")
}

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"&(?:#([0-9]+)|#[xX]([0-9a-fA-F]+)|[a-zA-Z0-9]+);?"));

/// `html.unescape`. Unlike a browser, it drops references to controls and non-characters.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    REFERENCE.replace_all(text, |found: &Captures| {
        let digits =
            found.get(1).map(|decimal| (decimal, 10)).or(found.get(2).map(|hex| (hex, 16)));
        match digits.map(|(digits, radix)| u32::from_str_radix(digits.as_str(), radix)) {
            Some(Ok(0x1..=0x8 | 0xb | 0xe..=0x1f | 0x7f | 0xfdd0..=0xfdef)) => String::new(),
            Some(Ok(0x11_0000..) | Err(_)) => char::REPLACEMENT_CHARACTER.to_string(),
            Some(Ok(code)) if code & 0xfffe == 0xfffe => String::new(),
            _ => htmlize::unescape(&found[0]).into_owned(),
        }
    })
}
