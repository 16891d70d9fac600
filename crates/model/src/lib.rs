//! Tiltyard's words as types. Nothing here does I/O, and every other crate may depend on it.

mod actor;
mod agent;
mod assessment;
mod attempt;
mod check;
mod evidence;
mod ids;
mod judge;
mod limits;
mod lookup;
mod network;
mod observation;
mod rubric;
mod solution;
mod task;
mod verdict;
mod world;

pub use actor::*;
pub use agent::*;
pub use assessment::*;
pub use attempt::*;
pub use check::*;
pub use evidence::*;
pub use ids::*;
pub use judge::*;
pub use limits::*;
pub use lookup::*;
pub use network::*;
pub use observation::*;
pub use rubric::*;
pub use solution::*;
pub use task::*;
pub use verdict::*;
pub use world::*;
