//! What a pack says about comparing two states of its database.

use std::collections::BTreeMap;

use tiltyard_data::EffectRule;
use tiltyard_task::{Problems, reading::TextFile};

use crate::{Pack, folder::shipped_text, read};

/// A pack's `[changes]` and `[[effect]]`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The pack has either key, even if it is empty.
    pub is_declared: bool,
    /// If empty, those that the client is on.
    pub schemas: Vec<String>,
    /// Views to compare like tables, each with the columns that tell its rows apart.
    pub views: BTreeMap<String, Vec<String>>,
    pub ignore: Patterns,
    /// Exceptions to what is noise or secret by its name.
    pub keep: Patterns,
    pub secret: Patterns,
    /// Large tables of which it is enough to compare the newest rows.
    pub newest: Patterns,
    pub rules: Vec<EffectRule>,
}

/// Each is `table` or `table.column`, perhaps after `schema.`, with `*` for any text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Patterns(pub Vec<String>);

impl Patterns {
    pub fn has_table(&self, schema: &str, table: &str) -> bool {
        self.has(&[table]) || self.has(&[schema, table])
    }

    pub fn has_column(&self, schema: &str, table: &str, column: &str) -> bool {
        self.has(&[table, column]) || self.has(&[schema, table, column])
    }

    fn has(&self, names: &[&str]) -> bool {
        self.0.iter().any(|pattern| {
            pattern.split('.').count() == names.len()
                && pattern.split('.').zip(names).all(|(part, name)| is_like(part, name))
        })
    }
}

/// In any case, with `*` for any text.
pub fn is_like(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.to_lowercase(), text.to_lowercase());
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    middle.split('*').fold(inner, |left, part| Some(left?.split_once(part)?.1)).is_some()
}

impl Pack {
    /// Read from the pack's file, as its tasks are.
    pub fn comparison(&self) -> Result<Comparison, Problems> {
        let file = match &self.path {
            Some(path) => Some(TextFile::read(path)),
            None => shipped_text(&format!("{}/pack.toml", self.name))
                .or_else(|| shipped_text(&format!("{}.toml", self.name))),
        };
        file.map_or_else(|| Ok(Comparison::default()), |file| read::comparison::of_file(&file?))
    }
}
