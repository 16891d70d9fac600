//! Proposes a task's steps, checks and answer from what a person did.

pub mod address;
pub mod answer;
mod backdrop;
mod keys;
mod names;
mod offer;
pub mod page;
pub mod parameters;
pub mod rows;
mod sql;
pub mod steps;
mod wording;
mod words;

pub use backdrop::Backdrop;
pub use offer::{Addition, Offer};
