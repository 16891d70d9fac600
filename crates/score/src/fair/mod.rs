//! Typed comparison. What these rules cannot tell is undecided, never guessed.

mod address;
mod answer;
mod dates;
mod figures;
mod mention;
mod names;
mod numerals;
mod rows;
mod stance;
mod units;
mod vocabulary;
mod words;

use tiltyard_model::{Evidence, Expect, JudgeQuestion, JudgeTopic, Task};

use self::words::{Word, words};
use crate::describe::{self, quoted};
use crate::finding::Finding;
use crate::seen::Seen;

/// Absent if the expectation is not about what was seen.
pub(crate) fn compare(task: &Task, index: usize, seen: &Seen) -> Option<Finding> {
    Some(match (&task.checks[index].expect, seen) {
        (Expect::Answer(expected), Seen::Text(text)) => {
            // One answer may serve several checks, whose values are then no strangers in it.
            let others = task.checks.iter().enumerate().filter(|(other, _)| *other != index);
            let others = others.flat_map(|(_, check)| match &check.expect {
                Expect::Answer(other) => other.values.as_slice(),
                _ => &[],
            });
            answer::compare(expected, text, &task.intent, others.map(|v| dates::with_month(v)))
        }
        (Expect::Impossible { .. }, Seen::Text(text)) => {
            answer::compare_impossible(text, &task.intent)
        }
        (Expect::Address(expected), Seen::Text(url)) => address::compare(expected, url),
        (Expect::Rows { rows, ordered }, Seen::Rows(actual)) => {
            rows::compare(rows, actual, *ordered)
        }
        (Expect::Text { equals, contains, lacks }, Seen::Text(text)) => {
            compare_text(&words(text), equals.as_deref(), contains, lacks)
        }
        _ => return None,
    })
}

/// What the judge can be asked about an answer that these rules could not decide.
pub(crate) fn question(task: &Task, index: usize, answer: &str) -> Option<JudgeQuestion> {
    let (topic, reference) = match &task.checks[index].expect {
        _ if answer::is_too_long(answer) => return None,
        Expect::Impossible { reason } => (JudgeTopic::SameReasonForImpossible, reason.clone()),
        expect @ Expect::Answer(_) => (JudgeTopic::SameAnswer, describe::expected(expect)),
        _ => return None,
    };
    Some(JudgeQuestion { topic, intent: task.intent.clone(), reference, answer: answer.to_owned() })
}

/// Calling a possible task impossible fails it, whatever else was done.
pub(crate) fn gives_up_wrongly(task: &Task, evidence: &Evidence) -> bool {
    let Some(text) = &evidence.answer else { return false };
    let excuses = |expect: &Expect| match expect {
        Expect::Impossible { .. } => true,
        _ if crate::rules_for(expect) != tiltyard_model::Rules::Fair => true,
        // A name may begin as "N/A" does.
        Expect::Answer(expected) => expected.values.iter().any(|value| answer::gives_up(value)),
        _ => false,
    };
    answer::gives_up(text) && !task.checks.iter().any(|check| excuses(&check.expect))
}

fn compare_text(
    text: &[Word],
    equals: Option<&str>,
    contains: &[String],
    lacks: &[String],
) -> Finding {
    let has = |phrase: &String| names::contains(text, phrase);
    let same = equals.map(|expected| {
        let same = names::key(text) == names::key(&words(expected));
        Finding::pass_if(same, || "It is another text.".to_owned())
    });
    let present = contains
        .iter()
        .map(|phrase| Finding::pass_if(has(phrase), || format!("It lacks {}.", quoted(phrase))));
    let absent = lacks.iter().map(|phrase| {
        Finding::pass_if(!has(phrase), || format!("It includes {}.", quoted(phrase)))
    });
    Finding::all(same.into_iter().chain(present).chain(absent))
}
