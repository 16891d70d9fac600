//! What an author's session has beyond a person's: the tree at each act, picking and the selection.

use std::{collections::VecDeque, sync::Arc};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tiltyard_model::{Node, NodeId, Observation};
use tokio::sync::watch;

use super::{
    ActionError, Session, Target,
    link::{Halt, Link},
};
use crate::Action;

/// Scenes wait here only until their step is stored.
const MOST_SCENES: usize = 32;

/// One of an author's steps, with the pages around it.
#[derive(Debug, Clone)]
pub struct Deed {
    /// It holds a password as it was typed if the target is secret.
    pub action: Action,
    pub target: Option<Target>,
    pub error: Option<String>,
    /// As it was last observed, which may be some time before.
    pub before: Arc<Observation>,
    /// The top frame's tree at the very moment.
    pub scene: Option<Vec<Node>>,
    pub after: Arc<Observation>,
}

/// A line or a cell of a selection.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PassageLine {
    pub text: String,
    /// The innermost nodes that show its parts.
    pub nodes: Vec<NodeId>,
}

/// An element that was clicked while picking; see `pick.js`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Picked {
    /// What a click there would act on.
    pub node: Option<NodeId>,
    pub sort: PickedSort,
    /// It is a password field, and its value is left out.
    pub secret: bool,
    /// It is a field that differs from what the page came with.
    pub unsaved: bool,
    /// JavaScript that gives `value`, or if not `whole` a text that holds it.
    pub locator: Option<String>,
    pub whole: bool,
    pub value: String,
    pub lines: Vec<PassageLine>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PickedSort {
    Text,
    Value,
    /// Checked or pressed, as `true` or `false`.
    State,
}

#[derive(Default)]
pub(super) struct Studio {
    scenes: Mutex<VecDeque<(NodeId, Vec<Node>)>>,
    pub picking: watch::Sender<bool>,
    pub picked: watch::Sender<Option<Picked>>,
}

impl Studio {
    pub fn keep_scene(&self, target: NodeId, scene: Vec<Node>) {
        let mut scenes = self.scenes.lock();
        if scenes.len() == MOST_SCENES {
            scenes.pop_front();
        }
        scenes.push_back((target, scene));
    }
}

impl Link {
    /// Escape or a new page has ended it in one document, and the others must follow.
    pub(super) fn end_picking(self: &Arc<Self>) {
        if self.studio.picking.send_if_modified(std::mem::take) {
            let link = self.clone();
            tokio::spawn(async move { link.tell_pages("pick", Value::Null).await });
        }
    }
}

impl Session {
    /// The tree at the next recorded step on this element. It is given once.
    pub fn take_scene(&self, target: NodeId) -> Option<Vec<Node>> {
        let mut scenes = self.link.studio.scenes.lock();
        let at = scenes.iter().position(|(id, _)| *id == target)?;
        scenes.drain(..=at).next_back().map(|(_, scene)| scene)
    }

    /// Picking begins with the task's intent, whose words its locators prefer, and ends with none.
    pub async fn set_picking(&self, intent: Option<&str>) {
        self.flush_recording().await;
        self.link.tell_pages("pick", intent.into()).await;
        self.link.studio.picking.send_replace(intent.is_some());
    }

    pub fn picking(&self) -> watch::Receiver<bool> {
        self.link.studio.picking.subscribe()
    }

    /// It changes with each pick.
    pub fn picked(&self) -> watch::Receiver<Option<Picked>> {
        self.link.studio.picked.subscribe()
    }

    /// What is selected in the active tab. `Err` is a sentence for the author.
    pub async fn selection(&self) -> Result<Vec<PassageLine>, String> {
        let asked = self.link.retry(|tab| self.link.ask(tab, "selection", Value::Null)).await;
        asked.map_err(|halt| match halt {
            Halt::Failed(error) => error.to_string(),
            Halt::Dialog => ActionError::DialogOpen.to_string(),
            Halt::Loading => "the page is still loading".to_owned(),
            Halt::Browser(error) => error.to_string(),
        })
    }
}
