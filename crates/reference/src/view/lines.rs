//! The tree's lines. A table's row is folded into one, which halves its size and keeps it whole.

use std::slice;

use tiltyard_browser::render_tree;
use tiltyard_model::Node;

const CELLS: [&str; 4] = ["cell", "gridcell", "columnheader", "rowheader"];
/// A row with more is a page's layout, and no record.
const MOST_ROW_NODES: usize = 60;

pub(super) struct Line<'a> {
    /// Never empty.
    pub nodes: &'a [Node],
    pub text: String,
}

pub(super) fn lines(mut nodes: &[Node]) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    while let Some(first) = nodes.first() {
        let row = (first.role == "row").then(|| subtree(nodes)).filter(|row| is_record(row));
        let line = match row {
            Some(row) => Line { nodes: row, text: folded(row) },
            None => Line { nodes: &nodes[..1], text: render_tree(slice::from_ref(first)) },
        };
        nodes = &nodes[line.nodes.len()..];
        lines.push(line);
    }
    lines
}

fn subtree(nodes: &[Node]) -> &[Node] {
    &nodes[..1 + nodes[1..].iter().take_while(|node| node.depth > nodes[0].depth).count()]
}

fn is_record(row: &[Node]) -> bool {
    (2..=MOST_ROW_NODES).contains(&row.len()) && row[1..].iter().all(|node| node.role != "row")
}

fn folded(row: &[Node]) -> String {
    let mut cells = Vec::new();
    let mut rest = &row[1..];
    while !rest.is_empty() {
        let nodes = subtree(rest);
        cells.push(cell(nodes));
        rest = &rest[nodes.len()..];
    }
    let start = render_tree(&row[..1]);
    format!("{}: {}", start.trim_end_matches(" ''"), cells.join(" | "))
}

/// A plain cell is just its text, and that is left out where its controls say the same.
fn cell(nodes: &[Node]) -> String {
    let (first, inner) = (&nodes[0], &nodes[1..]);
    let whole = |node: &Node| render_tree(slice::from_ref(node)).trim_start().to_owned();
    let said: String = inner.iter().flat_map(|node| node.name.split_whitespace()).collect();
    let own = if !CELLS.contains(&first.role.as_str()) || !first.properties.is_empty() {
        Some(whole(first))
    } else if !inner.is_empty() && said == first.name.split_whitespace().collect::<String>() {
        None
    } else {
        whole(first).splitn(3, ' ').nth(2).map(str::to_owned)
    };
    own.into_iter().chain(inner.iter().map(whole)).collect::<Vec<_>>().join(" ")
}
