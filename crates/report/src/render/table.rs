//! The one model of a table, from which the page and every export are made. A cell is worked out
//! when it is asked for, so a page pays only for the rows that it shows.

use std::rc::Rc;

use super::{cell::Cell, link::Link};

type ByRow<'a, T> = Box<dyn Fn(usize) -> T + 'a>;

pub(super) struct Table<'a> {
    /// Also its file's.
    pub name: &'static str,
    pub title: &'static str,
    pub notes: Vec<&'static str>,
    pub columns: Vec<Column<'a>>,
    pub rows: usize,
}

pub(super) struct Column<'a> {
    /// For people. Without one, the column is in data files alone.
    pub label: &'static str,
    /// For programs: one for each value of a cell. Without any, the column is for people alone.
    pub keys: Vec<&'static str>,
    pub cell: ByRow<'a, Cell>,
    pub link: Option<ByRow<'a, Option<Link>>>,
    /// What must be said beside a cell.
    pub footnotes: Option<ByRow<'a, Vec<String>>>,
    /// Rows that share its value form a group, and the page says the value once.
    pub groups: bool,
}

/// Makes a table with a row for each item.
pub(super) struct Builder<'a, Item> {
    table: Table<'a>,
    items: Rc<Vec<Item>>,
}

impl<'a> Table<'a> {
    pub fn of<Item>(
        name: &'static str,
        title: &'static str,
        items: impl IntoIterator<Item = Item>,
    ) -> Builder<'a, Item> {
        let items = Rc::new(Vec::from_iter(items));
        let table = Self { name, title, notes: Vec::new(), columns: Vec::new(), rows: items.len() };
        Builder { table, items }
    }

    /// Adds a column for data files, with the same text in every row.
    pub fn insert_constant(&mut self, at: usize, key: &'static str, text: Option<&'a str>) {
        let cell = Box::new(move |_| Cell::maybe(text, Cell::text));
        self.columns.insert(at, Column::new("", key, cell));
    }
}

impl<'a> Column<'a> {
    fn new(label: &'static str, keys: &'static str, cell: ByRow<'a, Cell>) -> Self {
        let keys = keys.split_whitespace().collect();
        Self { label, keys, cell, link: None, footnotes: None, groups: false }
    }
}

impl<'a, Item: 'a> Builder<'a, Item> {
    /// `keys` are separated by spaces.
    pub fn column<C: Into<Cell>>(
        mut self,
        label: &'static str,
        keys: &'static str,
        cell: impl Fn(&Item) -> C + 'a,
    ) -> Self {
        let cell = self.by_row(move |item| cell(item).into());
        self.table.columns.push(Column::new(label, keys, cell));
        self
    }

    /// A column for data files alone.
    pub fn data<C: Into<Cell>>(self, keys: &'static str, cell: impl Fn(&Item) -> C + 'a) -> Self {
        self.column("", keys, cell)
    }

    /// A column for the app alone, which says `words` wherever there is a link.
    pub fn action(
        self,
        label: &'static str,
        words: &'static str,
        link: impl Fn(&Item) -> Option<Link> + 'a,
    ) -> Self {
        self.column(label, "", move |_| Cell::Action(words)).leading_to(link)
    }

    /// In the app, the last column's cells are links.
    pub fn leading_to(mut self, link: impl Fn(&Item) -> Option<Link> + 'a) -> Self {
        self.last().link = Some(self.by_row(link));
        self
    }

    /// On the last column's cells.
    pub fn footnotes(mut self, footnotes: impl Fn(&Item) -> Vec<String> + 'a) -> Self {
        self.last().footnotes = Some(self.by_row(footnotes));
        self
    }

    /// The last column groups the rows.
    pub fn grouping(mut self) -> Self {
        self.last().groups = true;
        self
    }

    pub fn note(mut self, note: &'static str) -> Self {
        self.table.notes.push(note);
        self
    }

    pub fn note_if_any(self, applies: impl Fn(&Item) -> bool, note: &'static str) -> Self {
        if self.items.iter().any(applies) { self.note(note) } else { self }
    }

    pub fn done(self) -> Table<'a> {
        self.table
    }

    fn last(&mut self) -> &mut Column<'a> {
        self.table.columns.last_mut().expect("a column comes before what is said of it")
    }

    fn by_row<T>(&self, of: impl Fn(&Item) -> T + 'a) -> ByRow<'a, T> {
        let items = self.items.clone();
        Box::new(move |row| of(&items[row]))
    }
}
