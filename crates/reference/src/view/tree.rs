//! The accessibility tree, whole or in the stretches that matter most.

use std::{cell::OnceCell, cmp::Reverse, ops::Range};

use tiltyard_model::{Node, NodeId};

use super::lines::{Line, lines};
use crate::{
    paths::is_paging,
    text::{clip, count, keywords, tokens},
};

const MOST_STRETCH_LINES: usize = 8;
const MOST_MATCHES: usize = 25;
/// A line that says what was left out.
const GAP_TOKENS: usize = 14;
/// A word of the goal that more lines have picks none of them out.
const MOST_LINES_A_WORD: usize = 12;
const CONTROLS: &str = "textbox searchbox combobox button checkbox radio spinbutton heading";

pub(crate) struct Tree<'a> {
    lines: Vec<Line<'a>>,
    goal: Vec<String>,
    worth: OnceCell<Vec<usize>>,
}

impl<'a> Tree<'a> {
    pub fn new(nodes: &'a [Node], goal: &str) -> Self {
        Self { lines: lines(nodes), goal: keywords(goal), worth: OnceCell::new() }
    }

    /// Where not all fits, it keeps what is on screen, what has the goal's words, and controls.
    pub fn view(&self, most_tokens: usize) -> String {
        let whole = self.text(0..self.lines.len());
        if tokens(&whole) <= most_tokens {
            return whole;
        }
        let longest = (most_tokens / 10).clamp(40, 300);
        let lines: Vec<String> = self.lines.iter().map(|line| clip(&line.text, longest)).collect();
        let length = (most_tokens / 500).clamp(1, MOST_STRETCH_LINES);
        let stretch = |start: usize| start..(start + length).min(lines.len());
        let stretches: Vec<Range<usize>> = (0..lines.len()).step_by(length).map(stretch).collect();
        let worth = self.worth.get_or_init(|| self.weigh());
        let mut order: Vec<usize> = (0..stretches.len()).collect();
        order.sort_by_cached_key(|&it| Reverse(worth[stretches[it].clone()].iter().max()));

        let mut is_kept = vec![false; stretches.len()];
        let mut used = GAP_TOKENS;
        for index in order {
            let beside = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
            let gaps = beside.filter(|&at| is_kept.get(at) == Some(&false)).count();
            let text: usize = lines[stretches[index].clone()].iter().map(|it| tokens(it) + 1).sum();
            used = used + text + gaps * GAP_TOKENS - GAP_TOKENS;
            if used > most_tokens {
                break;
            }
            is_kept[index] = true;
        }
        let marked: Vec<_> = stretches.into_iter().zip(is_kept).collect();
        let runs = marked.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let range = run[0].0.start..run[run.len() - 1].0.end;
            if run[0].1 { lines[range].join("\n") } else { self.gap(range) }
        });
        runs.collect::<Vec<_>>().join("\n")
    }

    fn weigh(&self) -> Vec<usize> {
        let words_of = |line: &Line<'_>| {
            let names: Vec<&str> = line.nodes.iter().map(|node| node.name.as_str()).collect();
            keywords(&names.join(" "))
        };
        let words: Vec<Vec<String>> = self.lines.iter().map(words_of).collect();
        let is_rare = |word: &&String| {
            words.iter().filter(|line| line.contains(word)).count() <= MOST_LINES_A_WORD
        };
        let telling: Vec<&String> = self.goal.iter().filter(is_rare).collect();
        // The depths of the dialog, the pager and the site's frame that a line lies in.
        let [mut urgent, mut pager, mut frame]: [Option<u16>; 3] = [None; 3];
        let worth = |(line, words): (&Line<'_>, &Vec<String>)| {
            let node = &line.nodes[0];
            let is_one_of = |roles: &str| roles.split(' ').any(|role| role == node.role);
            let enter = |depth: Option<u16>, begins: bool| {
                depth.filter(|&it| node.depth > it).or(begins.then_some(node.depth))
            };
            urgent = enter(urgent, is_one_of("dialog alertdialog alert status"));
            pager = enter(pager, is_paging(node));
            frame = enter(frame, is_one_of("banner navigation contentinfo"));
            let has_focus = line.nodes.iter().any(|node| node.property("focused").is_some());
            let shared = telling.iter().filter(|word| words.contains(word)).count();
            8 * usize::from(urgent.is_some() || has_focus)
                + 4 * usize::from(pager.is_some())
                + 3 * usize::from(node.in_viewport && node.role != "option")
                + 2 * shared.min(3)
                + 2 * usize::from(is_one_of(CONTROLS))
                + 2 * usize::from(frame.is_none())
        };
        self.lines.iter().zip(&words).map(worth).collect()
    }

    fn text(&self, range: Range<usize>) -> String {
        self.lines[range].iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    fn gap(&self, range: Range<usize>) -> String {
        let first = self.lines[range.start].nodes[0].id;
        format!("({} left out, from {first})", count(range.len(), "line"))
    }

    /// From this node on, as far as fits.
    pub fn read_from(&self, id: NodeId, most_tokens: usize) -> Result<String, String> {
        let start = self.lines.iter().position(|line| line.nodes.iter().any(|it| it.id == id));
        let start = start.ok_or_else(|| format!("the tree has no line with the id {id}"))?;
        let mut used = GAP_TOKENS;
        let fits = |line: &&Line<'_>| {
            used += tokens(&line.text) + 1;
            used <= most_tokens
        };
        let end = start + self.lines[start..].iter().take_while(fits).count().max(1);
        let gap = (end < self.lines.len()).then(|| self.gap(end..self.lines.len()));
        Ok([self.text(start..end)].into_iter().chain(gap).collect::<Vec<_>>().join("\n"))
    }

    /// The lines that have every word, each with its neighbours.
    pub fn find(&self, words: &str) -> String {
        let wanted = words.to_lowercase();
        let has_all = |index: &usize| {
            let line = self.lines[*index].text.to_lowercase();
            wanted.split_whitespace().all(|word| line.contains(word))
        };
        let matches: Vec<usize> = (0..self.lines.len()).filter(has_all).collect();
        let mut text = format!("{} of the tree matched.", count(matches.len(), "line"));
        let mut shown = 0;
        for &index in matches.iter().take(MOST_MATCHES) {
            // A folded row says all by itself.
            let (before, after) = if self.lines[index].nodes.len() > 1 { (0, 0) } else { (1, 2) };
            let start = index.saturating_sub(before).max(shown);
            text += if start > shown { "\n…" } else { "" };
            shown = (index + after + 1).clamp(start, self.lines.len());
            for line in &self.lines[start..shown] {
                text += &format!("\n{}", clip(&line.text, 300));
            }
        }
        if matches.len() > MOST_MATCHES {
            text += &format!("\n(Only the first {MOST_MATCHES} are shown.)");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(rows: u32) -> Vec<Node> {
        let node = |id, depth, role: &str, name: &str| Node {
            id,
            depth,
            role: role.into(),
            name: name.into(),
            ..Node::default()
        };
        let row = |at: u32| {
            let id = 100 + at * 10;
            [
                node(id, 1, "row", ""),
                node(id + 1, 2, "cell", &format!("No {at}")),
                node(id + 2, 3, "link", &format!("No {at}")),
                node(id + 3, 2, "cell", if at == 150 { "Lost" } else { "Sent" }),
            ]
        };
        let pager = [node(2, 0, "navigation", "Pages"), node(3, 1, "link", "Next")];
        [node(1, 0, "table", "")].into_iter().chain((0..rows).flat_map(row)).chain(pager).collect()
    }

    #[test]
    fn a_row_is_one_line_that_keeps_the_ids_of_its_controls() {
        let nodes = grid(1);
        let view = Tree::new(&nodes, "").view(1000);
        assert_eq!(view.lines().nth(1), Some("\t[100] row: [102] link 'No 0' | 'Sent'"));
    }

    #[test]
    fn a_long_grid_keeps_its_start_its_pager_and_what_the_goal_names() {
        let nodes = grid(200);
        let tree = Tree::new(&nodes, "Which was sent but is lost?");
        let view = tree.view(600);
        assert!(tokens(&view) <= 600 && view.matches("left out").count() == 2, "{view}");
        assert!(["'No 0'", "'Lost'", "'Next'"].iter().all(|it| view.contains(it)), "{view}");
        assert!(tree.read_from(1612, 60).unwrap().starts_with("\t[1610] row"));
        assert!(tree.find("lost").ends_with("…\n\t[1600] row: [1602] link 'No 150' | 'Lost'"));
    }
}
