//! Every place in a template where a parameter can stand, with the syntax that it has there.

use std::{collections::BTreeSet, ops::Range};

use serde_json::Value;
use tiltyard_data::DatabaseKind;
use tiltyard_task::slots::{self, Escape, Piece};

use super::{Specimen, sql};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Intent,
    Start,
    Draw(usize),
    Step(usize),
    Check(usize),
    Checkpoint(usize),
    Asks,
    Conditions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Text,
    /// A value whose type counts.
    Cell,
    /// An expected number or amount, in which only the value counts.
    Figure,
    Regex,
    Address,
    Script,
    Expression,
    Sql(DatabaseKind),
}

#[derive(Debug, Clone)]
pub(super) struct Field {
    pub pointer: String,
    pub part: Part,
    pub key: String,
    pub syntax: Syntax,
    /// The column or argument that it is a value of.
    pub column: Option<String>,
    pub value: Value,
}

impl Field {
    pub fn source(&self) -> String {
        slots::plain(&self.value).unwrap_or_default()
    }

    /// The actor sees labels, and a solution knows no more than the actor.
    pub fn takes_only_shown(&self) -> bool {
        matches!(self.part, Part::Step(_)) || self.key == "label"
    }

    /// Whether a verdict depends on it.
    pub fn decides(&self) -> bool {
        matches!(self.part, Part::Check(_))
            && !["label", "rivals", "also", "ignore"].contains(&self.key.as_str())
    }

    pub fn is_answer(&self) -> bool {
        matches!(self.part, Part::Check(_)) && ["value", "sql"].contains(&self.key.as_str())
    }

    pub fn escape(&self) -> Escape {
        match self.syntax {
            Syntax::Regex => Escape::Regex,
            Syntax::Address => Escape::Url,
            Syntax::Script => Escape::JavaScript,
            _ => Escape::None,
        }
    }

    /// The parameters and variables that it uses.
    pub fn names(&self) -> BTreeSet<String> {
        let source = self.source();
        let names = |expression| slots::names_in_expression(expression).unwrap_or_default();
        match self.syntax {
            Syntax::Sql(kind) => sql::parameters(&source, kind),
            Syntax::Expression => names(&source),
            _ => slots_in(&source).into_iter().flat_map(|(_, inner)| names(inner)).collect(),
        }
    }

    pub fn place(&self) -> String {
        let label = if self.key == "label" { "the label of " } else { "" };
        match self.part {
            Part::Intent => "the intent".into(),
            Part::Start => "the start page".into(),
            Part::Draw(at) => format!("draw {}", at + 1),
            Part::Step(at) => format!("step {}", at + 1),
            Part::Check(_) if self.is_answer() => "the expected answer".into(),
            Part::Check(at) => format!("{label}check {}", at + 1),
            Part::Checkpoint(at) => format!("{label}checkpoint {}", at + 1),
            Part::Asks => "the changes asked for".into(),
            Part::Conditions => format!("`{}`", self.key),
        }
    }
}

/// Each slot with its braces, and the expression in it.
pub(super) fn slots_in(text: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut at) = (Vec::new(), 0);
    for piece in slots::pieces(text).unwrap_or_default() {
        match piece {
            Piece::Text(plain) => at += plain.len(),
            Piece::Slot(inner) => {
                let inner_end = text.len() - text[at + 2..].trim_start().len() + inner.len();
                let end = text.len() - text[inner_end..].trim_start().len() + 2;
                found.push((at..end, inner));
                at = end;
            }
        }
    }
    found
}

/// A key that takes a list also takes one item alone.
pub(super) fn items<'a>(value: &'a Value, pointer: &str) -> Vec<(&'a Value, String)> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(all) => {
            all.iter().enumerate().map(|(at, one)| (one, format!("{pointer}/{at}"))).collect()
        }
        one => vec![(one, pointer.to_owned())],
    }
}

pub(super) fn entries<'a>(table: &'a Value, pointer: &str) -> Vec<(&'a str, &'a Value, String)> {
    let below = |key: &str| format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
    let all = table.as_object().into_iter().flatten();
    all.map(|(key, value)| (key.as_str(), value, below(key))).collect()
}

struct Walk<'a> {
    specimen: &'a Specimen,
    part: Part,
    found: Vec<Field>,
}

const WORLD_SQL: Syntax = Syntax::Sql(DatabaseKind::Sqlite);

impl Specimen {
    pub(super) fn fields(&self) -> Vec<Field> {
        let mut walk = Walk { specimen: self, part: Part::Intent, found: Vec::new() };
        walk.task(&self.template, "");
        walk.task(&self.template["impossible"], "/impossible");
        walk.found
    }
}

impl Walk<'_> {
    fn task(&mut self, table: &Value, pointer: &str) {
        let single = [
            ("intent", Part::Intent, Syntax::Text),
            ("start", Part::Start, Syntax::Address),
            ("reason", Part::Conditions, Syntax::Text),
            ("require", Part::Conditions, WORLD_SQL),
            ("when", Part::Conditions, WORLD_SQL),
        ];
        for (key, part, syntax) in single {
            self.part = part;
            self.add(&table[key], &format!("{pointer}/{key}"), key, syntax, None);
        }
        let steps = items(&table["solution"]["steps"], &format!("{pointer}/solution/steps"));
        for (at, (step, pointer)) in steps.into_iter().enumerate() {
            self.part = Part::Step(at);
            self.step(step, &pointer);
        }
        let lists = [
            ("draw", Part::Draw as fn(usize) -> Part),
            ("check", Part::Check),
            ("checkpoint", Part::Checkpoint),
            ("asks", |_| Part::Asks),
        ];
        for (key, part) in lists {
            let all = items(&table[key], &format!("{pointer}/{key}"));
            for (at, (one, pointer)) in all.into_iter().enumerate() {
                self.part = part(at);
                self.table(one, &pointer);
            }
        }
    }

    fn step(&mut self, step: &Value, pointer: &str) {
        for (key, value, pointer) in entries(step, pointer) {
            let syntax = match key {
                "name" | "contains" | "has" | "lacks" | "text" | "option" | "file" | "answer"
                | "impossible" | "tab" | "press" => Syntax::Text,
                "matches" | "regex" => Syntax::Regex,
                "goto" => Syntax::Address,
                "to" | "of" | "if" | "while" | "break" | "expect" if value.is_string() => {
                    Syntax::Expression
                }
                _ => {
                    items(value, &pointer).iter().for_each(|(inner, at)| self.step(inner, at));
                    continue;
                }
            };
            self.add(value, &pointer, key, syntax, None);
        }
    }

    /// A draw, check, checkpoint or ask: no key means one thing in one and another in the next.
    fn table(&mut self, table: &Value, pointer: &str) {
        let kind = self.specimen.dialect_of(table["site"].as_str());
        let is_figure = ["number", "money"].iter().any(|kind| table["answer"] == *kind);
        for (key, value, pointer) in entries(table, pointer) {
            let syntax = match key {
                "value" if is_figure => Syntax::Figure,
                "rivals" | "also" if value.is_string() => WORLD_SQL,
                "label" | "value" | "rivals" | "also" | "ignore" | "forbid" | "equals"
                | "contains" | "lacks" => Syntax::Text,
                "values" | "with" | "row" => Syntax::Cell,
                "page" if value == "last" => continue,
                "url" | "visited" | "page" => Syntax::Address,
                "locator" | "prepare" => Syntax::Script,
                "sql" if self.part != Part::Asks => WORLD_SQL,
                "sql" | "query" | "fresh" | "holds" => Syntax::Sql(kind),
                "rows" => {
                    let columns = sql::sources(table["query"].as_str().unwrap_or_default(), kind);
                    for (row, pointer) in items(value, &pointer) {
                        for (at, (cell, pointer)) in items(row, &pointer).into_iter().enumerate() {
                            let column = columns.get(at).and_then(Option::as_deref);
                            self.add(cell, &pointer, key, Syntax::Cell, column);
                        }
                    }
                    continue;
                }
                _ => continue,
            };
            self.add(value, &pointer, key, syntax, None);
        }
    }

    fn add(&mut self, value: &Value, at: &str, key: &str, syntax: Syntax, column: Option<&str>) {
        match value {
            Value::Array(_) => {
                items(value, at).iter().for_each(|(it, at)| self.add(it, at, key, syntax, column));
            }
            Value::Object(_) => {
                for (name, inner, at) in entries(value, at) {
                    self.add(inner, &at, key, syntax, Some(name));
                }
            }
            Value::String(_) | Value::Number(_) => self.found.push(Field {
                pointer: at.to_owned(),
                part: self.part,
                key: key.to_owned(),
                syntax,
                column: column.map(str::to_owned),
                value: value.clone(),
            }),
            _ => {}
        }
    }
}
