//! Patterns in Python's syntax, run within limits.

mod syntax;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use fancy_regex::{CompileError, Error, Regex, RegexBuilder};

use crate::outcome::Outcome;

const BACKTRACK_LIMIT: usize = 100_000;
const LONGEST_PATTERN: usize = 10_000;
const LARGEST_AUTOMATON_BYTES: usize = 1 << 20;
/// How often one evaluation runs patterns that the actor wrote.
const ACTORS_RUNS: u32 = 100;
const BEYOND_LIMITS: &str = "a pattern is too costly to run";

pub(crate) fn is_pattern(text: &str) -> bool {
    text.len() >= 2 && text.starts_with('^') && text.ends_with('$')
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Reach {
    WholeIgnoringCase,
    Start,
    Anywhere,
    AnywhereIgnoringCase,
}

enum Compiled {
    Ready(Regex),
    Invalid,
    TooLarge,
}

#[derive(Default)]
pub(crate) struct Patterns {
    compiled: RefCell<HashMap<(String, Reach), Compiled>>,
    actors_runs: Cell<u32>,
}

impl Patterns {
    /// An invalid pattern matches nothing.
    pub fn run(&self, pattern: &str, reach: Reach, text: &str) -> Outcome {
        let mut compiled = self.compiled.borrow_mut();
        let entry = compiled.entry((pattern.to_owned(), reach));
        match entry.or_insert_with(|| compile(pattern, reach)) {
            Compiled::Ready(regex) => {
                regex.is_match(text).map_or_else(|_| Outcome::unknown(BEYOND_LIMITS), Outcome::of)
            }
            Compiled::Invalid => Outcome::of(false),
            Compiled::TooLarge => Outcome::unknown(BEYOND_LIMITS),
        }
    }

    /// For a pattern on the actual side, of which a response may hold any number.
    pub fn run_actors(&self, pattern: &str, reach: Reach, text: &str) -> Outcome {
        if self.actors_runs.get() == ACTORS_RUNS {
            return Outcome::unknown("it holds too many patterns to run");
        }
        self.actors_runs.set(self.actors_runs.get() + 1);
        self.run(pattern, reach, text)
    }

    pub fn any_finds(&self, patterns: &[String], reach: Reach, text: &str) -> bool {
        patterns.iter().any(|pattern| self.run(pattern, reach, text).is_same())
    }
}

fn compile(pattern: &str, reach: Reach) -> Compiled {
    if pattern.len() > LONGEST_PATTERN {
        return Compiled::TooLarge;
    }
    let Some(translated) = syntax::translate(pattern) else { return Compiled::Invalid };
    let source = match reach {
        Reach::WholeIgnoringCase => format!(r"(?i)\A(?:{translated})\z"),
        Reach::Start => format!(r"\A(?:{translated})"),
        Reach::Anywhere => translated,
        Reach::AnywhereIgnoringCase => format!("(?i){translated}"),
    };
    let built = RegexBuilder::new(&source)
        .backtrack_limit(BACKTRACK_LIMIT)
        .delegate_size_limit(LARGEST_AUTOMATON_BYTES)
        .build();
    match built {
        Ok(regex) => Compiled::Ready(regex),
        Err(Error::ParseError(..)) => Compiled::Invalid,
        Err(Error::CompileError(cause)) if matches!(*cause, CompileError::InvalidBackref(_)) => {
            Compiled::Invalid
        }
        Err(_) => Compiled::TooLarge,
    }
}
