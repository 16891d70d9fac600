//! The shape and the text of an observation's nodes, which are addressed by position.

use tiltyard_model::Node;

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    pub nodes: &'a [Node],
}

pub(crate) fn is_disabled(node: &Node) -> bool {
    node.property("disabled").is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
}

/// With single spaces, as names are compared.
pub fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'a> Tree<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        Self { nodes }
    }

    /// The position after the node's last descendant.
    pub fn end(self, at: usize) -> usize {
        let depth = self.nodes[at].depth;
        at + 1 + self.nodes[at + 1..].iter().take_while(|node| node.depth > depth).count()
    }

    pub fn page_text(self) -> String {
        self.texts(0, self.nodes.len()).join(" ")
    }

    /// The node's name, value and content. A name that was made from the content is given once.
    pub fn text(self, at: usize) -> String {
        let node = &self.nodes[at];
        let content = match node.property("value") {
            // A select's options, or a field's own text, would repeat or blur its value.
            Some(value) => tidy(value),
            None => {
                let separator = if node.role == "row" { " | " } else { " " };
                let mut parts = self.texts(at + 1, self.end(at));
                parts.retain(|part| node.role == "row" || !part.is_empty());
                parts.join(separator)
            }
        };
        let name = tidy(&node.name);
        let squeeze = |text: &str| text.replace([' ', '|'], "");
        let (bare_name, bare_content) = (squeeze(&name), squeeze(&content));
        if bare_content.contains(&bare_name) && (node.role == "row" || bare_content != bare_name) {
            content
        } else if bare_name.contains(&bare_content) {
            name
        } else {
            format!("{name} {content}")
        }
    }

    /// The text of each outermost node in a range.
    fn texts(self, mut at: usize, end: usize) -> Vec<String> {
        let mut texts = Vec::new();
        while at < end {
            texts.push(self.text(at));
            at = self.end(at);
        }
        texts
    }
}
