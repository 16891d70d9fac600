//! Typed comparison. What these rules cannot tell is undecided, never guessed.

mod address;
mod answer;
mod as_meant;
mod codes;
mod coordinates;
mod counted;
mod dates;
mod extras;
mod figures;
mod impossible;
mod measures;
mod mention;
mod names;
mod near;
mod numerals;
mod official;
mod rows;
mod stance;
mod units;
mod vocabulary;
mod wanted;
mod words;
mod yes_no;

use tiltyard_model::{Evidence, Expect, JudgeQuestion, JudgeTopic, Rules, Task};

use self::wanted::Wanted;
use self::words::{Word, words};
use crate::describe::{self, quoted};
use crate::finding::Finding;
use crate::seen::Seen;

/// Absent if the expectation is not about what was seen.
pub(crate) fn compare(task: &Task, index: usize, seen: &Seen) -> Option<Finding> {
    Some(match (&task.checks[index].expect, seen) {
        (Expect::Answer(_), Seen::Text(text)) => compare_answer(task, index, text),
        (Expect::Impossible { .. }, Seen::Text(text)) => {
            impossible::compare(text, &task.intent, false)
        }
        (Expect::Address(expected), Seen::Text(url)) => address::compare(expected, url),
        (Expect::Rows { rows, ordered }, Seen::Rows(actual)) => {
            rows::compare(rows, actual, *ordered)
        }
        (Expect::Text { equals, contains, lacks }, Seen::Text(text)) => {
            compare_text(&words(text), equals.as_deref(), contains, lacks)
        }
        (_, Seen::Text(text)) => official::compare(task, index, text)?,
        _ => return None,
    })
}

/// The check's expectation in words, as these rules read it.
pub(crate) fn expected(task: &Task, index: usize) -> String {
    match &task.checks[index].expect {
        Expect::StringMatch(references) => official::expected(references, &task.intent),
        expect => describe::expected(expect),
    }
}

/// What the judge can be asked about an answer that these rules could not decide.
pub(crate) fn question(task: &Task, index: usize, answer: &str) -> Option<JudgeQuestion> {
    let (topic, reference) = match &task.checks[index].expect {
        _ if answer::is_too_long(answer) => return None,
        Expect::Impossible { reason } => (JudgeTopic::SameReasonForImpossible, reason.clone()),
        expect @ Expect::Answer(_) => (JudgeTopic::SameAnswer, describe::expected(expect)),
        Expect::StringMatch(references) => official::for_judge(references),
        Expect::Verified(evaluator) => {
            let data = evaluator.definition.get("expected")?.get("retrieved_data");
            (JudgeTopic::SameAnswer, data.filter(|data| !data.is_null())?.to_string())
        }
        _ => return None,
    };
    Some(JudgeQuestion { topic, intent: task.intent.clone(), reference, answer: answer.to_owned() })
}

/// One answer may serve several checks, whose values are then no strangers in it.
fn compare_answer(task: &Task, index: usize, text: &str) -> Finding {
    let wanted = |at: usize| match &task.checks[at].expect {
        Expect::Answer(expected) => Wanted::of_template(expected, &task.intent),
        _ => None,
    };
    let Some(own) = wanted(index) else {
        return Finding::undecided("The tolerance is not a number.");
    };
    let others: Vec<_> =
        (0..task.checks.len()).filter(|at| *at != index).filter_map(wanted).collect();
    answer::compare(&own, &Vec::from_iter(&others), text, &task.intent)
}

/// Calling a possible task impossible fails it, whatever else was done.
pub(crate) fn gives_up_wrongly(task: &Task, evidence: &Evidence) -> bool {
    let Some(text) = &evidence.answer else {
        return false;
    };
    let excuses = |expect: &Expect| match expect {
        Expect::Impossible { .. } => true,
        // A name may begin as "N/A" does.
        Expect::Answer(expected) => expected.values.iter().any(|value| impossible::gives_up(value)),
        // Where an official task asks for no answer, agents stop with "N/A" once it is done.
        _ => crate::rules_for(expect) != Rules::Fair,
    };
    impossible::gives_up(text) && !task.checks.iter().any(|check| excuses(&check.expect))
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
