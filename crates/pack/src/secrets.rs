//! The places in a pack's texts that are filled from the environment when they are used.

use std::collections::BTreeSet;

use crate::{Command, Pack, QuerySource};

/// It stands on both sides of a secret's name. A pack's own text cannot hold it.
pub(crate) const MARK: char = '\0';

/// Whether no pack may have this variable. Some systems ignore a name's case.
pub fn is_withheld(name: &str) -> bool {
    let name = name.to_uppercase();
    name.starts_with("TILTYARD_") || ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"].contains(&&*name)
}

/// `text` is a variable's value or a command's argument, from a pack that was read.
pub fn fill_secrets<E>(
    text: &str,
    mut value: impl FnMut(&str) -> Result<String, E>,
) -> Result<String, E> {
    let parts = text.split(MARK).enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { value(part) } else { Ok(part.to_owned()) }).collect()
}

/// The names of those in such a text.
pub fn secrets_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(MARK).skip(1).step_by(2)
}

impl Pack {
    /// The environment variables that its containers and commands need.
    pub fn secrets(&self) -> BTreeSet<&str> {
        let own = self.containers.iter().flat_map(|one| one.ready.iter().chain(&one.stop));
        let queries = self.queries.values().filter_map(|query| match &query.source {
            QuerySource::Run(command) => Some(command),
            QuerySource::Sql(_) => None,
        });
        let commands = (own.chain(&self.setup).chain(&self.after_start).chain(queries))
            .chain(self.database.iter().map(|database| &database.client))
            .chain(self.proof.iter().map(|proof| &proof.change));
        let given =
            self.containers.iter().flat_map(|one| one.environment.values().chain(&one.command));
        let texts = commands.flat_map(|command: &Command| &command.arguments).chain(given);
        texts.flat_map(|text| secrets_in(text)).collect()
    }
}
