//! The values that the checks still spell out, any of which may have to vary with a parameter.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Specimen,
    draws::shown_cell,
    fields::{Field, Part, Syntax, slots_in},
    finds::Needle,
    forms::{is_slight, whole_number},
    sql,
    words::cues,
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct FixedValue {
    pub key: String,
    pub value: String,
    /// Such as `check 2`.
    pub place: String,
    pub column: Option<String>,
    pub is_answer: bool,
}

pub(super) struct Literal {
    pub field: Field,
    pub value: Value,
    pub column: Option<String>,
}

impl Literal {
    fn key(&self) -> String {
        format!("{} {} {}", self.field.pointer, self.column.as_deref().unwrap_or(""), self.value)
    }
}

/// The segments of its path and the values of its query that are numbers or slugs.
fn in_address(address: &str) -> Vec<(Value, Option<String>)> {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let segments = Vec::from_iter(path.split('/'));
    let in_path = segments.windows(2).map(|pair| (pair[0], pair[1]));
    let pairs = in_path.chain(query.split('&').filter_map(|pair| pair.split_once('=')));
    let value = |(before, text): (&str, &str)| {
        let is_slug = text.contains(['-', '_']) && !text.contains(['%', '{', '*']);
        let (value, sort) = match whole_number(text) {
            Some(number) => (number, "id"),
            None => (is_slug.then(|| text.into())?, "slug"),
        };
        Some((
            value,
            Some(cues(before).first().map_or(sort.into(), |noun| format!("{noun}_{sort}"))),
        ))
    };
    pairs.filter_map(value).collect()
}

impl Specimen {
    pub(super) fn literals(&self) -> Vec<Literal> {
        let mut all = Vec::new();
        for field in self.fields().into_iter().filter(|it| it.decides() || it.part == Part::Start) {
            let source = field.source();
            let values = match field.syntax {
                Syntax::Sql(kind) => {
                    let constants = sql::constants(&source, kind).into_iter();
                    constants
                        .filter(|it| it.column.is_some())
                        .map(|it| (it.value, it.column))
                        .collect()
                }
                Syntax::Address => in_address(&source),
                Syntax::Text | Syntax::Cell | Syntax::Figure if slots_in(&source).is_empty() => {
                    vec![(field.value.clone(), field.column.clone())]
                }
                _ => Vec::new(),
            };
            let values =
                values.into_iter().filter(|(it, _)| shown_cell(it).contains(char::is_alphanumeric));
            all.extend(values.map(|(value, column)| Literal {
                field: field.clone(),
                value,
                column,
            }));
        }
        all.sort_by_key(|literal| !literal.field.is_answer());
        all
    }

    pub fn fixed_values(&self) -> Vec<FixedValue> {
        let mut all = Vec::<FixedValue>::new();
        for literal in self.literals() {
            let value = shown_cell(&literal.value);
            if !all.iter().any(|it| it.value == value && it.column == literal.column) {
                let (place, is_answer) = (literal.field.place(), literal.field.is_answer());
                all.push(FixedValue {
                    key: literal.key(),
                    value,
                    place,
                    column: literal.column,
                    is_answer,
                });
            }
        }
        all
    }

    /// Makes the [`FixedValue`] of this key a column of `parameter`'s list.
    pub fn add_column(&mut self, parameter: &str, key: &str) -> Result<(), String> {
        let literal = self.literals().into_iter().find(|literal| literal.key() == key);
        let Literal { field, value, column } =
            literal.ok_or("that value is no longer in the draft; choose it again")?;
        let words = column.clone().unwrap_or_else(|| "expected".into());
        let name = self.free_name(&words);
        self.widen(parameter, &name, &value)?;
        let needle = Needle::new(&name, &value, column.as_deref().map(cues).unwrap_or_default());
        let is_alone = !matches!(field.syntax, Syntax::Sql(_) | Syntax::Address);
        if is_alone {
            self.put(&field.pointer, super::forms::slot(&name).into());
        }
        if !is_slight(&value) || column.is_some() {
            self.flow_hidden(&needle);
        }
        Ok(())
    }
}
