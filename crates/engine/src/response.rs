//! Tasks whose answer is a WebArena-Verified response, which is JSON.

use tiltyard_browser::{Action, action::ParseError};
use tiltyard_model::{Expect, Source, Task};

pub fn wants_response(task: &Task) -> bool {
    let mut checks = task.checks.iter();
    checks.any(|it| it.source == Source::Answer && matches!(it.expect, Expect::Verified(_)))
}

/// WebArena's `stop` reads one line. Where the answer is JSON, it reads to the last bracket.
pub(crate) fn parse_action(text: &str, task: &Task) -> Result<Action, ParseError> {
    let action = Action::parse(text)?;
    Ok(match whole_answer(text) {
        Some(answer) if matches!(action, Action::Stop(_)) && wants_response(task) => {
            Action::Stop(answer.to_owned())
        }
        _ => action,
    })
}

fn whole_answer(action: &str) -> Option<&str> {
    let rest = action.trim_start().strip_prefix("stop")?.trim_start().strip_prefix('[')?;
    rest.rsplit_once(']').map(|(answer, _)| answer)
}
