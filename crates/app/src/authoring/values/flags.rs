//! What an author must hear about a draft's checks before it is saved.

use serde_json::Value;
use tiltyard_model::{TaskKind, Verdict};

use super::{CheckReading, CheckValue, PresentState, item_of};

/// A container site's check has no `unchanged`, so a label may say that it is a guard.
const GUARD_LABELS: [&str; 2] = ["no other ", "nothing else "];

/// Flags each value, and gives all flags as sentences. `trial` is there if the author has done the task.
pub(super) fn raise(
    template: &Value,
    kind: TaskKind,
    trial: Option<PresentState>,
    checks: &mut [CheckValue],
    checkpoints: &mut [CheckValue],
) -> Vec<String> {
    let is_impossible = kind == TaskKind::Impossible;
    let is_real =
        |check: &CheckValue| check.fresh.as_ref().is_some_and(|it| it.verdict != Verdict::Pass);
    let has_real = is_impossible || checks.iter().any(is_real);
    for (at, check) in checks.iter_mut().enumerate() {
        let guards = is_meant_to_guard(item_of(template, "check", at), &check.label);
        check.is_guard = (guards || is_impossible) && has_real && is(&check.fresh, Verdict::Pass);
        let free = match guards {
            true => "It is already true on the fresh state, and there is no check for it to guard.",
            false => "It is already true on the fresh state, so doing nothing meets it.",
        };
        flag(
            check,
            free,
            trial.map(|present| match present {
                PresentState::Take => "It fails on what you have done so far.",
                _ => "It fails after your own take.",
            }),
        );
    }
    for checkpoint in checkpoints.iter_mut() {
        let free = "It is already true on the fresh state, so doing nothing reaches it.";
        flag(checkpoint, free, trial.map(|_| "Your own take has not reached it."));
    }
    let mut all = Vec::new();
    if checks.is_empty() && !is_impossible {
        all.push("The task has no check.".to_owned());
    }
    for (sort, values) in [("Check", &*checks), ("Checkpoint", &*checkpoints)] {
        for (at, value) in values.iter().enumerate() {
            let label = if value.label.is_empty() {
                String::new()
            } else {
                format!(", “{}”", value.label)
            };
            all.extend(value.flags.iter().map(|flag| format!("{sort} {}{label}: {flag}", at + 1)));
        }
    }
    all
}

pub(super) fn is_meant_to_guard(written: &Value, label: &str) -> bool {
    let label = label.to_lowercase();
    written["unchanged"] == true || GUARD_LABELS.iter().any(|it| label.starts_with(it))
}

fn flag(value: &mut CheckValue, if_free: &str, if_unmet: Option<&str>) {
    let fault = |reading: &Option<CheckReading>| reading.as_ref()?.fault.clone();
    match (fault(&value.fresh), fault(&value.now)) {
        (Some(cause), _) => {
            value.flags.push(format!("It could not be read on the fresh state: {cause}"))
        }
        _ if is(&value.fresh, Verdict::Undecided) => {
            let note = value.fresh.as_ref().and_then(|it| it.note.clone()).unwrap_or_default();
            let flag = format!("It is undecided on the fresh state. {note}");
            value.flags.push(flag.trim_end().to_owned())
        }
        (_, Some(cause)) => {
            value.flags.push(format!("It could not be read on the present state: {cause}"))
        }
        _ => {}
    }
    if is(&value.fresh, Verdict::Pass) && !value.is_guard {
        value.flags.push(if_free.to_owned());
    }
    value.flags.extend(if_unmet.filter(|_| is(&value.now, Verdict::Fail)).map(str::to_owned));
}

fn is(reading: &Option<CheckReading>, verdict: Verdict) -> bool {
    reading.as_ref().is_some_and(|reading| reading.verdict == verdict)
}
