//! Reads a call's arguments by its tool's schema, with errors that a model can act on.

use rmcp::model::{JsonObject, Tool};
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_model::{NodeId, Turn};

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "tool", rename_all = "snake_case")]
pub(crate) enum Request {
    ListTasks { search: Option<String>, site: Option<String>, page: Option<usize> },
    StartAttempt { task: String },
    Act { action: String },
    Observe { find: Option<String> },
    Screenshot,
    ReadText { id: Option<NodeId> },
    ReadTable { id: Option<NodeId> },
    QueryElements { selector: String },
    Answer { answer: String },
    ReportInfeasible { reason: String },
    AbandonAttempt,
}

/// A request, with the arguments that several tools share.
#[derive(Debug, PartialEq, Deserialize)]
pub(crate) struct Call {
    #[serde(flatten)]
    pub request: Request,
    pub attempt: Option<String>,
    pub part: Option<usize>,
    reasoning: Option<String>,
    tokens: Option<u64>,
    cost: Option<f64>,
}

impl Call {
    pub fn turn(&self, action: String) -> Turn {
        Turn { action, reasoning: self.reasoning.clone(), tokens: self.tokens, cost: self.cost }
    }
}

pub(crate) fn read(tool: &Tool, given: JsonObject) -> Result<Call, String> {
    let (name, schema) = (&tool.name, &tool.input_schema);
    let mut checked = JsonObject::new();
    for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let Some(form) = schema["properties"].get(&key) else {
            let known = schema["properties"].as_object().into_iter().flat_map(JsonObject::keys);
            let known = known.cloned().collect::<Vec<_>>().join(", ");
            return Err(format!("`{name}` has no argument `{key}`. It takes: {known}."));
        };
        let value = fit(value, form).map_err(|wanted| format!("`{key}` must be {wanted}."))?;
        checked.insert(key, value);
    }
    let mut required = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
    if let Some(key) = required.find(|key| !checked.contains_key(*key)) {
        return Err(format!("`{name}` needs the argument `{key}`."));
    }
    checked.insert("tool".into(), json!(name));
    serde_json::from_value(checked.into()).map_err(|error| format!("`{name}`: {error}."))
}

/// Models quote numbers, and send an official task's id or a JSON response unquoted.
fn fit(value: Value, form: &Value) -> Result<Value, String> {
    if form["type"] == "string" {
        return Ok(if value.is_string() { value } else { value.to_string().into() });
    }
    let number = match &value {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    let least = form["minimum"].as_f64().unwrap_or_default();
    let number = number.filter(|number: &f64| number.is_finite() && *number >= least);
    if form["type"] == "number" {
        return number.map(Value::from).ok_or(format!("a number, at least {least}"));
    }
    let whole = number.filter(|number| number.fract() == 0.0 && *number <= f64::from(u32::MAX));
    whole.map(|whole| (whole as u64).into()).ok_or(format!("a whole number, at least {least}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools;

    fn call(name: &str, given: Value) -> Result<Call, String> {
        let tool = tools::all(true).into_iter().find(|tool| tool.name == name).unwrap();
        read(&tool, given.as_object().unwrap().clone())
    }

    #[test]
    fn every_argument_in_a_schema_reaches_the_call() {
        for tool in tools::all(true) {
            let keys = tool.input_schema["properties"].as_object().unwrap().keys();
            let given: JsonObject =
                keys.zip(7001..).map(|(key, mark)| (key.clone(), json!(mark))).collect();
            let read = format!("{:?}", read(&tool, given.clone()).unwrap());
            for (key, mark) in given {
                assert!(read.contains(&mark.to_string()), "`{key}` is lost in {read}");
            }
        }
    }

    #[test]
    fn what_a_model_plainly_meant_is_taken() {
        let request = |name, given| call(name, given).unwrap().request;
        assert_eq!(
            request("read_text", json!({ "id": " 12" })),
            Request::ReadText { id: Some(12) }
        );
        assert_eq!(request("read_text", json!({ "id": null })), Request::ReadText { id: None });
        assert_eq!(
            request("answer", json!({ "answer": { "status": "SUCCESS" } })),
            Request::Answer { answer: r#"{"status":"SUCCESS"}"#.into() }
        );
    }

    #[test]
    fn a_refusal_names_the_argument() {
        for (name, given, refusal) in [
            ("act", json!({}), "`act` needs the argument `action`."),
            (
                "screenshot",
                json!({ "x": 1 }),
                "`screenshot` has no argument `x`. It takes: attempt.",
            ),
            ("observe", json!({ "part": 0 }), "`part` must be a whole number, at least 1."),
            ("read_text", json!({ "id": 1.5 }), "`id` must be a whole number, at least 0."),
            ("read_text", json!({ "id": 1e12 }), "`id` must be a whole number, at least 0."),
            ("act", json!({ "action": "", "cost": "inf" }), "`cost` must be a number, at least 0."),
        ] {
            assert_eq!(call(name, given).unwrap_err(), refusal);
        }
    }
}
