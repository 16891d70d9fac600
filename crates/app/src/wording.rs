//! How values read in a sentence, the same in every front and export.

use serde::Serialize;
use tiltyard_model::CheckResult;

/// An enum's name as JSON has it.
pub fn word(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}

pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// In one line, with expected beside actual.
pub fn check_line(CheckResult { label, verdict, expected, actual, note }: &CheckResult) -> String {
    let verdict = word(verdict);
    let note = note.as_ref().map_or(String::new(), |note| format!(" | {note}"));
    format!("{verdict}: {label} | expected: {expected} | actual: {actual}{note}").replace('\n', " ")
}
