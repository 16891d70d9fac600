//! Changes a template's text in place, whichever of TOML's forms it has there. Each change is
//! given the template's value as it is afterwards.

mod inline;
mod sections;

use serde_json::Value;

use self::inline::Piece;
use crate::{
    EditError,
    PathPart::{self, Index},
    keys,
    layout::{Entry, Layout},
    lines,
    tree::{self, child},
    write::{self, Room},
};

type Done = Result<(), EditError>;

pub(crate) struct Text {
    /// Empty, or ending in `\n`.
    text: String,
    lacked_line_end: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let lacked_line_end = !text.is_empty() && !text.ends_with('\n');
        Self { text: [text, if lacked_line_end { "\n" } else { "" }].concat(), lacked_line_end }
    }

    pub fn finish(mut self) -> String {
        if self.lacked_line_end {
            self.text.pop();
        }
        self.text
    }

    pub fn is_inline(&self, path: &[PathPart]) -> Result<bool, EditError> {
        Ok(self.layout()?.entry(path).is_some())
    }

    pub fn is_on_one_line(&self, path: &[PathPart]) -> Result<bool, EditError> {
        let is_short = |entry: &Entry| !self.text[entry.value.clone()].contains('\n');
        Ok(self.layout()?.entry(path).is_some_and(is_short))
    }

    /// Writes the value at `path` anew.
    pub fn put(&mut self, path: &[PathPart], root: &Value) -> Done {
        let (layout, value) = (self.layout()?, value_at(root, path));
        let is_pair = layout.pairs().any(|pair| pair.path == path);
        match (layout.entry(path), path.split_last()) {
            (Some(entry), _) if !(is_pair && keys::has_headers(path, value)) => {
                let room = Room::at(&self.text, entry.value.start, is_pair);
                self.text.replace_range(entry.value.clone(), &write::value(path, value, &room));
                Ok(())
            }
            (_, Some((Index(_), list))) => self.rewrite(&layout, list, root),
            _ => self.rewrite(&layout, path, root),
        }
    }

    pub fn delete(&mut self, path: &[PathPart], root: &Value) -> Done {
        self.cut(&self.layout()?, path)?;
        // A table that only dotted keys or headers made goes with the last of them.
        let (layout, parent) = (self.layout()?, &path[..path.len() - 1]);
        if !layout.has(parent) {
            self.add(&layout, parent, root, "");
        }
        Ok(())
    }

    pub fn insert(&mut self, list: &[PathPart], index: usize, root: &Value) -> Done {
        let (layout, path) = (self.layout()?, child(list, index));
        let item = value_at(root, &path);
        match layout.entry(list) {
            Some(entry) => inline::insert(&mut self.text, entry, index, value_at(root, list)),
            None if item.is_object() => {
                let block = write::sections(&path, item);
                sections::paste_item(&mut self.text, &layout, list, index, &block);
            }
            None => return self.rewrite(&layout, list, root),
        }
        Ok(())
    }

    pub fn shift(&mut self, list: &[PathPart], from: usize, to: usize) -> Done {
        let layout = self.layout()?;
        if let Some(entry) = layout.entry(list) {
            let piece = inline::cut(&mut self.text, entry, from);
            if let Some(entry) = self.layout()?.entry(list) {
                inline::paste(&mut self.text, entry, to, &piece);
            }
            return Ok(());
        }
        let item = child(list, from);
        let blocks = layout.sections_of(&item).into_iter().map(|it| &self.text[it.block.clone()]);
        let block = Vec::from_iter(blocks).join("\n");
        self.cut(&layout, &item)?;
        let layout = self.layout()?;
        sections::paste_item(&mut self.text, &layout, list, to, &block);
        Ok(())
    }

    /// Makes a lone value the only item of a list.
    pub fn make_list(&mut self, path: &[PathPart], root: &Value) -> Done {
        let layout = self.layout()?;
        let section = layout.section(path).filter(|_| !matches!(path.last(), Some(Index(_))));
        let is_first = |start| layout.sections_of(path).iter().all(|it| it.header.start >= start);
        let header = section.map(|it| &it.header).filter(|header| is_first(header.start));
        let Some(span) = layout.entry(path).map(|entry| &entry.value).or(header) else {
            return self.put(path, root);
        };
        self.text.insert(span.end, ']');
        self.text.insert(span.start, '[');
        Ok(())
    }

    fn layout(&self) -> Result<Layout, EditError> {
        Layout::of(&self.text)
    }

    /// For a value that cannot keep its form. Its comments go above the new one.
    fn rewrite(&mut self, layout: &Layout, path: &[PathPart], root: &Value) -> Done {
        if !layout.has(path) {
            self.add(layout, path, root, "");
            return Ok(());
        }
        let comments = sections::comments_of(&self.text, layout, path);
        self.cut(layout, path)?;
        self.add(&self.layout()?, path, root, &comments);
        Ok(())
    }

    fn cut(&mut self, layout: &Layout, path: &[PathPart]) -> Done {
        let Some(holder) = layout.entry_around(&path[..path.len() - 1]) else {
            sections::cut(&mut self.text, layout, path);
            return Ok(());
        };
        // Dotted keys make several entries of one value.
        let within = holder.entries.iter().enumerate().filter(|(_, it)| it.path.starts_with(path));
        for (index, _) in within.rev() {
            if let Some(holder) = self.layout()?.entry(&holder.path) {
                inline::cut(&mut self.text, holder, index);
            }
        }
        Ok(())
    }

    /// Writes a key that the text lacks, with the tables on its way.
    fn add(&mut self, layout: &Layout, path: &[PathPart], root: &Value, comments: &str) {
        let absent = (1..path.len()).find(|&length| !layout.has(&path[..length]));
        let path = &path[..absent.unwrap_or(path.len())];
        let (parent, value) = (&path[..path.len() - 1], value_at(root, path));
        let Some(holder) = layout.entry_around(parent) else {
            return sections::add(&mut self.text, layout, path, value, comments);
        };
        let indent = lines::indent(&self.text, holder.value.start);
        let body = write::pair(path, holder.path.len(), value, indent, false);
        let index = usual_index(&holder.entries, path);
        inline::paste(&mut self.text, holder, index, &Piece { body, ..Piece::default() });
    }
}

/// Where among `pairs` a new one at `path` belongs: after the last that usually precedes it.
fn usual_index(pairs: &[Entry], path: &[PathPart]) -> usize {
    let parent = &path[..path.len() - 1];
    let is_sibling = |pair: &Entry| pair.path.starts_with(parent);
    let precedes =
        |pair: &Entry| is_sibling(pair) && rank(parent, &pair.path) <= rank(parent, path);
    let after = pairs.iter().rposition(precedes).map(|at| at + 1);
    after.or_else(|| pairs.iter().position(is_sibling)).unwrap_or(pairs.len())
}

/// Of the key by which `path` leaves `table`.
fn rank(table: &[PathPart], path: &[PathPart]) -> usize {
    keys::rank(table, keys::last_key(&path[..=table.len()]))
}

fn value_at<'a>(root: &'a Value, path: &[PathPart]) -> &'a Value {
    tree::get(root, path).unwrap_or(&Value::Null)
}
