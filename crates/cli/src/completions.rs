//! `tiltyard completions`.

use std::io::Write;

use clap::{Arg, Command, CommandFactory, builder::PossibleValuesParser};
use clap_complete::Shell;

use crate::Cli;

pub(crate) fn print(shell: Shell) {
    // The generator panics on a closed pipe, which only means that its reader has had enough.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_words(Cli::command()), "tiltyard", &mut script);
    let _ = std::io::stdout().lock().write_all(&script);
}

/// Some flags are read as the API reads them, so clap does not know their words.
fn with_words(command: Command) -> Command {
    let offer = |flag: Arg| {
        let words: &[&str] = match flag.get_long() {
            Some("agent") => &["solution", "noop", "random", "reference"],
            Some("kind") => &["find", "navigate", "change", "impossible"],
            Some("rules") => &["webarena", "fair", "verified"],
            _ => return flag,
        };
        flag.value_parser(PossibleValuesParser::new(words))
    };
    command.mut_args(offer).mut_subcommands(with_words)
}
