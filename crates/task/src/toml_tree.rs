//! TOML as a tree of values, with the line of each.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::fields::{item_path, key_path, text_path};
use crate::file::TextFile;
use crate::{Problems, toml_slips};

/// The parser's own limit, which it applies to brackets and to dotted keys apart.
const DEEPEST: usize = 80;
/// Every value is noted under its whole path.
const LONGEST_PATH: usize = 1000;

/// The lines are by field path.
pub fn parse(file: &TextFile) -> Result<(Value, BTreeMap<String, usize>), Problems> {
    let (table, errors) = DeTable::parse_recoverable(&file.text);
    let read = read(file, table.get_ref(), &errors);
    dismantle(table.into_inner());
    read
}

fn read(
    file: &TextFile,
    table: &DeTable,
    errors: &[toml::de::Error],
) -> Result<(Value, BTreeMap<String, usize>), Problems> {
    // The parser reports in passes, and an error on a later line often follows from the earliest.
    let line = |error: &&toml::de::Error| error.span().map(|span| file.line_at(span.start));
    if let Some(first) = errors.iter().min_by_key(|error| line(error).unwrap_or(usize::MAX)) {
        return Err(toml_slips::problem(file, first).into());
    }
    let mut tree = Tree { file, lines: BTreeMap::new(), problems: Problems::default(), depth: 0 };
    let value = tree.table("", table);
    tree.problems.0.dedup();
    tree.problems.or((value, tree.lines))
}

/// Dotted keys inside brackets can go thousands deep, and dropping them as usual would recurse.
fn dismantle(table: DeTable) {
    let mut values = vec![DeValue::Table(table)];
    while let Some(value) = values.pop() {
        match value {
            DeValue::Table(table) => values.extend(table.into_iter().map(|it| it.1.into_inner())),
            DeValue::Array(items) => values.extend(items.into_iter().map(Spanned::into_inner)),
            _ => {}
        }
    }
}

pub(crate) fn too_deep() -> String {
    format!("is nested more than {DEEPEST} levels deep")
}

struct Tree<'a> {
    file: &'a TextFile,
    lines: BTreeMap<String, usize>,
    problems: Problems,
    depth: usize,
}

impl Tree<'_> {
    fn table(&mut self, path: &str, table: &DeTable) -> Value {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entry = |(key, value): (&Spanned<_>, _)| {
            let key = format!("{}", key.get_ref());
            let value = self.value(key_path(path, &key), value);
            (key, value)
        };
        Value::Object(entries.into_iter().map(entry).collect())
    }

    /// Where a text of several lines begins, unless escapes make its lines differ from the file's.
    fn note_lines_of(&mut self, path: &str, text: &str, span: Range<usize>) {
        let written = &self.file.text[span.clone()];
        let skipped = usize::from(written.get(3..).is_some_and(|rest| rest.starts_with('\n')));
        let breaks = written.matches('\n').count();
        if breaks > 0 && breaks == skipped + text.matches('\n').count() {
            self.lines.insert(text_path(path), self.file.line_at(span.start) + skipped);
        }
    }

    fn value(&mut self, path: String, spanned: &Spanned<DeValue>) -> Value {
        let excess = if self.depth >= DEEPEST {
            too_deep()
        } else if path.len() > LONGEST_PATH {
            format!("has a key that is longer than {LONGEST_PATH} bytes, with the keys above it")
        } else {
            self.depth += 1;
            let value = self.admitted(path, spanned);
            self.depth -= 1;
            return value;
        };
        self.problems.0.push(self.file.place_at(spanned.span().start).problem(excess));
        Value::Null
    }

    fn admitted(&mut self, path: String, spanned: &Spanned<DeValue>) -> Value {
        let start = spanned.span().start;
        self.lines.insert(path.clone(), self.file.line_at(start));
        let number = match spanned.get_ref() {
            DeValue::String(text) => {
                self.note_lines_of(&path, text, spanned.span());
                return text.as_ref().into();
            }
            DeValue::Boolean(flag) => return (*flag).into(),
            DeValue::Datetime(moment) => return moment.to_string().into(),
            DeValue::Table(table) => return self.table(&path, table),
            DeValue::Array(items) => {
                let item = |(index, item)| self.value(item_path(&path, index), item);
                return items.iter().enumerate().map(item).collect();
            }
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Into::into)
            }
            DeValue::Float(float) => {
                float.as_str().parse().ok().and_then(serde_json::Number::from_f64)
            }
        };
        let number =
            number.ok_or_else(|| self.file.place_at(start).problem("has a number out of range"));
        self.problems.keep(number).map_or(Value::Null, Value::Number)
    }
}
