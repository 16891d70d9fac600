//! One edit of what a check expects. What it reads cannot change, since the evidence is saved.

use serde::Serialize;
use serde_json::{Value, json};
use tiltyard_model::{Check, Expect};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Change {
    /// Counted from 1. If absent, every check that the change fits.
    pub check: Option<usize>,
    /// A JSON pointer into a Verified evaluator's definition, or into another check's `expect`.
    pub at: String,
    pub old: Option<Value>,
    /// Absent to remove the value.
    pub new: Option<Value>,
}

impl Change {
    /// Whether it fitted any check.
    pub fn apply(&self, checks: &mut [Check]) -> bool {
        let mut fitted = false;
        for (number, check) in (1..).zip(checks) {
            if self.check.is_none_or(|only| only == number)
                && let Some(expect) = self.changed(&check.expect)
            {
                (check.expect, fitted) = (expect, true);
            }
        }
        fitted
    }

    fn changed(&self, expect: &Expect) -> Option<Expect> {
        let mut whole = json!(expect);
        let root = if matches!(expect, Expect::Verified(_)) { "/verified/definition" } else { "" };
        let at = format!("{root}{}", self.at);
        match (&self.old, &self.new) {
            (Some(Value::String(old)), Some(Value::String(new))) => {
                replace_in_texts(whole.pointer_mut(&at)?, old, new).then_some(())?;
            }
            (Some(old), _) if whole.pointer(&at) != Some(old) => return None,
            (_, new) => set(&mut whole, &at, new.clone())?,
        }
        serde_json::from_value(whole).ok()
    }
}

fn replace_in_texts(value: &mut Value, old: &str, new: &str) -> bool {
    let parts: Vec<_> = match value {
        Value::String(text) if text.contains(old) => {
            *text = text.replace(old, new);
            return true;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => return false,
    };
    parts.into_iter().map(|part| replace_in_texts(part, old, new)).filter(|did| *did).count() > 0
}

/// An object gains the key if it lacks it.
fn set(whole: &mut Value, at: &str, new: Option<Value>) -> Option<()> {
    let (parent, key) = at.rsplit_once('/')?;
    let key = key.replace("~1", "/").replace("~0", "~");
    match (whole.pointer_mut(parent)?, new) {
        (Value::Object(fields), Some(new)) => drop(fields.insert(key, new)),
        (Value::Object(fields), None) => drop(fields.shift_remove(&key)?),
        (Value::Array(items), new) => {
            let index = key.parse::<usize>().ok().filter(|index| *index < items.len())?;
            items.splice(index..=index, new);
        }
        _ => return None,
    }
    Some(())
}
