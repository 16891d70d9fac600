//! Where each part of a template stands in its text. Edits are spliced into the text at these
//! places, since printing a parsed document again would regroup its dotted keys.

use std::ops::Range;

use toml_edit::{InlineTable, Item, Table, Value};

use crate::{
    EditError, PathPart, lines,
    tree::{Path, child},
};

pub(crate) struct Layout {
    /// In the text's order. The first is the top level, whose header is empty.
    pub sections: Vec<Section>,
}

/// A header with the pairs below it.
#[derive(Default)]
pub(crate) struct Section {
    pub path: Path,
    pub header: Range<usize>,
    /// Whole lines, with its own comments.
    pub block: Range<usize>,
    pub pairs: Vec<Entry>,
}

/// A key with its value, or an item of an inline list.
#[derive(Default)]
pub(crate) struct Entry {
    pub path: Path,
    /// Of its key, if it has one.
    pub start: usize,
    /// Where the comments directly above its line start.
    pub comments: usize,
    pub value: Range<usize>,
    /// Of an inline list or table.
    pub entries: Vec<Entry>,
}

impl Layout {
    pub fn of(text: &str) -> Result<Self, EditError> {
        let document = toml_edit::Document::parse(text).map_err(|error| {
            EditError(format!("the edit would not read back as TOML: {}", error.message()))
        })?;
        let (mut sections, mut pairs) = (Vec::new(), Vec::new());
        collect(text, document.as_table(), &[], &mut sections, &mut pairs);
        sections.sort_by_key(|section| section.header.start);
        sections.insert(0, Section::default());
        pairs.sort_by_key(|pair| pair.value.start);
        for pair in pairs {
            let below = sections.partition_point(|it| it.header.start <= pair.value.start);
            sections[below - 1].pairs.push(pair);
        }
        let mut floor = 0;
        for section in &mut sections {
            section.measure(text, &mut floor);
        }
        Ok(Self { sections })
    }

    pub fn section(&self, path: &[PathPart]) -> Option<&Section> {
        self.sections.iter().find(|section| section.path == path)
    }

    /// Those at `path` or inside it.
    pub fn sections_of(&self, path: &[PathPart]) -> Vec<&Section> {
        self.sections.iter().filter(|section| section.path.starts_with(path)).collect()
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Entry> {
        self.sections.iter().flat_map(|section| &section.pairs)
    }

    pub fn entry(&self, path: &[PathPart]) -> Option<&Entry> {
        self.entry_around(path).filter(|entry| entry.path == path)
    }

    /// The innermost that is at `path` or holds it.
    pub fn entry_around(&self, path: &[PathPart]) -> Option<&Entry> {
        let mut found = self.pairs().find(|pair| path.starts_with(&pair.path))?;
        while let Some(inner) = found.entries.iter().find(|it| path.starts_with(&it.path)) {
            found = inner;
        }
        Some(found)
    }

    /// The innermost that is at `path` or holds it.
    pub fn section_around(&self, path: &[PathPart]) -> &Section {
        let around = self.sections.iter().filter(|section| path.starts_with(&section.path));
        around.max_by_key(|section| section.path.len()).unwrap_or(&self.sections[0])
    }

    /// Also if only a dotted key or a header passes through it.
    pub fn has(&self, path: &[PathPart]) -> bool {
        let is_within = |entry: &Entry| entry.path.starts_with(path);
        match self.entry_around(path) {
            Some(around) => around.path == path || around.entries.iter().any(is_within),
            None => self.pairs().any(is_within) || !self.sections_of(path).is_empty(),
        }
    }
}

impl Section {
    /// `floor` is where the line after the last header or pair starts.
    fn measure(&mut self, text: &str, floor: &mut usize) {
        if !self.header.is_empty() {
            self.block.start = lines::with_comments_above(text, self.header.start, *floor);
            *floor = lines::end(text, self.header.end);
        }
        for pair in &mut self.pairs {
            let line = lines::start(text, pair.value.start);
            pair.start = lines::past_blanks(text, line);
            // What stands above a file's first key speaks of the file.
            pair.comments =
                if *floor == 0 { line } else { lines::with_comments_above(text, line, *floor) };
            *floor = lines::end(text, pair.value.end);
        }
        self.block.end = lines::with_comments_below(text, *floor);
    }
}

impl Entry {
    /// For a pair that is not in an inline table: its whole lines, with its own comments.
    pub fn block(&self, text: &str) -> Range<usize> {
        self.comments..lines::end(text, self.value.end)
    }

    fn of(text: &str, path: Path, value: &Value) -> Self {
        let mut entries = Vec::new();
        match value {
            Value::Array(items) => {
                let each = items.iter().enumerate();
                entries.extend(each.map(|(at, item)| Self::of(text, child(&path, at), item)));
            }
            Value::InlineTable(table) => collect_inline(text, table, &path, &mut entries),
            _ => {}
        }
        entries.sort_by_key(|entry| entry.value.start);
        let value = value.span().unwrap_or_default();
        let mut floor = value.start + 1;
        for entry in &mut entries {
            let next = lines::past_trivia(text, floor);
            floor = if text[next..].starts_with(',') { next + 1 } else { floor };
            entry.start = lines::past_trivia(text, floor);
            entry.comments = lines::with_comments_above(text, entry.start, floor);
            floor = entry.value.end;
        }
        Self { path, value, entries, ..Self::default() }
    }
}

fn collect(
    text: &str,
    table: &Table,
    path: &[PathPart],
    sections: &mut Vec<Section>,
    pairs: &mut Vec<Entry>,
) {
    if !path.is_empty() && !table.is_implicit() && !table.is_dotted() {
        let header = table.span().unwrap_or_default();
        sections.push(Section { path: path.to_vec(), header, ..Section::default() });
    }
    for (key, item) in table {
        let path = child(path, key);
        match item {
            Item::Value(value) => pairs.push(Entry::of(text, path, value)),
            Item::Table(table) => collect(text, table, &path, sections, pairs),
            Item::ArrayOfTables(tables) => {
                for (at, table) in tables.iter().enumerate() {
                    collect(text, table, &child(&path, at), sections, pairs);
                }
            }
            Item::None => {}
        }
    }
}

fn collect_inline(text: &str, table: &InlineTable, path: &[PathPart], entries: &mut Vec<Entry>) {
    for (key, value) in table {
        match value {
            Value::InlineTable(inner) if inner.is_dotted() => {
                collect_inline(text, inner, &child(path, key), entries);
            }
            _ => entries.push(Entry::of(text, child(path, key), value)),
        }
    }
}
