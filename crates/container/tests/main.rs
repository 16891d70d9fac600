//! Tests on a real Docker Engine, each in a scope of its own.

mod copies;
#[path = "../../../tests/support/docker.rs"]
mod docker;
mod faults;
mod ownership;
mod pool;
mod rig;
mod snapshots;
mod standing;
mod volumes;
