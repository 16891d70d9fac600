//! The `{{slots}}` and expressions of templates and their solutions.
//!
//! Task files are untrusted, so there are expressions only: with no statements, no `*` and a
//! budget on what filters read and make, an evaluation's work is bounded.

mod budget;
pub(crate) mod doubts;
mod filters;
mod order;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use minijinja::{Environment, Expression, UndefinedBehavior};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

use self::syntax::names;
pub use self::syntax::{Piece, pieces, uses_of};
use crate::file::MEGABYTE;
use crate::json;

pub type Variables = Map<String, Value>;

/// How a slot's value is written into the text around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    None,
    Regex,
    Url,
    JavaScript,
}

/// Errors here are sentences for the template's author.
pub fn render(text: &str, variables: &Variables, escape: Escape) -> Result<String, String> {
    let mut rendered = String::new();
    for piece in pieces(text)? {
        match piece {
            Piece::Text(text) => rendered += text,
            Piece::Slot(source) => {
                rendered += &run(source, variables, |value| {
                    let escape = if value.is_safe() { Escape::None } else { escape };
                    escaped(source, &to_json(source, value)?, escape)
                })?;
            }
        }
        if rendered.len() > MEGABYTE {
            return Err(TOO_LARGE.to_owned());
        }
    }
    Ok(rendered)
}

/// A text with slots that gives just `text`, however its slots are escaped, and even if another slot
/// is put after it.
pub fn literal(text: &str) -> String {
    let safe = text.replace("{{", "{{ '{{' | safe }}");
    safe.strip_suffix('{')
        .map_or_else(|| safe.clone(), |rest| format!("{rest}{{{{ '{{' | safe }}}}"))
}

pub fn evaluate(expression: &str, variables: &Variables) -> Result<Value, String> {
    run(expression, variables, |value| to_json(expression, value))
}

pub fn holds(expression: &str, variables: &Variables) -> Result<bool, String> {
    run(expression, variables, |value| Ok(value.is_true()))
}

/// Whether `part` is in `text` as whole words, whatever their case and spacing.
pub fn has_words(text: &str, part: &str) -> bool {
    let fold = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let (text, part) = (fold(text), fold(part));
    let word = char::is_alphanumeric;
    text.char_indices().filter(|(at, _)| text[*at..].starts_with(&part)).any(|(at, _)| {
        !(part.starts_with(word) && text[..at].ends_with(word)
            || part.ends_with(word) && text[at + part.len()..].starts_with(word))
    })
}

pub(crate) fn as_money(value: &Value) -> Option<String> {
    filters::money(&minijinja::Value::from_serialize(value)).ok()
}

/// Like [`render`], but a text that is just one slot keeps its value's type.
pub fn fill(text: &str, variables: &Variables) -> Result<Value, String> {
    match pieces(text)?[..] {
        [Piece::Slot(source)] => evaluate(source, variables),
        _ => render(text, variables, Escape::None).map(Value::String),
    }
}

pub(crate) fn names_in_text(text: &str) -> Result<BTreeSet<String>, String> {
    let mut names = BTreeSet::new();
    for piece in pieces(text)? {
        if let Piece::Slot(source) = piece {
            names.extend(names_in_expression(source)?);
        }
    }
    Ok(names)
}

pub fn names_in_expression(source: &str) -> Result<BTreeSet<String>, String> {
    guarded(source, || compile(source)).map(|_| names(source))
}

/// The text with `filler` for each slot, to check what surrounds them.
pub(crate) fn without_slots(text: &str, filler: &str) -> Result<String, String> {
    let piece = |piece| if let Piece::Text(text) = piece { text } else { filler };
    Ok(pieces(text)?.into_iter().map(piece).collect())
}

/// How a slot shows a text, a number or a truth value.
pub fn plain(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) if number.is_f64() => number.as_f64().map(|float| float.to_string()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

const TOO_LARGE: &str = "it gives more than 1 MB";
const URL_ESCAPES: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::empty();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    filters::add_to(&mut environment);
    environment
});

fn compile(source: &str) -> Result<Expression<'static, 'static>, String> {
    syntax::check(source)?;
    let example = "write one expression, such as `name`, `price | money` or `'Dear ' ~ name`";
    let compiled = ENVIRONMENT.compile_expression_owned(source.to_owned());
    compiled.map_err(|error| format!("{}; {example}", explain(source, &error)))
}

/// A slice is not taken until it is read, so `read` is guarded too.
fn run<T>(
    source: &str,
    variables: &Variables,
    read: impl FnOnce(&minijinja::Value) -> Result<T, String>,
) -> Result<T, String> {
    guarded(source, || read(&value_of(source, variables)?))
}

/// MiniJinja panics on some values, as when it slices an empty list backwards.
fn guarded<T>(source: &str, work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let hint = if source.contains(':') { "; to go backwards, use `| reverse`" } else { "" };
        Err(format!("`{source}` cannot be computed for these values{hint}"))
    })
}

fn value_of(source: &str, variables: &Variables) -> Result<minijinja::Value, String> {
    let expression = compile(source)?;
    let uses = syntax::variables(source);
    let names = BTreeSet::from_iter(uses.iter().map(|at| &source[at.clone()]));
    let used =
        BTreeMap::from_iter(names.iter().filter_map(|name| {
            Some((*name, minijinja::Value::from_serialize(variables.get(*name)?)))
        }));
    let each_use = uses.into_iter().filter_map(|at| used.get(&source[at]).cloned());
    if budget::size(each_use) > budget::LARGEST_VALUES {
        return Err(format!("`{source}`: {}", budget::too_much()));
    }
    let failure = match expression.eval(minijinja::Value::from_iter(used)) {
        Ok(value) if !value.is_undefined() => return Ok(value),
        Ok(_) => format!("`{source}` has no value"),
        Err(error) => explain(source, &error),
    };
    let unset = names.iter().find(|name| !variables.contains_key(**name));
    Err(unset.map_or(failure.clone(), |name| format!("{failure}: `{name}` is not set")))
}

fn explain(source: &str, error: &minijinja::Error) -> String {
    let cause = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    format!("`{source}`: {cause}")
}

/// Also bounds what a loop can build up, in size and in depth.
fn to_json(source: &str, value: &minijinja::Value) -> Result<Value, String> {
    if budget::size([value.clone()]) > budget::LARGEST_VALUES {
        return Err(format!("`{source}`: {TOO_LARGE}"));
    }
    let written = serde_json::to_string(value).map_err(|error| format!("`{source}`: {error}"))?;
    if written.len() > MEGABYTE {
        return Err(format!("`{source}`: {TOO_LARGE}"));
    }
    serde_json::from_str(&written).map_err(|error| format!("`{source}`: {}", json::cause(&error)))
}

fn escaped(source: &str, value: &Value, escape: Escape) -> Result<String, String> {
    let text = || {
        plain(value).ok_or_else(|| match value {
            Value::Null => format!("`{source}` has no value"),
            _ => format!("`{source}` is several values; add `| join(', ')` or pick one"),
        })
    };
    Ok(match escape {
        Escape::None => text()?,
        Escape::Regex => regex::escape(&text()?),
        Escape::Url => utf8_percent_encode(&text()?, URL_ESCAPES).to_string(),
        Escape::JavaScript => value.to_string(),
    })
}
