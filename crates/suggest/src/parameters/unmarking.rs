//! Puts a parameter's tried value back wherever its slots are.

use std::collections::BTreeSet;

use serde_json::Value;
use tiltyard_data::{DatabaseKind, SqlToken};
use tiltyard_task::slots::{self, Variables};

use super::{
    Specimen,
    draws::{Draw, cell, list},
    fields::{Field, Part, Syntax, slots_in},
    renaming::{selected_from, with_code},
    sql,
    words::{once_each, spliced},
};
use crate::sql::{joined_as_one, text};

fn restored(field: &Field, name: &str, value: &Value) -> Result<Value, String> {
    let (source, code) = (field.source(), value.to_string());
    match field.syntax {
        Syntax::Expression => return Ok(with_code(&source, name, &code).into()),
        Syntax::Sql(kind) => return Ok(restored_in_sql(&source, name, value, kind).into()),
        _ => {}
    }
    let only = Variables::from_iter([(name.to_owned(), value.clone())]);
    let mut parts = Vec::new();
    for (at, inner) in slots_in(&source) {
        let (names, slot) = (slots::names_in_expression(inner)?, &source[at.clone()]);
        match (names.contains(name), names.len()) {
            (false, _) => {}
            (true, 1) if at.len() == source.len() && field.syntax == Syntax::Cell => {
                return Ok(cell(&slots::fill(slot, &only)?));
            }
            (true, 1) if value.is_array() && at.len() == source.len() && field.is_answer() => {
                return slots::fill(slot, &only);
            }
            (true, 1) => {
                parts.push((at, slots::literal(&slots::render(slot, &only, field.escape())?)));
            }
            (true, _) => parts.push((at, with_code(slot, name, &code))),
        }
    }
    Ok(spliced(&source, parts).into())
}

/// Texts that were joined to the parameter become one again.
fn restored_in_sql(source: &str, name: &str, value: &Value, kind: DatabaseKind) -> String {
    let code = sql::code(source, kind);
    let is_it = |at: usize| code[at].kind == SqlToken::Parameter && code[at].text[1..] == *name;
    let is_text = |at: usize| at < code.len() && (code[at].is_text() || is_it(at));
    let plain = slots::plain(value).unwrap_or_default();
    let inner = |at: usize| match is_it(at) {
        true => sql::escaped(&plain, kind),
        false => code[at].text[1..code[at].text.len() - 1].to_owned(),
    };
    let part = |at: usize| if is_it(at) { text(&plain, kind) } else { code[at].text.into() };
    let (mut parts, mut first) = (Vec::new(), 0);
    while first < code.len() {
        let is_call = first > 1 && code[first - 2].is("CONCAT") && code[first - 1].is("(");
        let joint: &[&str] = if is_call { &[","] } else { &["|", "|"] };
        let (step, mut last) = (joint.len() + 1, first);
        let is_joined = |at: usize| {
            (is_call || kind != DatabaseKind::Mysql)
                && is_text(at)
                && is_text(at + step)
                && joint.iter().zip(&code[at + 1..]).all(|(mark, token)| token.is(mark))
        };
        while is_joined(last) {
            last += step;
        }
        let run = (first..=last).step_by(step);
        if run.clone().any(is_it) {
            let is_all = is_call && code.get(last + 1).is_some_and(|token| token.is(")"));
            let (from, to) = if is_all { (first - 2, last + 1) } else { (first, last) };
            let constant = match String::from_iter(run.clone().map(inner)) {
                _ if from == to => sql::constant(value, kind),
                // A template refuses SQL that has `{{`, even in quotes.
                all if all.contains("{{") => joined_as_one(&Vec::from_iter(run.map(part)), kind),
                all => format!("'{all}'"),
            };
            parts.push((code[from].range.start..code[to].range.end, constant));
        }
        first = last + 1;
    }
    spliced(source, parts)
}

impl Specimen {
    /// What varied only with it is put back too.
    pub fn unmark(&mut self, name: &str) -> Result<(), String> {
        let (draw, value) = (self.draw_of(name)?, self.tried_value(name)?);
        let sources = self.sources_of(name);
        let mut told = self.names_in(|field| matches!(field.part, Part::Intent | Part::Start));
        let was_told = told.remove(name);
        let is_left_untold =
            |draw: &Draw| was_told && self.with_dependants(&draw.names).is_disjoint(&told);
        let untold = sources.iter().filter(|draw| is_left_untold(draw));
        let mut names = Vec::from_iter(untold.flat_map(|draw| draw.names.clone()));
        if !names.iter().any(|it| it == name) {
            if was_told && draw.names.iter().any(|it| it != name && !told.contains(it)) {
                self.keep_to(&draw, name, &value)?;
            }
            names.push(name.to_owned());
        }
        self.put_back(&names)?;
        if self.template.get("draw").is_none() && self.template.get("impossible").is_none() {
            self.drop_key("instances");
        }
        Ok(())
    }

    /// Its own draw, and those that it is worked out from.
    pub(super) fn sources_of(&self, name: &str) -> Vec<Draw> {
        let (mut wanted, mut found) = (BTreeSet::from([name.to_owned()]), self.draws());
        found.reverse();
        found.retain(|draw| {
            let gives = draw.names.iter().any(|name| wanted.contains(name));
            wanted.extend(draw.needs.iter().filter(|_| gives && draw.is_derived()).cloned());
            gives
        });
        found
    }

    /// A hidden column, such as the answer, may have depended on the value that no longer varies.
    fn keep_to(&mut self, draw: &Draw, name: &str, value: &Value) -> Result<(), String> {
        let column = draw.names.iter().position(|it| it == name).unwrap_or_default();
        if let Some(query) = &draw.sql {
            let others = draw.names.iter().filter(|it| *it != name).map(|it| (it, it.as_str()));
            let kind = DatabaseKind::Sqlite;
            let constant = sql::constant(value, kind);
            let condition = format!("WHERE {} = {constant}\n", sql::alias(name));
            let query = selected_from(query, &Vec::from_iter(others)) + &condition;
            self.change_draws(|draws| draws[draw.index]["sql"] = query.into());
        } else if draw.rows.iter().any(|row| row[column] != cell(value)) {
            return Err(format!(
                "other rows of the list have another `{name}`, and what they expect may depend on \
                 it; give them all the same, or remove them, and then unmark it"
            ));
        }
        Ok(())
    }

    /// Takes these out of the template, and then the forms of them that no longer vary.
    pub(super) fn put_back(&mut self, names: &[String]) -> Result<(), String> {
        let (family, shown) = (self.with_dependants(names), self.shown());
        for name in names {
            let value = self.tried_value(name)?;
            for field in self.fields().iter().filter(|field| field.names().contains(name)) {
                self.put(&field.pointer, restored(field, name, &value)?);
            }
        }
        self.undraw(names);
        let fixed = self.draws().into_iter().filter(Draw::is_one_value).flat_map(|draw| draw.names);
        let fixed = Vec::from_iter(fixed.filter(|it| family.contains(it) && !shown.contains(it)));
        if fixed.is_empty() { Ok(()) } else { self.put_back(&fixed) }
    }

    /// Takes these out of their draws, and leaves their slots.
    pub(super) fn undraw(&mut self, names: &[String]) {
        let before = self.draws();
        self.tried.retain(|name, _| !names.contains(name));
        self.change_draws(|draws| {
            for draw in before.iter().rev() {
                let kept =
                    Vec::from_iter(draw.names.iter().filter(|it| !names.contains(it)).cloned());
                match &draw.sql {
                    _ if kept.len() == draw.names.len() => {}
                    _ if kept.is_empty() => drop(draws.remove(draw.index)),
                    Some(query) => {
                        let columns = Vec::from_iter(kept.iter().map(|it| (it, it.as_str())));
                        draws[draw.index]["sql"] = selected_from(query, &columns).into();
                    }
                    None => {
                        let row = |row: &Vec<Value>| {
                            let cells = draw.names.iter().zip(row);
                            cells
                                .filter(|(name, _)| kept.contains(name))
                                .map(|(_, it)| it.clone())
                                .collect()
                        };
                        draws[draw.index] = list(&kept, once_each(draw.rows.iter().map(row)));
                    }
                }
            }
        });
    }
}
