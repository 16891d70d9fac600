//! The `asks` that allow a group's effects.

use serde_json::{Value, json};
use tiltyard_data::RowEvent;
use tiltyard_task::slots::literal;

use super::{
    Scene,
    choices::Origin,
    groups::{Group, row},
    selection::Selection,
    sql::Writer,
    subject::is_name,
    terms::{Form, Row, Term},
};
use crate::keys::only_key;

impl Group<'_> {
    /// What allows its effects, and where it can be said, only on these rows.
    pub fn asks(&self, scene: &Scene) -> Vec<Value> {
        let Some(effect) = self.effect().filter(|name| name.contains('/')) else {
            return Vec::new();
        };
        let mut ask = json!({ "effect": effect });
        let mut times = self.effects.len();
        if let Some((sql, each)) = self.asked_rows(scene).filter(|_| scene.is_builtin()) {
            (ask["sql"], times) = (format!("{sql}\n").into(), each);
        } else if let ([only], RowEvent::Insert | RowEvent::Delete) =
            (&self.members[..], self.event)
        {
            let is_said = |term: &&Term| {
                term.form == Form::Plain
                    && term.origin == Origin::Intent
                    && is_name(self.table, term)
            };
            if let Some(name) = only.subject.terms.iter().find(is_said).filter(|_| times == 1) {
                ask["row"] = json!({ &name.column: literal(&name.text()) });
            }
        }
        if times > 1 {
            ask["times"] = times.into();
        }
        vec![ask]
    }

    /// SQL on the fresh world for a column of the changed rows, and how many of them share a value.
    fn asked_rows(&self, scene: &Scene) -> Option<(String, usize)> {
        let writer = Writer::of(scene);
        let first = self.members.first().filter(|_| self.members.len() == self.effects.len())?;
        let best = first.subject.links.iter().rev().max_by_key(|(_, target)| target.origin());
        let link = best
            .map(|(link, _)| link)
            .filter(|_| self.event == RowEvent::Insert || only_key(self.table).is_none());
        let mut selections = self.members.iter().map(|member| {
            let subject = match link {
                Some(link) => {
                    &member.subject.links.iter().find(|(its, _)| its.column == link.column)?.1
                }
                None => member
                    .former
                    .as_ref()
                    .or((self.event != RowEvent::Insert).then_some(&member.subject))?,
            };
            Some(Selection::of(writer, subject, &[]))
        });
        let mut all = selections.next()??;
        selections.try_for_each(|next| all.absorb(&next?).then_some(()))?;
        let (column, selected) = match link {
            Some(link) => {
                let name = &self.table.column(&link.column)?.sql_name;
                (
                    &link.column,
                    format!("{} AS {}", writer.column(link.table, &all.alias, &link.key), name),
                )
            }
            None => (
                only_key(self.table)?,
                writer.column(self.table, &all.alias, only_key(self.table)?),
            ),
        };
        let sql = all.select(&selected);
        let found = scene.changes.before.query(&sql, &Row::new()).ok()?.rows;
        let uses = |cells: &Vec<Value>| {
            self.changes.iter().filter(|it| row(it).get(column) == cells.first()).count()
        };
        let each = uses(found.first()?);
        (found.iter().all(|cells| uses(cells) == each) && each * found.len() == self.changes.len())
            .then_some((sql, each))
    }
}
