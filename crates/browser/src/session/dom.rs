//! The active tab's DOM as it is drawn, with the ids of the tree; see `snapshot-dom.js`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_model::{NodeId, Rect};
use utoipa::ToSchema;

use super::{Session, link::Halt};
use crate::BrowserError;

/// An element or a text. Shadow roots are flattened, and a frame's document is its child.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct DomNode {
    /// The root's is 0. A node's descendants are the deeper nodes that follow it.
    pub depth: u16,
    /// The same as in the tree, and actions take it. What is never drawn, such as `head`, has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<NodeId>,
    /// An element's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// A text's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// `value`, `checked` and `selected` tell the present state. A password is bullets.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<(String, String)>,
    /// In CSS pixels from the viewport's corner. Absent if it is not displayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Rect>,
    /// The share of its box that the viewport and the panes around it show.
    #[serde(skip_serializing_if = "is_default")]
    pub visibility: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub clickable: bool,
    /// A click on its middle would land on it, or inside it.
    #[serde(skip_serializing_if = "is_default")]
    pub exposed: bool,
    /// It is a password field.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
}

/// A page has thousands of nodes, and most have little to say.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Session {
    /// Empty if the page cannot answer, as while a dialog is open. A page that broke is found out
    /// by the next step.
    pub async fn dom(&self) -> Vec<DomNode> {
        self.link.catch_up(false).await;
        let nodes = self.link.retry(|tab| self.link.ask(tab, "dom", Value::Null)).await;
        if let Err(Halt::Browser(error @ BrowserError::Script(_))) = &nodes {
            tracing::warn!("the page's DOM could not be read: {error}");
        }
        nodes.unwrap_or_default()
    }
}
