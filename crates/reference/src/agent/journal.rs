//! What has happened in an attempt, and as much of it as there is room to tell.

use crate::text::{clip, count, one_line, tokens};

const MOST_THOUGHT_TOKENS: usize = 300;
const RECENT: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    text: String,
    is_thought: bool,
}

impl Journal {
    pub fn think(&mut self, thought: &str) {
        if !thought.is_empty() {
            // A thought's conclusion is at its end.
            let backwards: String = one_line(thought).chars().rev().collect();
            let end: String = clip(&backwards, MOST_THOUGHT_TOKENS).chars().rev().collect();
            self.entries.push(Entry { text: format!("Thought: {end}"), is_thought: true });
        }
    }

    pub fn record(&mut self, event: &str) {
        self.entries.push(Entry { text: clip(&one_line(event), 400), is_thought: false });
    }

    pub fn last_thought(&self) -> Option<&str> {
        self.entries.iter().rfind(|entry| entry.is_thought).map(|entry| entry.text.as_str())
    }

    /// Old thoughts go first, and then old events.
    pub fn view(&self, most_tokens: usize) -> String {
        let mut left = most_tokens.saturating_sub(10);
        let mut lines: Vec<Option<String>> = vec![None; self.entries.len()];
        let latest_first = || self.entries.iter().enumerate().rev();
        let passes: [Vec<_>; 3] = [
            latest_first().take(RECENT).collect(),
            latest_first().skip(RECENT).filter(|it| !it.1.is_thought).collect(),
            latest_first().skip(RECENT).filter(|it| it.1.is_thought).collect(),
        ];
        for pass in passes {
            for (index, entry) in pass {
                let line = clip(&entry.text, (most_tokens / RECENT).max(25));
                let Some(rest) = left.checked_sub(tokens(&line) + 1) else { break };
                (lines[index], left) = (Some(line), rest);
            }
        }
        let lost = lines.iter().filter(|line| line.is_none()).count();
        let lost = (lost > 0).then(|| format!("({} left out)", count(lost, "earlier line")));
        lost.into_iter().chain(lines.into_iter().flatten()).collect::<Vec<_>>().join("\n")
    }
}
