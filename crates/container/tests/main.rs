//! Tests on a real Docker Engine, each in a scope of its own.

mod copies;
#[path = "../../../tests/support/docker.rs"]
mod docker;
mod rig;
