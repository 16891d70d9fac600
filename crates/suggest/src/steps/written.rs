//! Steps and selectors in a template's own form.

use serde_json::{Map, Value};
use tiltyard_model::Selector;

use crate::backdrop::quoted;

/// Those whose value is a role, with the selector's other keys beside it.
const VERBS_ON_ELEMENTS: [&str; 9] =
    ["click", "hover", "check", "uncheck", "fill", "type", "select", "upload", "read"];
const SELECTOR_KEYS: [&str; 9] =
    ["name", "contains", "matches", "has", "lacks", "in", "after", "before", "nth"];

pub(crate) fn step(verb: &str, selector: &Selector) -> Value {
    let Selector { role, name, contains, matches, has, lacks, within, after, before, nth } =
        selector;
    let text = |text: &Option<String>| text.clone().map(Value::from);
    let inner = |other: &Option<Box<Selector>>| other.as_deref().map(table);
    let values = [
        text(name),
        text(contains),
        text(matches),
        one_or_several(has),
        one_or_several(lacks),
        inner(within),
        inner(after),
        inner(before),
        nth.map(Value::from),
    ];
    let given = SELECTOR_KEYS.into_iter().zip(values).filter_map(|(key, it)| Some((key, it?)));
    Value::from_iter([(verb, role.as_deref().unwrap_or("*").into())].into_iter().chain(given))
}

pub(crate) fn table(selector: &Selector) -> Value {
    step("role", selector)
}

pub(crate) fn one_or_several(texts: &[String]) -> Option<Value> {
    match texts {
        [] => None,
        [only] => Some(only.as_str().into()),
        _ => Some(texts.into()),
    }
}

/// The same step on another element. Absent if it acts on none.
pub(crate) fn retargeted(step: &Value, selector: &Value) -> Option<Value> {
    let mut old = step.as_object()?.clone();
    let holder = ["pages", "expect", "if", "while", "break"]
        .into_iter()
        .find(|key| step[key].is_object())
        .or_else(|| step.get("press").map(|_| "on"));
    if let Some(key) = holder {
        old.insert(key.into(), selector.clone());
        return Some(old.into());
    }
    let verb = VERBS_ON_ELEMENTS.into_iter().find(|verb| old.contains_key(*verb))?;
    old.retain(|key, _| key != verb && !SELECTOR_KEYS.contains(&key.as_str()));
    let renamed = |(key, value): (&String, &Value)| {
        (if key == "role" { verb.to_owned() } else { key.clone() }, value.clone())
    };
    Some(Map::from_iter(selector.as_object()?.iter().map(renamed).chain(old)).into())
}

pub(crate) fn in_words(role: &str, name: &str) -> String {
    let role = if role == "StaticText" { "text" } else { role };
    if name.is_empty() { format!("a {role}") } else { format!("the {role} {}", quoted(name)) }
}
