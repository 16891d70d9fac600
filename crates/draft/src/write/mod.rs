//! Writes new values as people write them in templates.

mod strings;

use serde_json::Value;

use crate::{
    PathPart::{self, Index},
    keys, lines,
    tree::child,
};

pub(crate) const INDENT: &str = "  ";
const WIDTH: usize = 120;

/// Where a value starts.
pub(crate) struct Room {
    /// Of its line.
    indent: String,
    column: usize,
    /// It is not inside an inline list or table, so it may take more lines to stay narrow.
    is_open: bool,
}

impl Room {
    pub fn at(text: &str, at: usize, is_open: bool) -> Self {
        let column = text[lines::start(text, at)..at].chars().count();
        Self { indent: lines::indent(text, at).to_owned(), column, is_open }
    }

    pub fn of_item(indent: String) -> Self {
        Self { column: indent.len(), indent, is_open: false }
    }

    /// For the items of a list that starts here, on lines of their own.
    pub fn inner(&self) -> Self {
        Self::of_item([&self.indent, INDENT].concat())
    }

    fn fits(&self, text: &str) -> bool {
        !text.contains('\n') && self.column + text.chars().count() <= WIDTH
    }
}

/// `key = value`, for a table that is `depth` parts down `path`.
pub(crate) fn pair(
    path: &[PathPart],
    depth: usize,
    of: &Value,
    indent: &str,
    is_open: bool,
) -> String {
    let key = dotted(&path[depth..]);
    let room = Room { indent: indent.into(), column: indent.len() + key.len() + 3, is_open };
    format!("{key} = {}", value(path, of, &room))
}

pub(crate) fn value(path: &[PathPart], of: &Value, room: &Room) -> String {
    match of {
        Value::String(text) => strings::write(keys::last_key(path), text, room),
        Value::Array(items) => {
            let bodies = bodies(path, items, room);
            match wants_lines(path, &bodies, room) {
                true => one_a_line(&bodies, room),
                false => format!("[{}]", bodies.join(", ")),
            }
        }
        Value::Object(table) if table.is_empty() => "{}".into(),
        Value::Object(table) => {
            let pairs = keys::in_order(path, table).into_iter().map(|(key, value)| {
                pair(&child(path, &**key), path.len(), value, &room.indent, false)
            });
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        plain => plain.to_string(),
    }
}

pub(crate) fn needs_lines(path: &[PathPart], list: &Value, room: &Room) -> bool {
    list.as_array().is_some_and(|items| wants_lines(path, &bodies(path, items, room), room))
}

pub(crate) fn one_a_line(bodies: &[String], room: &Room) -> String {
    let indent = &room.indent;
    let lines = bodies.iter().map(|body| format!("{indent}{INDENT}{body},\n"));
    format!("[\n{}{indent}]", String::from_iter(lines))
}

/// A table, or each of a list of them, under its header.
pub(crate) fn sections(path: &[PathPart], of: &Value) -> String {
    match of {
        Value::Array(items) => {
            let each = items.iter().enumerate().map(|(at, item)| sections(&child(path, at), item));
            Vec::from_iter(each).join("\n")
        }
        Value::Object(table) => {
            let (mut own, mut inner) = (header(path) + "\n", String::new());
            for (key, value) in keys::in_order(path, table) {
                let at = child(path, &**key);
                match keys::has_headers(&at, value) {
                    true => inner += &format!("\n{}", sections(&at, value)),
                    false => own += &(pair(&at, path.len(), value, "", true) + "\n"),
                }
            }
            own + &inner
        }
        _ => String::new(),
    }
}

pub(crate) fn header(path: &[PathPart]) -> String {
    match path.last() {
        Some(Index(_)) => format!("[[{}]]", dotted(path)),
        _ => format!("[{}]", dotted(path)),
    }
}

fn dotted(path: &[PathPart]) -> String {
    Vec::from_iter(keys::names(path).into_iter().map(strings::key)).join(".")
}

fn bodies(path: &[PathPart], items: &[Value], room: &Room) -> Vec<String> {
    let room = room.inner();
    items.iter().enumerate().map(|(at, item)| value(&child(path, at), item, &room)).collect()
}

fn wants_lines(path: &[PathPart], bodies: &[String], room: &Room) -> bool {
    let is_narrow = room.fits(&format!("[{}]", bodies.join(", ")));
    match keys::last_key(path) {
        _ if bodies.is_empty() => false,
        "steps" => true,
        "do" | "else" => bodies.len() > 1 || !is_narrow,
        _ => room.is_open && bodies.len() > 1 && !is_narrow,
    }
}
