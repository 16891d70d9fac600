//! `tiltyard key`.

use std::io::{self, IsTerminal, Read};

use clap::{Args, Subcommand};
use serde_json::json;
use tiltyard_app::{
    AppError,
    keys::{KeyStatus, forget_key, key_status, save_key},
};

use crate::output::Output;

/// More than any key, so that a file piped in by mistake is refused and not read to its end.
const MOST_BYTES: u64 = 16 * 1024;

#[derive(Subcommand)]
pub(crate) enum KeyCommand {
    /// Read a key from standard input, and keep it in the system keyring for this host alone
    Set(Host),
    /// Say whether there is a key for this host. The key itself is never shown
    Show(Host),
    /// Take this host's key out of the keyring
    Forget(Host),
}

#[derive(Args)]
pub(crate) struct Host {
    /// openai, anthropic, or a server's address
    host: String,
}

pub(crate) async fn key(command: &KeyCommand, output: Output) -> Result<(), AppError> {
    match command {
        KeyCommand::Set(Host { host }) => {
            // A wrong address is refused before the key is asked for.
            let filed_as = key_status(host).await?.host;
            let key = read_key(&filed_as)
                .map_err(|error| AppError::Input(format!("could not read the key: {error}")))?;
            let host = save_key(host, key).await?;
            let words = || format!("The keyring has the key, which is sent to {host} alone.");
            output.line(&json!({ "host": host, "in_keyring": true }), words)
        }
        KeyCommand::Show(Host { host }) => {
            let status = key_status(host).await?;
            output.line(&status, || in_words(&status))
        }
        KeyCommand::Forget(Host { host }) => {
            let (host, forgotten) = forget_key(host).await?;
            output.line(&json!({ "host": host, "forgotten": forgotten }), || match forgotten {
                true => format!("The key for {host} is forgotten."),
                false => format!("There was no key for {host} to forget."),
            })
        }
    }
}

fn read_key(host: &str) -> io::Result<String> {
    if io::stdin().is_terminal() {
        let terminal = console::Term::stderr();
        terminal.write_str(&format!("Key for {host} (not shown): "))?;
        return terminal.read_secure_line();
    }
    let mut bytes = Vec::new();
    io::stdin().take(MOST_BYTES).read_to_end(&mut bytes)?;
    // This follows a byte-order mark, so a key that PowerShell saved reads too.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn in_words(KeyStatus { host, in_keyring, keyring_problem, variable, .. }: &KeyStatus) -> String {
    let mut words = match keyring_problem {
        Some(problem) => format!("No key is kept for {host}: {problem}."),
        None if *in_keyring => format!("The keyring has a key for {host}."),
        None => format!("The keyring has no key for {host}."),
    };
    words.extend(variable.iter().map(|name| format!(" {name} is set, and comes first.")));
    words
}
