//! Arguments as SQL literals. The clients bind nothing, so each text is written in a form that
//! neither the client nor the server can read as anything else.

use serde_json::{Map, Value};
use tiltyard_pack::{DatabaseKind, SqlPart, split_sql};

use super::Fault;

pub(super) fn bind(
    sql: &str,
    kind: DatabaseKind,
    arguments: &Map<String, Value>,
) -> Result<String, Fault> {
    let bound = split_sql(sql, kind).into_iter().map(|part| match part {
        SqlPart::Text(text) => Ok(text.to_owned()),
        SqlPart::Parameter(name) => match arguments.get(name) {
            Some(value) => Ok(format!(" {} ", literal(name, value, kind)?)),
            None => Err(format!("needs a value for `{name}`")),
        },
    });
    bound.collect()
}

pub(super) fn not_plain(name: &str) -> Fault {
    format!("takes a text, a number or a truth value for `{name}`")
}

pub(super) fn holds_nul(name: &str) -> Fault {
    format!("cannot take the character U+0000 in `{name}`; leave it out")
}

pub(super) fn literal(name: &str, value: &Value, kind: DatabaseKind) -> Result<String, Fault> {
    Ok(match (value, kind) {
        (Value::Array(_) | Value::Object(_), _) => return Err(not_plain(name)),
        // Without brackets, a cast would bind more tightly than the sign.
        (Value::Number(number), _) if number.to_string().starts_with('-') => format!("({number})"),
        (Value::Null | Value::Bool(_) | Value::Number(_), _) => value.to_string(),
        // Hex means the same in every `sql_mode`.
        (Value::String(text), DatabaseKind::Mysql) => format!("_utf8mb4 X'{}'", hex::encode(text)),
        (Value::String(text), _) if text.contains('\0') => return Err(holds_nul(name)),
        (Value::String(text), DatabaseKind::Postgresql) => {
            let escaped = text.chars().map(|one| match one {
                '\'' | '\\' | '\0'..' ' | '\x7f' => format!("\\x{:02x}", u32::from(one)),
                _ => one.to_string(),
            });
            format!("E'{}'", escaped.collect::<String>())
        }
        // SQLite's texts have no escapes, and its shell drops a return at the end of a line.
        (Value::String(text), DatabaseKind::Sqlite) if text.contains(char::is_control) => {
            format!("json_extract('{}', '$')", value.to_string().replace('\'', "''"))
        }
        (Value::String(text), DatabaseKind::Sqlite) => format!("'{}'", text.replace('\'', "''")),
    })
}
