//! One change to a template, as the pages send it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;
use utoipa::ToSchema;

/// Values are in the template's own form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[ts(rename = "DraftEdit")]
#[schema(as = DraftEdit)]
pub enum Edit {
    Set {
        path: Vec<PathPart>,
        #[ts(type = "unknown")]
        value: Value,
    },
    Remove {
        path: Vec<PathPart>,
    },
    /// Makes the list if it is absent.
    Push {
        path: Vec<PathPart>,
        #[ts(type = "unknown")]
        value: Value,
    },
    Insert {
        path: Vec<PathPart>,
        index: usize,
        #[ts(type = "unknown")]
        value: Value,
    },
    /// Within its list.
    Move {
        path: Vec<PathPart>,
        to: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(untagged)]
pub enum PathPart {
    Index(usize),
    Key(String),
}

impl From<&str> for PathPart {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for PathPart {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A path from keys and indexes: `path!["check", 0, "label"]`.
#[macro_export]
macro_rules! path {
    ($($part:expr),* $(,)?) => { vec![$($crate::PathPart::from($part)),*] };
}
