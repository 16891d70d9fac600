//! The binary from outside: its commands and its HTTP API, with real browsers.

mod access;
mod agent_api;
mod agent_command;
mod attached;
mod audit;
mod authoring;
mod bad_input;
mod briefing;
mod builtin;
mod cache;
mod cdp;
mod chains;
#[path = "../../crates/chat/tests/client/mock.rs"]
mod chat_mock;
mod comparing;
mod conduct;
mod container_attempts;
#[path = "../support/docker.rs"]
mod docker;
mod doctor;
mod error_pages;
mod faults;
mod importing;
mod judge;
#[path = "../support/keyring.rs"]
mod keyring;
mod limits;
mod logins;
mod mcp;
mod mistakes;
#[path = "../support/model.rs"]
mod model;
mod network_changes;
mod official;
mod oversight;
#[path = "../support/own_application.rs"]
mod own_application;
mod own_sites;
mod page_checks;
mod proofs;
mod publishing;
mod python;
mod real_sites;
mod reference;
mod replay;
mod rescoring;
mod resets;
mod review;
mod saved_files;
mod sessions;
mod shards;
mod side_effects;
mod site_choice;
mod sites_command;
#[path = "../support/small_disk.rs"]
mod small_disk;
mod stand_in;
#[path = "../support/stock.rs"]
mod stock;
mod studies;
mod submission;
#[path = "../support/mod.rs"]
mod support;
mod task_export;
mod tour;
mod verified_attempts;
mod verified_files;
