//! Checks that a template takes over from an official task, in their own evaluators' words. They
//! have placeholders such as `__GITLAB__`, and no slots.

use std::collections::BTreeMap;

use serde_json::Value;
use tiltyard_model::{Check, Expect, Source, TaskKind};

use crate::fields::{Field, Reader};
use crate::webarena::Placeholders;
use crate::{Problem, verified, webarena};

/// `key` is `webarena` or `verified`.
pub(super) fn read(key: &str, field: &Field, sites: &[String]) -> Option<Check> {
    if key == "webarena" {
        return webarena::lone_check(field);
    }
    let definition: Value = match serde_json::from_str(&field.filled_text()?) {
        Ok(definition) => definition,
        Err(error) => {
            let hint = "give one entry of a Verified task's `eval`, between `'''` and `'''`";
            return field.refuse_with(&format!("is not JSON: {error}"), hint);
        }
    };
    let reader = Reader::new(field.place(), Default::default());
    match reader.finish(verified::lone_check(&reader.root(&definition), sites)) {
        Ok(check) => Some(check),
        Err(problems) => {
            let message = |inner: &Problem| match &inner.place.field {
                Some(key) => format!("`{key}` {}", inner.message),
                None => inner.message.clone(),
            };
            for inner in &problems.0 {
                let problem = field.place().problem(message(inner));
                field.note::<()>(Problem { hint: inner.hint.clone(), ..problem });
            }
            None
        }
    }
}

/// Verified reads requests by the type of the task, which its response check names.
pub(super) fn share_task_type<'a>(checks: impl Iterator<Item = &'a mut Check>, kind: TaskKind) {
    let checks = Vec::from_iter(checks);
    let named = checks.iter().find_map(|check| match (&check.source, &check.expect) {
        (Source::Answer, Expect::Verified(evaluator)) => Some(evaluator.task_type.clone()),
        _ => None,
    });
    let task_type = named.unwrap_or_else(|| verified::task_type_of(kind).to_owned());
    for check in checks {
        if let Expect::Verified(evaluator) = &mut check.expect {
            evaluator.task_type.clone_from(&task_type);
        }
    }
}

/// Fills in its placeholders. False if it is a check of the template's own sort.
pub(super) fn place(check: &mut Check, addresses: &BTreeMap<String, String>) -> bool {
    use Expect::*;
    match &mut check.expect {
        Verified(evaluator) => verified::place_evaluator(evaluator, &Placeholders::of(addresses)),
        StringMatch(_) | UrlMatch(_) | ExactMatch(_) | MustInclude(_) => {
            Placeholders::of(addresses).fill_all(check)
        }
        Answer(_) | Impossible { .. } | Address(_) | Rows { .. } | Text { .. } => return false,
    }
    true
}
