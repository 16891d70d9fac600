//! What is wrong with an input, and where.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

/// Every problem found in one pass. Its `Display` is what the user reads.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Problems(pub Vec<Problem>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub place: Place,
    pub message: String,
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub task: Option<String>,
    /// Such as `check[0].sql`.
    pub field: Option<String>,
}

/// A hint that names the nearest candidate, if one is near.
pub fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let name = name.trim().to_lowercase();
    let length = name.chars().count();
    if length > LONGEST_NAME {
        return None;
    }
    let distance = |candidate: &str| strsim::damerau_levenshtein(&name, &candidate.to_lowercase());
    let reach = (length / 3).max(1);
    let may_be_near = |candidate: &&str| candidate.chars().count().abs_diff(length) <= reach;
    let nearest = candidates.into_iter().filter(may_be_near).min_by_key(|it| distance(it))?;
    (distance(nearest) <= reach).then(|| format!("did you mean `{nearest}`?"))
}

/// What `work` gives, with the warnings that it would have logged, each once.
pub fn with_warnings<T>(work: impl FnOnce() -> T) -> (T, Vec<Problem>) {
    struct Restore(Option<Vec<Problem>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CAUGHT.set(self.0.take());
        }
    }
    let _even_after_a_panic = Restore(CAUGHT.replace(Some(Vec::new())));
    (work(), CAUGHT.take().unwrap_or_default())
}

thread_local! {
    static CAUGHT: RefCell<Option<Vec<Problem>>> = const { RefCell::new(None) };
}

const LONGEST_NAME: usize = 200;
const MOST_SHOWN: usize = 100;
/// The wrong file can have one on each of a million lines.
const MOST_PROBLEMS: usize = 1000;

impl Place {
    pub fn of_file(file: impl Into<String>) -> Self {
        Self { file: Some(file.into()), ..Self::default() }
    }

    pub(crate) fn at_line(&self, line: usize) -> Self {
        Self { line: Some(line), ..self.clone() }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { place: self.clone(), message: message.into(), hint: None }
    }

    /// `what` is the sort of name, such as `site`.
    pub fn unknown(&self, what: &str, name: &str, known: &[&str]) -> Problem {
        let hint = did_you_mean(name, known.iter().copied()).or_else(|| {
            (1..=30).contains(&known.len()).then(|| format!("use one of `{}`", known.join("`, `")))
        });
        Problem { hint, ..self.problem(format!("unknown {what} `{name}`")) }
    }
}

impl Problem {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// For what is probably a slip, in a file that can be used as it is. Files are read again and
    /// again, so each is logged once.
    pub fn warn(&self) {
        static TOLD: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let catch = |caught: &mut Vec<Self>| {
            if caught.len() < MOST_PROBLEMS && !caught.contains(self) {
                caught.push(self.clone());
            }
        };
        if CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(catch)).is_some() {
            return;
        }
        if TOLD.lock().unwrap_or_else(PoisonError::into_inner).insert(self.to_string()) {
            tracing::warn!("{self}");
        }
    }
}

impl Problems {
    /// The value of a result, keeping its problems for later.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|problems| self.0.extend(problems.into().0)).ok()
    }

    /// Whether to stop looking for more.
    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_PROBLEMS
    }

    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, line, task, field } = &self.place;
        let parts = [
            file.clone(),
            line.map(|line| format!("line {line}")),
            task.as_ref().map(|task| format!("task `{task}`")),
            field.as_ref().map(|field| format!("field `{field}`")),
        ];
        let place = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        if !place.is_empty() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, "\n  hint: {hint}"))
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.0[..] {
            return only.fmt(f);
        }
        let least = if self.is_full() { "at least " } else { "" };
        write!(f, "{least}{} problems", self.0.len())?;
        self.0.iter().take(MOST_SHOWN).try_for_each(|problem| write!(f, "\n{problem}"))?;
        if self.0.len() > MOST_SHOWN {
            write!(f, "\nand {} more", self.0.len() - MOST_SHOWN)?;
        }
        Ok(())
    }
}

impl std::error::Error for Problems {}
