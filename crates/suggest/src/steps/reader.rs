//! What the pages around a recorded action tell of it.

use tiltyard_browser::{Action, Deed, driver::Point};
use tiltyard_model::{Node, Selector};

use super::aim::aim;
use crate::Backdrop;

const TEXTS: &str = "StaticText heading image cell gridcell rowheader columnheader";

pub(super) struct Reader<'a> {
    pub deed: &'a Deed,
    pub backdrop: &'a Backdrop<'a>,
}

impl Reader<'_> {
    /// The surest first. A hover is told when its menu has opened, which it has not in a replay.
    fn pages(&self) -> Vec<&[Node]> {
        let Deed { before, scene, after, action, target, .. } = self.deed;
        let mut pages: Vec<&[Node]> = scene.iter().map(Vec::as_slice).collect();
        let first = if matches!(action, Action::Hover(_)) { 0 } else { pages.len() };
        pages.insert(first, &before.nodes);
        let id = target.as_ref().map(|target| target.id);
        if !pages.iter().any(|nodes| nodes.iter().any(|node| Some(node.id) == id)) {
            pages.push(&after.nodes);
        }
        pages
    }

    pub(super) fn selector(&self) -> Option<Selector> {
        aim(self.deed.target.as_ref()?.id, &self.pages(), self.backdrop)
    }

    pub(super) fn node(&self) -> Option<&Node> {
        let id = self.deed.target.as_ref()?.id;
        self.pages().into_iter().flatten().find(|node| node.id == id)
    }

    pub(super) fn has_role(&self, roles: &str) -> bool {
        self.deed.target.as_ref().is_some_and(|target| is_among(&target.role, roles))
    }

    pub(super) fn is_on_text(&self) -> bool {
        self.has_role(TEXTS) && self.node().is_none_or(|node| node.property("clickable").is_none())
    }

    pub(super) fn is_on_canvas(&self, Point { x, y }: Point) -> bool {
        let canvases = self.deed.before.nodes.iter().filter(|node| node.role == "Canvas");
        canvases.filter_map(|node| node.bounds).any(|area| {
            (area.x..area.x + area.width).contains(&x)
                && (area.y..area.y + area.height).contains(&y)
        })
    }

    /// But for the focus.
    pub(super) fn is_unchanged(&self) -> bool {
        fn look(node: &Node) -> (&str, &str, Vec<&(String, String)>) {
            let states = node.properties.iter().filter(|(key, _)| key != "focused");
            (&node.role, &node.name, states.collect())
        }
        let Deed { before, scene, after, .. } = self.deed;
        let is_same = |nodes: &Vec<Node>| nodes.iter().map(look).eq(after.nodes.iter().map(look));
        before.tabs == after.tabs && scene.iter().chain([&before.nodes]).any(is_same)
    }
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
