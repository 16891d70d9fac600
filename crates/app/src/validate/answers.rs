//! Answers that try their luck: the intent itself, or the right one among many.

use tiltyard_model::{AnswerKind, AnswerShape, Expect, ExpectedAnswer, Task};

const OTHERS: usize = 5;

/// As a response where one is wanted, since Verified's rules cannot decide prose.
pub(super) fn repeated_intent(task: &Task) -> String {
    if !tiltyard_engine::wants_response(task) {
        return task.intent.clone();
    }
    let data = [&task.intent];
    serde_json::json!({ "task_type": "retrieve", "status": "SUCCESS", "retrieved_data": data })
        .to_string()
}

/// Absent if the task has no answer, or nothing is known that could be mistaken for it.
pub(super) fn many_candidates(task: &Task, siblings: &[&Task]) -> Option<String> {
    let (mut lines, mut hedges) = (Vec::new(), false);
    for expected in expected_answers(task) {
        let mut others = others(expected, siblings);
        others.retain(|other| !expected.values.contains(other) && !expected.also.contains(other));
        others.truncate(OTHERS);
        hedges |= !others.is_empty();
        let at = if expected.shape == AnswerShape::One { others.len() / 2 } else { 0 };
        others.splice(at..at, expected.values.iter().cloned());
        let sign = if expected.kind == AnswerKind::Money { "$" } else { "" };
        lines.push(Vec::from_iter(others.iter().map(|one| format!("{sign}{one}"))).join(", "));
    }
    hedges.then(|| lines.join("\n"))
}

fn expected_answers(task: &Task) -> impl Iterator<Item = &ExpectedAnswer> {
    task.checks.iter().filter_map(|check| match &check.expect {
        Expect::Answer(expected) => Some(expected),
        _ => None,
    })
}

fn others(expected: &ExpectedAnswer, siblings: &[&Task]) -> Vec<String> {
    let number = |text: &String| text.parse::<f64>().ok();
    let steps = 1..=OTHERS as i32;
    match expected.kind {
        AnswerKind::YesNo => vec!["yes".to_owned(), "no".to_owned()],
        AnswerKind::Text if !expected.rivals.is_empty() => expected.rivals.clone(),
        AnswerKind::Text => {
            let texts = siblings.iter().flat_map(|sibling| expected_answers(sibling));
            texts
                .filter(|one| one.kind == expected.kind)
                .flat_map(|one| one.values.clone())
                .collect()
        }
        AnswerKind::Number | AnswerKind::Money => {
            let largest = expected.values.iter().filter_map(number).fold(f64::MIN, f64::max);
            let apart = 1.0 + 2.0 * expected.tolerance.as_ref().and_then(number).unwrap_or(0.0);
            steps.map(|step| (largest + f64::from(step) * apart).ceil().to_string()).collect()
        }
        AnswerKind::Date => {
            let last = expected.values.iter().filter_map(|day| day.parse().ok()).max();
            let later =
                |days| jiff::civil::Date::checked_add(last?, jiff::Span::new().days(days)).ok();
            steps.filter_map(later).map(|day| day.to_string()).collect()
        }
    }
}
