//! Fills a pattern from a row of facts, giving markup.

use rusqlite::types::Value;
use tiltyard_kit::{Dice, Moment, thousands};

use super::pattern::{Node, Style};
use crate::generate::titles::Titles;

/// Markup, with the ids of the articles that it links to.
#[derive(Default, Clone)]
pub struct Passage {
    pub text: String,
    pub links: Vec<i64>,
}

pub enum Cell {
    Missing,
    Number(i64),
    Text(String),
    Passage(Passage),
}

pub struct Writer<'a> {
    pub dice: &'a mut Dice,
    pub titles: &'a Titles,
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        match value {
            Value::Integer(number) => Self::Number(number),
            Value::Real(number) => Self::Text(format!("{number:.1}")),
            Value::Text(text) => Self::Text(text),
            Value::Null | Value::Blob(_) => Self::Missing,
        }
    }
}

impl Writer<'_> {
    /// `about` is the article being written, which never links to itself.
    pub fn write(&mut self, nodes: &[Node], row: &[Cell], about: i64, out: &mut Passage) {
        for node in nodes {
            match node {
                Node::Text(text) => out.text.push_str(text),
                Node::Slot { column, style, capital } => {
                    self.slot(&row[*column], *style, *capital, about, out);
                }
                Node::Link(column) => self.link(row[*column].id(), None, about, out),
                Node::FixedLink(link) => {
                    let (title, label) = link.split_once('~').unwrap_or((link, link));
                    let id =
                        self.titles.find(title).unwrap_or_else(|| panic!("no article `{title}`"));
                    self.link(id, Some(label), about, out);
                }
                Node::Choice(alternatives) => {
                    // The row fits at least one, or the choice would not have been reached.
                    let mut chosen = self.dice.pick(alternatives);
                    while !fits(chosen, row) {
                        chosen = self.dice.pick(alternatives);
                    }
                    self.write(chosen, row, about, out);
                }
                Node::Optional(nodes) if fits(nodes, row) => self.write(nodes, row, about, out),
                Node::Section { heading, lines } => {
                    let start = out.text.len();
                    self.write(heading, row, about, out);
                    let below = out.text.len();
                    self.write(lines, row, about, out);
                    if out.text[below..].trim_ascii_start().is_empty() {
                        out.text.truncate(start);
                    }
                }
                Node::Optional(_) | Node::Condition { .. } => {}
            }
        }
    }

    fn slot(&self, cell: &Cell, style: Style, capital: bool, about: i64, out: &mut Passage) {
        let (digits, capitalised);
        let mut text = match cell {
            Cell::Missing => "",
            Cell::Number(number) => {
                digits = number.to_string();
                &digits
            }
            Cell::Text(text) => text,
            Cell::Passage(passage) => {
                out.links.extend_from_slice(&passage.links);
                &passage.text
            }
        };
        if capital && let Some((first, rest)) = text.split_at_checked(1) {
            capitalised = first.to_ascii_uppercase() + rest;
            text = &capitalised;
        }
        match style {
            Style::Plain => out.text.push_str(text),
            Style::Indefinite => {
                let vowel = text.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
                out.text.push_str(if vowel { "an " } else { "a " });
                self.slot(cell, Style::Topic, capital, about, out);
            }
            Style::Date => out.text += &Moment::parse_date(text).expect("a date").to_string(),
            Style::Number => out.text += &thousands(cell.id()),
            Style::Name => out.text.push_str(&self.titles.get(cell.id()).name),
            Style::Topic => match self.titles.find(text) {
                Some(id) => self.link(id, Some(text), about, out),
                None => out.text.push_str(text),
            },
        }
    }

    fn link(&self, id: i64, label: Option<&str>, about: i64, out: &mut Passage) {
        let target = self.titles.get(id);
        let label = label.unwrap_or(&target.name);
        let slant = if matches!(target.kind, "Film" | "Book") { "_" } else { "" };
        out.text.push_str(slant);
        if id == about {
            out.text.push_str(label);
        } else {
            out.links.push(id);
            out.text.push('[');
            out.text.push_str(&target.title);
            if label != target.title {
                out.text.push('~');
                out.text.push_str(label);
            }
            out.text.push(']');
        }
        out.text.push_str(slant);
    }
}

impl Cell {
    pub fn id(&self) -> i64 {
        match self {
            Self::Number(number) => *number,
            _ => panic!("a pattern takes a column for a number that is not one"),
        }
    }
}

fn fits(nodes: &[Node], row: &[Cell]) -> bool {
    nodes.iter().all(|node| match node {
        Node::Slot { column, .. } | Node::Link(column) => !matches!(row[*column], Cell::Missing),
        Node::Condition { column, wanted } => {
            *wanted != matches!(row[*column], Cell::Missing | Cell::Number(0))
        }
        Node::Choice(alternatives) => alternatives.iter().any(|nodes| fits(nodes, row)),
        Node::Text(_) | Node::FixedLink(_) | Node::Optional(_) | Node::Section { .. } => true,
    })
}
