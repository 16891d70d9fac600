//! The file: one JSON array of tasks.

use serde_json::Value;

use crate::{Export, TaskReport};

/// Official tasks, each as its id and its JSON text. The text is copied, so that unknown keys,
/// their order and the spelling of numbers survive.
pub fn unchanged<'a>(tasks: impl IntoIterator<Item = (&'a str, &'a str)>) -> Export {
    let tasks = Vec::from_iter(tasks);
    let report = |&(id, _): &(&str, &str)| TaskReport {
        id: id.to_owned(),
        task_id: Some(id.parse::<u64>().map_or_else(|_| id.into(), Value::from)),
        left_out: None,
        differences: Vec::new(),
    };
    Export {
        text: array(tasks.iter().map(|(_, text)| *text)),
        tasks: tasks.iter().map(report).collect(),
        advice: Vec::new(),
    }
}

pub(crate) fn of_entries(entries: &[Value]) -> String {
    let indented = |entry| format!("{entry:#}").replace('\n', "\n  ");
    array(Vec::from_iter(entries.iter().map(indented)).iter().map(String::as_str))
}

fn array<'a>(entries: impl Iterator<Item = &'a str>) -> String {
    in_ascii(&format!("[\n  {}\n]\n", Vec::from_iter(entries).join(",\n  ")))
}

/// The harness opens files in the system's own encoding. JSON has other characters only in strings.
fn in_ascii(json: &str) -> String {
    let mut ascii = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_ascii() {
            ascii.push(character);
        } else {
            let mut units = [0; 2];
            let units = character.encode_utf16(&mut units);
            ascii.extend(units.iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    ascii
}
