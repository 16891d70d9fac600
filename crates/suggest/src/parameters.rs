//! Making a one-off task a template: words of its intent become parameters, which flow into the
//! rest of it and are bound to lists or queries. No change alters the instance that was tried.

mod advice;
mod binding;
mod browsing;
mod candidates;
mod conditions;
mod data;
mod draws;
mod facts;
mod fields;
mod finds;
mod flow;
mod forms;
mod intent;
mod lists;
mod literals;
mod offers;
mod query;
mod quoted;
mod relations;
mod remedies;
mod renaming;
mod sheet;
mod sql;
mod ties;
mod unmarking;
mod words;

use std::collections::BTreeMap;

use serde_json::Value;
use tiltyard_data::DatabaseKind;
use tiltyard_draft::{Edit, PathPart};
use tiltyard_task::slots::Variables;

pub(crate) use self::forms::spellings_of_day;
pub use self::{
    advice::ParameterWarning,
    browsing::LONGEST_CELL,
    candidates::MarkCandidate,
    conditions::DrawCondition,
    data::{Data, Sighting},
    draws::{DrawCard, DrawSource, ParameterCard},
    flow::{Addition, slotted},
    intent::IntentWord,
    literals::FixedValue,
    offers::{DrawChoice, DrawOffer},
    remedies::Remedy,
};

/// A template, and the instance of it that its author is trying. Errors are sentences for them.
#[derive(Debug, Clone, Default)]
pub struct Specimen {
    pub template: Value,
    pub tried: Variables,
    /// Of each container site that has a database.
    pub dialects: BTreeMap<String, DatabaseKind>,
}

impl Specimen {
    /// What makes `before` into this template, touching as little as it can.
    pub fn edits_from(&self, before: &Value) -> Vec<Edit> {
        let mut edits = Vec::new();
        differ(before, &self.template, Vec::new(), &mut edits);
        edits
    }

    fn dialect_of(&self, site: Option<&str>) -> DatabaseKind {
        let site = site.or(self.template["sites"][0].as_str());
        site.and_then(|site| self.dialects.get(site).copied()).unwrap_or(DatabaseKind::Sqlite)
    }

    fn put(&mut self, pointer: &str, value: Value) {
        if let Some(place) = self.template.pointer_mut(pointer) {
            *place = value;
        }
    }

    fn drop_key(&mut self, key: &str) {
        self.template.as_object_mut().map(|table| table.shift_remove(key));
    }
}

fn differ(old: &Value, new: &Value, path: Vec<PathPart>, edits: &mut Vec<Edit>) {
    let below = |part: PathPart| [path.clone(), vec![part]].concat();
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) if path.len() < 2 || old.keys().eq(new.keys()) => {
            let gone = old.keys().filter(|key| !new.contains_key(*key));
            edits.extend(gone.map(|key| Edit::Remove { path: below(key.as_str().into()) }));
            for (key, value) in new {
                let before = old.get(key).unwrap_or(&Value::Null);
                differ(before, value, below(key.as_str().into()), edits);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            let same_end =
                old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
            let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
            for (at, (old, new)) in old.iter().zip(new).enumerate() {
                differ(old, new, below(at.into()), edits);
            }
            for (index, value) in new.iter().enumerate().skip(old.len()) {
                edits.push(Edit::Insert { path: path.clone(), index, value: value.clone() });
            }
            let gone = (new.len()..old.len()).rev();
            edits.extend(gone.map(|at| Edit::Remove { path: below(at.into()) }));
        }
        _ => edits.push(Edit::Set { path, value: new.clone() }),
    }
}
