//! A table's keys, and those of them that nothing asked for.

use std::cell::RefCell;

use serde_json::{Map, Value};

use super::{Field, key_path};
use crate::{Place, Problem, did_you_mean};

pub struct Table<'a> {
    pub field: Field<'a>,
    map: &'a Map<String, Value>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    pub(super) fn new(field: Field<'a>, map: &'a Map<String, Value>) -> Self {
        Self { field, map, asked: RefCell::default() }
    }

    /// `null` counts as absent.
    pub fn get(&self, key: &'static str) -> Option<Field<'a>> {
        self.asked.borrow_mut().push(key);
        self.map.get(key).filter(|value| !value.is_null()).map(|value| self.child(key, value))
    }

    pub fn need(&self, key: &'static str) -> Option<Field<'a>> {
        self.get(key).or_else(|| {
            let (path, near) = (key_path(&self.field.path, key), self.misspelling_of(key));
            let hint = near.map(|near| format!("rename `{near}` to `{key}`"));
            let hint = hint.or_else(|| Some(self.field.reader.outline?.missing(&path, key)));
            let place = Place { field: Some(path), ..self.place_of(near) };
            self.field.note(Problem { hint, ..place.problem("is missing") })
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
        let mut written = self.map.keys().map(String::as_str).filter(|_| found.is_empty());
        let near = written.find_map(|key| Some((key, did_you_mean(key, keys.iter().copied())?)));
        let (near, hint) = near.unzip();
        let hint = hint.or_else(|| {
            let outline = self.field.reader.outline?;
            Some(match found.is_empty() {
                true => format!("add `{} = …`", keys.join(" = …` or `")),
                false => outline.too_many(&self.field.path),
            })
        });
        self.field.note(Problem { hint, ..self.place_of(near).problem(message) })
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
            let problem = field.place().unknown("key", key, &known);
            let outline = self.field.reader.outline;
            let hint = outline.and_then(|it| it.unknown_key(&self.field.path, key, &known));
            field.note::<()>(Problem { hint: hint.or(problem.hint), ..problem });
        }
    }

    /// The table's own place, on the line of `key` if there is one.
    fn place_of(&self, key: Option<&str>) -> Place {
        let own = self.field.place();
        let line = key.and_then(|key| self.child(key, &self.map[key]).place().line);
        Place { line: line.or(own.line), ..own }
    }

    fn child(&self, key: &str, value: &'a Value) -> Field<'a> {
        self.field.child(key_path(&self.field.path, key), value)
    }
}
