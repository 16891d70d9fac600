//! The binary from outside: its commands and its HTTP API, with real browsers.

mod access;
mod agent_api;
mod attached;
mod audit;
mod bad_input;
mod briefing;
mod builtin;
mod chains;
mod conduct;
mod container_attempts;
#[path = "../support/docker.rs"]
mod docker;
mod error_pages;
mod faults;
mod judge;
mod logins;
mod network_changes;
mod official;
mod page_checks;
mod proofs;
mod real_sites;
mod rescoring;
mod resets;
mod review;
mod site_choice;
mod sites_command;
mod stand_in;
mod submission;
#[path = "../support/mod.rs"]
mod support;
mod verified_attempts;
mod verified_files;
