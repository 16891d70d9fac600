//! The accessibility tree, whole or in the stretches that matter most.

use std::{ops::Range, slice};

use tiltyard_browser::render_tree;
use tiltyard_model::{Node, NodeId};

use crate::text::{clip, count, keywords, tokens};

const MOST_STRETCH_LINES: usize = 8;
const MOST_MATCHES: usize = 25;
/// A line that says what was left out.
const GAP_TOKENS: usize = 14;
const CONTROLS: &str = "textbox searchbox combobox button checkbox radio spinbutton heading";

pub(crate) struct Tree<'a> {
    nodes: &'a [Node],
    lines: Vec<String>,
}

impl<'a> Tree<'a> {
    pub fn new(nodes: &'a [Node]) -> Self {
        Self { nodes, lines: nodes.iter().map(line).collect() }
    }

    /// Where not all fits, it keeps what is on screen, what has the goal's words, and controls.
    pub fn view(&self, goal: &str, most_tokens: usize) -> String {
        let whole = self.lines.join("\n");
        if tokens(&whole) <= most_tokens {
            return whole;
        }
        let goal = keywords(goal);
        let longest = (most_tokens / 12).clamp(25, 200);
        let lines: Vec<String> = self.lines.iter().map(|line| clip(line, longest)).collect();
        let length = (most_tokens / 150).clamp(1, MOST_STRETCH_LINES);
        let stretch = |start: usize| start..(start + length).min(lines.len());
        let stretches: Vec<Range<usize>> = (0..lines.len()).step_by(length).map(stretch).collect();
        let worth = self.worth(&goal);
        let best_of = |it: &Range<usize>| worth[it.clone()].iter().max().copied();
        let mut order: Vec<usize> = (0..stretches.len()).collect();
        order.sort_by_cached_key(|&index| std::cmp::Reverse(best_of(&stretches[index])));

        let mut is_kept = vec![false; stretches.len()];
        let mut used = GAP_TOKENS;
        for index in order {
            let is_gap = |at: Option<usize>| at.and_then(|at| is_kept.get(at)) == Some(&false);
            let gaps =
                usize::from(is_gap(index.checked_sub(1))) + usize::from(is_gap(Some(index + 1)));
            let text: usize = lines[stretches[index].clone()].iter().map(|it| tokens(it) + 1).sum();
            let with_it = used + text + gaps * GAP_TOKENS - GAP_TOKENS;
            if with_it <= most_tokens {
                (is_kept[index], used) = (true, with_it);
            }
        }
        let marked: Vec<_> = stretches.into_iter().zip(is_kept).collect();
        let runs = marked.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let range = run[0].0.start..run[run.len() - 1].0.end;
            if run[0].1 { lines[range].join("\n") } else { self.gap(range) }
        });
        runs.collect::<Vec<_>>().join("\n")
    }

    fn worth(&self, goal: &[String]) -> Vec<usize> {
        // The depth of the dialog or alert, and of the site's frame, that a node lies in.
        let (mut urgent, mut frame): (Option<u16>, Option<u16>) = (None, None);
        let worth = |node: &Node| {
            let is_one_of = |roles: &str| roles.split(' ').any(|role| role == node.role);
            let enter = |depth: Option<u16>, roles| {
                depth.filter(|&it| node.depth > it).or(is_one_of(roles).then_some(node.depth))
            };
            urgent = enter(urgent, "dialog alertdialog alert status");
            frame = enter(frame, "banner navigation contentinfo");
            let shared = keywords(&node.name).iter().filter(|word| goal.contains(word)).count();
            let is_urgent = urgent.is_some() || node.property("focused").is_some();
            8 * usize::from(is_urgent)
                + 3 * usize::from(node.in_viewport && node.role != "option")
                + 2 * shared.min(3)
                + 2 * usize::from(is_one_of(CONTROLS))
                + usize::from(frame.is_none())
        };
        self.nodes.iter().map(worth).collect()
    }

    fn gap(&self, range: Range<usize>) -> String {
        format!("({} left out, from {})", count(range.len(), "line"), self.nodes[range.start].id)
    }

    /// From this node on, as far as fits.
    pub fn read_from(&self, id: NodeId, most_tokens: usize) -> Result<String, String> {
        let start = self.nodes.iter().position(|node| node.id == id);
        let start = start.ok_or_else(|| format!("the tree has no line with the id {id}"))?;
        let mut used = GAP_TOKENS;
        let fits = |line: &&String| {
            used += tokens(line) + 1;
            used <= most_tokens
        };
        let end = start + self.lines[start..].iter().take_while(fits).count().max(1);
        let gap = (end < self.lines.len()).then(|| self.gap(end..self.lines.len()));
        Ok(self.lines[start..end].iter().cloned().chain(gap).collect::<Vec<_>>().join("\n"))
    }

    /// The lines that have every word, each with its neighbours.
    pub fn find(&self, words: &str) -> String {
        let wanted = words.to_lowercase();
        let has_all = |index: &usize| {
            let line = self.lines[*index].to_lowercase();
            wanted.split_whitespace().all(|word| line.contains(word))
        };
        let matches: Vec<usize> = (0..self.lines.len()).filter(has_all).collect();
        let mut text = format!("{} of the tree matched.", count(matches.len(), "line"));
        let mut shown = 0;
        for &index in matches.iter().take(MOST_MATCHES) {
            let start = index.saturating_sub(1).max(shown);
            text += if start > shown { "\n…" } else { "" };
            shown = (index + 3).min(self.lines.len());
            self.lines[start..shown].iter().for_each(|it| text += &format!("\n{}", clip(it, 200)));
        }
        if matches.len() > MOST_MATCHES {
            text += &format!("\n(Only the first {MOST_MATCHES} are shown.)");
        }
        text
    }
}

fn line(node: &Node) -> String {
    render_tree(slice::from_ref(node))
}
