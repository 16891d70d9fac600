//! The methods against other libraries' values, and against simulated studies.

mod coverage;
mod reference;
mod simulation;
