//! The keys of `post_data` and `response_content`, which select values from a body.

use serde_json::Value;
use serde_json_path::JsonPath;

use crate::context::Context;
use crate::pattern::{Reach, is_pattern};
use crate::{compiled, python};

/// The parser recurses, and takes time that doubles with each nested filter.
const MOST_PARENTHESES: usize = 6;
const LONGEST_PATH: usize = 500;

pub(crate) struct Selector {
    pub key: String,
    way: Way,
}

enum Way {
    Key,
    Pattern(String),
    Path(JsonPath),
}

impl Selector {
    pub fn read(key: String) -> Result<Self, String> {
        let pattern = key.strip_prefix("$.").unwrap_or(&key);
        let way = if is_pattern(pattern) {
            Way::Pattern(pattern.to_owned())
        } else if key.starts_with('$') {
            Way::Path(path(&key).map_err(|cause| format!("`{key}` is no JSONPath: {cause}"))?)
        } else {
            Way::Key
        };
        Ok(Self { key, way })
    }

    /// Absent if a plain key is. Patterns and paths that find nothing give null.
    pub fn select(&self, body: &Value, context: &Context) -> Option<Value> {
        let (mut found, is_list): (Vec<Value>, _) = match &self.way {
            Way::Key => return body.get(&self.key).cloned(),
            Way::Pattern(pattern) => {
                let is_it = |key: &str| context.patterns.run(pattern, Reach::Start, key).is_same();
                let fields = body.as_object()?.iter().filter(|(key, _)| is_it(key));
                (fields.map(|(_, value)| value.clone()).collect(), false)
            }
            Way::Path(path) => {
                let find = |body: &Value| path.query(body).into_iter().cloned().collect::<Vec<_>>();
                let found = Some(find(body)).filter(|found| !found.is_empty());
                (found.unwrap_or_else(|| find(&unpacked(body))), self.key.contains("?("))
            }
        };
        Some(match found.len() {
            0 => Value::Null,
            1 if !is_list => found.remove(0),
            _ => found.into(),
        })
    }
}

fn path(key: &str) -> Result<JsonPath, String> {
    if key.len() > LONGEST_PATH || key.matches(['(', '?']).count() > MOST_PARENTHESES {
        return Err("it is too long or too deeply nested".into());
    }
    // In upstream's filters, a whole number also equals its text.
    let comparison = compiled!(r"(@\.\w+) *== *([0-9]+)\)");
    let widened = comparison.replace_all(key, "$1 == $2 || $1 == '$2')");
    JsonPath::parse(&widened).map_err(|cause| cause.to_string())
}

/// With the JSON in an object's strings parsed.
fn unpacked(value: &Value) -> Value {
    let field = |value: &Value| match value {
        Value::String(text) => python::json(text).unwrap_or_else(|| value.clone()),
        other => unpacked(other),
    };
    match value {
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), field(it))).collect(),
        Value::Array(items) => items.iter().map(unpacked).collect(),
        other => other.clone(),
    }
}
