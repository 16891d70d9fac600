//! Tasks and suites, whichever file they came from.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{Check, Rules, Solution};

/// One concrete thing to do. An attempt stores its whole task, so this is a stored format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// Unique in its suite. An official task's id is its number.
    pub id: String,
    pub template: String,
    pub sites: Vec<String>,
    pub intent: String,
    pub kind: TaskKind,
    /// The WebArena templates that need the same skill.
    pub covers: Vec<u32>,
    /// Absolute, and never empty. Each opens in a tab, and the first is active.
    pub start_urls: Vec<String>,
    pub logins: Vec<Login>,
    pub geolocation: Option<Geolocation>,
    /// All must pass.
    pub checks: Vec<Check>,
    pub solution: Option<Solution>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TaskKind {
    Find,
    Navigate,
    Change,
    Impossible,
}

/// A site that the actor starts logged in to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Login {
    pub site: String,
    /// The site's usual account if absent.
    pub account: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Suite {
    pub id: SuiteId,
    /// The rules that its tasks were written for.
    pub rules: Rules,
    pub tasks: Vec<Task>,
}

/// Results that differ in `hash` are never pooled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SuiteId {
    /// For people: `builtin`, or the name of a file or folder.
    pub name: String,
    /// Covers the tasks and the world, but not site addresses.
    pub hash: String,
    /// The world's seed, for tasks on built-in sites.
    pub seed: Option<u64>,
}
