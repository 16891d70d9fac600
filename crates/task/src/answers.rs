//! Files of saved answers.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::fields::{Field, Reader, id_text};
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

/// Reads JSON Lines or one JSON array.
pub fn read_answers(path: &Path) -> Result<Vec<AnswerLine>, Problems> {
    let file = TextFile::read(path)?;
    let mut problems = Problems::default();
    let mut lines = Vec::new();
    for entry in json::entries(&file, &mut problems) {
        let task = entry.value.get("task_id").and_then(id_text);
        let place = Place { task, ..file.place().at_line(entry.line) };
        let reader = Reader::new(place, BTreeMap::new());
        let line = answer_line(&reader.root(&entry.value), &entry);
        lines.extend(problems.keep(reader.finish(line)));
    }
    if lines.is_empty() && problems.0.is_empty() {
        let hint = r#"write a line a task, such as {"task_id": 3, "answer": "Sprite"}"#;
        return Err(file.place().problem("holds no answers").hint(hint).into());
    }
    problems.0.sort_by_key(|problem| problem.place.line);
    problems.or(lines)
}

fn answer_line(root: &Field, entry: &Entry) -> Option<AnswerLine> {
    let table = root.table()?;
    let task_id = table.required("task_id", |id| {
        id_text(id.value).or_else(|| id.must_be("a whole number or text"))
    });
    let answer = table.optional("answer", |answer| match answer.value {
        Value::Number(_) | Value::Bool(_) => answer_as_written(entry),
        _ => answer.text(),
    });
    let url = table.optional("url", Field::text);
    // Ignoring these would leave the task undecided for no visible reason.
    for key in ["answer", "url"] {
        if table.get(key).is_none() && table.misspelling_of(key).is_some() {
            table.need(key);
        }
    }
    if let (None, Some(response)) = (&answer, table.get("response")) {
        let problem = response.place().problem("WebArena-Verified responses are not supported");
        root.note::<()>(problem.hint("give the answer's text as `answer`"));
    }
    Some(AnswerLine { line: entry.line, task_id: task_id?, answer, url })
}

/// Parsing `12.50` as a number would lose its last digit, which the rules may look for.
fn answer_as_written(entry: &Entry) -> Option<String> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(entry.written).ok()?;
    Some(fields.get("answer")?.get().to_owned())
}

/// What was saved of one attempt made elsewhere.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedAnswer {
    /// For messages: the file and line, or the folder.
    pub place: String,
    pub task_id: String,
    /// A Verified response is the answer, and its HAR is the trace.
    pub evidence: tiltyard_model::Evidence,
}

/// Reads a file of answers, or one of WebArena-Verified's output folders.
pub fn read_saved_answers(path: &Path) -> Result<Vec<SavedAnswer>, Problems> {
    let saved = |line: AnswerLine| SavedAnswer {
        place: format!("{}, line {}", path.display(), line.line),
        task_id: line.task_id,
        evidence: tiltyard_model::Evidence {
            answer: line.answer,
            url: line.url,
            ..Default::default()
        },
    };
    Ok(read_answers(path)?.into_iter().map(saved).collect())
}
