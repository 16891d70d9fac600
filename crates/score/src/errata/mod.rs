//! Corrections to official tasks, as data. Only `fair` rules apply them.
//!
//! ```toml
//! [[verified]]                  # or [[webarena]]
//! tasks = [102]
//! intent = "a part of the intent"
//! reason = "What is wrong."
//! source = "How that is known."
//! change = [
//!   { old = "byteblaze/one", new = "byteblaze/other" },          # inside every text
//!   { check = 2, at = "/expected/http_method", new = "POST" },   # one value, by JSON pointer
//!   { check = 1, at = "/expected/retrieved_data", new_json = "null" },
//!   { check = 2, at = "/expected/post_data", remove = true },
//! ]
//! drop = [3]                    # checks count from 1
//! # undecidable = true
//! ```

mod change;
mod file;

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::Serialize;
use sha2::{Digest, Sha256};
use tiltyard_model::{Rules, Task};

use self::change::Change;
use crate::rules_for;

const SHIPPED: [&str; 2] =
    [include_str!("../../errata/webarena.toml"), include_str!("../../errata/verified.toml")];

/// The corrections that `fair` rules make to official tasks. The default has none.
#[derive(Debug, Clone, Default)]
pub struct Errata {
    entries: Vec<Erratum>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Erratum {
    /// Whose tasks it corrects, named by their own rules.
    pub suite: Rules,
    pub tasks: Vec<String>,
    pub reason: String,
    pub source: String,
    /// No verdict on these tasks can be trusted.
    pub undecidable: bool,
    intent: Option<String>,
    change: Vec<Change>,
    /// Checks, counted from 1.
    drop: Vec<usize>,
}

impl Errata {
    pub fn shipped() -> &'static Self {
        static PARSED: LazyLock<Errata> = LazyLock::new(|| {
            let read = |text| file::read(text).expect("a test reads the shipped errata");
            Errata { entries: SHIPPED.into_iter().flat_map(read).collect() }
        });
        &PARSED
    }

    /// The shipped entries, and then those of a user's file. `Err` names the line and the cause.
    pub fn shipped_and(toml: &str) -> Result<Self, String> {
        let mut errata = Self::shipped().clone();
        errata.entries.extend(file::read(toml)?);
        Ok(errata)
    }

    pub fn entries(&self) -> &[Erratum] {
        &self.entries
    }

    /// The entries that fit this task, and so correct it.
    pub fn applied_to(&self, task: &Task) -> Vec<&Erratum> {
        self.correct(task).applied
    }

    /// The task as `fair` rules score it: changed, and without the checks that are dropped.
    pub fn corrected(&self, task: &Task) -> Task {
        let corrected = self.correct(task);
        let checks = corrected.task.checks.iter().enumerate();
        let kept = checks.filter(|(index, _)| corrected.why_dropped(*index).is_none());
        Task { checks: kept.map(|(_, check)| check.clone()).collect(), ..task.clone() }
    }

    /// The SHA-256 of the entries. Comments and layout do not count.
    pub fn hash(&self) -> String {
        hex::encode(Sha256::digest(serde_json::json!(self.entries).to_string()))
    }

    /// Each entry sees the task as the ones before it left it.
    pub(crate) fn correct<'e, 't>(&'e self, task: &'t Task) -> Corrected<'e, 't> {
        let mut corrected = Corrected::untouched(task);
        for erratum in &self.entries {
            if let Some(task) = erratum.apply(&corrected.task) {
                corrected.task = Cow::Owned(task);
                corrected.applied.push(erratum);
            }
        }
        corrected
    }
}

impl Erratum {
    /// Absent unless all of it fits: a task that only shares its id is left alone.
    fn apply(&self, task: &Task) -> Option<Task> {
        let fits = self.tasks.contains(&task.id)
            && task.checks.iter().all(|check| rules_for(&check.expect) == self.suite)
            && self.intent.as_ref().is_none_or(|part| task.intent.contains(part))
            && self.drop.iter().all(|number| *number <= task.checks.len());
        let mut task = fits.then(|| task.clone())?;
        self.change.iter().all(|change| change.apply(&mut task.checks)).then_some(task)
    }
}

/// A dropped check keeps its place, since evidence is saved by position.
pub(crate) struct Corrected<'e, 't> {
    pub task: Cow<'t, Task>,
    applied: Vec<&'e Erratum>,
}

impl<'t> Corrected<'_, 't> {
    pub fn untouched(task: &'t Task) -> Self {
        Self { task: Cow::Borrowed(task), applied: Vec::new() }
    }

    pub fn reasons(&self) -> Vec<String> {
        self.applied.iter().map(|erratum| erratum.reason.clone()).collect()
    }

    pub fn why_undecidable(&self) -> Option<&str> {
        self.reason(|erratum| erratum.undecidable)
    }

    pub fn why_dropped(&self, index: usize) -> Option<&str> {
        self.reason(|erratum| erratum.drop.contains(&(index + 1)))
    }

    fn reason(&self, test: impl Fn(&Erratum) -> bool) -> Option<&str> {
        self.applied.iter().find(|erratum| test(erratum)).map(|erratum| erratum.reason.as_str())
    }
}
