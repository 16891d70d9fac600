//! An observation as an agent gets it: the parts that it asked for.

use axum::{
    http::header,
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use tiltyard_app::{DomNode, Structure};
use tiltyard_model::{AttemptId, Node, NodeId, Observe, Rect, Tab};
use utoipa::ToSchema;

use crate::Api;

/// A reply with an observation in it. `Json` is slow with long text, which it writes in pieces.
pub(super) struct Bulky<T>(pub T);

impl<T: Serialize> IntoResponse for Bulky<T> {
    fn into_response(self) -> Response {
        match serde_json::to_vec(&self.0) {
            Ok(body) => ([(header::CONTENT_TYPE, "application/json")], body).into_response(),
            Err(_) => axum::Json(self.0).into_response(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Part {
    Tree,
    Screenshot,
    Html,
    Nodes,
    DomNodes,
}

impl Part {
    /// The tree alone by default.
    pub fn wanted(parts: Option<&[Self]>) -> (Observe, Structure) {
        let has = |part| parts.unwrap_or(&[Self::Tree]).contains(&part);
        let mut structure = Structure::default();
        (structure.nodes, structure.dom) = (has(Self::Nodes), has(Self::DomNodes));
        let (tree, screenshot, html) = (has(Self::Tree), has(Self::Screenshot), has(Self::Html));
        (Observe { tree, screenshot, html }, structure)
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct Observation {
    url: String,
    tabs: Vec<Tab>,
    /// False if the page was still changing at the deadline.
    settled: bool,
    /// The whole page's accessibility tree, a line a node: `[12] link 'Next page'`.
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<String>,
    /// The viewport, as PNG in Base64.
    #[serde(skip_serializing_if = "Option::is_none")]
    screenshot: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    html: Option<String>,
    /// The tree's lines as records.
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<Vec<TreeNode>>,
    /// Every element and text, in document order.
    #[serde(skip_serializing_if = "Option::is_none")]
    dom_nodes: Option<Vec<DomNode>>,
}

#[derive(Serialize, ToSchema)]
struct TreeNode {
    id: NodeId,
    /// The root's is 0. A node's descendants are the deeper nodes that follow it.
    depth: u16,
    role: String,
    name: String,
    properties: Vec<(String, String)>,
    /// In CSS pixels from the viewport's corner.
    bounds: Option<Rect>,
    in_viewport: bool,
}

impl Observation {
    /// What was asked for is always there, and is empty if the page could not give it.
    pub async fn of(
        api: &Api,
        id: AttemptId,
        seen: &tiltyard_model::Observation,
        wanted: Observe,
    ) -> Self {
        let structure = api.app.agent_structure(id);
        Self {
            url: seen.url.clone(),
            tabs: seen.tabs.clone(),
            settled: seen.settled,
            tree: wanted.tree.then(|| seen.tree.clone().unwrap_or_default()),
            screenshot: wanted
                .screenshot
                .then(|| BASE64_STANDARD.encode(seen.screenshot.as_deref().unwrap_or_default())),
            html: wanted.html.then(|| seen.html.clone().unwrap_or_default()),
            nodes: structure.nodes.then(|| seen.nodes.iter().cloned().map(Into::into).collect()),
            dom_nodes: if structure.dom { Some(api.app.agent_dom(id).await) } else { None },
        }
    }
}

impl From<Node> for TreeNode {
    fn from(Node { id, depth, role, name, properties, bounds, in_viewport }: Node) -> Self {
        Self { id, depth, role, name, properties, bounds, in_viewport }
    }
}
