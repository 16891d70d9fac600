//! Splits a JSON file into entries, whether it is one array, one object or JSON Lines.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::file::TextFile;
use crate::{Problem, Problems};

const MOST_ENTRIES: usize = 1_000_000;
/// serde_json's own limit.
const DEEPEST: usize = 127;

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
        let (mut at, mut has_failed) = (0, false);
        let mut end = 0;
        while raws.len() <= MOST_ENTRIES && !problems.is_full() {
            at = text.len() - text[at..].trim_start().len();
            if end <= at {
                end = text[at..].find("\n{").map_or(text.len(), |next| at + next);
            }
            // Many entries that lack their ends would each be read to the file's end.
            let ahead = if has_failed { &text[at..end] } else { &text[at..] };
            let mut stream = serde_json::Deserializer::from_str(ahead).into_iter();
            match stream.next() {
                None => break,
                Some(Ok(raw)) => {
                    raws.push(raw);
                    at += stream.byte_offset();
                }
                Some(Err(error)) => {
                    // An entry that lacks its end must not be blamed on the one after it.
                    let alone = serde_json::from_str::<&RawValue>(text[at..end].trim_end()).err();
                    problems.0.push(syntax(file, at, &alone.unwrap_or(error)));
                    (at, has_failed) = (end, true);
                }
            }
        }
    }
    if raws.len() > MOST_ENTRIES {
        let problem = file.place().problem(format!("has more than {MOST_ENTRIES} entries"));
        problems.0.push(problem.hint("split it into smaller files"));
        return Vec::new();
    }
    let entry = |raw: &'a RawValue| {
        if problems.is_full() {
            return None;
        }
        let written = raw.get();
        let offset = written.as_ptr().addr() - text.as_ptr().addr();
        let value = serde_json::from_str(written).map_err(|error| syntax(file, offset, &error));
        Some(Entry { line: file.line_at(offset), written, value: problems.keep(value)? })
    };
    raws.into_iter().filter_map(entry).collect()
}

/// What is wrong, without where.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    match error.to_string().split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => format!("it is nested more than {DEEPEST} levels deep"),
        cause => cause.to_owned(),
    }
}

pub(crate) fn syntax(file: &TextFile, offset: usize, error: &serde_json::Error) -> Problem {
    let cause = cause(error);
    let line = file.line_at(offset) + error.line().saturating_sub(1);
    let message = format!("is not valid JSON: {cause} (column {})", error.column());
    let problem = file.syntax_problem(line, message);
    if error.is_eof() { problem.hint("it may have been cut short") } else { problem }
}
