//! Every command accepts the global flags, but its help lists only those that bear on it.

use clap::{Arg, Command, CommandFactory, Parser, error::ErrorKind};

use crate::Cli;

const OTHERS: &str = "`tiltyard --help` lists the flags that all commands accept.";

/// Exits on `--help` and on wrong usage.
pub(crate) fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            for_help().try_get_matches().err().unwrap_or(error).exit()
        }
        _ => error.exit(),
    })
}

/// Groups by their headings, and single flags.
fn flags_read_by(command: &str) -> &'static [&'static str] {
    match command {
        "run" | "serve" => &["Tasks", "Sites", "Attempts", "Judge", "errata", "port"],
        "ablate" | "mcp" | "tasks validate" | "tasks status" => {
            &["Tasks", "Sites", "Attempts", "Judge", "errata"]
        }
        "study check" => &["Sites", "Attempts", "Judge"],
        "score" => &["Tasks", "Judge", "site", "errata"],
        "tasks audit" => &["Tasks", "site", "errata"],
        "tasks list" | "tasks export" | "export verified" => &["Tasks", "site"],
        "export submission" => &["tasks", "site", "errata"],
        "study new" | "import results" => &["tasks", "seed"],
        "sites check" => &["Sites", "browser", "chromium"],
        "judge check" => &["Judge"],
        "doctor" => &["Judge", "chromium"],
        _ if command.starts_with("sites ") => &["Sites"],
        _ => &[],
    }
}

fn for_help() -> Command {
    let root = Cli::command();
    let globals = Vec::from_iter(root.get_arguments().filter(|it| it.is_global_set()).cloned());
    root.mut_subcommands(|command| trimmed(command, "", &globals))
}

/// A command's own copy of a global flag takes the place of the one that it would inherit.
fn trimmed(command: Command, above: &str, globals: &[Arg]) -> Command {
    let name = format!("{above}{}", command.get_name());
    let shown = [flags_read_by(&name), &["data", "json"]].concat();
    let own = |flag: &Arg| {
        let names = [flag.get_help_heading(), flag.get_long()];
        let is_shown = names.iter().flatten().any(|it| shown.contains(it));
        // After the command's own flags.
        flag.clone().hide(!is_shown).display_order(100 + flag.get_display_order())
    };
    // Otherwise a flag with no heading would join the command's last group.
    let command = command.next_help_heading(None).args(globals.iter().map(own)).after_help(OTHERS);
    command.mut_subcommands(|inner| trimmed(inner, &format!("{name} "), globals))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn help(command: &str) -> String {
        let words = format!("tiltyard {command} --help");
        for_help().try_get_matches_from(words.split_whitespace()).unwrap_err().to_string()
    }

    #[test]
    fn a_commands_help_lists_only_the_flags_that_bear_on_it() {
        for (command, listed, left_out) in [
            ("study new", ["--tasks <", "--data <"], "--max-steps"),
            ("key set", ["<HOST>", "--json"], "--judge-model"),
            ("score", ["--answers <", "--judge-model <"], "--viewport"),
            ("run", ["--max-steps <", "--agent <"], "--scripted"),
            ("", ["--max-steps <", "--judge-model <"], "--agent <"),
        ] {
            let help = help(command);
            assert!(listed.iter().all(|flag| help.contains(flag)), "{help}");
            assert!(!help.contains(left_out), "{help}");
        }
    }

    #[test]
    fn every_command_and_argument_is_explained() {
        fn check(command: &Command) {
            assert!(command.get_about().is_some(), "{command}");
            for argument in command.get_arguments() {
                let has_choices = !argument.get_possible_values().is_empty();
                assert!(argument.get_help().is_some() || has_choices, "{command} {argument:?}");
            }
            command.get_subcommands().for_each(check);
        }
        for_help().debug_assert();
        check(&Cli::command());
    }
}
