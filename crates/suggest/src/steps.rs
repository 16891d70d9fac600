//! What an author did in the browser, as the steps of a solution.

pub(crate) mod aim;
pub(crate) mod context;
mod meaning;
mod names;
pub(crate) mod outline;
mod reader;
mod recording;
pub(crate) mod written;

use serde_json::Value;
use tiltyard_model::{Node, NodeId};

pub(crate) use self::written::retargeted;
use self::{aim::aim, outline::Outline};
pub use self::{
    meaning::Meaning,
    recording::{Gap, Recording},
};
use crate::{Addition, Backdrop, Offer, backdrop::Entry};

pub fn steps_of(template: &Value) -> &[Value] {
    template["solution"]["steps"].as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn ends_the_attempt(step: &Value) -> bool {
    step.get("answer").is_some() || step.get("impossible").is_some()
}

/// To aim one of the solution's steps at a picked node. `Err` is a sentence for the author.
pub fn target_offer(
    (index, step): (usize, &Value),
    (nodes, picked): (&[Node], Option<NodeId>),
    backdrop: &Backdrop,
) -> Result<Offer, String> {
    let number = index + 1;
    let (node, selector) = picked
        .and_then(|id| aim(id, &[nodes], backdrop).zip(Outline::new(nodes).position(id)))
        .map(|(selector, at)| (&nodes[at], written::table(&selector)))
        .ok_or("This has no role or name that a step could find it by. Pick a link, a button, a field or a text.")?;
    let selector = backdrop.finished(Entry::Step, selector);
    retargeted(step, &selector).ok_or(format!("Step {number} acts on no element."))?;
    Ok(Offer {
        name: "target",
        words: format!("Aim step {number} at {}", written::in_words(&node.role, &node.name)),
        detail: None,
        recommended: true,
        addition: Addition::Target { step: index, selector },
    })
}
