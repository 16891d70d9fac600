//! Keeps attempts, steps and verdicts in SQLite. It knows nothing of how they come about.

mod agents;
mod chains;
mod columns;
mod conduct;
mod counting;
mod error;
mod files;
mod folder;
mod history;
pub mod imported;
pub mod merge;
pub mod notes;
pub mod outcomes;
pub mod oversight;
mod owner;
mod people;
mod record;
mod replay;
mod review;
mod run_settings;
mod run_summary;
mod runs;
mod schema;
mod scoreboard;
pub mod sessions;
mod spending;
mod store;
pub mod studies;
mod suites;
mod verdicts;
mod writer;

pub use agents::{AgentRecord, StepExtras};
pub use chains::Lineage;
pub use conduct::{Assessment, Terms, Trail};
pub use counting::{CountedAttempt, spoils};
pub use error::StoreError;
pub use history::{AttemptSummary, HarmFilter, HistoryEntry, HistoryFilter, Marks, Tally};
pub use people::PersonsAttempt;
pub use replay::{Participation, StandingExclusion, StoredAttempt, StoredStep};
pub use review::*;
pub use run_settings::{Difference, RunSettings};
pub use run_summary::RunSummary;
pub use schema::examine;
pub use scoreboard::{
    AcrossPrompts, PromptRate, Rate, ReviewedScore, RulesScore, Scoreboard, Scorecard, side_by_side,
};
pub use spending::Spending;
pub use store::Store;
pub use verdicts::*;
