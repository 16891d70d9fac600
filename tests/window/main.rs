//! Drives the real window under Xvfb, with real mouse and key events.
#![cfg(target_os = "linux")]

mod agent_settings;
mod agents;
mod app;
mod authoring;
#[path = "../../crates/chat/tests/client/mock.rs"]
mod chat_mock;
mod closing;
mod conduct;
mod controls;
mod design;
mod desktop;
#[path = "../support/docker.rs"]
mod docker;
mod faults;
#[path = "../support/keyring.rs"]
mod keyring;
mod main_job;
mod mediawiki;
#[path = "../support/model.rs"]
mod model;
#[path = "../support/own_application.rs"]
mod own_application;
mod own_site;
mod picture;
mod process;
mod replay;
mod report;
mod review;
mod scenes;
mod sharing;
mod site;
mod site_row;
mod sites_page;
#[path = "../support/small_disk.rs"]
mod small_disk;
mod study;
mod suite_table;
#[path = "../support/mod.rs"]
mod support;
mod takes;
mod tour;
mod verified;
mod webdriver;

/// The first of the few tasks that passes a filter flag, as `tasks list` gives it.
fn first_task(tiltyard: &support::Tiltyard, filter: &str) -> serde_json::Value {
    tiltyard.lines(&["tasks", "list", support::FEW_TASKS, filter]).remove(0)
}
