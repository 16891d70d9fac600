//! The binary from outside: its commands and its HTTP API, with real browsers.

mod access;
mod agent_api;
mod attached;
mod bad_input;
mod builtin;
mod faults;
mod official;
mod stand_in;
#[path = "../support/mod.rs"]
mod support;
