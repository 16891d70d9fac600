//! Shows an onlooker where an action is about to land. It goes by the latest observation, so the
//! page is neither asked nor touched.

use tiltyard_model::{Node, NodeId, Rect};

use super::{Session, Target, act::subject_of, link::promptly};
use crate::{Action, action::Place, driver::Point};

impl Session {
    /// Highlights the action's places in the window, and gives the element that it is for.
    pub async fn preview(&self, action: &Action) -> Option<Target> {
        let marks = {
            let memory = self.memory.lock();
            let nodes = memory.nodes();
            let subject = likely_subject(action, nodes).map(Place::Node);
            let places = subject.into_iter().chain(further_places(action));
            places.filter_map(|place| bounds_of(place, nodes)).collect()
        };
        self.highlight(marks).await;
        self.target_of(action)
    }

    /// The element that the action would be for, if the latest observation has it.
    pub fn target_of(&self, action: &Action) -> Option<Target> {
        let memory = self.memory.lock();
        memory.target(likely_subject(action, memory.nodes())?)
    }

    pub async fn end_preview(&self) {
        self.highlight(Vec::new()).await;
    }

    async fn highlight(&self, marks: Vec<Rect>) {
        // A browser that has broken is found out by the action.
        let _ = promptly(self.link.driver.highlight(marks)).await;
    }
}

impl Action {
    /// The element that it names, and for a drag the first.
    pub fn subject(&self) -> Option<NodeId> {
        subject_of(self)
    }
}

/// Keys that name no element go to the one with the focus. The root has it when nothing else has.
fn likely_subject(action: &Action, nodes: &[Node]) -> Option<NodeId> {
    use Action::{InsertText, KeyDown, KeyUp, KeyboardType, Press};
    match action {
        Press { id: None, .. } | KeyDown(_) | KeyUp(_) | KeyboardType(_) | InsertText(_) => {
            let has_focus = |node: &&Node| node.depth > 0 && node.property("focused").is_some();
            nodes.iter().rfind(has_focus).map(|node| node.id)
        }
        _ => subject_of(action),
    }
}

/// Those beside its subject.
fn further_places(action: &Action) -> Vec<Place> {
    match *action {
        Action::Drag { from: Place::Node(_), to } => vec![to],
        Action::Drag { from, to } => vec![from, to],
        Action::Click { on: Place::Point(at), .. }
        | Action::Hover(Place::Point(at))
        | Action::Upload { on: Place::Point(at), .. }
        | Action::Wheel { at: Some(at), .. }
        | Action::MouseDown { at, .. }
        | Action::MouseUp { at, .. } => vec![Place::Point(at)],
        _ => Vec::new(),
    }
}

/// A node with no box, such as an option of a closed list, is shown by what holds it.
fn bounds_of(place: Place, nodes: &[Node]) -> Option<Rect> {
    let id = match place {
        Place::Point(Point { x, y }) => return Some(Rect { x, y, width: 0.0, height: 0.0 }),
        Place::Node(id) => id,
    };
    let index = nodes.iter().position(|node| node.id == id)?;
    let mut depth = nodes[index].depth + 1;
    let lineage = nodes[..=index].iter().rev().filter(|node| {
        let holds = node.depth < depth;
        depth = depth.min(node.depth);
        holds
    });
    lineage.take_while(|node| node.depth > 0).find_map(|node| node.bounds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_without_a_box_is_shown_by_its_holder_and_not_by_a_neighbour() {
        let at = |x| Some(Rect { x, y: 0.0, width: 9.0, height: 9.0 });
        let nodes = [(0, at(0.0)), (1, at(1.0)), (2, at(2.0)), (2, None), (1, None)];
        let nodes: Vec<_> = (nodes.into_iter().zip(0..))
            .map(|((depth, bounds), id)| Node { id, depth, bounds, ..Node::default() })
            .collect();
        let found = [2, 3, 4, 5].map(|id| bounds_of(Place::Node(id), &nodes));
        assert_eq!(found, [at(2.0), at(1.0), None, None]);
    }

    #[test]
    fn coordinates_and_both_ends_of_a_drag_are_places() {
        let places = |text| further_places(&Action::parse(text).unwrap());
        let point = |x, y| Place::Point(Point { x, y });
        assert_eq!(places("mouse_click(10, 20)"), [point(10.0, 20.0)]);
        assert_eq!(places("mouse_drag_and_drop(1, 2, 3, 4)"), [point(1.0, 2.0), point(3.0, 4.0)]);
        assert_eq!(places("drag_and_drop('5', '6')"), [Place::Node(6)]);
        assert_eq!(places("click [5]"), []);
    }
}
