//! WebArena's evaluators. Published scores depend on their quirks, so the quirks are kept.

mod python;
mod tokens;
mod url;

use tiltyard_model::{Expect, JudgeQuestion, JudgeTopic, Reference};

pub(crate) use self::python::{located_text, unescape};
use crate::describe::quoted;
use crate::finding::Finding;
use crate::judging::Questions;
use crate::seen::Seen;

pub(crate) const OR: &str = " |OR| ";

/// Absent if the expectation is not about what was seen.
pub(crate) fn compare(
    expect: &Expect,
    seen: &Seen,
    intent: &str,
    questions: &mut Questions,
) -> Option<Finding> {
    let Seen::Text(text) = seen else { return None };
    let page_text = || clean(&unescape(text));
    Some(match expect {
        Expect::StringMatch(references) => string_match(references, text, intent, questions),
        Expect::UrlMatch(reference) => url::url_match(reference, text),
        Expect::ExactMatch(reference) => exact_match(reference, &page_text()),
        Expect::MustInclude(items) => {
            let text = page_text();
            Finding::all(items.iter().map(|item| {
                let found = item.split(OR).any(|piece| text.contains(&clean(piece)));
                Finding::pass_if(found, || {
                    format!("It lacks {}.", quoted(item).replace(OR, "” or “"))
                })
            }))
        }
        _ => return None,
    })
}

fn string_match(
    references: &[Reference],
    answer: &str,
    intent: &str,
    questions: &mut Questions,
) -> Finding {
    let for_judge = clean(answer);
    // WebArena cleans the answer twice and the reference once.
    let answer = clean(&for_judge);
    let mut ask = |topic, reference: &String| {
        let (intent, reference, answer) = (intent.to_owned(), reference.clone(), for_judge.clone());
        let finding = questions.finding(JudgeQuestion { topic, intent, reference, answer });
        finding.unwrap_or_else(|| {
            Finding::undecided("Only a judge can decide this, and none was asked.")
        })
    };
    references.iter().fold(Finding::Pass, |so_far, reference| match reference {
        Reference::ExactMatch(reference) => so_far.and(exact_match(reference, &answer)),
        Reference::MustInclude(items) => {
            so_far.and(Finding::all(items.iter().map(|item| includes(item, &answer, items.len()))))
        }
        Reference::FuzzyMatch(items) => {
            so_far.and(Finding::all(items.iter().map(|item| ask(JudgeTopic::SameAnswer, item))))
        }
        Reference::Unachievable { .. } if so_far == Finding::Pass && answer == "n/a" => so_far,
        // The judge's verdict replaces whatever came before it.
        Reference::Unachievable { reason } => ask(JudgeTopic::SameReasonForImpossible, reason),
    })
}

fn exact_match(reference: &str, cleaned: &str) -> Finding {
    Finding::pass_if(clean(reference) == cleaned, || "It is not exactly the reference.".to_owned())
}

fn includes(item: &str, answer: &str, item_count: usize) -> Finding {
    let reference = clean(item);
    if !answer.contains(&reference) {
        return Finding::Fail(format!("It lacks {}.", quoted(item)));
    }
    let one_token = reference.chars().count() == 1 && !reference.starts_with(python::is_space);
    Finding::pass_if(item_count > 1 || !one_token || tokens::has_token(answer, &reference), || {
        format!("It lacks {} as a word of its own.", quoted(item))
    })
}

pub(crate) fn clean(text: &str) -> String {
    let text = text.trim_matches(python::is_space);
    let unquoted = ['\'', '"'].into_iter().find_map(|quote| {
        let rest = text.strip_prefix(quote)?;
        if rest.is_empty() { Some(rest) } else { rest.strip_suffix(quote) }
    });
    unquoted.unwrap_or(text).to_lowercase()
}
