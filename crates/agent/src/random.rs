//! A baseline that acts without reading the task.

use async_trait::async_trait;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tiltyard_model::{Actor, Node, Observation, Stuck, Turn};

use crate::action::{call, stop};
use crate::tree::{Tree, is_disabled};

const CLICKED: [&str; 6] = ["link", "button", "checkbox", "radio", "tab", "menuitem"];
const TYPED_IN: [&str; 2] = ["textbox", "searchbox"];

pub(crate) struct Random {
    rng: ChaCha8Rng,
    actions_left: u32,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Self { actions_left: rng.random_range(3..=8), rng }
    }

    fn pick(&mut self, nodes: &[Node], roles: &[&str]) -> Option<usize> {
        let usable = |node: &Node| roles.contains(&node.role.as_str()) && !is_disabled(node);
        let found: Vec<_> = (0..nodes.len()).filter(|&at| usable(&nodes[at])).collect();
        found.choose(&mut self.rng).copied()
    }

    fn some_text<'a>(&mut self, nodes: &'a [Node]) -> &'a str {
        self.pick(nodes, &["StaticText", "link", "heading"]).map_or("", |at| &nodes[at].name)
    }

    /// Absent if the page has nothing for the gesture that came up.
    fn gesture(&mut self, nodes: &[Node]) -> Option<String> {
        match self.rng.random_range(0..10u32) {
            0..6 => Some(format!("click [{}]", nodes[self.pick(nodes, &CLICKED)?].id)),
            6..8 => {
                let id = nodes[self.pick(nodes, &TYPED_IN)?].id;
                let word = self.some_text(nodes).split_whitespace().next()?;
                Some(format!("type [{id}] [{word}] [1]"))
            }
            8 => {
                let select = self.pick(nodes, &["combobox"])?;
                let inside = &nodes[select..Tree::new(nodes).end(select)];
                let option = &inside[self.pick(inside, &["option"])?];
                Some(call(
                    "select_option",
                    &[json!(nodes[select].id.to_string()), json!([option.name])],
                ))
            }
            _ => None,
        }
    }
}

#[async_trait]
impl Actor for Random {
    async fn next(&mut self, observation: &Observation, _: Option<&str>) -> Result<Turn, Stuck> {
        let nodes = &observation.nodes;
        if self.actions_left == 0 {
            return Ok(Turn::of(stop(self.some_text(nodes))));
        }
        self.actions_left -= 1;
        Ok(Turn::of(self.gesture(nodes).unwrap_or_else(|| {
            format!("scroll [{}]", if self.rng.random_ratio(2, 3) { "down" } else { "up" })
        })))
    }
}
