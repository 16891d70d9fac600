//! Turns each edit into the smallest changes that make it, and makes them in the text and in its
//! value alike.

use serde_json::{Map, Value, json};

use crate::{
    Edit, EditError,
    PathPart::{self, Index, Key},
    keys,
    splice::Text,
    tree::{self, Path, child, refusal},
};

type Done = Result<(), EditError>;

pub(crate) struct Editor {
    text: Text,
    /// As the text has it, lone values too.
    value: Value,
}

impl Editor {
    pub fn new(text: &str, value: Value) -> Self {
        Self { text: Text::new(text), value }
    }

    pub fn finish(self) -> (String, Value) {
        (self.text.finish(), self.value)
    }

    pub fn apply(&mut self, edit: &Edit) -> Done {
        match edit {
            Edit::Set { path, value } => match path.split_last() {
                Some((Index(index), list)) => {
                    let value = tree::item_of(list, *index, value)?;
                    if value.is_array() {
                        self.make_list(&self.resolve(list)?)?;
                    }
                    self.set(&self.resolve(path)?, value)
                }
                None if !value.is_object() => Err(refusal(path, "must be keys and values")),
                _ => match tree::cleaned(path, value)? {
                    Some(value) => self.set(&self.resolve(path)?, value),
                    None => self.remove(path),
                },
            },
            Edit::Remove { path } => self.remove(path),
            Edit::Push { path, value } => self.add_item(path, None, value),
            Edit::Insert { path, index, value } => self.add_item(path, Some(*index), value),
            Edit::Move { path, to } => {
                let Some((Index(from), list)) = path.split_last() else {
                    return Err(refusal(path, "is not an item of a list"));
                };
                self.resolve(path)?;
                self.resolve(&child(list, *to))?;
                self.shift(&self.resolve(list)?, *from, *to)
            }
        }
    }

    fn resolve(&self, path: &[PathPart]) -> Result<Path, EditError> {
        tree::resolve(&self.value, path)
    }

    fn get(&self, path: &[PathPart]) -> Option<&Value> {
        tree::get(&self.value, path)
    }

    fn items(&self, list: &[PathPart]) -> &[Value] {
        match self.get(list) {
            Some(Value::Array(items)) => items,
            lone => lone.map_or(&[], std::slice::from_ref),
        }
    }

    fn remove(&mut self, path: &[PathPart]) -> Done {
        let resolved = self.resolve(path)?;
        match path.split_last() {
            None => Err(refusal(path, "cannot be removed")),
            Some((Index(_), list)) if self.items(&self.resolve(list)?).len() == 1 => {
                let list = self.resolve(list)?;
                match (keys::goes_when_empty(&list), list == resolved) {
                    (true, _) => self.delete(&list),
                    (false, true) => self.put(&list, json!([])),
                    (false, false) => self.delete(&resolved),
                }
            }
            _ if self.get(&resolved).is_none() => Ok(()),
            _ => self.delete(&resolved),
        }
    }

    fn add_item(&mut self, path: &[PathPart], index: Option<usize>, item: &Value) -> Done {
        let list = self.resolve(path)?;
        if list.is_empty() {
            return Err(refusal(path, "is not a list"));
        }
        let count = self.items(&list).len();
        let index = index.unwrap_or(count);
        if index > count {
            return Err(refusal(path, &format!("has {count} items, so none can go at {index}")));
        }
        let mut item = tree::item_of(path, index, item)?;
        if count == 0 && (self.get(&list).is_none() || keys::has_headers(&list, &json!([item]))) {
            return self.put(&list, json!([item]));
        }
        self.make_list(&list)?;
        if item.is_string() && keys::is_asks(&list) && !self.text.is_inline(&list)? {
            item = json!({ "effect": item });
        }
        self.insert(&list, index, item)
    }

    /// Changes only what differs, so that the comments on the rest stay.
    fn set(&mut self, path: &[PathPart], new: Value) -> Done {
        let Some(old) = self.get(path).cloned() else { return self.put(path, new) };
        match (old, new) {
            (old, new) if old == new => Ok(()),
            (Value::Object(old), Value::Object(new)) => self.set_table(path, &old, new),
            (old, Value::Array(mut new)) if !old.is_array() && keys::is_list(path) => {
                if new.len() == 1 && !new[0].is_array() {
                    return self.set(path, new.remove(0));
                }
                self.make_list(path)?;
                self.set(path, new.into())
            }
            (Value::Array(old), Value::Array(new))
                if !old.is_empty() && !new.is_empty() && !self.text.is_on_one_line(path)? =>
            {
                self.set_list(path, &new)
            }
            (_, new) => self.put(path, new),
        }
    }

    fn set_table(
        &mut self,
        path: &[PathPart],
        old: &Map<String, Value>,
        new: Map<String, Value>,
    ) -> Done {
        let differing = new.iter().filter(|(key, value)| old.get(*key) != Some(value)).count();
        if differing > 1 && self.text.is_on_one_line(path)? {
            return self.put(path, new.into());
        }
        for (key, value) in keys::in_order(path, &new) {
            self.set(&child(path, &**key), value.clone())?;
        }
        let mut gone = old.keys().filter(|key| !new.contains_key(*key));
        gone.try_for_each(|key| self.delete(&child(path, &**key)))
    }

    fn set_list(&mut self, list: &[PathPart], new: &[Value]) -> Done {
        let mut at = 0;
        while let Some(wanted) = new.get(at) {
            let rest = &self.items(list)[at..];
            let is_unwanted = rest.first().is_some_and(|here| !new[at..].contains(here));
            match (rest.iter().position(|item| item == wanted), is_unwanted) {
                (Some(_), true) => {
                    self.delete(&child(list, at))?;
                    continue;
                }
                (Some(further), false) => self.shift(list, at + further, at)?,
                (None, true) => self.set(&child(list, at), wanted.clone())?,
                (None, false) => self.insert(list, at, wanted.clone())?,
            }
            at += 1;
        }
        (new.len()..self.items(list).len()).rev().try_for_each(|at| self.delete(&child(list, at)))
    }

    fn put(&mut self, path: &[PathPart], value: Value) -> Done {
        *tree::place(&mut self.value, path) = value;
        self.text.put(path, &self.value)
    }

    fn delete(&mut self, path: &[PathPart]) -> Done {
        let Some((last, parent)) = path.split_last() else { return Ok(()) };
        match (last, tree::place(&mut self.value, parent)) {
            (Index(index), Value::Array(items)) => drop(items.remove(*index)),
            (Key(key), Value::Object(table)) => drop(table.shift_remove(key)),
            _ => return Err(refusal(path, "is not in the draft")),
        }
        self.text.delete(path, &self.value)
    }

    fn insert(&mut self, list: &[PathPart], index: usize, item: Value) -> Done {
        if let Value::Array(items) = tree::place(&mut self.value, list) {
            items.insert(index, item);
        }
        self.text.insert(list, index, &self.value)
    }

    fn shift(&mut self, list: &[PathPart], from: usize, to: usize) -> Done {
        match tree::place(&mut self.value, list) {
            Value::Array(items) if from != to => {
                let item = items.remove(from);
                items.insert(to, item);
                self.text.shift(list, from, to)
            }
            _ => Ok(()),
        }
    }

    fn make_list(&mut self, path: &[PathPart]) -> Done {
        if path.is_empty() || self.get(path).is_none_or(Value::is_array) {
            return Ok(());
        }
        let lone = tree::place(&mut self.value, path);
        *lone = Value::Array(vec![lone.take()]);
        self.text.make_list(path, &self.value)
    }
}
