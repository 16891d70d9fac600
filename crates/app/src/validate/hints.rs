//! What to do about a trial that did not go as it should.

use tiltyard_model::{AttemptEnd, Ending, Source, Task, Verdict};

use super::ProofTrialKind;

pub(super) const NOT_THE_TASK: &str =
    "This says nothing about the task. Mend the cause, and prove it again.";
pub(super) const NO_JUDGE: &str = "Only a judge can decide this check. Set one under `[judge]` in \
    settings.toml and start Tiltyard again, or replace the check with a typed answer.";
pub(super) const NO_RESET: &str =
    "Give the attached site a reset, so that each trial starts from the same state.";
pub(super) const NO_SOLUTION: &str = "Do the task once: your steps become its solution.";
pub(super) const UNDECIDED: &str =
    "Give the answer its `rivals`, the other values of its sort, so that the rules can decide.";
pub(super) const SIDE_EFFECT: &str =
    "If the task calls for this, name it in `asks`. If not, remove the step that does it.";
pub(super) const MISSED_CHECKPOINT: &str =
    "Correct the checkpoint so that it lies on the solution's way, or remove it.";
pub(super) const FREE_CHECKPOINT: &str =
    "A checkpoint must take work. Make it narrower, or remove it.";
pub(super) const UNKNOWN_ASK: &str = "Correct the name in `asks`.";

pub(super) fn for_failed_solution(task: &Task, end: &AttemptEnd, verdict: Verdict) -> &'static str {
    let lacks_answer = task.checks.iter().any(|check| check.source == Source::Answer)
        && end.evidence.answer.as_deref().is_none_or(str::is_empty);
    match end.ending {
        Ending::Abandoned => "Correct the step where it is stuck, or do the task again.",
        Ending::Answered | Ending::Infeasible if verdict == Verdict::Undecided => UNDECIDED,
        Ending::Answered if lacks_answer => {
            "The solution gives no answer. End it with an `answer` step."
        }
        Ending::Answered | Ending::Infeasible => {
            "Compare the expected and actual values: either the solution does not do the task, or \
             the check expects the wrong thing."
        }
        Ending::PageHung => "A step hung the page. Find another way through the site.",
        _ => "The solution met a limit that agents have too. Make it shorter, or repeat less.",
    }
}

pub(super) fn for_passing(miss: ProofTrialKind) -> &'static str {
    match miss {
        ProofTrialKind::Intent => {
            "Unless doing nothing passes too, the intent gives the answer away. Reword it."
        }
        ProofTrialKind::CannotBeDone => {
            "Add a check that only doing the task can meet, or mark the task as impossible."
        }
        ProofTrialKind::Candidates => {
            "A guess among many is accepted. Narrow the tolerance, or give the answer its `rivals`."
        }
        ProofTrialKind::Cut => {
            "No check notices this step. Add one for what it does, or remove the step if the task \
             does not need it."
        }
        ProofTrialKind::Sibling => {
            "The checks cannot tell the two tasks apart. Make them expect this task's own values."
        }
        _ => "The checks already hold on the fresh site. Add one for what the task changes.",
    }
}

/// The index of the top-level step that the solution's player names, as in `at step 3.2, on …`.
pub(super) fn step_named_in(words: &str, opening: &str) -> Option<u32> {
    let rest = words.strip_prefix(opening)?;
    let number: u32 = rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    number.checked_sub(1)
}
