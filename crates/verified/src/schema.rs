//! The schemas that give values their types.

use serde_json::Value;

use crate::value::Kind;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Schema {
    /// No data is expected.
    Null,
    Scalar(Kind),
    Array(Box<Schema>),
    Object(Vec<(String, Schema)>),
}

pub(crate) const STRING: &Schema = &Schema::Scalar(Kind::String);

impl Schema {
    pub fn read(node: &Value) -> Result<Self, String> {
        let node = node.as_object().ok_or("a schema must be an object")?;
        let name = |key| match node.get(key) {
            None => Ok(None),
            Some(name) => name.as_str().map(Some).ok_or(format!("`{key}` must be a string")),
        };
        Ok(match (name("type")?, name("format")?) {
            (Some("array"), _) => {
                Self::Array(Box::new(node.get("items").map_or(Ok(STRING.clone()), Self::read)?))
            }
            (Some("object"), _) => {
                let listed = node.get("properties");
                let listed =
                    listed.map(|it| it.as_object().ok_or("`properties` must be an object"));
                let read = |(key, node): (&String, _)| match Self::read(node) {
                    Ok(schema) => Ok((key.clone(), schema)),
                    Err(cause) => Err(format!("`{key}`: {cause}")),
                };
                let listed = listed.transpose()?.into_iter().flatten();
                Self::Object(listed.map(read).collect::<Result<_, _>>()?)
            }
            (Some("null"), None) => Self::Null,
            (name, format) => Self::Scalar(Kind::named(format.or(name).unwrap_or("string"))?),
        })
    }

    /// Absent if the schema does not list the key.
    pub fn property(&self, key: &str) -> Option<&Self> {
        let Self::Object(listed) = self else { return None };
        listed.iter().find(|(name, _)| name == key).map(|(_, schema)| schema)
    }

    /// The type of the value, or of its items.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Scalar(kind) => Some(*kind),
            Self::Array(items) => items.kind(),
            Self::Null | Self::Object(_) => None,
        }
    }
}
