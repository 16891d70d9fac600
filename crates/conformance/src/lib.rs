//! The cases that every browser backend must pass. Each opens awkward pages from `pages/` through a
//! real gateway, and drives them through a [`tiltyard_browser::Session`].

mod cases;
mod person;
mod rig;
mod site;
mod tap;

use std::{sync::Arc, time::Duration};

use libtest_mimic::Trial;
use tiltyard_browser::Browser;
use tokio::runtime::Handle;

use crate::rig::Backend;

/// `cannot` names the cases that this backend cannot pass, each with the reason; they are reported
/// as ignored. The trials block, so they must run outside `runtime`.
pub fn trials(browser: Arc<dyn Browser>, runtime: Handle, cannot: &[(&str, &str)]) -> Vec<Trial> {
    const DEADLINE: Duration = Duration::from_secs(240);
    let cases = cases::all();
    for (name, _) in cannot {
        assert!(cases.iter().any(|case| case.name == *name), "there is no case `{name}`");
    }
    let trials = cases.into_iter().map(|case| {
        let reason = cannot.iter().find(|(name, _)| *name == case.name).map(|(_, why)| *why);
        let (backend, runtime) = (Backend(browser.clone()), runtime.clone());
        let run = move || {
            let limited = async { tokio::time::timeout(DEADLINE, (case.run)(backend)).await? };
            runtime.block_on(limited).map_err(|error: anyhow::Error| format!("{error:#}").into())
        };
        Trial::test(case.name, run)
            .with_ignored_flag(reason.is_some())
            .with_kind(reason.unwrap_or_default())
    });
    trials.collect()
}
