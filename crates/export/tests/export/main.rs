//! The export and the schemas, through the crate's public functions.

mod schemas;
mod webarena;
