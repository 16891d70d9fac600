//! A Compose file's services, with their anchors, merge keys and `extends` resolved.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use tiltyard_task::{Place, Problems, reading::TextFile};

const USUAL_NAMES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const LARGEST_FILE_BYTES: usize = 1 << 20;
const DEEPEST_EXTENDS: usize = 16;
/// A service's own replaces its base's, where other lists are joined.
const REPLACED_LISTS: [&str; 3] = ["command", "entrypoint", "test"];

pub(super) type Keys = Map<String, Value>;

/// `path` is a file, or a folder that has one under a usual name.
pub(super) fn locate(path: &Path) -> Result<PathBuf, Problems> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if !path.is_dir() {
        return Ok(path);
    }
    USUAL_NAMES
        .iter()
        .map(|name| path.join(name))
        .find(|file| file.exists())
        .ok_or_else(|| place(&path).problem("has no `compose.yaml` or `docker-compose.yml`").into())
}

pub(super) fn place(path: &Path) -> Place {
    Place::of_file(path.display().to_string())
}

pub(super) fn parse(path: &Path) -> Result<Value, Problems> {
    let file = TextFile::read(path)?;
    if file.text.len() > LARGEST_FILE_BYTES {
        return Err(file
            .place()
            .problem("is larger than 1 MB, the limit for a Compose file")
            .into());
    }
    // Compose reads `no` as a word, and a snippet of the file might show a password.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let value: Value = serde_saphyr::from_str_with_options(&file.text, options)
        .map_err(|error| file.place().problem(format!("is not valid YAML: {error}")))?;
    if value["services"].as_object().is_none_or(Map::is_empty) {
        let problem = file.place().problem("has no `services`");
        return Err(problem.hint("a Compose file lists its containers under `services:`").into());
    }
    Ok(value)
}

/// `document` is that of `path`.
pub(super) fn service(
    path: &Path,
    document: &Value,
    name: &str,
    depth: usize,
) -> Result<Keys, Problems> {
    let wrong = |message: &str| place(path).problem(format!("the service `{name}` {message}"));
    let written = document["services"].get(name).ok_or_else(|| wrong("is not there"))?;
    let mut keys = written.as_object().cloned().ok_or_else(|| wrong("has no keys"))?;
    for (key, separator) in [("environment", Some('=')), ("depends_on", None), ("networks", None)] {
        if let Some(Value::Array(items)) = keys.get(key) {
            keys[key] = as_table(items, separator).into();
        }
    }
    if let Some(Value::String(context)) = keys.get("build") {
        keys["build"] = serde_json::json!({ "context": context });
    }
    let Some(extends) = keys.shift_remove("extends") else { return Ok(keys) };
    let base = extends.as_str().or(extends["service"].as_str());
    let base = base.ok_or_else(|| wrong("has an `extends` with no `service`"))?;
    if depth == DEEPEST_EXTENDS {
        return Err(wrong("extends itself").into());
    }
    let base = match extends["file"].as_str().map(|file| path.with_file_name(file)) {
        None => service(path, document, base, depth + 1)?,
        Some(other) if other.parent() != path.parent() => {
            let problem = wrong("extends a file in another folder, whose paths would be misread");
            return Err(problem.hint(JOIN_HINT).into());
        }
        Some(other) => service(&other, &parse(&other)?, base, depth + 1)?,
    };
    Ok(merged(base, keys))
}

pub(super) const JOIN_HINT: &str =
    "join the files with `docker compose config --no-interpolate`, and draft from that";

/// `NAME=value`, or a name alone.
pub(super) fn as_table(items: &[Value], separator: Option<char>) -> Keys {
    let entry = |item: String| match separator.and_then(|separator| item.split_once(separator)) {
        Some((name, value)) => (name.to_owned(), value.into()),
        None => (item, Value::Null),
    };
    items.iter().filter_map(scalar).map(entry).collect()
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list's items, or a single value as one.
pub(super) fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

fn merged(mut base: Keys, own: Keys) -> Keys {
    for (key, value) in own {
        let value = match (base.get_mut(&key).map(Value::take), value) {
            (Some(Value::Object(base)), Value::Object(own)) => merged(base, own).into(),
            (Some(Value::Array(base)), Value::Array(own)) if !REPLACED_LISTS.contains(&&*key) => {
                [base, own].concat().into()
            }
            (_, value) => value,
        };
        base.insert(key, value);
    }
    base
}
