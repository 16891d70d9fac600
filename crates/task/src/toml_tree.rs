//! TOML as a tree of values, with the line of each.

use std::collections::BTreeMap;

use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Problems;
use crate::fields::{item_path, key_path};
use crate::file::TextFile;

/// The lines are by field path.
pub fn parse(file: &TextFile) -> Result<(Value, BTreeMap<String, usize>), Problems> {
    let invalid = |error: toml::de::Error| {
        let line = file.line_at(error.span().map_or(0, |span| span.start));
        file.syntax_problem(line, format!("is not valid TOML: {}", error.message()))
    };
    let table = DeTable::parse(&file.text).map_err(invalid)?;
    let mut tree = Tree { file, lines: BTreeMap::new(), problems: Problems::default() };
    let value = tree.table("", table.get_ref());
    tree.problems.or((value, tree.lines))
}

struct Tree<'a> {
    file: &'a TextFile,
    lines: BTreeMap<String, usize>,
    problems: Problems,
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

    fn value(&mut self, path: String, spanned: &Spanned<DeValue>) -> Value {
        let start = spanned.span().start;
        self.lines.insert(path.clone(), self.file.line_at(start));
        let number = match spanned.get_ref() {
            DeValue::String(text) => return text.as_ref().into(),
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
