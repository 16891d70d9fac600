//! Ways through a tree whose nodes are addressed by position.

use std::{iter::successors, sync::LazyLock};

use tiltyard_agent::{Finder, Tree, tidy};
use tiltyard_model::{Node, NodeId, Selector};
use tiltyard_task::slots::Variables;

/// Roles of what a page has many of, each with its own title.
const ITEMS: [&str; 7] = ["row", "article", "listitem", "treeitem", "figure", "group", "generic"];

#[derive(Clone, Copy)]
pub(crate) struct Outline<'a> {
    pub nodes: &'a [Node],
}

impl<'a> Outline<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        Self { nodes }
    }

    /// The solution agent's own. Recorded selectors have no slots yet.
    pub fn finder(self) -> Finder<'a> {
        static NONE: LazyLock<Variables> = LazyLock::new(Variables::new);
        Finder { tree: Tree::new(self.nodes), variables: &NONE }
    }

    pub fn matches(self, selector: &Selector) -> Vec<usize> {
        self.finder().all(selector).unwrap_or_default()
    }

    /// With `nth` if it takes that to match only this node. The last is counted from the end.
    pub fn numbered(self, selector: Selector, at: usize) -> Option<Selector> {
        let found = self.matches(&selector);
        let nth = match found.iter().position(|it| *it == at)? {
            _ if found.len() == 1 && selector.after.is_none() => None,
            index if index > 1 && index + 1 == found.len() => Some(-1),
            index => Some(i32::try_from(index + 1).ok()?),
        };
        Some(Selector { nth, ..selector })
    }

    pub fn position(self, id: NodeId) -> Option<usize> {
        self.nodes.iter().position(|node| node.id == id)
    }

    pub fn role(self, at: usize) -> &'a str {
        &self.nodes[at].role
    }

    pub fn name(self, at: usize) -> String {
        tidy(&self.nodes[at].name)
    }

    pub fn text(self, at: usize) -> String {
        Tree::new(self.nodes).text(at)
    }

    pub fn end(self, at: usize) -> usize {
        Tree::new(self.nodes).end(at)
    }

    /// Whether it is `inner` or has it inside.
    pub fn holds(self, outer: usize, inner: usize) -> bool {
        outer <= inner && inner < self.end(outer)
    }

    pub fn parent(self, at: usize) -> Option<usize> {
        self.nodes[..at].iter().rposition(|node| node.depth < self.nodes[at].depth)
    }

    /// The node, then what holds it.
    pub fn lineage(self, at: usize) -> impl Iterator<Item = usize> + 'a {
        successors(Some(at), move |at| self.parent(*at))
    }

    pub fn children(self, at: usize) -> impl Iterator<Item = usize> + 'a {
        let end = self.end(at);
        let inside = move |next: usize| Some(next).filter(|next| *next < end);
        successors(inside(at + 1), move |child| inside(self.end(*child)))
    }

    /// The children of its parent that have its role, itself among them.
    pub fn alike(self, at: usize) -> Vec<usize> {
        let all = self.parent(at).into_iter().flat_map(|parent| self.children(parent));
        all.filter(|other| self.role(*other) == self.role(at)).collect()
    }

    pub fn is_item(self, at: usize) -> bool {
        ITEMS.contains(&self.role(at)) && self.end(at) > at + 1
    }

    pub fn is_repeated_item(self, at: usize) -> bool {
        self.is_item(at) && self.alike(at).len() > 1
    }

    pub fn common_holder(self, one: usize, other: usize) -> usize {
        self.lineage(one).find(|outer| self.holds(*outer, other)).unwrap_or_default()
    }

    /// The way down from `outer`: each node's role, and which of that role it is.
    pub fn path(self, outer: usize, at: usize) -> Vec<(&'a str, usize)> {
        let turn = |at| (self.role(at), self.alike(at).iter().take_while(|it| **it < at).count());
        let mut path: Vec<_> = self.lineage(at).take_while(|it| *it != outer).map(turn).collect();
        path.reverse();
        path
    }

    pub fn follow(self, outer: usize, path: &[(&str, usize)]) -> Option<usize> {
        path.iter().try_fold(outer, |at, (role, index)| {
            self.children(at).filter(|child| self.role(*child) == *role).nth(*index)
        })
    }
}
