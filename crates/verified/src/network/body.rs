//! Request and response bodies, as maps.

use serde_json::{Map, Value};
use tiltyard_model::TraceBody;

use crate::{compiled, python};

/// A parsed body that is not empty.
pub(crate) struct Body {
    /// Always an object.
    pub value: Value,
    /// Every field of a form in order, repeated names included.
    pub form: Vec<(String, String)>,
}

impl Body {
    pub fn read(body: &TraceBody) -> Option<Self> {
        let TraceBody { mime_type, text, .. } = body;
        let entry = |(key, value): &(String, String)| (key.clone(), Value::from(value.as_str()));
        let (mut fields, mut form) = (Map::new(), Vec::new());
        if mime_type.contains("application/x-www-form-urlencoded") {
            form = form_urlencoded::parse(text.as_bytes()).into_owned().collect();
            for (key, value) in form.iter().map(entry) {
                fields.entry(key).or_insert(value);
            }
        } else if mime_type.contains("application/json") {
            let Value::Object(object) = python::json(text)? else { return None };
            fields = object;
        } else if mime_type.contains("multipart/form-data") {
            let boundary = compiled!(r"boundary=([^;\s]+)").captures(mime_type)?;
            form = text.split(&format!("--{}", &boundary[1])).filter_map(part).collect();
            fields = form.iter().map(entry).collect();
        }
        (!fields.is_empty()).then(|| Self { value: fields.into(), form })
    }
}

/// Trimming takes the blank line from an empty field, which then vanishes.
fn part(part: &str) -> Option<(String, String)> {
    let part = part.trim();
    let (head, value) = part.split_once("\r\n\r\n").or_else(|| part.split_once("\n\n"))?;
    let name =
        compiled!(r#"(?m)^(?i:content-disposition):[^\r]*?name="([^"]+)""#).captures(head)?;
    Some((name[1].to_owned(), value.to_owned()))
}
