//! Reads typed values out of a parsed file, noting every problem instead of stopping at the first.

mod table;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;

pub use self::table::Table;
use crate::outline::Outline;
use crate::{Place, Problem, Problems};

/// Each of a task's problems names it.
const LONGEST_ID: usize = 1000;

/// One template, task, answer or pack being read.
pub struct Reader {
    place: Place,
    /// By field path, where the format's parser gives them.
    lines: BTreeMap<String, usize>,
    outline: Option<Outline>,
    problems: RefCell<Problems>,
}

/// Its readers give `None` after noting a problem.
#[derive(Clone)]
pub struct Field<'a> {
    reader: &'a Reader,
    path: String,
    pub value: &'a Value,
}

pub(crate) fn key_path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

pub(crate) fn item_path(parent: &str, index: usize) -> String {
    format!("{parent}[{index}]")
}

/// Under this, the lines have where a text's own first line is.
pub(crate) fn text_path(path: &str) -> String {
    format!("{path}\n")
}

/// A task id. Spreadsheets and data frames write the number 3 as `"3"` or `3.0`.
pub(crate) fn id_text(value: &Value) -> Option<String> {
    match (whole_number(value), value) {
        (Some(number), _) => (number >= 0).then(|| number.to_string()),
        (None, Value::String(text)) => {
            Some(text.trim().to_owned()).filter(|id| (1..=LONGEST_ID).contains(&id.len()))
        }
        _ => None,
    }
}

pub(crate) fn whole_number(value: &Value) -> Option<i64> {
    let written = match value {
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.trim().to_owned(),
        _ => return None,
    };
    let (whole, fraction) = written.split_once('.').unwrap_or((&written, ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

impl Reader {
    pub fn new(place: Place, lines: BTreeMap<String, usize>) -> Self {
        Self { place, lines, outline: None, problems: RefCell::default() }
    }

    /// For TOML that people write by hand, whose problems then say how to write it.
    pub fn with_outline(self, outline: Outline) -> Self {
        Self { place: self.place.at_line(1), outline: Some(outline), ..self }
    }

    pub fn root<'a>(&'a self, value: &'a Value) -> Field<'a> {
        Field { reader: self, path: String::new(), value }
    }

    /// What was read, unless there was any problem.
    pub fn finish<T>(&self, read: Option<T>) -> Result<T, Problems> {
        let mut problems = self.problems.take();
        problems.0.sort_by_key(|problem| problem.place.line);
        problems.or(read)?.ok_or_else(|| self.place.problem("cannot be read").into())
    }
}

impl<'a> Field<'a> {
    pub fn place(&self) -> Place {
        let base = &self.reader.place;
        Place {
            line: self.reader.lines.get(&self.path).copied().or(base.line),
            field: Some(self.path.clone()).filter(|path| !path.is_empty()),
            ..base.clone()
        }
    }

    /// The file's line on which a text of several lines has its first.
    pub(crate) fn first_text_line(&self) -> Option<usize> {
        self.reader.lines.get(&text_path(&self.path)).copied()
    }

    pub fn note<T>(&self, problem: Problem) -> Option<T> {
        let mut problems = self.reader.problems.borrow_mut();
        if !problems.is_full() {
            problems.0.push(problem);
        }
        None
    }

    pub fn refuse<T>(&self, message: impl Into<String>) -> Option<T> {
        self.note(self.place().problem(message))
    }

    pub(crate) fn refuse_with<T>(&self, message: &str, hint: &str) -> Option<T> {
        self.note(self.place().problem(message).hint(hint))
    }

    pub fn must_be<T>(&self, wanted: &str) -> Option<T> {
        self.must_be_written(wanted, |_| None)
    }

    fn must_be_written<T>(
        &self,
        wanted: &str,
        how: impl Fn(Outline) -> Option<String>,
    ) -> Option<T> {
        let found = match self.value {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "a set of keys and values".to_owned(),
            scalar => scalar.to_string().chars().take(60).collect(),
        };
        let problem = self.place().problem(format!("must be {wanted}, not {found}"));
        self.note(Problem { hint: self.reader.outline.and_then(how), ..problem })
    }

    pub fn text(&self) -> Option<String> {
        let how = match self.value {
            Value::Array(_) | Value::Object(_) => "give one text, in quotes and without brackets",
            _ => "put it in quotes",
        };
        let text = self.value.as_str().map(str::to_owned);
        text.or_else(|| self.must_be_written("text", |_| Some(how.into())))
    }

    pub fn filled_text(&self) -> Option<String> {
        let text = self.text()?;
        if text.trim().is_empty() { self.refuse("must not be empty") } else { Some(text) }
    }

    /// Text, or a number written without quotes.
    pub fn scalar_text(&self) -> Option<String> {
        match self.value {
            Value::Number(number) => Some(number.to_string()),
            _ => self.text(),
        }
    }

    /// A number gives the same id as its text.
    pub fn task_id(&self) -> Option<String> {
        id_text(self.value).or_else(|| match self.value {
            Value::String(text) if text.len() > LONGEST_ID => {
                self.refuse(format!("is longer than {LONGEST_ID} bytes"))
            }
            _ => self.must_be("a whole number or text"),
        })
    }

    pub fn flag(&self) -> Option<bool> {
        let how = |_| self.value.is_string().then(|| "write one of them without quotes".into());
        self.value.as_bool().or_else(|| self.must_be_written("true or false", how))
    }

    pub fn whole<T>(&self, range: RangeInclusive<T>) -> Option<T>
    where
        T: TryFrom<i64> + PartialOrd + std::fmt::Display,
    {
        let number = whole_number(self.value).and_then(|number| T::try_from(number).ok());
        number.filter(|number| range.contains(number)).or_else(|| {
            self.must_be(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn choice<T: Copy>(&self, what: &str, options: &[(&str, T)]) -> Option<T> {
        let text = match self.value {
            Value::Number(_) | Value::Bool(_) if self.reader.outline.is_some() => {
                self.value.to_string()
            }
            _ => self.text()?,
        };
        let found = options.iter().find(|(name, _)| *name == text).map(|(_, value)| *value);
        let names: Vec<_> = options.iter().map(|(name, _)| *name).collect();
        found.or_else(|| self.note(self.place().unknown(what, &text, &names)))
    }

    pub fn table(&self) -> Option<Table<'a>> {
        let how = |outline: Outline| Some(outline.not_a_table(&self.path, self.value));
        let map = self.value.as_object();
        let map = map.or_else(|| self.must_be_written("a set of keys and values", how))?;
        Some(Table::new(self.clone(), map))
    }

    /// Reads every item, even after one has failed.
    pub fn list<T>(&self, mut read: impl FnMut(&Field<'a>) -> Option<T>) -> Option<Vec<T>> {
        let how = |_| Some("put it in square brackets".into());
        let items = self.value.as_array().or_else(|| self.must_be_written("a list", how))?;
        let item = |(index, value)| read(&self.child(item_path(&self.path, index), value));
        items.iter().enumerate().map(item).collect::<Vec<_>>().into_iter().collect()
    }

    /// One value, or a list of at least one.
    pub fn several<T>(&self, mut read: impl FnMut(&Field<'a>) -> Option<T>) -> Option<Vec<T>> {
        match self.value {
            Value::Array(items) if items.is_empty() => self.refuse("must not be empty"),
            Value::Array(_) => self.list(read),
            _ => read(self).map(|only| vec![only]),
        }
    }

    fn child(&self, path: String, value: &'a Value) -> Self {
        Self { reader: self.reader, path, value }
    }
}
