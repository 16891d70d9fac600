//! Drives the real window under Xvfb, with real mouse and key events.
#![cfg(target_os = "linux")]

mod agents;
mod app;
mod conduct;
mod controls;
mod design;
mod desktop;
#[path = "../support/docker.rs"]
mod docker;
mod main_job;
mod mediawiki;
mod process;
mod replay;
mod report;
mod review;
mod site;
mod site_row;
mod sites_page;
mod study;
#[path = "../support/mod.rs"]
mod support;
mod verified;
mod webdriver;

/// The first of the few tasks that passes a filter flag, as `tasks list` gives it.
fn first_task(tiltyard: &support::Tiltyard, filter: &str) -> serde_json::Value {
    tiltyard.lines(&["tasks", "list", support::FEW_TASKS, filter]).remove(0)
}
