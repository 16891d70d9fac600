//! Remembers what fresh worlds answered, so that an edit runs only the queries that it changed.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde_json::{Map, Value, json};
use tiltyard_model::{QueryError, Rows, WorldQuery};

const MOST_KEPT_BYTES: usize = 32 << 20;
const CELL_BYTES: usize = size_of::<Value>();

/// By the world's version, the statement and its parameters.
#[derive(Default)]
pub(super) struct Answers(Mutex<(HashMap<String, Rows>, usize)>);

/// One fresh world, for one reading of a draft.
pub(super) struct Remembering<'a> {
    world: &'a dyn WorldQuery,
    version: &'a str,
    answers: &'a Answers,
    /// A query may have run out of time only because the machine was busy, so these are not kept.
    failures: Mutex<HashMap<String, QueryError>>,
}

impl Answers {
    pub fn of<'a>(&'a self, world: &'a dyn WorldQuery, version: &'a str) -> Remembering<'a> {
        Remembering { world, version, answers: self, failures: Mutex::default() }
    }

    fn keep(&self, question: String, rows: &Rows) {
        let cells = rows.rows.iter().flatten();
        let size: usize = cells.map(|cell| CELL_BYTES + cell.as_str().map_or(0, str::len)).sum();
        let (kept, bytes) = &mut *self.0.lock();
        *bytes += question.len() + size;
        if *bytes > MOST_KEPT_BYTES {
            (*kept, *bytes) = Default::default();
        } else {
            kept.insert(question, rows.clone());
        }
    }
}

impl WorldQuery for Remembering<'_> {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        let question = json!([self.version, sql, parameters]).to_string();
        if let Some(rows) = self.answers.0.lock().0.get(&question) {
            return Ok(rows.clone());
        }
        if let Some(failure) = self.failures.lock().get(&question) {
            return Err(failure.clone());
        }
        let answer = self.world.query(sql, parameters);
        match &answer {
            Ok(rows) => self.answers.keep(question, rows),
            Err(failure) => drop(self.failures.lock().insert(question, failure.clone())),
        }
        answer
    }
}
