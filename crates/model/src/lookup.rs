//! Reading a page through its DOM. A lookup changes nothing, so it is not a step.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::NodeId;

#[async_trait]
pub trait PageReader: Send + Sync {
    /// `Err` is a sentence for the agent.
    async fn look_up(&self, lookup: &Lookup) -> Result<Found, String>;
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "read", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Lookup {
    /// The shown elements that match a CSS selector, in open shadow roots and frames too.
    Query { selector: String },
    /// An element's text as a person would read it, or else the page's.
    Text { id: Option<NodeId> },
    /// The table that is, holds or lies in this element, or else the page's largest.
    Table { id: Option<NodeId> },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(as = LookedUp)]
#[non_exhaustive]
pub enum Found {
    /// `total` counts those past the limit too.
    Elements {
        elements: Vec<FoundElement>,
        total: u32,
    },
    Text {
        text: String,
        truncated: bool,
    },
    /// Every row has a cell for each column: one that spans several is repeated.
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
        truncated: bool,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FoundElement {
    /// The same as in the tree, and actions take it.
    pub id: NodeId,
    pub tag: String,
    pub text: String,
    /// Those that tell what it is or leads to, such as `href`, `name`, `type` and `value`.
    pub attributes: Vec<(String, String)>,
}
