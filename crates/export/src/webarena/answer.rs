//! Checks on the answer, as `string_match`. The harness looks for a text, compares the whole
//! answer or asks a language model, and has one set of references for all of a task's checks.

use std::collections::BTreeMap;

use jiff::civil::Date;
use rust_decimal::Decimal;
use tiltyard_model::{
    AnswerKind, AnswerShape, CANNOT_BE_DONE, Evidence, Expect, ExpectedAnswer, Reference, Source,
    Task,
};

use super::eval::{Note, passes};
use crate::How;

/// The harness answers so for an agent that gets nowhere, and the numbers in it can match.
const EARLY_STOPS: [&str; 4] = [
    "Early stop: Reach max steps 30",
    "Early stop: Failed to parse actions for 3 times",
    "Early stop: Same action for 3 times",
    "Early stop: Same typing action for 3 times",
];

/// The references, and notes by the position of each check on the answer.
type Translated = (Vec<Reference>, BTreeMap<usize, Vec<Note>>);

pub(super) fn references(task: &Task) -> Translated {
    let mut answers = Vec::new();
    for (index, check) in task.checks.iter().enumerate() {
        match &check.expect {
            Expect::Answer(answer) => answers.push((index, answer)),
            Expect::Impossible { reason } => return impossible(index, reason),
            _ => {}
        }
    }
    if answers.is_empty() {
        return Translated::default();
    }
    let usual = searched(&answers, task, false);
    let is_too_easy = passes_without_work(task, &usual.0)
        || answers.iter().any(|(_, answer)| is_in_a_rival(answer));
    match answers[..] {
        [(index, only)] if only.kind == AnswerKind::YesNo => exact(index, only),
        // A name comes with an article or a noun too often to be compared whole.
        [(index, only)]
            if is_too_easy && only.kind != AnswerKind::Text && only.values.len() == 1 =>
        {
            exact(index, only)
        }
        _ if is_too_easy => searched(&answers, task, true),
        _ => usual,
    }
}

fn impossible(index: usize, reason: &str) -> Translated {
    let note = "Any answer but exactly `N/A` is compared with the reason.".to_owned();
    let reference = Reference::Unachievable { reason: reason.to_owned() };
    (vec![reference], [(index, vec![(How::Judged, note)])].into())
}

fn exact(index: usize, answer: &ExpectedAnswer) -> Translated {
    let text = &answer.values[0];
    let note = format!("The whole answer must be `{text}`, as a search for it would be too easy.");
    (vec![Reference::ExactMatch(text.clone())], [(index, vec![(How::Stricter, note)])].into())
}

/// Searches for what has one usual spelling, and leaves the rest to the language model.
fn searched(answers: &[(usize, &ExpectedAnswer)], task: &Task, judge_all: bool) -> Translated {
    let (mut included, mut judged, mut all_notes) = (Vec::new(), Vec::new(), BTreeMap::new());
    for &(index, answer) in answers {
        let unsearchable = why_unsearchable(answer, &task.intent);
        let mut notes = Vec::new();
        let is_ordered = answer.shape == AnswerShape::List && answer.values.len() > 1;
        let for_judge = unsearchable
            .or(is_ordered.then_some("The format cannot test an order."))
            .or(judge_all.then_some("A search alone would pass a rival or an idle answer."));
        match for_judge {
            Some(why) => {
                judged.push(in_words(answer));
                notes.push((How::Judged, why.to_owned()));
            }
            None => notes.push((How::Looser, looseness(answer))),
        }
        if unsearchable.is_none() {
            included.extend(answer.values.iter().cloned());
            notes.extend(strictness(answer).map(|detail| (How::Stricter, detail)));
        }
        all_notes.insert(index, notes);
    }
    let references = [
        (!included.is_empty()).then_some(Reference::MustInclude(included)),
        // The model sees one reference at a time, and could take a part for a partly right answer.
        (!judged.is_empty()).then(|| Reference::FuzzyMatch(vec![judged.join("; ")])),
    ];
    (references.into_iter().flatten().collect(), all_notes)
}

fn why_unsearchable(answer: &ExpectedAnswer, intent: &str) -> Option<&'static str> {
    let is_year = |value: &String| value.len() == 4 && intent.to_lowercase().contains("year");
    let may_be_grouped = |value: &String| {
        value.parse::<Decimal>().is_ok_and(|number| number.abs() >= Decimal::ONE_THOUSAND)
            && !is_year(value)
    };
    match answer.kind {
        AnswerKind::Text => None,
        AnswerKind::Date => Some("A date has too many spellings to search for."),
        AnswerKind::YesNo => Some("A search would find `no` in other words."),
        _ if tolerance(answer).is_some() => Some("The format has no tolerance."),
        _ if answer.values.iter().any(may_be_grouped) => {
            Some("A search would find the number either with or without its commas.")
        }
        _ => None,
    }
}

fn looseness(answer: &ExpectedAnswer) -> String {
    let within = if answer.kind == AnswerKind::Text { "word" } else { "number" };
    let beside = match answer.rivals.len() {
        0 => "wrong ones".to_owned(),
        1 => "its rival".to_owned(),
        count => format!("its {count} rivals"),
    };
    format!("The value passes inside a longer {within}, and beside {beside}.")
}

fn strictness(answer: &ExpectedAnswer) -> Option<String> {
    let lost = answer.also.iter().filter(|name| !includes(name, &answer.values[0]));
    let lost = Vec::from_iter(lost.map(String::as_str));
    if !lost.is_empty() {
        return Some(format!("Its other names fail: `{}`.", lost.join("`, `")));
    }
    let is_plain = |value: &String| value.chars().all(|c| c.is_ascii_alphanumeric() || c == ' ');
    match answer.kind {
        AnswerKind::Text if answer.values.iter().all(is_plain) => None,
        AnswerKind::Text => Some("Its punctuation and accents must be as written.".to_owned()),
        AnswerKind::Money => Some("The amount must be in digits, with its cents.".to_owned()),
        _ => Some("The number must be in digits, and in the unit that is asked for.".to_owned()),
    }
}

/// The reference for the language model.
fn in_words(answer: &ExpectedAnswer) -> String {
    let unit = if answer.kind == AnswerKind::Money { "$" } else { "" };
    let one = |value: &String| match (answer.kind, value.parse::<Date>()) {
        (AnswerKind::Date, Ok(day)) => day.strftime("%B %-d, %Y").to_string(),
        _ => format!("{unit}{value}"),
    };
    let mut words = Vec::from_iter(answer.values.iter().map(one)).join(", ");
    if answer.values.len() > 1 && answer.shape == AnswerShape::List {
        words += " (in this order)";
    }
    if let Some(most) = tolerance(answer) {
        words += &format!(" (a difference of up to {unit}{most} is correct)");
    }
    words
}

fn tolerance(answer: &ExpectedAnswer) -> Option<Decimal> {
    answer.tolerance.as_ref()?.parse().ok().filter(|most: &Decimal| !most.is_zero())
}

fn is_in_a_rival(answer: &ExpectedAnswer) -> bool {
    answer.rivals.iter().any(|rival| answer.values.iter().any(|value| includes(rival, value)))
}

fn includes(text: &str, part: &str) -> bool {
    text.to_lowercase().contains(&part.to_lowercase())
}

fn passes_without_work(task: &Task, references: &[Reference]) -> bool {
    ["", CANNOT_BE_DONE, &task.intent].into_iter().chain(EARLY_STOPS).any(|answer| {
        let evidence = Evidence { answer: Some(answer.to_owned()), ..Evidence::default() };
        passes(task, Source::Answer, Expect::StringMatch(references.to_vec()), &evidence)
    })
}
