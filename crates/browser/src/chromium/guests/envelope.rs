//! One DevTools message. Its contents stay as they were written unless they must be read, since a
//! whole DOM is nested more deeply than a JSON parser goes.

use serde::{Deserialize, Serialize};
use serde_json::{
    Value,
    value::{RawValue, to_raw_value},
};

use crate::json;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Envelope {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<i64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub params: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Box<RawValue>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

impl Envelope {
    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("it holds only JSON")
    }
}

/// Null if it is absent.
pub fn read(part: &Option<Box<RawValue>>) -> Value {
    part.as_ref().and_then(|raw| json::parse(raw.get().as_bytes()).ok()).unwrap_or_default()
}

pub fn write(value: &Value) -> Option<Box<RawValue>> {
    to_raw_value(value).ok()
}
