//! What an actor sees of the browser.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observation {
    pub url: String,
    pub tabs: Vec<Tab>,
    /// False if the page was still changing at the deadline.
    pub settled: bool,
    /// The accessibility tree in document order; empty unless the tree was asked for.
    pub nodes: Vec<Node>,
    /// `nodes` in WebArena's text form.
    pub tree: Option<String>,
    /// The viewport, as PNG.
    pub screenshot: Option<Vec<u8>>,
    pub html: Option<String>,
}

/// The parts of an observation that cost something to make.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Observe {
    pub tree: bool,
    pub screenshot: bool,
    pub html: bool,
}

impl Observe {
    pub const TREE: Self = Self { tree: true, screenshot: false, html: false };
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct Tab {
    pub title: String,
    pub url: String,
    pub active: bool,
}

/// It stays with its element for the page's life.
pub type NodeId = u32;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub id: NodeId,
    /// The root's is 0. A node's descendants are the deeper nodes that follow it.
    pub depth: u16,
    pub role: String,
    pub name: String,
    /// Such as `("value", "mugs")`, `("checked", "true")` or `("disabled", "True")`.
    pub properties: Vec<(String, String)>,
    /// In CSS pixels from the viewport's corner.
    pub bounds: Option<Rect>,
    pub in_viewport: bool,
}

impl Node {
    pub fn property(&self, key: &str) -> Option<&str> {
        let found = self.properties.iter().find(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// In CSS pixels, the same for people and agents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 720 }
    }
}
