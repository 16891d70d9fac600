//! Acts on and observes pages, through any backend. A [`Driver`] offers the few primitives that a
//! backend must have; everything above them is written once.

pub mod action;
pub mod driver;
mod error;

pub use action::Action;
pub use driver::{Browser, Driver};
pub use error::BrowserError;
