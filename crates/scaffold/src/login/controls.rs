//! How a login step finds its control again.

use std::sync::LazyLock;

use regex::Regex;
use tiltyard_pack::Control;

use crate::pattern;

const LONGEST_LABEL_CHARS: usize = 60;

/// An element or a text. A node's descendants are the deeper nodes that follow it.
#[derive(Debug, Clone, Default)]
pub struct Node {
    pub depth: u16,
    pub id: Option<u32>,
    /// Empty for a text.
    pub tag: String,
    pub text: String,
    pub attributes: Vec<(String, String)>,
    pub is_shown: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Page {
    pub url: String,
    pub nodes: Vec<Node>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Handle {
    /// By what a person sees, where that tells it from the others.
    pub control: Control,
    /// For a page on which that fails.
    pub css: Option<Control>,
    /// A click on it only moves the focus.
    pub is_field: bool,
    /// A click on it may send the form, unlike one on a check box.
    pub may_send: bool,
}

impl Node {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(own, _)| own == name);
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    fn is_type(&self, types: &[&str]) -> bool {
        self.tag == "input" && types.contains(&self.attribute("type").unwrap_or("text"))
    }

    fn is_control(&self) -> bool {
        ["input", "textarea", "button", "a"].contains(&self.tag.as_str())
            || self.attribute("role") == Some("button")
    }
}

impl Page {
    /// For the control that the node is, labels or lies in.
    pub fn handle(&self, id: u32) -> Option<Handle> {
        let at = self.nodes.iter().position(|node| node.id == Some(id))?;
        let at = self.lineage(at).find_map(|at| match self.nodes[at].tag.as_str() {
            "label" => (0..self.nodes.len()).find(|&field| self.labels(at, field)),
            _ => self.nodes[at].is_control().then_some(at),
        })?;
        let node = &self.nodes[at];
        let is_only = |name: &dyn Fn(usize) -> Option<String>| {
            let own = name(at)?;
            // The login ranks a link below a button of the same text.
            let rivals = (0..self.nodes.len()).filter(|&other| {
                let it = &self.nodes[other];
                it.is_shown && it.is_control() && (it.tag != "a" || node.tag == "a")
            });
            let same =
                rivals.filter(|&other| name(other).is_some_and(|it| it.eq_ignore_ascii_case(&own)));
            (same.count() <= 1).then_some(own)
        };
        let placeholder = |at: usize| tidy(self.nodes[at].attribute("placeholder")?);
        let css = self.selector(at).map(Control::Css);
        let control = (is_only(&|at| self.label(at)).map(Control::Label))
            .or_else(|| is_only(&placeholder).map(Control::Placeholder))
            .or(css.clone())
            .or_else(|| self.label(at).map(Control::Label))?;
        let is_box = node.is_type(&["checkbox", "radio"]);
        let is_button = node.is_type(&["submit", "button", "image"]);
        let is_field = matches!(node.tag.as_str(), "input" | "textarea") && !is_box && !is_button;
        Some(Handle { control, css, is_field, may_send: !is_field && !is_box })
    }

    /// The texts that are drawn, in order.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let mut shown_at_depth = Vec::new();
        self.nodes.iter().filter_map(move |node| {
            shown_at_depth.resize(node.depth.into(), false);
            let is_drawn = node.tag.is_empty() && shown_at_depth.last() == Some(&true);
            shown_at_depth.push(node.is_shown);
            Some(node.text.trim()).filter(|text| is_drawn && !text.is_empty())
        })
    }

    pub(super) fn text_within(&self, at: usize) -> String {
        let depth = self.nodes[at].depth;
        let within = self.nodes[at + 1..].iter().take_while(|node| node.depth > depth);
        within.map(|node| node.text.as_str()).collect()
    }

    /// The node, and then each that holds it.
    fn lineage(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| {
            self.nodes[..at].iter().rposition(|node| node.depth < self.nodes[at].depth)
        })
    }

    fn labels(&self, label: usize, field: usize) -> bool {
        let node = &self.nodes[field];
        matches!(node.tag.as_str(), "input" | "textarea")
            && !node.is_type(&["hidden"])
            && match self.nodes[label].attribute("for") {
                Some(id) => node.attribute("id") == Some(id),
                None => field > label && self.lineage(field).any(|at| at == label),
            }
    }

    /// As the login reads it.
    fn label(&self, at: usize) -> Option<String> {
        let node = &self.nodes[at];
        let own = || match node.tag.as_str() {
            _ if node.is_type(&["submit", "button"]) => tidy(node.attribute("value")?),
            "input" | "textarea" => {
                let mut labels = (0..self.nodes.len()).filter(|&it| self.nodes[it].tag == "label");
                tidy(&self.text_within(labels.find(|&label| self.labels(label, at))?))
            }
            _ => tidy(&self.text_within(at)),
        };
        node.attribute("aria-label").and_then(tidy).or_else(own)
    }

    /// By an attribute that no other control has, and that no framework makes up at each load.
    fn selector(&self, at: usize) -> Option<String> {
        static STEADY: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^[A-Za-z_/][A-Za-z_/\[\].@ -]*[0-9]?$"));
        let node = &self.nodes[at];
        let rivals = || self.nodes.iter().filter(|it| it.is_shown && it.tag == node.tag);
        let by = |name: &'static str| {
            let value = node.attribute(name).filter(|value| STEADY.is_match(value))?;
            let is_only =
                rivals().filter(|other| other.attribute(name) == Some(value)).count() <= 1;
            is_only.then(|| format!("{}[{name}='{value}']", node.tag))
        };
        let names = ["name", "id", "data-testid", "autocomplete", "href", "type"];
        let is_alone = rivals().count() == 1;
        names.into_iter().find_map(by).or_else(|| is_alone.then(|| node.tag.clone()))
    }
}

fn tidy(text: &str) -> Option<String> {
    let text = text.trim_end_matches(|c: char| c.is_whitespace() || "*:".contains(c)).trim();
    let is_plain = !text.contains(char::is_control) && !text.contains("{{");
    (is_plain && (1..=LONGEST_LABEL_CHARS).contains(&text.chars().count())).then(|| text.to_owned())
}
