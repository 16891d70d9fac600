//! Reads typed values out of a parsed file, noting every problem instead of stopping at the first.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use crate::{Place, Problem, Problems, did_you_mean};

/// One template, task, answer or pack being read.
pub struct Reader {
    place: Place,
    /// By field path, where the format's parser gives them.
    lines: BTreeMap<String, usize>,
    problems: RefCell<Problems>,
}

/// Its readers give `None` after noting a problem.
#[derive(Clone)]
pub struct Field<'a> {
    reader: &'a Reader,
    path: String,
    pub value: &'a Value,
}

pub struct Table<'a> {
    pub field: Field<'a>,
    map: &'a Map<String, Value>,
    asked: RefCell<Vec<&'static str>>,
}

pub(crate) fn key_path(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

pub(crate) fn item_path(parent: &str, index: usize) -> String {
    format!("{parent}[{index}]")
}

/// A task id. Spreadsheets and data frames write the number 3 as `"3"` or `3.0`.
pub(crate) fn id_text(value: &Value) -> Option<String> {
    match (whole_number(value), value) {
        (Some(number), _) => (number >= 0).then(|| number.to_string()),
        (None, Value::String(text)) => Some(text.trim().to_owned()).filter(|id| !id.is_empty()),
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
        Self { place, lines, problems: RefCell::default() }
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

    pub fn note<T>(&self, problem: Problem) -> Option<T> {
        self.reader.problems.borrow_mut().0.push(problem);
        None
    }

    pub fn refuse<T>(&self, message: impl Into<String>) -> Option<T> {
        self.note(self.place().problem(message))
    }

    pub fn must_be<T>(&self, wanted: &str) -> Option<T> {
        let found = match self.value {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "a set of keys and values".to_owned(),
            scalar => scalar.to_string().chars().take(60).collect(),
        };
        self.refuse(format!("must be {wanted}, not {found}"))
    }

    pub fn text(&self) -> Option<String> {
        self.value.as_str().map(str::to_owned).or_else(|| self.must_be("text"))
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

    pub fn flag(&self) -> Option<bool> {
        self.value.as_bool().or_else(|| self.must_be("true or false"))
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
        let text = self.text()?;
        let found = options.iter().find(|(name, _)| *name == text).map(|(_, value)| *value);
        let names: Vec<_> = options.iter().map(|(name, _)| *name).collect();
        found.or_else(|| self.note(self.place().unknown(what, &text, &names)))
    }

    pub fn table(&self) -> Option<Table<'a>> {
        let map = self.value.as_object().or_else(|| self.must_be("a set of keys and values"))?;
        Some(Table { field: self.clone(), map, asked: RefCell::default() })
    }

    /// Reads every item, even after one has failed.
    pub fn list<T>(&self, mut read: impl FnMut(&Field<'a>) -> Option<T>) -> Option<Vec<T>> {
        let items = self.value.as_array().or_else(|| self.must_be("a list"))?;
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

impl<'a> Table<'a> {
    /// `null` counts as absent.
    pub fn get(&self, key: &'static str) -> Option<Field<'a>> {
        self.asked.borrow_mut().push(key);
        self.map.get(key).filter(|value| !value.is_null()).map(|value| self.child(key, value))
    }

    pub fn need(&self, key: &'static str) -> Option<Field<'a>> {
        self.get(key).or_else(|| {
            let field = Some(key_path(&self.field.path, key));
            let problem = Place { field, ..self.field.place() }.problem("is missing");
            let hint = self.misspelling_of(key).map(|near| format!("rename `{near}` to `{key}`"));
            self.field.note(Problem { hint, ..problem })
        })
    }

    pub fn misspelling_of(&self, key: &str) -> Option<&'a str> {
        let mut keys = self.map.keys().map(String::as_str);
        keys.find(|written| *written != key && did_you_mean(written, [key]).is_some())
    }

    /// For an optional key of a table whose unknown keys are accepted.
    pub(crate) fn refuse_misspelling_of(&self, key: &'static str) {
        if self.misspelling_of(key).is_some() {
            self.need(key);
        }
    }

    /// An optional value. One with a problem is absent too, which is safe as the read then fails.
    pub fn optional<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Field<'a>) -> Option<T>,
    ) -> Option<T> {
        read(&self.get(key)?)
    }

    pub fn required<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Field<'a>) -> Option<T>,
    ) -> Option<T> {
        read(&self.need(key)?)
    }

    pub fn several<T>(
        &self,
        key: &'static str,
        read: impl FnMut(&Field<'a>) -> Option<T>,
    ) -> Vec<T> {
        self.optional(key, |field| field.several(read)).unwrap_or_default()
    }

    pub fn flag(&self, key: &'static str) -> bool {
        self.optional(key, Field::flag).unwrap_or(false)
    }

    /// The one of `keys` that is there.
    pub fn one_of(&self, keys: &[&'static str]) -> Option<(&'static str, Field<'a>)> {
        let mut found: Vec<_> =
            keys.iter().filter_map(|&key| Some((key, self.get(key)?))).collect();
        if found.len() == 1 {
            return found.pop();
        }
        let message = format!("needs exactly one of `{}`", keys.join("`, `"));
        let hint = self.map.keys().filter(|_| found.is_empty());
        let hint = hint.filter_map(|key| did_you_mean(key, keys.iter().copied())).next();
        self.field.note(Problem { hint, ..self.field.place().problem(message) })
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.map.iter().map(|(key, value)| (key.as_str(), self.child(key, value)))
    }

    /// Call it once every known key has been asked for.
    pub fn refuse_unknown_keys(&self) {
        let mut known = self.asked.take();
        known.sort_unstable();
        known.dedup();
        for (key, field) in self.entries().filter(|(key, _)| !known.contains(key)) {
            field.note::<()>(field.place().unknown("key", key, &known));
        }
    }

    fn child(&self, key: &str, value: &'a Value) -> Field<'a> {
        self.field.child(key_path(&self.field.path, key), value)
    }
}
