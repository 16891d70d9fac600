//! Notes and tables that outlive a page, and in a chain a task. Code does the sums.

mod arithmetic;
mod cell;
mod compute;
mod condition;
mod table;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use compute::{Computation, Total};
use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub(crate) use table::Table;

use crate::{
    passwords::Passwords,
    text::{clip, count, first_lines, one_line, tokens},
};

const MOST_ENTRIES: usize = 200;
const MOST_NOTE_TOKENS: usize = 1500;
/// A table with more rows shows only its first few until it is asked for.
const ROWS_IN_VIEW: usize = 15;
const MOST_RESULT_ROWS: usize = 200;

/// A handle: a clone sees what the agent writes. It is serialised without typed passwords.
#[derive(Debug, Clone, Default)]
pub struct Memory(Arc<Mutex<Contents>>);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Contents {
    /// The tasks so far, with the current one last.
    tasks: Vec<PastTask>,
    notes: BTreeMap<String, String>,
    tables: BTreeMap<String, Table>,
    #[serde(skip)]
    passwords: Passwords,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct PastTask {
    intent: String,
    answer: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Operation {
    Note { name: String, text: String },
    Forget(String),
    AddRows { name: String, rows: Vec<Vec<(String, String)>> },
    Compute(Box<Computation>),
    Calculate(String),
}

impl Operation {
    pub fn reveals(&self) -> bool {
        matches!(self, Self::Compute(_) | Self::Calculate(_))
    }
}

impl Memory {
    /// A copy that goes its own way.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self(Arc::new(Mutex::new(self.0.lock().clone())))
    }

    pub fn is_empty(&self) -> bool {
        let contents = self.0.lock();
        contents.tasks.is_empty() && contents.notes.is_empty() && contents.tables.is_empty()
    }

    pub(crate) fn begin_task(&self, intent: &str) {
        self.0.lock().tasks.push(PastTask { intent: intent.into(), answer: None });
    }

    pub(crate) fn end_task(&self, answer: Option<String>) {
        if let Some(task) = self.0.lock().tasks.last_mut() {
            task.answer = answer;
        }
    }

    pub(crate) fn withhold(&self, passwords: &Passwords) {
        self.0.lock().passwords.extend(passwords);
    }

    /// What to tell the model, either way.
    pub(crate) fn apply(&self, operation: &Operation) -> Result<String, String> {
        match operation {
            Operation::Note { text, .. } if tokens(text) > MOST_NOTE_TOKENS => {
                Err("that is too long for a note; keep what matters, or use a table".into())
            }
            Operation::Note { name, text } => {
                let mut contents = self.0.lock();
                *entry(&mut contents.notes, name)? = text.clone();
                Ok("Noted.".into())
            }
            Operation::Forget(name) => {
                let mut contents = self.0.lock();
                let name = key(name);
                let was_note = contents.notes.remove(&name).is_some();
                match contents.tables.remove(&name).is_some() || was_note {
                    true => Ok("Forgotten.".into()),
                    false => Err(format!("no note or table is called `{name}`")),
                }
            }
            Operation::AddRows { name, rows } => {
                self.add_rows(name, Table::of_records(rows), false)
            }
            Operation::Compute(computation) => self.compute(computation),
            Operation::Calculate(expression) => arithmetic::evaluate(expression),
        }
    }

    pub(crate) fn add_rows(
        &self,
        name: &str,
        rows: Table,
        is_same_page: bool,
    ) -> Result<String, String> {
        entry(&mut self.0.lock().tables, name)?.append(rows, is_same_page)
    }

    fn compute(&self, computation: &Computation) -> Result<String, String> {
        let mut contents = self.0.lock();
        let table = contents.tables.get(&key(&computation.table)).ok_or_else(|| {
            let names: Vec<&str> = contents.tables.keys().map(String::as_str).collect();
            format!("there is no table `{}`; there are: [{}]", computation.table, names.join(", "))
        })?;
        let (result, remarks) = computation.run(table)?;
        let rows = if computation.into.is_some() { ROWS_IN_VIEW } else { MOST_RESULT_ROWS };
        let text = format!("{}\n{}", remarks.join("\n"), result.render(rows));
        if let Some(name) = &computation.into {
            *entry(&mut contents.tables, name)? = result;
        }
        Ok(text)
    }

    /// The user's earlier tasks. They may state wishes that still hold.
    pub(crate) fn earlier_tasks(&self, most_tokens: usize) -> String {
        let contents = self.0.lock();
        let earlier = &contents.tasks[..contents.tasks.len().saturating_sub(1)];
        let each = most_tokens / earlier.len().max(1);
        let line = |task: &PastTask| {
            let answer = task.answer.as_ref().map_or("none".into(), |it| clip(&one_line(it), 100));
            clip(&format!("- {} (Your answer: {answer})", one_line(&task.intent)), each)
        };
        earlier.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// Rows go first when room is short, since `compute` can bring them back.
    pub(crate) fn view(&self, most_tokens: usize) -> String {
        let contents = self.0.lock();
        let with_rows = |most_rows: usize| {
            let notes = contents.notes.iter().map(|(name, text)| format!("Note {name:?}: {text}"));
            let tables = contents.tables.iter().map(|(name, table)| {
                let rows = if table.rows.len() <= most_rows { most_rows } else { most_rows.min(3) };
                let size = count(table.rows.len(), "row");
                format!("Table {name:?}, {size}:\n{}", table.render(rows))
            });
            notes.chain(tables).collect::<Vec<_>>().join("\n")
        };
        let mut views = [ROWS_IN_VIEW, 2].into_iter().map(with_rows);
        let fitting = views.find(|view| tokens(view) <= most_tokens);
        fitting.unwrap_or_else(|| first_lines(&with_rows(0), most_tokens))
    }
}

fn key(name: &str) -> String {
    clip(&one_line(name).to_lowercase(), 30)
}

fn entry<'a, T: Default>(
    entries: &'a mut BTreeMap<String, T>,
    name: &str,
) -> Result<&'a mut T, String> {
    if entries.len() >= MOST_ENTRIES && !entries.contains_key(&key(name)) {
        return Err(format!("there are {MOST_ENTRIES} of these already; `forget` some"));
    }
    Ok(entries.entry(key(name)).or_default())
}

impl Serialize for Memory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Contents { mut tasks, notes, tables, passwords } = self.0.lock().clone();
        let masked = |mut text: String| {
            passwords.mask(&mut text);
            text
        };
        for task in &mut tasks {
            task.answer.iter_mut().chain([&mut task.intent]).for_each(|it| passwords.mask(it));
        }
        let notes = notes.into_iter().map(|(name, text)| (masked(name), masked(text))).collect();
        let tables = tables.into_iter().map(|(name, mut table)| {
            let cells = table.rows.iter_mut().flatten().chain(&mut table.columns);
            cells.for_each(|cell| passwords.mask(cell));
            (masked(name), table)
        });
        Contents { tasks, notes, tables: tables.collect(), passwords: Passwords::default() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Memory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let contents = Contents::deserialize(deserializer)?;
        if !contents.tables.values().all(Table::is_rectangular) {
            return Err(serde::de::Error::custom("a table has a row of the wrong length"));
        }
        Ok(Self(Arc::new(Mutex::new(contents))))
    }
}
