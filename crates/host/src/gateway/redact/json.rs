//! Credentials in JSON, which may be cut off anywhere.

use std::borrow::Cow;

use super::{MASK, Scope, is_secret, nested};

pub(super) fn json(text: &str, scope: Scope) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('"') {
        clean.push_str(&rest[..start]);
        let (literal, after) = rest[start..].split_at(value_length(&rest[start..]));
        let content = string_content(literal);
        rest = after;
        let Some(value) = after.trim_start().strip_prefix(':').map(str::trim_start) else {
            match nested(&content, scope) {
                inner if inner == content => clean.push_str(literal),
                inner => clean.push_str(&serde_json::Value::from(inner).to_string()),
            }
            continue;
        };
        clean.push_str(literal);
        let is_blank = ["null", "true", "false", "\"\""].iter().any(|word| value.starts_with(word));
        let is_public = || scope.spares(&string_content(&value[..value_length(value)]));
        if !is_blank && is_secret(&content) && !is_public() {
            clean.push_str(&format!(":\"{MASK}\""));
            rest = &value[value_length(value)..];
        }
    }
    clean + rest
}

fn string_content(literal: &str) -> Cow<'_, str> {
    if !literal.contains('\\') {
        return literal.trim_matches('"').into();
    }
    let cut_off = |_| literal[1..].replace("\\\"", "\"");
    serde_json::from_str(literal).unwrap_or_else(cut_off).into()
}

/// The length of the JSON value that `text` starts with, or of all that is left of it.
fn value_length(text: &str) -> usize {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' if in_string && depth == 0 => return at + 1,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' | b',' if depth == 0 => return at,
            b'}' | b']' if depth == 1 => return at + 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
