//! Puts a query, or the rows that it gave, in place of the draws of the parameters that it names.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tiltyard_data::{DatabaseKind, is_stand_in};
use tiltyard_model::Rows;
use tiltyard_task::slots::{self, Variables};

use super::{
    Data, Specimen,
    draws::{cell, columns_of, list},
    facts::numbered,
    lists::MOST_ROWS,
    renaming::with_alias,
    sql,
    words::{once_each, plain_words},
};

const USUAL_INSTANCES: usize = 5;

pub(super) fn is_same(a: &Value, b: &Value) -> bool {
    slots::plain(a) == slots::plain(b)
}

/// The rows that a list can hold, each with the types of the tried one.
pub(super) fn as_list(
    rows: Vec<Vec<Value>>,
    tried: Option<Vec<Value>>,
    most: usize,
) -> Vec<Vec<Value>> {
    let is_usable = |cell: &Value| {
        !is_stand_in(cell) && slots::plain(cell).is_some_and(|it| !it.trim().is_empty())
    };
    let is_number = |at: usize| tried.as_ref().is_some_and(|row| row[at].is_number());
    let typed = |row: Vec<Value>| {
        let cells = row.into_iter().enumerate();
        Vec::from_iter(cells.map(|(at, it)| cell(&if is_number(at) { numbered(it) } else { it })))
    };
    let usable = rows.into_iter().filter(|row| row.iter().all(is_usable));
    let mut all = once_each(tried.clone().into_iter().chain(usable).take(most + 1).map(typed));
    all.truncate(most);
    all
}

impl Specimen {
    /// Takes apart the draws that give `parameter`: each of their values stays as it was tried, and
    /// only those that the intent shows, or that are `kept`, stay parameters.
    pub(super) fn loosen(&mut self, parameter: &str, kept: &[String]) -> Result<(), String> {
        let shown = self.shown();
        let names = self.sources_of(parameter).into_iter().flat_map(|draw| draw.names);
        let stays =
            |name: &String| shown.contains(name) || kept.contains(name) || name == parameter;
        let (staying, hidden): (Vec<_>, Vec<_>) = names.partition(stays);
        let values =
            staying.iter().map(|name| self.tried_value(name)).collect::<Result<Vec<_>, _>>()?;
        self.undraw(&staying);
        for (name, value) in staying.into_iter().zip(values) {
            self.change_draws(|draws| {
                draws.push(list(std::slice::from_ref(&name), vec![vec![cell(&value)]]))
            });
            self.tried.insert(name, value);
        }
        self.put_back(&hidden)
    }

    /// It goes first, since tasks take different rows of the first draw.
    pub(super) fn lead_with(&mut self, draw: Value, tried: Variables, rows: usize) {
        self.undraw(&Vec::from_iter(tried.keys().cloned()));
        self.tried.extend(tried);
        self.change_draws(|draws| draws.insert(0, draw));
        if self.template["instances"].as_u64().unwrap_or(1) == 1 && rows > 1 {
            self.template["instances"] = rows.min(USUAL_INSTANCES).into();
        }
    }

    /// Columns with a parameter's name give that parameter. If none has `parameter`'s, the column
    /// with its value does, or else the first. The other columns flow to where their values stand.
    pub fn bind_query(
        &mut self,
        data: &Data,
        query: &str,
        parameter: Option<&str>,
    ) -> Result<(), String> {
        let Rows { columns: mut names, rows } = data.ask_for_author(query, &self.tried)?;
        if rows.is_empty() {
            return Err("the query gives no rows, so nothing could be drawn".into());
        }
        if data.dialect.is_some() && rows.len() > MOST_ROWS {
            return Err(format!(
                "the query gives {} rows, and a list holds up to {MOST_ROWS}; add a LIMIT",
                rows.len()
            ));
        }
        if let Some(twice) = (1..names.len()).find(|&at| names[..at].contains(&names[at])) {
            return Err(format!(
                "the query has two columns `{}`; rename one with `AS`",
                names[twice]
            ));
        }
        let chosen = columns_of(query);
        let mut query = query.trim().trim_end_matches(';').to_owned();
        if let Some(parameter) = parameter.filter(|it| !names.iter().any(|name| name == it)) {
            let value = self.tried_value(parameter)?;
            let free =
                Vec::from_iter((0..names.len()).filter(|&at| !self.tried.contains_key(&names[at])));
            let holding = free.iter().find(|&&at| rows.iter().any(|row| is_same(&row[at], &value)));
            let at = *holding
                .or(free.first())
                .ok_or_else(|| format!("the query has no column left for `{parameter}`"))?;
            query = with_alias(&query, &names, &names[at], parameter);
            names[at] = parameter.to_owned();
        }
        let (old, new): (Vec<_>, Vec<_>) =
            names.iter().cloned().partition(|it| self.tried.contains_key(it));
        if let Some(odd) = new.iter().find(|name| self.require_free(name).is_err()) {
            let example = self.free_name(&plain_words(odd).join(" "));
            return Err(format!("the column `{odd}` cannot name a parameter; add `AS {example}`"));
        }
        let needs = sql::parameters(&query, DatabaseKind::Sqlite);
        if let Some(own) = needs
            .intersection(&self.with_dependants(&old))
            .next()
            .filter(|_| data.dialect.is_none())
        {
            return Err(format!(
                "the query uses `:{own}`, which it is meant to give; take that condition out"
            ));
        }
        let mut bound = self.clone();
        old.iter().try_for_each(|name| bound.loosen(name, &old))?;
        let (shown, agrees) = (self.shown(), |row: &[Value], name: &String| {
            names.iter().zip(row).any(|(it, value)| it == name && is_same(value, &self.tried[name]))
        });
        let telling = BTreeSet::from_iter(old.iter().filter(|name| shown.contains(*name)));
        let tried =
            rows.iter().find(|row| !telling.is_empty() && telling.iter().all(|it| agrees(row, it)));
        let typed = |(name, value): (&String, &Value)| match self.tried.get(name) {
            Some(known) if is_same(known, value) && data.dialect.is_some() => known.clone(),
            None if data.dialect.is_some() => numbered(value.clone()),
            _ => value.clone(),
        };
        let row = Vec::from_iter(names.iter().zip(tried.unwrap_or(&rows[0])).map(typed));
        let draw = match data.dialect {
            None => json!({"sql": query}),
            Some(_) => list(&names, as_list(rows.clone(), Some(row.clone()), MOST_ROWS)),
        };
        bound.lead_with(draw, names.iter().cloned().zip(row).collect(), rows.len());
        for name in new.iter().filter(|_| tried.is_some()) {
            let needle = bound.needle(name, &bound.tried[name]);
            // An answer is no chance if it equals just one column, which the author named.
            let equals = new.iter().filter(|it| is_same(&bound.tried[*it], &needle.value)).count();
            let is_meant = equals == 1 && chosen.contains(name);
            bound.flow(&needle, |field, find| match field.key.as_str() {
                "value" => {
                    equals == 1 && find.is_sure
                        || is_meant && find.range.len() == field.source().len()
                }
                _ => find.is_sure && !field.takes_only_shown(),
            });
        }
        *self = bound;
        Ok(())
    }
}
