//! Values that belong to labels, such as a count for each month or a time for each way to travel.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rust_decimal::Decimal;

use super::value::{asks, official};
use crate::describe::quoted;
use crate::fair::mention::Standing;
use crate::fair::vocabulary::Given;
use crate::fair::wanted::{Kind, Wanted};
use crate::fair::words::{Word, words};
use crate::fair::{answer, dates, names};
use crate::finding::Finding;
use crate::pattern;

pub(super) struct Row {
    pub label: String,
    pub value: Wanted,
}

const WAYS: [&[&str]; 3] = [
    &["walk", "walking", "foot"],
    &["drive", "driving", "car"],
    &["bike", "biking", "bicycle", "cycle", "cycling"],
];

pub(super) fn compare(rows: &[Row], text: &str, intent: &str) -> Finding {
    let months: Option<Vec<_>> = rows.iter().map(|row| month_meant(&row.label)).collect();
    let text = answer::without_numbering(text);
    let text = if months.is_some() { with_month_names(&text) } else { Cow::from(&text) };
    let words = match answer::own_words(&text, intent) {
        Ok(words) => words,
        Err(finding) => return finding,
    };
    let given = Given::new(intent, rows.iter().map(|row| &row.label));
    let mut labels = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let month = months.as_ref().map(|months| months[index]);
        labels.extend(
            places(&row.label, month, &words, &given).into_iter().map(|span| (span, index)),
        );
    }
    labels.sort_by_key(|(span, _)| span.start);
    labels.dedup_by(|inner, outer| inner.0.start < outer.0.end);
    // The words before the first label, and those after each.
    let starts = [0].into_iter().chain(labels.iter().map(|(span, _)| span.end));
    let ends = labels.iter().map(|(span, _)| span.start).chain([words.len()]);
    let table = Table { rows, given: &given };
    let cells: Vec<_> =
        starts.zip(ends).map(|(start, end)| table.without_total(&words[start..end])).collect();
    let labels: Vec<_> = labels.iter().map(|(_, row)| *row).collect();

    let (first, last) = (cells[0], cells[labels.len()]);
    let labels_lead = || table.read(&labels, &cells[1..], first);
    let labels_trail = || table.read(&labels, &cells[..labels.len()], last);
    labels_lead().or_else(labels_trail).unwrap_or_else(|| {
        // Who is asked for a difference may give only that.
        let needs_all = !asks(&given, &["difference"]) || labels.is_empty();
        let missing =
            rows.iter().find(|row| needs_all && !cells.iter().any(|cell| table.gives(cell, row)));
        missing.map_or(
            Finding::undecided("The rules cannot tell which value is for which."),
            |row| {
                let value = row.value.shown(&row.value.values[0]);
                Finding::Fail(format!(
                    "It does not give {} for {}.",
                    quoted(&value),
                    quoted(&row.label)
                ))
            },
        )
    })
}

struct Table<'a> {
    rows: &'a [Row],
    given: &'a Given,
}

impl Table<'_> {
    /// Absent unless this way of reading gives each label a value, and leaves none over.
    fn read(&self, labels: &[usize], cells: &[&[Word]], rest: &[Word]) -> Option<Finding> {
        if self.has_value(rest) {
            return None;
        }
        let findings = self.rows.iter().enumerate().map(|(index, row)| {
            let own = labels
                .iter()
                .zip(cells)
                .filter(|(label, cell)| **label == index && self.has_value(cell));
            let found: Vec<_> =
                own.map(|(_, cell)| answer::compare_words(cell, self.given, &row.value)).collect();
            let passes = found.iter().filter(|finding| **finding == Finding::Pass).count();
            let about = |note| format!("For {}: {note}", quoted(&row.label));
            Some(match found.iter().cloned().reduce(Finding::and)? {
                Finding::Fail(note) if passes == 0 => Finding::Fail(about(note)),
                Finding::Fail(_) => {
                    Finding::Undecided(about("It gives several values.".to_owned()))
                }
                Finding::Undecided(note) => Finding::Undecided(about(note)),
                other => other,
            })
        });
        findings.collect::<Option<Vec<_>>>().map(Finding::all)
    }

    /// A total after the last row belongs to none.
    fn without_total<'w>(&self, cell: &'w [Word]) -> &'w [Word] {
        let total = cell.iter().position(|word| word.is(&["total"]) && word.starts_clause());
        total.map(|at| &cell[..at]).filter(|before| self.has_value(before)).unwrap_or(cell)
    }

    fn gives(&self, cell: &[Word], row: &Row) -> bool {
        answer::mentions(cell, self.given, &row.value).iter().any(|m| m.member.is_some())
    }

    fn has_value(&self, cell: &[Word]) -> bool {
        let any = answer::mentions(cell, self.given, &self.rows[0].value);
        any.iter().any(|mention| mention.standing == Standing::Firm)
            || self.rows.iter().any(|row| self.gives(cell, row))
    }
}

/// References misspell months, but not in their first three letters.
fn month_meant(label: &str) -> Option<i8> {
    let [word] = &words(label)[..] else {
        return None;
    };
    dates::month(&Word { text: word.text.get(..3)?.to_owned(), ..Word::default() })
}

static NUMBERED_MONTH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"\b(?:[0-9]{4}[-/])?(0?[1-9]|1[0-2])(?:[-/][0-9]{2}(?:[0-9]{2})?)?["'*]*[ \t]*:"#)
});

/// Reads `05:8` and `05/2022: 8` as `may: 8`.
fn with_month_names(text: &str) -> Cow<'_, str> {
    NUMBERED_MONTH.replace_all(text, |found: &Captures| {
        let month = found[1].parse::<usize>().map_or("", |number| dates::MONTHS[number - 1]);
        format!("{month}: ")
    })
}

/// Where the answer has this label.
fn places(label: &str, month: Option<i8>, answer: &[Word], given: &Given) -> Vec<Range<usize>> {
    let way = WAYS.iter().find(|names| names.contains(&label.to_lowercase().as_str()));
    let is_label: &dyn Fn(&Word) -> bool = match (month, way, label.parse::<Decimal>().ok()) {
        (Some(_), ..) => {
            &|word| dates::month(word) == month || word.text.eq_ignore_ascii_case(label)
        }
        (_, Some(names), _) => &|word| word.is(names),
        (.., Some(number)) => &move |word| word.text.parse() == Ok(number),
        _ => {
            let found = names::mentions(answer, given, &official(Kind::Text, label.to_owned()));
            return found.into_iter().map(|mention| mention.span).collect();
        }
    };
    (0..answer.len()).filter(|&at| is_label(&answer[at])).map(|at| at..at + 1).collect()
}
