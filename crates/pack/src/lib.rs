//! Reads packs: the TOML files that say how to start, log in to and inspect a container site.
//! It does no I/O but reading files, and knows nothing of Docker's API.

mod comparison;
mod folder;
mod hosts;
mod library;
mod pack;
mod read;
mod revision;
mod secrets;
mod tasks;

pub use comparison::{Comparison, Patterns, is_like};
pub use hosts::{Hosts, parse_origin};
pub use library::Packs;
pub use pack::*;
pub use read::values::is_name;
pub use secrets::{fill_secrets, is_withheld, secrets_in};
pub use tasks::PackTasks;
pub use tiltyard_data::{DatabaseKind, SqlPart, SqlToken, split_sql, sql_tokens};
