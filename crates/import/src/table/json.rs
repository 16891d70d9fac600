//! JSON Lines, and a JSON array of objects. Keys are headings.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};
use tiltyard_task::{Problem, Problems, reading::TextFile};

use super::{
    Grid, Row,
    columns::{is_known, key},
};
use crate::{
    MAX_RESULTS,
    text::{at_line, nan_as_null, quoted, too_many},
};

/// Other keys are kept only to be named, so a few are enough.
const MOST_COLUMNS: usize = 50;
const MOST_SYNTAX_PROBLEMS: usize = 1000;

/// A title such as `[Draft] Results` is not JSON.
pub(super) fn is_json(text: &str) -> bool {
    let text = without_remarks(text);
    let text = text.trim_start();
    text.starts_with('{')
        || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']))
}

pub(super) fn grid(file: &TextFile) -> Result<Grid, Problems> {
    let text = nan_as_null(&without_remarks(&file.text));
    let file = &TextFile::decode(file.name.clone(), text.as_bytes())?;
    let mut problems = Vec::new();
    let values = match file.text.trim_start().starts_with('[') {
        true => serde_json::from_str(&file.text).map_err(|error| syntax(file, 1, &error))?,
        false => stream(file, &mut problems),
    };
    if values.len() > MAX_RESULTS {
        return Err(too_many(&file.place()).into());
    }
    let (mut headings, mut rows) = (Vec::new(), Vec::new());
    for value in values {
        let line = file.line_at(value.get().as_ptr().addr() - file.text.as_ptr().addr());
        match cells(value, &mut headings) {
            Ok(cells) => rows.push(Row { line, cells }),
            Err(message) => problems.push(at_line(file, line).problem(message)),
        }
    }
    let Some(first) = rows.first() else {
        problems.extend(problems.is_empty().then(|| file.place().problem("has no results")));
        return Err(Problems(problems));
    };
    let header =
        Row { line: first.line, cells: headings.into_iter().map(|(_, heading)| heading).collect() };
    Ok(Grid { header, rows, has_semicolons: false, problems })
}

/// Blanks comments and Markdown's fences, so that the other lines keep their numbers.
fn without_remarks(text: &str) -> String {
    let is_remark = |line: &str| ["#", "//", "```"].iter().any(|it| line.trim().starts_with(it));
    text.split_inclusive('\n').map(|line| if is_remark(line) { "\n" } else { line }).collect()
}

/// Values one after another. After a bad one it goes on at the next line that opens an object.
fn stream<'a>(file: &'a TextFile, problems: &mut Vec<Problem>) -> Vec<&'a RawValue> {
    let (mut values, mut rest) = (Vec::new(), file.text.trim_start());
    while !rest.is_empty() && values.len() <= MAX_RESULTS && problems.len() < MOST_SYNTAX_PROBLEMS {
        let mut parser = serde_json::Deserializer::from_str(rest);
        let end = match <&RawValue>::deserialize(&mut parser) {
            Ok(value) => {
                values.push(value);
                value.get().len()
            }
            Err(error) => {
                let end = rest.find("\n{").unwrap_or(rest.len());
                // On its own, so that a line that was cut short is not blamed on the next.
                let own = serde_json::from_str::<&RawValue>(rest[..end].trim_end()).err();
                let line = file.line_at(file.text.len() - rest.len());
                problems.push(syntax(file, line, &own.unwrap_or(error)));
                end
            }
        };
        rest = rest[end..].trim_start();
    }
    values
}

fn syntax(file: &TextFile, first_line: usize, error: &serde_json::Error) -> Problem {
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    file.syntax_problem(
        first_line + error.line().saturating_sub(1),
        format!("is not JSON: {cause}"),
    )
}

/// `headings` has each column's key and first spelling, and gains the object's new ones.
fn cells(object: &RawValue, headings: &mut Vec<(String, String)>) -> Result<Vec<String>, String> {
    let Entries(entries) = serde_json::from_str(object.get())
        .map_err(|_| format!("{} is not an object with a result's keys", quoted(object.get())))?;
    let mut cells: Vec<Option<String>> = Vec::new();
    for (heading, value) in entries {
        let key = key(&heading);
        let is_read = is_known(&key);
        let at = headings.iter().position(|(known, _)| *known == key).unwrap_or(headings.len());
        if at == headings.len() && (is_read || at < MOST_COLUMNS) {
            headings.push((key, heading.clone()));
        }
        if is_read {
            cells.resize(cells.len().max(at + 1), None);
            if cells[at].replace(text(value)).is_some() {
                return Err(format!("the key {} is given twice", quoted(&heading)));
            }
        }
    }
    Ok(cells.into_iter().map(Option::unwrap_or_default).collect())
}

fn text(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    }
}

/// An object's entries, with any key that it repeats.
struct Entries(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
