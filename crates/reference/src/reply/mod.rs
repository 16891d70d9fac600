//! Reads a model's reply into its reasoning and the calls that it may make.

mod command;
mod literal;
mod page;
#[cfg(test)]
mod tests;
mod written;

pub(crate) use command::{Command, Conclusion};
pub(crate) use page::{place_of, typed_text};
use tiltyard_browser::Action;
use written::{Form, Written};

use crate::{Part, Parts, text::clip};

pub(crate) const MOST_ACTIONS: usize = 6;
const MOST_CALLS: usize = 30;

/// Who is asked. Each has a prompt of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Plan,
    Browse,
    Answer,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Plan, Self::Browse, Self::Answer];

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Browse => "browse",
            Self::Answer => "answer",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Plan => "Planner",
            Self::Browse => "Browser",
            Self::Answer => "Answer",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Call {
    /// As the model wrote it.
    pub source: String,
    pub command: Command,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Reading {
    pub reasoning: String,
    /// One bad call spoils them all, since the others may count on it.
    pub calls: Result<Vec<Call>, String>,
}

pub(crate) fn read(reply: &str, role: Role, parts: Parts) -> Reading {
    let (reasoning, written) = written::split(reply);
    let calls = match written.len() {
        0 => Err("it holds no call; end it with calls between <action> and </action>".into()),
        1..=MOST_CALLS => written.into_iter().map(|it| call(it?, role, parts)).collect(),
        _ => Err(format!("it has more than {MOST_CALLS} calls")),
    };
    let is_few = |calls: &Vec<Call>| {
        calls.iter().filter(|call| call.command.takes_steps()).count() <= MOST_ACTIONS
    };
    let calls = calls.and_then(|calls| match is_few(&calls) {
        true => Ok(calls),
        false => Err(format!("it has more than {MOST_ACTIONS} actions on the page")),
    });
    Reading { reasoning, calls }
}

fn is_known(name: &str) -> bool {
    page::is_action(name) || command::is_command(name)
}

fn call(Written { source, form }: Written, role: Role, parts: Parts) -> Result<Call, String> {
    let shown = clip(&source, 30);
    // The same words as for a part that is off, which so leaves no trace.
    let unknown = || format!("`{shown}` is not among the calls that you have");
    let command = match form {
        Form::Brackets => match source.strip_prefix("stop") {
            Some(rest) => {
                let rest = rest.trim();
                Ok(Command::Conclude(Conclusion::answer(rest[1..rest.len() - 1].into())))
            }
            None => Action::parse(&source).map(Command::Page).map_err(|error| error.to_string()),
        },
        Form::Call { name, arguments } if page::is_action(&name) => {
            page::build(&name, &arguments).map(Command::Page)
        }
        Form::Call { name, arguments } => command::build(&name, &arguments).ok_or_else(unknown)?,
    };
    let command = command.map_err(|problem| format!("`{shown}` is wrong: {problem}"))?;
    match command.is_offered(role, parts) {
        true => Ok(Call { source, command }),
        false if role == Role::Plan && command.is_offered(Role::Browse, parts) => {
            Err(format!("{}; give the browser a goal with `browse`", unknown()))
        }
        false => Err(unknown()),
    }
}

impl Command {
    pub fn takes_steps(&self) -> bool {
        matches!(self, Self::Page(_) | Self::Travel(_))
    }

    /// After it, someone else has the word.
    pub fn hands_over(&self) -> bool {
        matches!(
            self,
            Self::Browse { .. } | Self::Report(_) | Self::Conclude(_) | Self::AskForHelp(_)
        )
    }

    /// Whether it brings something that the model has not seen.
    pub fn reveals(&self) -> bool {
        match self {
            Self::Memory(operation) => operation.reveals(),
            Self::LookUp { .. } | Self::Find(_) | Self::ReadTree(_) => true,
            other => other.takes_steps(),
        }
    }

    fn is_offered(&self, role: Role, parts: Parts) -> bool {
        let browses_with = |part| role == Role::Browse && parts.has(part);
        match self {
            Self::Page(action) => role == Role::Browse && page::is_offered(action, parts),
            Self::LookUp { .. } => browses_with(Part::Dom),
            Self::Find(_) | Self::ReadTree(_) => browses_with(Part::Tree),
            Self::SaveTable { .. } => browses_with(Part::Dom) && parts.has(Part::Memory),
            Self::Memory(_) => parts.has(Part::Memory),
            Self::Travel(_) | Self::Rate { .. } => browses_with(Part::Pathfinding),
            Self::Plan(_) | Self::Prefer(_) | Self::Browse { .. } => role == Role::Plan,
            Self::Report(_) => browses_with(Part::Planner),
            Self::Conclude(_) => true,
            Self::AskForHelp(_) => role != Role::Answer && parts.has(Part::Help),
        }
    }
}
