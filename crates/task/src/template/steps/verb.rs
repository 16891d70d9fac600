//! Which of a step's keys is its verb.

use crate::did_you_mean;
use crate::fields::Field;

const VERBS: [&str; 24] = [
    "click",
    "hover",
    "check",
    "uncheck",
    "fill",
    "type",
    "select",
    "upload",
    "press",
    "goto",
    "browser",
    "tab",
    "dialog",
    "wait",
    "read",
    "set",
    "if",
    "while",
    "for",
    "pages",
    "break",
    "expect",
    "answer",
    "impossible",
];

/// It is found wherever it stands, since tools may reorder a table's keys.
pub(super) fn of(step: &Field) -> Option<&'static str> {
    let Some(keys) = step.value.as_object() else {
        return step.must_be("a step, such as `{ click = \"link\", name = \"Cart\" }`");
    };
    match Vec::from_iter(VERBS.into_iter().filter(|verb| keys.contains_key(*verb)))[..] {
        [verb] => Some(verb),
        [one, other, ..] => {
            let message = format!("has both `{one}` and `{other}`");
            step.refuse_with(&message, "give each verb a step of its own")
        }
        [] => {
            // Short keys such as `in` and `of` are near to `if` by chance.
            let mut written = keys.keys().map(String::as_str);
            let near =
                written.clone().find(|key| key.len() > 2 && did_you_mean(key, VERBS).is_some());
            step.note(step.place().unknown("step", near.or(written.next()).unwrap_or(""), &VERBS))
        }
    }
}
