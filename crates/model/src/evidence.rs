//! All that checks read. It is saved with the attempt, so scoring needs no browser.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Rows, TraceEntry};

/// What is absent was not collected, and leaves the checks that need it undecided.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// Empty if the actor ended without one. "This can't be done" is [`CANNOT_BE_DONE`].
    pub answer: Option<String>,
    /// Why the actor holds that the task cannot be done, if they said.
    pub reason: Option<String>,
    /// The active tab's address.
    pub url: Option<String>,
    /// For query and page checks, by the check's position in its task.
    pub readings: BTreeMap<usize, Reading>,
}

impl Evidence {
    /// It is the reading of the task's first network check, and serves them all.
    pub fn trace(&self) -> Option<&[TraceEntry]> {
        self.readings.values().find_map(|reading| match reading {
            Reading::Trace(entries) => Some(entries.as_slice()),
            _ => None,
        })
    }
}

/// The answer that declares a task impossible.
pub const CANNOT_BE_DONE: &str = "N/A";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reading {
    Rows(Rows),
    /// A locator's value as the page gave it. A locator that threw gives the empty string.
    Located(serde_json::Value),
    /// The actor's requests, in the order they began.
    Trace(Vec<TraceEntry>),
    /// The harness or the site broke while reading; this is the cause.
    Failed(String),
}
