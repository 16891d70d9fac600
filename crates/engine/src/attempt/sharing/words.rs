//! Shared control for an outside agent, which sends action text and is told an error.

use tiltyard_browser::Action;
use tiltyard_model::Handback;

const MOST_STEPS_TOLD: usize = 30;

/// `ask_for_help [QUESTION]` or `ask_for_help('QUESTION')`.
pub(super) fn question_in(action: &str) -> Option<String> {
    let rest = action.trim().strip_prefix("ask_for_help")?.trim_start();
    let question = match rest.strip_prefix('[') {
        Some(inside) => inside.strip_suffix(']')?.to_owned(),
        // This call has the same one argument.
        None => match Action::parse(&format!("report_infeasible{rest}")) {
            Ok(Action::Infeasible(question)) => question,
            _ => return None,
        },
    };
    Some(question.trim().to_owned()).filter(|question| !question.is_empty())
}

pub(super) fn tell(Handback { overruled, steps, note }: &Handback) -> String {
    let mut lines = vec![String::from(match (overruled, steps.is_empty() && note.is_none()) {
        (true, _) => {
            "overruled: a person took over, so this action was not taken; go on from this observation"
        }
        (false, true) => "help: nobody helped; go on by yourself",
        (false, false) => "help: a person helped; go on from this observation",
    })];
    let untold = steps.len().saturating_sub(MOST_STEPS_TOLD);
    if untold > 0 {
        lines.push(format!("The person took {untold} steps before these."));
    }
    lines.extend(steps[untold..].iter().map(|step| {
        let target = step.target.as_ref().map(|target| format!(" on {target}"));
        format!("The person did: {}{}", step.action, target.unwrap_or_default())
    }));
    lines.extend(note.as_ref().map(|note| format!("The person's note: {note}")));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_is_read_in_both_grammars() {
        for (action, question) in [
            ("ask_for_help [Which [red] mug?]", Some("Which [red] mug?")),
            (" ask_for_help[two\nlines]\n", Some("two\nlines")),
            (r"ask_for_help('Is it Ann\'s?')", Some("Is it Ann's?")),
            ("ask_for_help [ ]", None),
            ("ask_for_help", None),
            ("ask_for_helpers('x')", None),
            ("stop [ask_for_help [x]]", None),
        ] {
            assert_eq!(question_in(action).as_deref(), question, "{action}");
        }
    }
}
