//! `tiltyard completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;

pub(crate) fn print(shell: Shell) {
    // The generator panics on a closed pipe, which only means that its reader has had enough.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tiltyard", &mut script);
    let _ = std::io::stdout().lock().write_all(&script);
}
