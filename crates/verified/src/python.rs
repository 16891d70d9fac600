//! The parts of Python's behaviour that scores depend on.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use regex::Captures;
use serde_json::Value;

use crate::compiled;

/// `json.loads`, which also takes `NaN`, `Infinity` and half a surrogate pair.
pub(crate) fn json(text: &str) -> Option<Value> {
    let mended = |found: &Captures| match &found[0] {
        "NaN" => r#""nan""#.to_owned(),
        "Infinity" => r#""inf""#.to_owned(),
        "-Infinity" => r#""-inf""#.to_owned(),
        string => without_lone_surrogates(string).into_owned(),
    };
    serde_json::from_str(text).ok().or_else(|| {
        let tokens = compiled!(r#"(?s)"(?:[^"\\]|\\.)*"?|NaN|-?Infinity"#);
        serde_json::from_str(&tokens.replace_all(text, mended)).ok()
    })
}

/// Folding would delete them anyway.
fn without_lone_surrogates(string: &str) -> Cow<'_, str> {
    let escapes = compiled!(r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})|\\.");
    escapes.replace_all(string, |found: &Captures| {
        if found.get(1).is_some() { String::new() } else { found[0].to_owned() }
    })
}

pub(crate) fn is_falsy(value: &Value) -> bool {
    is_empty(value) || value == false || value.as_f64() == Some(0.0)
}

pub(crate) fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// A boolean is a number too.
pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

/// `float` of a text.
pub(crate) fn float(text: &str) -> Option<f64> {
    let is_grouped = !compiled!(r"(?:^|[^0-9])_|_(?:$|[^0-9])").is_match(text);
    text.trim().replace('_', "").parse().ok().filter(|_| is_grouped)
}

/// `str` of a value. Texts inside a list or an object are not escaped.
pub(crate) fn text(value: &Value) -> String {
    let inner = |value: &Value| value.as_str().map_or_else(|| text(value), |it| format!("'{it}'"));
    match value {
        Value::Null => "None".into(),
        Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| format!("'{key}': {}", inner(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
        }
    }
}

pub(crate) fn unquote(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
