//! The planner's work: the user's preferences, the plan, and the goals with their results.

use crate::text::{clip, count, defuse, one_line, tokens};

const USUAL_STEPS: u32 = 15;
const MOST_ITEMS: usize = 12;
const MOST_ITEM_TOKENS: usize = 120;

#[derive(Debug, Default)]
pub(super) struct Agenda {
    pub preferences: Vec<String>,
    pub plan: Vec<String>,
    /// The one that the browser is working on.
    pub goal: Option<Goal>,
    pub last_report: Option<String>,
    finished: Vec<(Goal, u32, String)>,
}

#[derive(Debug)]
pub(super) struct Goal {
    pub text: String,
    began_at: u32,
    most_steps: u32,
    pub loops: u32,
}

impl Agenda {
    pub fn replan(&mut self, items: &[String]) {
        self.plan = items.iter().take(MOST_ITEMS).map(|it| item(it)).collect();
    }

    /// Preferences add up, so that a later reply cannot lose one.
    pub fn prefer(&mut self, items: &[String]) {
        for wish in items.iter().map(|it| item(it)) {
            if !self.preferences.contains(&wish) && self.preferences.len() < MOST_ITEMS {
                self.preferences.push(wish);
            }
        }
    }

    pub fn begin(&mut self, text: &str, steps: Option<u32>, now: u32) {
        let most_steps = steps.unwrap_or(USUAL_STEPS).max(1);
        self.goal = Some(Goal { text: defuse(text), began_at: now, most_steps, loops: 0 });
    }

    pub fn is_overdue(&self, now: u32) -> bool {
        self.goal.as_ref().is_some_and(|it| now.saturating_sub(it.began_at) >= it.most_steps)
    }

    pub fn finish(&mut self, result: String, now: u32) {
        if let Some(goal) = self.goal.take() {
            let steps = now.saturating_sub(goal.began_at);
            self.finished.push((goal, steps, result));
        }
    }

    /// The latest results are the last to be cut.
    pub fn view(&self, most_tokens: usize) -> String {
        let mut left = most_tokens;
        let mut lines = Vec::new();
        for (index, (goal, steps, result)) in self.finished.iter().enumerate().rev() {
            if left < 30 {
                lines.push(format!("({} left out)", count(index + 1, "earlier goal")));
                break;
            }
            let goal = clip(&one_line(&goal.text), MOST_ITEM_TOKENS.min(left / 3));
            let steps = count(*steps as usize, "step");
            let line = format!("Goal {}: {goal}\nResult, after {steps}: {result}", index + 1);
            let line = clip(&line, if index == 0 { left } else { left * 2 / 3 });
            left = left.saturating_sub(tokens(&line) + 1);
            lines.push(line);
        }
        lines.reverse();
        lines.join("\n")
    }
}

fn item(text: &str) -> String {
    defuse(&clip(&one_line(text), MOST_ITEM_TOKENS))
}
