//! The commands that a pack runs in its containers.

use std::time::Duration;

use serde_json::Value;
use tiltyard_task::reading::{Field, Table};

use super::{Scope, values};
use crate::{Command, secrets_in};

pub(super) const STEP_SECONDS: u64 = 300;

impl Scope<'_> {
    /// A text, a list, or a table with `run`. Only the table can replace `container` or `seconds`.
    pub(super) fn command(&self, field: &Field, container: &str, seconds: u64) -> Option<Command> {
        if !field.value.is_object() {
            return Some(Command {
                container: container.to_owned(),
                arguments: self.arguments(field)?,
                user: None,
                deadline: Duration::from_secs(seconds),
                retry: false,
            });
        }
        let table = field.table()?;
        let arguments = table.required("run", |run| self.arguments(run));
        let command = self.placed(arguments, &table, container, seconds);
        let retry = table.flag("retry");
        table.refuse_unknown_keys();
        Some(Command { retry, ..command? })
    }

    /// `arguments`, to be run where, as whom and for as long as `table` says.
    pub(super) fn placed(
        &self,
        arguments: Option<Vec<String>>,
        table: &Table,
        container: &str,
        seconds: u64,
    ) -> Option<Command> {
        let named = |field: &Field| values::reference(field, "container", &self.containers);
        let container = table.optional("container", named).unwrap_or_else(|| container.to_owned());
        let user = table.optional("user", user);
        let deadline = values::deadline(table, "seconds", seconds);
        Some(Command { container, arguments: arguments?, user, deadline, retry: false })
    }

    pub(super) fn arguments(&self, field: &Field) -> Option<Vec<String>> {
        let arguments = match field.value {
            Value::String(_) => {
                field.filled_text()?;
                vec!["sh".to_owned(), "-c".to_owned(), self.address.filled(field)?]
            }
            Value::Array(_) => field.several(|argument| self.address.filled(argument))?,
            _ => return field.must_be("a command: one text for `sh`, or a list of arguments"),
        };
        if let Some(name) = script(&arguments).and_then(|text| secrets_in(text).next()) {
            let message = format!("has the secret `{name}` in a text that a shell would act on");
            let hint =
                format!("give it to the container in `environment`, and write `\"${name}\"`");
            return field.note(field.place().problem(message).hint(hint));
        }
        if arguments[0].trim().is_empty() {
            return field.refuse("must start with a program");
        }
        Some(arguments)
    }
}

/// What follows `sh -c`, `bash -ec` or the like.
fn script(arguments: &[String]) -> Option<&String> {
    let [program, flags, script, ..] = arguments else { return None };
    (program.ends_with("sh") && flags.starts_with('-') && flags.ends_with('c')).then_some(script)
}

fn user(field: &Field) -> Option<String> {
    let is_plain = |user: &String| {
        user.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && user.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c))
    };
    Some(values::word(field)?).filter(is_plain).or_else(|| field.must_be("a user's name or number"))
}
