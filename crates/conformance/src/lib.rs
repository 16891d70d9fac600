//! The cases that every browser backend must pass.

use std::sync::Arc;

use libtest_mimic::Trial;
use tiltyard_browser::Browser;

pub fn trials(_: Arc<dyn Browser>, _: tokio::runtime::Handle, _: &[(&str, &str)]) -> Vec<Trial> {
    Vec::new()
}
