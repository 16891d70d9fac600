//! A template being written: its TOML, edited in place.

mod edit;

pub use edit::{Edit, PathPart};
