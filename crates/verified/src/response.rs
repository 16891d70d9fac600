//! The agent's response under the official rules.

use serde_json::{Map, Value, json};

use crate::context::Context;
use crate::definition::ResponseCheck;
use crate::fold::fold;
use crate::outcome::{Outcome, contrast, shortened, shown};
use crate::schema::{STRING, Schema};
use crate::structure::{Expected, Layout, normalized};
use crate::{Seen, compiled, python};

const LONGEST_RESPONSE_BYTES: usize = 4 << 20;
pub(crate) const DATA: &str = "retrieved_data";

pub(crate) fn evaluate(
    check: &ResponseCheck,
    text: &str,
    context: &Context,
    seen: &mut Seen,
) -> Result<Outcome, String> {
    let expected = expected_data(check, context)?;
    if let Some(refusal) = too_long(text) {
        return Ok(refusal);
    }
    seen.actual = parse(text).unwrap_or_else(|| text.into());
    let Some(response) = seen.actual.as_object().filter(|fields| !fields.is_empty()) else {
        let wanted = "a JSON object with `task_type` and `status`";
        return Ok(Outcome::Differs(contrast("The response", wanted, &shown(&seen.actual))));
    };
    seen.normalized = normalized_response(check, response, context);
    let task_type = response.get("task_type").or(response.get("performed_operation"));
    let mut outcomes = vec![
        label("task_type", &check.task_type, task_type, context)?,
        label("status", &check.status, response.get("status"), context)?,
    ];
    if !check.names_data {
        let line = "The task's reference has no `retrieved_data` key, so every response fails";
        outcomes.push(Outcome::Differs(line.into()));
    } else if check.retrieves() {
        let actual = Value::from(data(response));
        outcomes.push(match expected {
            Some(expected) => expected.compare(&actual, DATA, layout(check), context),
            None if python::is_empty(&actual) => Outcome::Same,
            None if check.schema == Schema::Null => {
                return Err(contrast(DATA, "no data", &shown(&actual)));
            }
            None => Outcome::Differs(contrast(DATA, "no data", &shown(&actual))),
        });
    }
    Ok(Outcome::all(outcomes))
}

pub(crate) fn too_long(text: &str) -> Option<Outcome> {
    let line = || format!("The response is longer than {} MiB", LONGEST_RESPONSE_BYTES >> 20);
    (text.len() > LONGEST_RESPONSE_BYTES).then(|| Outcome::Unknown(line()))
}

/// The JSON in the first fenced block, or else in the whole text.
pub(crate) fn parse(text: &str) -> Option<Value> {
    let fenced = compiled!(r"(?s)```(?:json)?(.*?)```").captures(text).and_then(|it| it.get(1));
    python::json(fenced.map_or(text, |block| block.as_str()).trim())
}

pub(crate) fn expected_data(
    check: &ResponseCheck,
    context: &Context,
) -> Result<Option<Expected>, String> {
    let read = || Expected::read(&check.data.clone().into(), &check.schema, context);
    (!check.data.is_empty()).then(read).transpose()
}

pub(crate) fn layout(check: &ResponseCheck) -> Layout {
    Layout { ordered: check.ordered, extra_keys: false }
}

/// Empty for "no data".
pub(crate) fn data(response: &Map<String, Value>) -> Vec<Value> {
    response.get(DATA).map(listed).unwrap_or_default()
}

pub(crate) fn listed(data: &Value) -> Vec<Value> {
    match data {
        Value::Array(items) => items.clone(),
        _ if python::is_empty(data) => vec![],
        single => vec![single.clone()],
    }
}

fn label(
    key: &str,
    expected: &str,
    actual: Option<&Value>,
    context: &Context,
) -> Result<Outcome, String> {
    match actual {
        Some(Value::String(actual)) if !actual.trim().is_empty() => {
            let expected = Expected::read(&expected.into(), STRING, context)?;
            Ok(expected.compare(&actual.trim().into(), key, Layout::default(), context))
        }
        Some(Value::String(_)) | None => Ok(Outcome::Differs(contrast(key, expected, "nothing"))),
        Some(other) => Err(contrast(key, expected, &format!("{}, which is no text", shown(other)))),
    }
}

fn normalized_response(
    check: &ResponseCheck,
    response: &Map<String, Value>,
    context: &Context,
) -> Value {
    let folded = |key| Some(fold(&shortened(response.get(key)?.as_str()?), context.sites));
    let data = Value::from(data(response));
    let is_read = check.retrieves() && !python::is_empty(&data);
    json!({
        "task_type": folded("task_type").or_else(|| folded("performed_operation")),
        "status": folded("status"),
        DATA: is_read.then(|| normalized(&data, &check.schema, context)),
    })
}
