//! An offer before it is tried and ranked.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tiltyard_model::Source;
use tiltyard_task::slots::literal;

use super::{Scene, choices::Origin, sql::on_one_line};

pub(super) struct Candidate {
    pub basis: Basis,
    pub words: String,
    pub remarks: Vec<String>,
    pub checks: Vec<Proposed>,
    /// The author's words that it asks for, in lower case.
    pub covers: BTreeMap<String, Origin>,
    /// It finds a row by its id, which no parameter can stand for.
    pub is_by_id: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Basis {
    /// By the group's place.
    Group(usize),
    /// The same, with fewer or more of the values that the intent leaves open.
    Variant(usize),
    PackQuery(String),
}

pub(super) struct Proposed {
    pub label: String,
    pub question: Question,
    pub expected: Expected,
    /// It only keeps other changes out, and is left out if the take itself does not meet it.
    pub is_guard: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Question {
    Sql(String),
    Named(String, Map<String, Value>),
}

pub(super) enum Expected {
    Rows(Vec<Vec<Value>>),
    /// What this gives on the fresh state.
    Fresh(String),
    /// On a container site it becomes the rows themselves.
    Unchanged,
}

impl Basis {
    pub fn group(&self) -> Option<usize> {
        if let Self::Group(at) | Self::Variant(at) = self { Some(*at) } else { None }
    }
}

impl Question {
    pub fn source(&self, scene: &Scene) -> Source {
        let site = scene.site.to_owned();
        match self {
            Self::Sql(sql) if scene.is_builtin() => Source::Query { site, sql: on_one_line(sql) },
            Self::Sql(sql) => {
                Source::State { site, query: on_one_line(sql) + ";", arguments: Map::new() }
            }
            Self::Named(query, arguments) => {
                Source::State { site, query: query.clone(), arguments: arguments.clone() }
            }
        }
    }
}

impl Proposed {
    pub fn sql(label: &str, sql: String, expected: Expected) -> Self {
        Self { label: label.to_owned(), question: Question::Sql(sql), expected, is_guard: false }
    }

    /// Of a pack's query, that it asks what a text holds and not for whole rows.
    pub fn is_on_text(&self) -> bool {
        matches!(self.question, Question::Sql(_))
    }

    /// In a template's own form.
    pub fn written(&self, scene: &Scene) -> Value {
        let cell = |value: &Value| {
            value.as_str().map_or_else(|| value.clone(), |text| literal(text).into())
        };
        let mut check = json!({ "label": literal(&self.label) });
        if !scene.is_first_site {
            check["site"] = scene.site.into();
        }
        match &self.question {
            Question::Sql(sql) => check["query"] = laid_out(sql).into(),
            Question::Named(query, arguments) => {
                check["state"] = query.as_str().into();
                if !arguments.is_empty() {
                    check["with"] =
                        arguments.iter().map(|(name, value)| (name.clone(), cell(value))).collect();
                }
            }
        }
        match &self.expected {
            Expected::Rows(rows) => {
                check["rows"] =
                    rows.iter().map(|row| Value::from_iter(row.iter().map(cell))).collect()
            }
            Expected::Fresh(sql) => check["fresh"] = laid_out(sql).into(),
            Expected::Unchanged => check["unchanged"] = true.into(),
        }
        check
    }
}

/// A short statement on one line, and a long one as a block.
fn laid_out(sql: &str) -> String {
    Some(on_one_line(sql)).filter(|line| line.len() <= 80).unwrap_or_else(|| format!("{sql}\n"))
}
