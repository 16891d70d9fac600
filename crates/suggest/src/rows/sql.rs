//! Names and values in a database's dialect.

use serde_json::Value;
use tiltyard_data::{DataTable, DatabaseKind};

use super::Scene;
use crate::sql;

#[derive(Clone, Copy)]
pub(super) struct Writer {
    kind: DatabaseKind,
    /// For Tiltyard's own copy of the rows, which is SQLite's whatever the site has.
    is_local: bool,
}

impl Writer {
    pub const LOCAL: Self = Self { kind: DatabaseKind::Sqlite, is_local: true };

    pub fn of(scene: &Scene) -> Self {
        Self { kind: scene.changes.dialect.unwrap_or(DatabaseKind::Sqlite), is_local: false }
    }

    pub fn table(self, table: &DataTable) -> String {
        if self.is_local { self.kind.quote(&table.name) } else { table.sql_name.clone() }
    }

    pub fn column(self, table: &DataTable, alias: &str, column: &str) -> String {
        let known = table.column(column).filter(|_| !self.is_local);
        let is_plain = column.starts_with(|c: char| c.is_ascii_lowercase())
            && column.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
            && !sql::is_reserved(column);
        match known {
            _ if is_plain => format!("{alias}.{column}"),
            Some(known) => format!("{alias}.{}", known.sql_name),
            None => format!("{alias}.{}", self.kind.quote(column)),
        }
    }

    pub fn value(self, value: &Value) -> String {
        match value {
            Value::String(text) => self.text(text),
            Value::Bool(flag) => u8::from(*flag).to_string(),
            other => other.to_string(),
        }
    }

    pub fn text(self, text: &str) -> String {
        sql::text(text, self.kind)
    }

    /// How often `text` holds `phrase`.
    pub fn occurrences(self, text: &str, phrase: &str) -> String {
        let phrase = self.text(phrase);
        let by = if self.kind == DatabaseKind::Mysql { "DIV" } else { "/" };
        format!("(length({text}) - length(replace({text}, {phrase}, ''))) {by} length({phrase})")
    }

    /// 1 if `text` holds `phrase` in any case, and else 0.
    pub fn holds(self, text: &str, phrase: &str) -> String {
        let (find, phrase) = (
            if self.kind == DatabaseKind::Postgresql { "strpos" } else { "instr" },
            self.text(phrase),
        );
        // MySQL leaves bytes as they are.
        let text = if self.kind == DatabaseKind::Mysql {
            format!("CONVERT({text} USING utf8mb4)")
        } else {
            text.to_owned()
        };
        format!("sign({find}(lower({text}), lower({phrase})))")
    }

    /// How long `text` is without `phrase` and white space.
    pub fn length_besides(self, text: &str, phrase: &str) -> String {
        let without = |text, part: &str| format!("replace({text}, {}, '')", self.text(part));
        format!("length({})", [phrase, " ", "\n", "\r"].into_iter().fold(text.to_owned(), without))
    }

    pub fn day(self, time: &str) -> String {
        let cast = if self.kind == DatabaseKind::Postgresql { "::text" } else { "" };
        format!("substr({time}{cast}, 1, 10)")
    }
}

/// As a task holds it. No value that [`Writer`] quotes has a line break.
pub(super) fn on_one_line(sql: &str) -> String {
    Vec::from_iter(sql.lines().map(str::trim).filter(|line| !line.is_empty())).join(" ")
}
