//! Notices the same action in the same state, with nothing new seen in between.

use std::collections::HashSet;

use tiltyard_browser::Action;

#[derive(Debug, Default)]
pub(crate) struct Loops {
    seen: HashSet<u64>,
    /// The state, its page and the action of each step since the last new state.
    since_news: Vec<(u64, Option<usize>, Action)>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Repeat {
    No,
    Second,
    /// The pages that the loop goes through.
    Loop(Vec<usize>),
}

impl Loops {
    pub fn see(&mut self, state: u64) {
        if self.seen.insert(state) {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        self.since_news.clear();
    }

    /// An action that would close a loop is not counted, since it is not taken.
    pub fn check(&mut self, state: u64, page: Option<usize>, action: &Action) -> Repeat {
        let steps = self.since_news.iter().enumerate();
        let same = steps.filter(|(_, it)| it.0 == state && it.2 == *action);
        let repeat = match same.map(|it| it.0).collect::<Vec<_>>()[..] {
            [] => Repeat::No,
            [_] => Repeat::Second,
            [first, ..] => {
                return Repeat::Loop(
                    self.since_news[first..].iter().filter_map(|it| it.1).collect(),
                );
            }
        };
        self.since_news.push((state, page, action.clone()));
        repeat
    }
}
