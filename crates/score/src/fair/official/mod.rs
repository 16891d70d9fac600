//! WebArena's checks, read for what they mean.

mod derive;
mod page;
pub(super) mod place;
mod table;
mod url;
mod value;

use serde_json::Value;
use tiltyard_model::{AnswerShape, Expect, JudgeTopic, Locator, Reference, Source, Task};

use self::derive::{Derived, derive, why_impossible};
use super::mention::Reading;
use super::vocabulary::Given;
use super::wanted::{Kind, Wanted};
use super::words::{Word, words};
use super::{answer, impossible, names};
use crate::describe::{self, quoted};
use crate::finding::Finding;
use crate::webarena::OR;

/// Absent if the check is not one of WebArena's.
pub(super) fn compare(task: &Task, index: usize, text: &str) -> Option<Finding> {
    let check = &task.checks[index];
    Some(match &check.expect {
        Expect::StringMatch(references) => compare_answer(references, text, &task.intent),
        Expect::UrlMatch(reference) => {
            let reads_page =
                |expect: &Expect| matches!(expect, Expect::ExactMatch(_) | Expect::MustInclude(_));
            let is_area = task.checks.iter().any(|check| reads_page(&check.expect));
            url::compare(reference, text, &task.intent, is_area)
        }
        Expect::ExactMatch(reference) => page::equals(reference, text),
        Expect::MustInclude(items) => {
            let is_markup =
                matches!(&check.source, Source::Page(probe) if probe.locator == Locator::Document);
            page::includes(items, text, is_markup)
        }
        _ => return None,
    })
}

pub(super) fn expected(references: &[Reference], intent: &str) -> String {
    if let Some(reason) = why_impossible(references) {
        return describe::expected(&Expect::Impossible { reason: reason.to_owned() });
    }
    let Derived { values, table } = derive(references, intent);
    let rows = table.iter().map(|row| format!("{}: {}", row.label, shown(&row.value)));
    describe::actual_text(&values.iter().map(shown).chain(rows).collect::<Vec<_>>().join("; "))
}

pub(super) fn for_judge(references: &[Reference]) -> (JudgeTopic, String) {
    if let Some(reason) = why_impossible(references) {
        return (JudgeTopic::SameReasonForImpossible, reason.to_owned());
    }
    let items: Vec<_> =
        derive::items(references).map(|(item, _)| item.replace(OR, " or ")).collect();
    (JudgeTopic::SameAnswer, items.join("; "))
}

fn shown(wanted: &Wanted) -> String {
    let value = |(member, value): (usize, &String)| {
        let others = wanted.also.iter().filter(|(of, _)| *of == member && wanted.kind.is_figure());
        let all = [value].into_iter().chain(others.map(|(_, other)| other));
        all.map(|value| wanted.shown(value)).collect::<Vec<_>>().join(" or ")
    };
    let text = wanted.values.iter().enumerate().map(value).collect::<Vec<_>>().join(", ");
    match (wanted.kind, wanted.shape) {
        (Kind::Prose, _) => format!("Means {}", quoted(&text)),
        _ if !wanted.tolerance.is_zero() => format!("{text} ± {}", wanted.tolerance),
        (Kind::Place, _) | (_, AnswerShape::One) => text,
        (_, AnswerShape::Set) => text + " (in any order)",
        (_, AnswerShape::List) => text + " (in this order)",
    }
}

fn compare_answer(references: &[Reference], text: &str, intent: &str) -> Finding {
    // Written out again, JSON has `™` for `\u2122`.
    let json = serde_json::from_str::<Value>(text).ok().filter(|_| text.contains("\\u"));
    let text = &json.map_or_else(|| text.to_owned(), |json| json.to_string());
    if let Some(reason) = why_impossible(references) {
        let said = names::key(&words(text));
        if !said.is_empty() && said == names::key(&words(reason)) {
            return Finding::Pass;
        }
        return impossible::compare(text, intent, true);
    }
    let Derived { values, table } = derive(references, intent);
    if values.is_empty() && table.is_empty() {
        return Finding::undecided("The check expects no value.");
    }
    let in_rows = table.iter().map(|row| &row.value);
    let findings = values.iter().enumerate().map(|(own, wanted)| {
        let others = values.iter().enumerate().filter(|(other, _)| *other != own);
        let others: Vec<_> = others.map(|(_, other)| other).chain(in_rows.clone()).collect();
        answer::compare(wanted, &others, text, intent)
    });
    Finding::all(findings.chain((!table.is_empty()).then(|| table::compare(&table, text, intent))))
}

/// Only the reference's own words are sure to mean the same.
pub(super) fn compare_prose(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    if words.iter().all(Word::is_number) {
        return Finding::fail("It has only numbers, where words are expected.");
    }
    let reading =
        Reading { words, given, expected, mentions: names::mentions(words, given, expected) };
    if reading.finding() == Finding::Pass && reading.strays().next().is_none() {
        return Finding::Pass;
    }
    Finding::undecided("Only a judge can tell whether it means the same.")
}

/// The full name of a repository starts with its owner's, which references leave out.
pub(super) fn claim_owners(words: &mut [Word], given: &Given, expected: &Wanted) {
    if expected.kind != Kind::Text
        || !given.intent().iter().any(|w| w.is(&["repositories", "repos"]))
    {
        return;
    }
    for mention in names::mentions(words, given, expected) {
        let name = mention.span.start;
        if words[name].before.trim() == "/" {
            let opens = |&at: &usize| words[at].starts_clause() || words[at].before.contains('/');
            let owner = (0..name).rev().find(opens).unwrap_or(0);
            words[owner..name].iter_mut().for_each(|word| word.claimed = Some(Kind::Text));
        }
    }
}
