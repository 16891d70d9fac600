//! Selected text as the expected answer, with the steps that read it off the page.

mod guess;
mod members;
mod reading;

use serde_json::{Value, json};
use tiltyard_browser::PassageLine;
use tiltyard_model::{
    AnswerKind, AnswerShape, Check, Evidence, Expect, ExpectedAnswer, Node, Source,
};
use tiltyard_task::slots::literal;

use self::{guess::Guess, members::Member};
use crate::{
    Addition, Backdrop, Offer,
    backdrop::{Entry, quoted},
    steps::outline::Outline,
};

const MOST_MEMBERS: usize = 50;
const LONGEST_MEMBER: usize = 300;
const MOST_RIVALS: usize = 30;

/// One offer, or for several values a set and then a list. `Err` is a sentence for the author.
pub fn offers(
    lines: &[PassageLine],
    nodes: &[Node],
    backdrop: &Backdrop,
) -> Result<Vec<Offer>, String> {
    let page = Outline::new(nodes);
    let members = members::of(lines, page);
    if members.is_empty() {
        return Err("Select the answer's text in the page first.".into());
    }
    if members.len() > MOST_MEMBERS || members.iter().any(|it| it.text.len() > LONGEST_MEMBER) {
        return Err(format!(
            "That is too much for an answer. Select at most {MOST_MEMBERS} lines of \
             {LONGEST_MEMBER} characters."
        ));
    }
    if members.iter().any(|it| (backdrop.scrub)(&it.text) != it.text) {
        return Err("That has a password that you typed, and passwords are not saved.".into());
    }
    let said = members.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(", ");
    let shapes: &[_] = match members.len() {
        1 => &[AnswerShape::One],
        _ => &[AnswerShape::Set, AnswerShape::List],
    };
    let offer = |shape: &AnswerShape| {
        let passes = |expected: &ExpectedAnswer| accepts(expected, &said, backdrop);
        let mut guesses = guess::guesses(&members, *shape, &backdrop.task.intent).into_iter();
        let mut guess = guesses.find(|guess| passes(&guess.expected))?;
        if guess.expected.kind == AnswerKind::Text {
            for rival in members::rivals(&members, page).into_iter().take(MOST_RIVALS) {
                guess.expected.rivals.push(rival);
                if !passes(&guess.expected) {
                    guess.expected.rivals.pop();
                }
            }
        }
        Some(offer_of(&guess, (&members, &said), page, backdrop))
    };
    let offers: Vec<_> = shapes.iter().filter_map(offer).collect();
    if offers.is_empty() {
        return Err(format!(
            "{} would not pass as its own answer. Select just a name, a figure or a date.",
            quoted(&said)
        ));
    }
    Ok(offers)
}

fn accepts(expected: &ExpectedAnswer, answer: &str, backdrop: &Backdrop) -> bool {
    let expect = Expect::Answer(expected.clone());
    let evidence = Evidence { answer: Some(answer.into()), ..Evidence::default() };
    backdrop.passes(Check { label: String::new(), source: Source::Answer, expect }, &evidence)
}

fn offer_of(
    guess: &Guess,
    (members, said): (&[Member], &str),
    page: Outline,
    backdrop: &Backdrop,
) -> Offer {
    let ExpectedAnswer { kind, shape, values, rivals, tolerance, .. } = &guess.expected;
    let mut notes = vec![match (kind, tolerance) {
        (AnswerKind::Text, _) => "It is compared as text.".to_owned(),
        (AnswerKind::Number, Some(most)) => format!("It is compared as a number, within {most}."),
        (AnswerKind::Number, None) => "It is compared as a number.".to_owned(),
        (AnswerKind::Money, _) => "It is compared as money.".to_owned(),
        (AnswerKind::Date, _) => "It is compared as a date.".to_owned(),
        (AnswerKind::YesNo, _) => "It is compared as yes or no.".to_owned(),
    }];
    if let Some(example) = rivals.first() {
        notes
            .push(format!("Naming one of its neighbours too, such as {}, fails.", quoted(example)));
    }
    let is_given_away = values.iter().any(|value| backdrop.shows(value))
        && !rivals.iter().any(|rival| backdrop.shows(rival));
    if *kind == AnswerKind::Text && *shape != AnswerShape::List && is_given_away {
        notes.push("The intent shows it, so reword the intent.".to_owned());
    }
    let steps = match reading::steps(members, guess.pattern, page, backdrop) {
        Some(steps) => steps.into_iter().map(|it| backdrop.finished(Entry::Step, it)).collect(),
        None => {
            let note = "No way was found to read it off the page, so the solution just says it.";
            notes.push(note.to_owned());
            vec![json!({ "answer": literal(said) })]
        }
    };
    let check = backdrop.finished(Entry::Check, check_of(&guess.expected));
    let (name, order) = match shape {
        AnswerShape::One => ("answer", ""),
        AnswerShape::Set => ("answer", ", in any order"),
        AnswerShape::List => ("ordered-answer", ", in this order"),
    };
    Offer {
        name,
        words: format!("The answer is {}{order}", quoted(said)),
        detail: Some(notes.join(" ")),
        recommended: *shape != AnswerShape::List,
        addition: Addition::Answer { check, steps },
    }
}

fn check_of(expected: &ExpectedAnswer) -> Value {
    let ExpectedAnswer { kind, shape, values, rivals, tolerance, .. } = expected;
    // As a number only where that is written the same.
    let figure = |text: &String| {
        let number = text.parse::<serde_json::Number>().ok().filter(|it| it.to_string() == *text);
        number.map_or_else(|| text.as_str().into(), Value::Number)
    };
    let written = |value: &String| match kind {
        AnswerKind::Number | AnswerKind::Money => figure(value),
        _ => literal(value).into(),
    };
    let mut check = json!({ "answer": kind, "value": written(&values[0]) });
    if *shape != AnswerShape::One {
        check["value"] = values.iter().map(written).collect();
        check["many"] = json!(shape);
    }
    if let Some(tolerance) = tolerance {
        check["tolerance"] = figure(tolerance);
    }
    if !rivals.is_empty() {
        check["rivals"] = rivals.iter().map(|rival| literal(rival)).collect();
    }
    check
}
