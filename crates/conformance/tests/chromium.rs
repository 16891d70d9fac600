//! Runs the conformance suite on headless Chromium.

use std::{process::ExitCode, sync::Arc};

use libtest_mimic::Arguments;
use tiltyard_browser::Chromium;

fn main() -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let browser = Chromium::new(std::env::var_os("TILTYARD_CHROMIUM").map(Into::into))?;
    let trials = tiltyard_conformance::trials(Arc::new(browser), runtime.handle().clone(), &[]);
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
