//! Files of saved answers.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::fields::{Field, Reader, Table, id_text};
use crate::file::TextFile;
use crate::json::{self, Entry};
use crate::{Place, Problems};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AnswerLine {
    /// Where the entry starts, counting from 1.
    pub line: usize,
    pub task_id: String,
    pub answer: Option<String>,
    pub url: Option<String>,
}

/// Reads JSON Lines or one JSON array. [`crate::read_saved_answers`] reads Verified's too.
pub fn read_answers(path: &Path) -> Result<Vec<AnswerLine>, Problems> {
    read_entries(path, |root, entry| {
        let table = root.table()?;
        let line = answer_line(&table, entry);
        if let (None, Some(response)) = (table.get("answer"), table.get("response")) {
            let problem = response.place().problem("WebArena-Verified responses are not supported");
            root.note::<()>(problem.hint("give the answer's text as `answer`"));
        }
        line
    })
}

pub(crate) fn read_entries<T>(
    path: &Path,
    read: impl Fn(&Field, &Entry) -> Option<T>,
) -> Result<Vec<T>, Problems> {
    let file = TextFile::read(path)?;
    let mut problems = Problems::default();
    let mut lines = Vec::new();
    for entry in json::entries(&file, &mut problems) {
        if problems.is_full() {
            break;
        }
        let task = entry.value.get("task_id").and_then(id_text);
        let place = Place { task, ..file.place().at_line(entry.line) };
        let reader = Reader::new(place, BTreeMap::new());
        let line = read(&reader.root(&entry.value), &entry);
        lines.extend(problems.keep(reader.finish(line)));
    }
    if lines.is_empty() && problems.0.is_empty() {
        let hint = r#"write a line a task, such as {"task_id": 3, "answer": "Sprite"}"#;
        return Err(file.place().problem("holds no answers").hint(hint).into());
    }
    problems.0.sort_by_key(|problem| problem.place.line);
    problems.or(lines)
}

pub(crate) fn answer_line(table: &Table, entry: &Entry) -> Option<AnswerLine> {
    let task_id = table.required("task_id", Field::task_id);
    let answer = table.optional("answer", |answer| match answer.value {
        Value::Number(_) | Value::Bool(_) => as_written(entry, "answer"),
        _ => answer.text(),
    });
    let url = table.optional("url", Field::text);
    // Ignoring these would leave the task undecided for no visible reason.
    table.refuse_misspelling_of("answer");
    table.refuse_misspelling_of("url");
    Some(AnswerLine { line: entry.line, task_id: task_id?, answer, url })
}

/// Parsing `12.50` as a number would lose its last digit, which the rules may look for.
pub(crate) fn as_written(entry: &Entry, key: &str) -> Option<String> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(entry.written).ok()?;
    Some(fields.get(key)?.get().to_owned())
}
