//! Proposes a task's steps, checks and answer from what a person did.

pub mod address;
pub mod answer;
mod backdrop;
mod offer;
pub mod page;
pub mod parameters;
pub mod rows;
pub mod steps;

pub use backdrop::Backdrop;
pub use offer::{Addition, Offer};
