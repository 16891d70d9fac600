//! Expected and actual values, in words for people.

use serde_json::Value;
use tiltyard_model::{AnswerKind, AnswerShape, Expect, ExpectedAnswer, Reference};

const LONGEST_SHOWN: usize = 2000;

pub(crate) fn expected(expect: &Expect) -> String {
    shortened(&match expect {
        Expect::StringMatch(references) => {
            references.iter().map(reference).collect::<Vec<_>>().join("; ")
        }
        Expect::UrlMatch(urls) => urls.replace(" |OR| ", " or "),
        Expect::ExactMatch(text) => format!("Exactly {}", quoted(text)),
        Expect::MustInclude(items) => {
            format!("Includes {}", all_of(items).replace(" |OR| ", "” or “"))
        }
        Expect::Answer(answer) => expected_answer(answer),
        Expect::Impossible { reason } => cannot_be_done(reason),
        Expect::Verified(evaluator) => crate::verified::expected(evaluator),
        Expect::Address(address) => address.urls.join(" or "),
        Expect::Rows { rows: expected, .. } => rows(expected),
        Expect::Text { equals, contains, lacks } => {
            let parts = [("Equals", equals.as_slice()), ("Includes", contains), ("Lacks", lacks)];
            let parts = parts.into_iter().filter(|(_, texts)| !texts.is_empty());
            parts
                .map(|(verb, texts)| format!("{verb} {}", all_of(texts)))
                .collect::<Vec<_>>()
                .join("; ")
        }
    })
}

pub(crate) fn actual_text(text: &str) -> String {
    if text.trim().is_empty() { "(empty)".to_owned() } else { shortened(text) }
}

pub(crate) fn rows(rows: &[Vec<Value>]) -> String {
    if rows.is_empty() {
        return "(no rows)".to_owned();
    }
    shortened(&rows.iter().map(|cells| row(cells)).collect::<Vec<_>>().join("\n"))
}

pub(crate) fn row(cells: &[Value]) -> String {
    let cell = |cell: &Value| match cell {
        Value::Null => "NULL".to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    cells.iter().map(cell).collect::<Vec<_>>().join(" | ")
}

/// For a note, which is one line.
pub(crate) fn quoted(text: &str) -> String {
    format!("“{}”", shortened(text).replace(['\n', '\r'], " "))
}

pub(crate) fn answer_value(kind: AnswerKind, value: &str) -> String {
    match (kind, value.strip_prefix('-')) {
        (AnswerKind::Money, Some(owed)) => format!("-${owed}"),
        (AnswerKind::Money, None) => format!("${value}"),
        _ => value.to_owned(),
    }
}

fn expected_answer(answer: &ExpectedAnswer) -> String {
    let values: Vec<_> =
        answer.values.iter().map(|value| answer_value(answer.kind, value)).collect();
    let mut text = values.join("; ");
    answer.also.iter().for_each(|name| text += &format!(" or {name}"));
    answer.tolerance.iter().for_each(|most| text += &format!(" ± {most}"));
    match answer.shape {
        AnswerShape::Set if values.len() > 1 => text + " (in any order)",
        AnswerShape::List if values.len() > 1 => text + " (in this order)",
        _ => text,
    }
}

fn reference(reference: &Reference) -> String {
    match reference {
        Reference::ExactMatch(text) => format!("Exactly {}", quoted(text)),
        Reference::MustInclude(items) => format!("Includes {}", all_of(items)),
        Reference::FuzzyMatch(items) => format!("Means {}", all_of(items)),
        Reference::Unachievable { reason } => cannot_be_done(reason),
    }
}

fn cannot_be_done(reason: &str) -> String {
    if reason.is_empty() { "N/A".to_owned() } else { format!("N/A: {reason}") }
}

fn all_of(texts: &[String]) -> String {
    texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(" and ")
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
