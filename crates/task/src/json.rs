//! Splits a JSON file into entries, whether it is one array, one object or JSON Lines.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::file::TextFile;
use crate::{Problem, Problems};

pub(crate) struct Entry<'a> {
    pub line: usize,
    pub written: &'a str,
    pub value: Value,
}

/// The entries that could be read. The others are added to `problems`.
pub(crate) fn entries<'a>(file: &'a TextFile, problems: &mut Problems) -> Vec<Entry<'a>> {
    let text = file.text.as_str();
    let mut raws: Vec<&RawValue> = Vec::new();
    if text.trim_start().starts_with('[') {
        let parsed = serde_json::from_str(text).map_err(|error| syntax(file, 0, &error));
        raws = problems.keep(parsed).unwrap_or_default();
    } else {
        let mut at = 0;
        loop {
            at = text.len() - text[at..].trim_start().len();
            let mut stream = serde_json::Deserializer::from_str(&text[at..]).into_iter();
            match stream.next() {
                None => break,
                Some(Ok(raw)) => {
                    raws.push(raw);
                    at += stream.byte_offset();
                }
                Some(Err(error)) => {
                    // An entry that lacks its end must not be blamed on the one after it.
                    let end = text[at..].find("\n{").map_or(text.len(), |next| at + next);
                    let alone = serde_json::from_str::<&RawValue>(text[at..end].trim_end()).err();
                    problems.0.push(syntax(file, at, &alone.unwrap_or(error)));
                    at = end;
                }
            }
        }
    }
    let entry = |raw: &'a RawValue| {
        let written = raw.get();
        let offset = written.as_ptr().addr() - text.as_ptr().addr();
        let value = serde_json::from_str(written).map_err(|error| syntax(file, offset, &error));
        Some(Entry { line: file.line_at(offset), written, value: problems.keep(value)? })
    };
    raws.into_iter().filter_map(entry).collect()
}

/// What is wrong, without where.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().to_owned()
}

pub(crate) fn syntax(file: &TextFile, offset: usize, error: &serde_json::Error) -> Problem {
    let cause = cause(error);
    let line = file.line_at(offset) + error.line().saturating_sub(1);
    let message = format!("is not valid JSON: {cause} (column {})", error.column());
    let problem = file.syntax_problem(line, message);
    if error.is_eof() { problem.hint("it may have been cut short") } else { problem }
}
