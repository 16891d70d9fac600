//! Reads packs: the TOML files that say how to start, log in to and inspect a container site.
//! It does no I/O but reading files, and knows nothing of Docker's API.

mod folder;
mod library;
mod pack;
mod read;
mod revision;
mod sql;
mod tasks;

pub use library::Packs;
pub use pack::*;
pub use sql::{SqlPart, split_sql};
pub use tasks::PackTasks;
