//! A template as JSON: finding places in it, and making values fit for TOML.

use serde_json::{Map, Value};

use crate::{
    EditError,
    PathPart::{self, Index, Key},
    keys,
};

pub(crate) type Path = Vec<PathPart>;

pub(crate) fn child(path: &[PathPart], part: impl Into<PathPart>) -> Path {
    [path, &[part.into()]].concat()
}

pub(crate) fn get<'a>(root: &'a Value, path: &[PathPart]) -> Option<&'a Value> {
    path.iter().try_fold(root, |value, part| match part {
        Index(index) => value.get(index),
        Key(key) => value.get(key),
    })
}

/// It makes the tables on the way, so the path must have been resolved.
pub(crate) fn place<'a>(root: &'a mut Value, path: &[PathPart]) -> &'a mut Value {
    path.iter().fold(root, |value, part| match part {
        Index(index) => &mut value[index],
        Key(key) => &mut value[key],
    })
}

/// The path without each index 0 of a lone value. Only its last keys may be absent.
pub(crate) fn resolve(root: &Value, path: &[PathPart]) -> Result<Path, EditError> {
    let (mut resolved, mut here) = (Path::new(), Some(root));
    for (depth, part) in path.iter().enumerate() {
        here = match (part, here) {
            (Key(_), None) => None,
            (Key(key), Some(Value::Object(table))) => table.get(key),
            (Key(_), Some(_)) => return Err(refusal(&path[..depth], "has no keys")),
            (Index(index), Some(Value::Array(items))) if *index < items.len() => items.get(*index),
            (Index(0), Some(lone)) if depth > 0 && !lone.is_array() => continue,
            (Index(_), _) => return Err(refusal(&path[..=depth], "is not in the draft")),
        };
        resolved.push(part.clone());
    }
    Ok(resolved)
}

/// Such as "`check[0].label` is not in the draft".
pub(crate) fn refusal(path: &[PathPart], why: &str) -> EditError {
    let shown = String::from_iter(path.iter().map(|part| match part {
        Index(index) => format!("[{index}]"),
        Key(key) => format!(".{key}"),
    }));
    match shown.strip_prefix('.').unwrap_or(&shown) {
        "" => EditError(format!("the template {why}")),
        shown => EditError(format!("`{shown}` {why}")),
    }
}

/// The value as it will be written at `path`, or nothing if it amounts to none.
pub(crate) fn cleaned(path: &[PathPart], value: &Value) -> Result<Option<Value>, EditError> {
    Ok(Some(match value {
        Value::Null => return Ok(None),
        Value::Array(items) if items.is_empty() && keys::goes_when_empty(path) => return Ok(None),
        Value::Array(items) => {
            let each = items.iter().enumerate().map(|(at, item)| item_of(path, at, item));
            Value::Array(each.collect::<Result<_, _>>()?)
        }
        lone if keys::is_list(path) => Value::Array(vec![item_of(path, 0, lone)?]),
        Value::Object(table) => {
            let mut kept = Map::new();
            for (key, value) in table {
                kept.extend(cleaned(&child(path, &**key), value)?.map(|it| (key.clone(), it)));
            }
            Value::Object(kept)
        }
        Value::Number(number) if number.is_u64() && !number.is_i64() => {
            return Err(refusal(path, "is too large a number for TOML; give it as text"));
        }
        other => other.clone(),
    }))
}

pub(crate) fn item_of(list: &[PathPart], index: usize, item: &Value) -> Result<Value, EditError> {
    let path = child(list, index);
    cleaned(&path, item)?.ok_or_else(|| refusal(&path, "cannot be null, which TOML lacks"))
}

/// With a list wherever a lone value stands for one.
pub(crate) fn with_lists(mut root: Value) -> Value {
    fn visit(path: &[PathPart], value: &mut Value) {
        if keys::is_list(path) && !value.is_array() {
            *value = Value::Array(vec![value.take()]);
        }
        match value {
            Value::Object(table) if path.len() < 4 => {
                table.iter_mut().for_each(|(key, value)| visit(&child(path, &**key), value));
            }
            Value::Array(items) if path.len() == 1 => {
                items.iter_mut().enumerate().for_each(|(at, item)| visit(&child(path, at), item));
            }
            _ => {}
        }
    }
    visit(&[], &mut root);
    root
}
