//! What the autocomplete widget is answered with.

use axum::Json;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use crate::Reply;

pub struct Suggestion(Value);

impl Suggestion {
    /// `value` goes into the field when this is picked.
    pub fn new(value: impl AsRef<str>) -> Self {
        Self(json!({ "value": value.as_ref() }))
    }

    /// Shown in place of the value.
    pub fn label(self, label: impl AsRef<str>) -> Self {
        self.with("label", label.as_ref())
    }

    /// Shown after the label, in a lighter colour.
    pub fn detail(self, detail: impl AsRef<str>) -> Self {
        self.with("detail", detail.as_ref())
    }

    /// Where picking it goes.
    pub fn url(self, url: impl AsRef<str>) -> Self {
        self.with("url", url.as_ref())
    }

    fn with(mut self, key: &str, text: &str) -> Self {
        self.0[key] = text.into();
        self
    }
}

pub fn suggestions(offered: impl IntoIterator<Item = Suggestion>) -> Reply {
    Ok(Json(Value::from_iter(offered.into_iter().map(|it| it.0))).into_response())
}
