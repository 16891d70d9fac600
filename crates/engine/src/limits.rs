//! Tells when a sequence of steps has hit a limit. Time is kept by the attempt's own loop.

use std::sync::Arc;

use tiltyard_browser::Action;
use tiltyard_model::{Ending, Limits, Observation};

#[derive(Debug, PartialEq)]
pub(crate) struct LimitHit {
    pub ending: Ending,
    pub detail: String,
    /// What WebArena's runner gives as the answer of an episode that it stops.
    pub early_stop: String,
}

pub(crate) struct Referee {
    limits: Limits,
    /// `None` is an action that could not be parsed.
    actions: Vec<Option<Action>>,
    /// Those before a person's help, which now count only as steps.
    earlier_steps: usize,
    page: Arc<Observation>,
    idle_repeats: u32,
}

impl Referee {
    pub fn new(limits: Limits, first: &Arc<Observation>) -> Self {
        Self { limits, actions: Vec::new(), earlier_steps: 0, page: first.clone(), idle_repeats: 0 }
    }

    /// After a person's help, an action that failed before may well be the right one.
    pub fn start_afresh(&mut self, observation: &Arc<Observation>) {
        let earlier_steps = self.earlier_steps + self.actions.len();
        *self = Self { earlier_steps, ..Self::new(self.limits, observation) };
    }

    /// Counts a step, and tests the limits in WebArena's order.
    pub fn after(
        &mut self,
        action: Option<&Action>,
        observation: &Arc<Observation>,
    ) -> Option<LimitHit> {
        let same_action = self.actions.last().is_some_and(|last| last.as_ref() == action);
        self.idle_repeats = match (is_same_page(observation, &self.page), same_action) {
            (false, _) => 0,
            (true, false) => 1,
            (true, true) => self.idle_repeats + 1,
        };
        self.page = observation.clone();
        self.actions.push(action.cloned());
        self.steps().or_else(|| self.parse_failures()).or_else(|| self.repeats(action?))
    }

    fn steps(&self) -> Option<LimitHit> {
        let taken = self.earlier_steps + self.actions.len();
        let limit = self.limits.steps.filter(|&limit| taken >= limit as usize)?;
        Some(LimitHit {
            ending: Ending::StepLimit,
            detail: format!("The limit of {limit} steps was reached."),
            early_stop: format!("Early stop: Reach max steps {limit}"),
        })
    }

    fn parse_failures(&self) -> Option<LimitHit> {
        let in_a_row = self.actions.iter().rev().take_while(|action| action.is_none()).count();
        let limit = self.limits.parse_failures.filter(|&limit| in_a_row >= limit as usize)?;
        Some(LimitHit {
            ending: Ending::ParseFailures,
            detail: format!("{limit} actions in a row could not be parsed."),
            early_stop: format!("Early stop: Failed to parse actions for {limit} times"),
        })
    }

    fn repeats(&self, action: &Action) -> Option<LimitHit> {
        let earlier = self.actions.iter().rev().map(Option::as_ref);
        let (count, what) = match action {
            _ if !self.limits.webarena_repeats => (self.idle_repeats as usize, "action"),
            Action::Type { id, .. } => {
                let same_field =
                    |other| matches!(other, Some(&Action::Type { id: at, .. }) if at == *id);
                (earlier.filter(|&other| same_field(other)).count(), "typing action")
            }
            _ => (earlier.take_while(|&other| other == Some(action)).count(), "action"),
        };
        let limit = self.limits.repeats.filter(|&limit| count >= limit as usize)?;
        Some(LimitHit {
            ending: Ending::RepeatLimit,
            detail: format!("The same {what} was sent {limit} times."),
            early_stop: format!("Early stop: Same {what} for {limit} times"),
        })
    }
}

/// Positions count, because scrolling changes nothing else in a whole-page tree.
fn is_same_page(one: &Observation, other: &Observation) -> bool {
    fn positions(page: &Observation) -> impl Iterator<Item = (f64, f64)> {
        page.nodes.iter().filter_map(|node| node.bounds).map(|bounds| (bounds.x, bounds.y))
    }
    (&one.url, &one.tree, one.tabs.len()) == (&other.url, &other.tree, other.tabs.len())
        && positions(one).eq(positions(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Steps are an action and the page that follows it. Gives the step that hit a limit, from 1.
    fn first_hit(limits: Limits, steps: &[(&str, &str)]) -> Option<(usize, String)> {
        let page = |tree: &str| {
            Arc::new(Observation { tree: Some(tree.into()), ..Observation::default() })
        };
        let mut referee = Referee::new(limits, &page("start"));
        steps.iter().zip(1..).find_map(|((action, tree), number)| {
            let hit = referee.after(Action::parse(action).ok().as_ref(), &page(tree))?;
            Some((number, hit.early_stop))
        })
    }

    fn hit(step: usize, message: &str) -> Option<(usize, String)> {
        Some((step, format!("Early stop: {message}")))
    }

    #[test]
    fn webarena_gives_no_turn_after_the_thirtieth_action() {
        let steps = [("click [1]", "a"), ("click [2]", "b")].repeat(20);
        assert_eq!(first_hit(Limits::WEBARENA, &steps), hit(30, "Reach max steps 30"));
    }

    #[test]
    fn help_ends_a_row_of_repeats_but_gives_no_more_steps() {
        let (page, click) = (Arc::default(), Action::parse("click [1]").unwrap());
        let mut referee = Referee::new(Limits { steps: Some(4), ..Limits::WEBARENA }, &page);
        let endings = [false, true, false, false].map(|is_helped| {
            let hit = referee.after(Some(&click), &page);
            if is_helped {
                referee.start_afresh(&page);
            }
            hit.map(|hit| hit.ending)
        });
        assert_eq!(endings, [None, None, None, Some(Ending::StepLimit)]);
    }

    #[test]
    fn only_parse_failures_in_a_row_count() {
        let steps = [("x", ""), ("y", ""), ("go_back", ""), ("x", ""), ("y", ""), ("z", "")];
        let message = "Failed to parse actions for 3 times";
        assert_eq!(first_hit(Limits::WEBARENA, &steps), hit(6, message));
    }

    #[test]
    fn webarena_counts_repeats_that_made_progress() {
        let scrolls = [("scroll [down]", "a"), ("scroll [down]", "b"), ("scroll [down]", "c")];
        assert_eq!(first_hit(Limits::WEBARENA, &scrolls), hit(3, "Same action for 3 times"));
        let searches = [
            ("type [5] [a]", "a"),
            ("click [1]", "b"),
            ("type [5] [b]", "c"),
            ("type [6] [b]", "d"),
            ("type [5] [c]", "e"),
        ];
        let message = "Same typing action for 3 times";
        assert_eq!(first_hit(Limits::WEBARENA, &searches), hit(5, message));
    }

    #[test]
    fn standard_repeats_count_only_while_nothing_changes() {
        let paging = ["a", "b", "c", "d", "e", "f", "g"].map(|page| ("click [9]", page));
        assert_eq!(first_hit(Limits::STANDARD, &paging), None);
        let stuck = [("click [9]", "a")].repeat(9);
        assert_eq!(first_hit(Limits::STANDARD, &stuck), hit(6, "Same action for 5 times"));
    }
}
