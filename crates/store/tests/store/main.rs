//! Drives the store on real folders, from this process and from children of it.

mod agents;
mod attempts;
mod conduct;
mod files;
mod format;
mod history;
mod laptop;
mod merge;
mod merge_orders;
mod merge_refusals;
mod processes;
mod runs;
mod support;
mod verdicts;
mod withdrawal;
