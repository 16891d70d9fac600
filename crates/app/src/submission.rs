//! One run as one file, which anyone can check again with no data folder, key or network.

mod archive;
mod departures;
mod export;
mod paths;
mod readme;
mod recheck;
mod record;
mod results;
mod suite;

pub use departures::Departure;
pub use export::{AgentDetails, export_submission};
pub use recheck::{Recheck, recheck_submission};
pub use results::{AttemptEntry, Results};
use serde::{Deserialize, Serialize};
use tiltyard_model::{ActorName, Rules, RunId};

/// A reader refuses a later one.
const FORMAT: u32 = 1;
const TILTYARD: &str = env!("CARGO_PKG_VERSION");

const MANIFEST: &str = "manifest.json";
const README: &str = "README.md";
const ERRATA: &str = "errata.toml";
/// In each attempt's folder.
const TASK: &str = "task.json";
const RECORD: &str = "attempt.json";
const TRAJECTORY: &str = "trajectory.jsonl";

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    pub format: u32,
    /// The version that wrote the bundle. `results.conditions` has those that made the attempts.
    pub tiltyard: String,
    #[serde(flatten)]
    pub subject: Subject,
    pub results: Results,
}

/// What is stated, as opposed to worked out from the attempts.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Subject {
    pub run: RunId,
    /// In UTC, as RFC 3339 writes it.
    pub started: String,
    pub told_of_impossible: bool,
    pub agent: Agent,
    pub suite: WholeSuite,
    pub errata: ErrataVersion,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agent {
    #[serde(flatten)]
    pub actor: ActorName,
    #[serde(flatten)]
    pub details: AgentDetails,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WholeSuite {
    pub name: String,
    pub hash: String,
    /// As text, since many readers of JSON cannot hold every seed.
    pub seed: Option<String>,
    pub rules: Rules,
    /// Attempted or not.
    pub task_ids: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ErrataVersion {
    /// Of all entries in force.
    pub hash: String,
    /// The submitter added entries, which the bundle holds.
    pub has_own: bool,
}
