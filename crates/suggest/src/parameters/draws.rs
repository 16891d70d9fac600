//! A template's draws: what each gives, what depends on it, and how a page shows it.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};
use tiltyard_data::DatabaseKind;
use tiltyard_task::slots;
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Specimen,
    fields::{Part, items},
    sql,
    words::once_each,
};

#[derive(Debug, Clone)]
pub(super) struct Draw {
    pub index: usize,
    pub names: Vec<String>,
    /// The earlier parameters that it uses.
    pub needs: BTreeSet<String>,
    pub sql: Option<String>,
    /// A cell for each name, which is null if the row lacks it.
    pub rows: Vec<Vec<Value>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct DrawCard {
    /// Among the template's draws.
    pub index: usize,
    pub source: DrawSource,
    pub parameters: Vec<ParameterCard>,
    pub sql: Option<String>,
    /// A cell for each parameter.
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DrawSource {
    List,
    Query,
    /// Worked out from other parameters.
    Derived,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct ParameterCard {
    pub name: String,
    /// In the instance that is being tried.
    pub value: Option<String>,
    pub is_shown: bool,
    /// Where it flows, such as `step 2`.
    pub places: Vec<String>,
}

impl Draw {
    pub fn is_derived(&self) -> bool {
        self.rows.len() == 1 && !self.needs.is_empty()
    }

    pub fn varies(&self) -> bool {
        self.sql.is_some() || self.rows.len() > 1
    }

    pub fn is_one_value(&self) -> bool {
        !self.varies() && self.needs.is_empty()
    }
}

/// A list in the template's own form.
pub(super) fn list(names: &[String], rows: Vec<Vec<Value>>) -> Value {
    match names {
        [name] => json!({"name": name, "values": rows.concat()}),
        _ => {
            let row = |row: Vec<Value>| Value::Object(names.iter().cloned().zip(row).collect());
            json!({"values": Vec::from_iter(rows.into_iter().map(row))})
        }
    }
}

/// A value as a template must write it, so that braces in it stay text.
pub(super) fn cell(value: &Value) -> Value {
    value.as_str().map_or_else(|| value.clone(), |text| slots::literal(text).into())
}

pub(super) fn shown_cell(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => {
            text.replace(&slots::literal("{{"), "{{").replace(&slots::literal("{"), "{")
        }
        other => slots::plain(other).unwrap_or_else(|| other.to_string()),
    }
}

pub(super) fn columns_of(query: &str) -> Vec<String> {
    let code = sql::code(query, DatabaseKind::Sqlite);
    let last_words = sql::outer_list(&code).into_iter().map(|item| &code[item.end - 1]);
    last_words.filter_map(|token| token.name().map(str::to_owned)).collect()
}

fn selects_all(query: &str) -> bool {
    let code = sql::code(query, DatabaseKind::Sqlite);
    sql::outer_list(&code).into_iter().any(|item| code[item.end - 1].is("*"))
}

impl Specimen {
    pub(super) fn draws(&self) -> Vec<Draw> {
        let fields = self.fields();
        let read = |(index, (draw, _)): (usize, (&Value, String))| {
            let own = fields.iter().filter(|field| field.part == Part::Draw(index));
            let values = Vec::from_iter(items(&draw["values"], "").into_iter().map(|(it, _)| it));
            let sql = draw["sql"].as_str().map(str::to_owned);
            let (names, rows) = match (&sql, draw["name"].as_str()) {
                (Some(sql), _) => (columns_of(sql), Vec::new()),
                (_, Some(name)) => {
                    (vec![name.to_owned()], values.iter().map(|&it| vec![it.clone()]).collect())
                }
                _ => {
                    let tables = values.iter().filter_map(|row| row.as_object());
                    let names = once_each(tables.flat_map(|row| row.keys().cloned()));
                    let row = |row: &&Value| names.iter().map(|name| row[name].clone()).collect();
                    let rows = values.iter().map(row).collect();
                    (names, rows)
                }
            };
            Draw { index, names, needs: own.flat_map(|field| field.names()).collect(), sql, rows }
        };
        let mut draws =
            Vec::from_iter(items(&self.template["draw"], "").into_iter().enumerate().map(read));
        // Only running `SELECT *` tells its columns.
        let is_named = |name: &&String| draws.iter().any(|draw| draw.names.contains(name));
        let unnamed = Vec::from_iter(self.tried.keys().filter(|name| !is_named(name)).cloned());
        if let Some(starred) =
            draws.iter_mut().find(|it| it.sql.as_deref().is_some_and(selects_all))
        {
            starred.names.extend(unnamed);
        }
        draws
    }

    pub(super) fn draw_of(&self, name: &str) -> Result<Draw, String> {
        let found = self.draws().into_iter().find(|draw| draw.names.iter().any(|it| it == name));
        found.ok_or_else(|| format!("the draft has no parameter `{name}`"))
    }

    pub(super) fn tried_value(&self, name: &str) -> Result<Value, String> {
        let unknown = || format!("`{name}` has no value yet; mend the draft's draws first");
        self.tried.get(name).cloned().ok_or_else(unknown)
    }

    /// These parameters, and all that are drawn from them.
    pub(super) fn with_dependants(&self, names: &[String]) -> BTreeSet<String> {
        let mut all = BTreeSet::from_iter(names.iter().cloned());
        for draw in self.draws() {
            if !draw.needs.is_disjoint(&all) {
                all.extend(draw.names);
            }
        }
        all
    }

    /// Afterwards each draw comes after those that it needs.
    pub(super) fn change_draws(&mut self, change: impl FnOnce(&mut Vec<Value>)) {
        let written = items(&self.template["draw"], "").into_iter().map(|(draw, _)| draw.clone());
        let mut written = Vec::from_iter(written);
        change(&mut written);
        if written.is_empty() {
            return self.drop_key("draw");
        }
        self.template["draw"] = written.clone().into();
        let (mut waiting, mut ordered) = (self.draws(), Vec::new());
        while !waiting.is_empty() {
            let is_awaited = |name: &String| waiting.iter().any(|draw| draw.names.contains(name));
            let ready = waiting.iter().position(|draw| !draw.needs.iter().any(is_awaited));
            ordered.push(written[waiting.remove(ready.unwrap_or(0)).index].take());
        }
        self.template["draw"] = ordered.into();
    }

    pub fn cards(&self) -> Vec<DrawCard> {
        let (shown, draws) = (self.shown(), self.draws());
        let mut fields = self.fields();
        fields.retain(|field| !matches!(field.part, Part::Intent | Part::Draw(_)));
        let fields = Vec::from_iter(fields.iter().map(|field| (field.place(), field.names())));
        let parameter = |name: &String| {
            let forms = draws.iter().filter(|it| it.is_derived() && it.needs.contains(name));
            let own = BTreeSet::from_iter(forms.flat_map(|it| &it.names).chain([name]).cloned());
            let reached = fields.iter().filter(|(_, names)| !names.is_disjoint(&own));
            ParameterCard {
                name: name.clone(),
                value: self.tried.get(name).map(shown_cell),
                is_shown: shown.contains(name),
                places: once_each(reached.map(|(place, _)| place.clone())),
            }
        };
        let card = |draw: &Draw| DrawCard {
            index: draw.index,
            source: match draw.sql {
                Some(_) => DrawSource::Query,
                None if draw.is_derived() => DrawSource::Derived,
                None => DrawSource::List,
            },
            parameters: draw.names.iter().map(parameter).collect(),
            sql: draw.sql.clone(),
            rows: draw.rows.iter().map(|row| row.iter().map(shown_cell).collect()).collect(),
        };
        draws.iter().map(card).collect()
    }
}
