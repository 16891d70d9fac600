//! Keeps attempts, steps and verdicts in SQLite. It knows nothing of how they come about.

mod columns;
mod error;
mod files;
mod folder;
mod history;
mod owner;
mod record;
mod replay;
mod runs;
mod schema;
mod store;
mod writer;

pub use error::StoreError;
pub use history::{AttemptSummary, HistoryFilter, Tally};
pub use replay::{StoredAttempt, StoredStep};
pub use store::Store;
