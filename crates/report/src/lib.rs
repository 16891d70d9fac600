//! Turns results into figures, charts and tables. It does no I/O.

pub mod analysis;
pub mod render;
