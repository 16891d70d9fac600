//! An entry of a task's `eval`, parsed.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::network::Selector;
use crate::schema::Schema;
use crate::url::UrlRules;

const TASK_TYPES: [&str; 3] = ["RETRIEVE", "MUTATE", "NAVIGATE"];
pub(crate) const STATUSES: [&str; 6] = [
    "SUCCESS",
    "NOT_FOUND_ERROR",
    "ACTION_NOT_ALLOWED_ERROR",
    "PERMISSION_DENIED_ERROR",
    "DATA_VALIDATION_ERROR",
    "UNKNOWN_ERROR",
];

pub(crate) enum Definition {
    Response(ResponseCheck),
    Network(Box<NetworkCheck>),
}

pub(crate) struct ResponseCheck {
    /// In capitals, as is the status.
    pub task_type: String,
    pub status: String,
    /// Empty if no data is expected.
    pub data: Vec<Value>,
    pub names_data: bool,
    pub schema: Schema,
    pub ordered: bool,
}

pub(crate) struct NetworkCheck {
    pub url: Value,
    pub method: String,
    pub status: i32,
    pub query: Option<BTreeMap<String, Vec<String>>>,
    pub headers: Map<String, Value>,
    pub post_data: Vec<(Selector, Value)>,
    pub response_content: Vec<(Selector, Value)>,
    pub response_cookies: Map<String, Value>,
    pub last_only: bool,
    pub should_not_exist: bool,
    pub url_rules: UrlRules,
    pub post_data_schema: Schema,
    pub ignored_post_data: Vec<String>,
}

impl Definition {
    pub fn read(entry: &Map<String, Value>) -> Result<Self, String> {
        let mut entry = Fields { left: entry.clone(), prefix: "" };
        let name: String = entry.required("evaluator")?;
        let mut expected = Fields { left: entry.required("expected")?, prefix: "expected." };
        let definition = match name.as_str() {
            "AgentResponseEvaluator" => Self::Response(response(&mut entry, &mut expected)?),
            "NetworkEventEvaluator" => Self::Network(network(&mut entry, &mut expected)?.into()),
            _ => {
                return Err(format!(
                    "unknown evaluator `{name}`; use `AgentResponseEvaluator` or `NetworkEventEvaluator`"
                ));
            }
        };
        let unknown: Vec<_> = entry.unknown().chain(expected.unknown()).collect();
        match unknown.len() {
            0 => Ok(definition),
            1 => Err(format!("unknown key {}", unknown[0])),
            _ => Err(format!("unknown keys {}", unknown.join(", "))),
        }
    }
}

impl ResponseCheck {
    pub fn retrieves(&self) -> bool {
        self.task_type == "RETRIEVE"
    }
}

fn response(entry: &mut Fields, expected: &mut Fields) -> Result<ResponseCheck, String> {
    let is_old = expected.has("performed_operation") && !expected.has("task_type");
    let type_key = if is_old { "performed_operation" } else { "task_type" };
    expected.optional::<String>("error_details")?;
    Ok(ResponseCheck {
        task_type: expected.one_of(type_key, &TASK_TYPES)?,
        status: expected.one_of("status", &STATUSES)?,
        names_data: expected.has("retrieved_data"),
        data: expected.or_empty("retrieved_data")?,
        schema: entry.schema("results_schema")?.ok_or("`results_schema` is missing")?,
        ordered: entry.or_empty("ordered")?,
    })
}

fn network(entry: &mut Fields, expected: &mut Fields) -> Result<NetworkCheck, String> {
    let url: Value = expected.required("url")?;
    let urls = url.as_array().map_or(std::slice::from_ref(&url), Vec::as_slice);
    if urls.is_empty() || !urls.iter().all(|url| url.as_str().is_some_and(|url| !url.is_empty())) {
        return Err("`expected.url` must be a URL, a pattern or a list of them".into());
    }
    Ok(NetworkCheck {
        url,
        method: expected.optional("http_method")?.unwrap_or_else(|| "GET".into()),
        status: expected.optional("response_status")?.unwrap_or(200),
        query: expected.optional("query_params")?,
        headers: expected.or_empty("headers")?,
        post_data: expected.selections("post_data")?,
        response_content: expected.selections("response_content")?,
        response_cookies: expected.or_empty("response_cookies")?,
        last_only: entry.optional("last_event_only")?.unwrap_or(true),
        should_not_exist: entry.or_empty("should_not_exist")?,
        url_rules: UrlRules {
            ignored: entry.or_empty("ignored_query_params")?,
            ignored_patterns: entry.or_empty("ignored_query_params_patterns")?,
            decodes_base64: entry.or_empty("decode_base64_query")?,
            schema: entry.schema("query_params_schema")?,
        },
        post_data_schema: entry.schema("post_data_schema")?.unwrap_or(Schema::Object(vec![])),
        ignored_post_data: entry.or_empty("ignored_post_data_params_patterns")?,
    })
}

/// An object whose keys are taken out as they are read, so that the unknown ones are left.
struct Fields {
    left: Map<String, Value>,
    prefix: &'static str,
}

impl Fields {
    fn has(&self, key: &str) -> bool {
        self.left.contains_key(key)
    }

    fn named(&self, key: &str) -> String {
        format!("`{}{key}`", self.prefix)
    }

    fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>, String> {
        serde_json::from_value(self.left.shift_remove(key).unwrap_or_default())
            .map_err(|cause| format!("{}: {cause}", self.named(key)))
    }

    fn or_empty<T: DeserializeOwned + Default>(&mut self, key: &str) -> Result<T, String> {
        self.optional(key).map(Option::unwrap_or_default)
    }

    fn required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T, String> {
        self.optional(key)?.ok_or_else(|| format!("{} is missing", self.named(key)))
    }

    fn one_of(&mut self, key: &str, names: &[&str]) -> Result<String, String> {
        let name = self.required::<String>(key)?.to_uppercase();
        if names.contains(&name.as_str()) {
            return Ok(name);
        }
        Err(format!("{} is `{name}`, which is not one of {}", self.named(key), names.join(", ")))
    }

    fn schema(&mut self, key: &str) -> Result<Option<Schema>, String> {
        let schema = self.optional(key)?.as_ref().map(Schema::read).transpose();
        schema.map_err(|cause| format!("{}: {cause}", self.named(key)))
    }

    fn selections(&mut self, key: &str) -> Result<Vec<(Selector, Value)>, String> {
        let fields: Map<String, Value> = self.or_empty(key)?;
        let read = fields.into_iter().map(|(name, value)| Ok((Selector::read(name)?, value)));
        let read: Result<_, String> = read.collect();
        read.map_err(|cause| format!("{}: {cause}", self.named(key)))
    }

    fn unknown(&self) -> impl Iterator<Item = String> {
        self.left.keys().map(|key| self.named(key))
    }
}
