//! Reads packs: the TOML files that say how to start, log in to and inspect a container site.
//! It does no I/O but reading files, and knows nothing of Docker's API.

mod library;
mod pack;

pub use library::Packs;
pub use pack::*;
