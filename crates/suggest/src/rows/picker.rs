//! Which of a row's values a check asks for: the author's, and those that the effect is about.

use serde_json::Value;
use tiltyard_data::{DataColumn, DataTable, DatabaseKind, RowEffect, SqlPart, split_sql};
use tiltyard_task::slots::has_words;

use super::{
    Scene,
    choices::{Origin, is_same},
    columns::{self, Sort, sort},
    terms::{Form, LONGEST_TEXT, Row, Term, of_edited_text},
};
use crate::names::{self, own_words};

/// In a row with no more values than this, each word or small number is part of what it says.
const NARROW: usize = 4;

pub(super) struct Picker<'a> {
    pub scene: &'a Scene<'a>,
    pub table: &'a DataTable,
    pub effect: Option<&'a RowEffect>,
}

impl Picker<'_> {
    /// `linked` are the columns that point at other rows.
    pub fn of_new(&self, row: &Row, linked: &[String]) -> Vec<Term> {
        let cells = self.cells(row, linked);
        let is_payload = |sort: &Sort| matches!(sort, Sort::Other | Sort::Flag | Sort::Cents);
        let is_narrow = cells.iter().filter(|(.., sort)| is_payload(sort)).count() <= NARROW;
        let whole = Vec::from_iter(
            cells.iter().filter_map(|(it, value, sort)| self.chosen(it, value, *sort)),
        );
        let term = |(column, value, sort): &(&DataColumn, &Value, Sort)| {
            let chosen = whole.iter().find(|term| term.column == column.name).cloned();
            let text = value
                .as_str()
                .filter(|it| *sort == Sort::Other && it.contains(char::is_whitespace));
            let parts = text.map_or(Vec::new(), |text| self.parts(&column.name, text));
            match chosen {
                Some(term) if term.origin == Origin::Intent => vec![term],
                _ if parts.iter().any(|part| part.origin == Origin::Intent) => parts,
                Some(term) => vec![term],
                None if !parts.is_empty() => parts,
                None => Vec::from_iter(
                    self.in_option(column, value, *sort, &whole)
                        .or_else(|| self.implied(column, value, *sort, is_narrow, &whole)),
                ),
            }
        };
        cells.iter().flat_map(term).collect()
    }

    pub fn of_edit(&self, before: &Row, after: &Row, linked: &[String]) -> Vec<Term> {
        let (mut terms, mut last_resort) = (Vec::new(), Vec::new());
        for (column, value, sort) in self.cells(after, linked) {
            let old = before.get(&column.name).unwrap_or(&Value::Null);
            if old == value || !claims(self.effect, &column.name) {
                continue;
            }
            let texts = old.as_str().zip(value.as_str()).filter(|_| sort == Sort::Other);
            let edited =
                texts.map(|(old, new)| of_edited_text(self.scene.choices, &column.name, old, new));
            let is_short = columns::text(value).len() <= LONGEST_TEXT;
            match (edited.filter(|parts| !parts.is_empty()), self.chosen(column, value, sort), sort)
            {
                (Some(parts), ..) => terms.extend(parts),
                (_, Some(term), _) => terms.push(term),
                (.., Sort::Token | Sort::Counter) => {}
                (.., Sort::Time) if value.is_null() || old.is_null() => {
                    last_resort.push(Term::presence(&column.name, value));
                }
                (.., Sort::Time) => {}
                _ if value.is_null() => terms.push(Term::presence(&column.name, value)),
                (.., Sort::Id) => {}
                _ if is_short => terms.push(Term::plain(&column.name, value, Origin::Implied)),
                _ => {}
            }
        }
        if terms.is_empty() { last_resort } else { terms }
    }

    fn cells<'r>(
        &'r self,
        row: &'r Row,
        linked: &[String],
    ) -> Vec<(&'r DataColumn, &'r Value, Sort)> {
        let own = self.table.columns.iter().filter(|column| !linked.contains(&column.name));
        let cell = |column: &'r DataColumn| {
            row.get(&column.name).map(|value| (column, value, sort(self.table, column, value)))
        };
        own.filter_map(cell).collect()
    }

    /// If the whole value is the author's.
    fn chosen(&self, column: &DataColumn, value: &Value, sort: Sort) -> Option<Term> {
        let (choices, term) =
            (self.scene.choices, |origin| Term::plain(&column.name, value, origin));
        match (sort, value) {
            (Sort::Day(day), _) => choices.day_origin(day).map(term),
            (Sort::Time, Value::String(time)) if !columns::is_stamp(&column.name) => {
                let day = columns::day(time)?;
                Some(term(choices.day_origin(day)?).with(Form::Day, day.to_string()))
            }
            (Sort::Cents, _) => {
                let dollars = value.as_f64().filter(|cents| *cents != 0.0)? / 100.0;
                let term = term(choices.number_origin(dollars)?);
                Some(if self.scene.is_builtin() { term.with(Form::Dollars, dollars) } else { term })
            }
            (Sort::Flag, _) => {
                let mut words = own_words(self.table, &column.name);
                words.retain(|word| word != "is" && word != "has");
                let is_ticked = |name: &String| words.iter().all(|word| has_words(name, word));
                let is_said = words.iter().all(|word| choices.says(word)).then_some(Origin::Intent);
                is_said
                    .or(choices.selected.iter().any(is_ticked).then_some(Origin::Entered))
                    .map(term)
            }
            // 0 and 1 are in too many columns for a match to mean anything.
            (Sort::Other, Value::Number(number)) => choices
                .number_origin(number.as_f64().filter(|it| ![0.0, 1.0].contains(&it.abs()))?)
                .map(term),
            (Sort::Other, Value::String(text)) if text.len() <= LONGEST_TEXT => {
                let spaced = text.replace('_', " ");
                let as_it_is = choices.origin(text).map(term);
                let as_spaced =
                    || Some(term(choices.origin(&spaced)?).with(Form::Spaced, spaced.clone()));
                let as_figure =
                    || choices.number_origin(text.parse().ok().filter(|it: &f64| *it > 1.0)?);
                as_it_is.or_else(as_spaced).or_else(|| as_figure().map(term))
            }
            _ => None,
        }
    }

    /// The phrases that a new text must hold. One that has a cell of its own is only repeated here,
    /// unless the author wrote this text too.
    fn parts(&self, column: &str, text: &str) -> Vec<Term> {
        let choices = self.scene.choices;
        let (is_written, folded) = (choices.origin(text).is_some(), text.to_lowercase());
        let mut found = choices.phrases();
        found.retain(|(phrase, _)| {
            let is_meant = !self.has_cell(|cell| is_same(cell, phrase))
                || is_written && choices.quotes(phrase);
            is_meant
                && phrase.len() <= LONGEST_TEXT
                && !is_same(phrase, text)
                && folded.contains(&phrase.to_lowercase())
        });
        let best = found.iter().map(|(_, origin)| *origin).max();
        let found = found.into_iter().filter(|(_, origin)| Some(*origin) == best);
        found.map(|(phrase, origin)| holding(column, phrase, origin)).collect()
    }

    /// It is in the row's key, and is the id of something else that no link was found to.
    fn is_borrowed_key(&self, column: &DataColumn) -> bool {
        let words = own_words(self.table, &column.name);
        // SQLite could number any lone integer key, and the built-in sites let it number only `id`.
        let is_given = self.scene.is_builtin() || !column.is_auto_increment;
        is_given
            && self.table.primary_key.contains(&column.name)
            && words.len() > 1
            && !words.contains(&names::noun(&self.table.name))
    }

    fn has_cell(&self, is_it: impl Fn(&str) -> bool) -> bool {
        let rows = self.scene.changes.rows.iter().filter_map(|change| change.after.as_ref());
        rows.flat_map(Row::values).filter_map(Value::as_str).any(is_it)
    }

    /// If a selected option shows it, as "Visa ending in 4242, expires 05/28" does a payment, and
    /// nothing else of that option is checked.
    fn in_option(
        &self,
        column: &DataColumn,
        value: &Value,
        sort: Sort,
        chosen: &[Term],
    ) -> Option<Term> {
        let text = value.as_str().filter(|text| sort == Sort::Other && text.len() > 3)?;
        let is_unchecked = |option: &&String| {
            chosen.iter().all(|it| !it.value.is_string() || !has_words(option, &it.text()))
        };
        let mut options = self.scene.choices.selected.iter().filter(is_unchecked);
        options
            .any(|option| has_words(option, text))
            .then(|| Term::plain(&column.name, value, Origin::Entered))
    }

    /// If it was not entered, but is what the effect is about, as a vote's direction is.
    fn implied(
        &self,
        column: &DataColumn,
        value: &Value,
        sort: Sort,
        is_narrow: bool,
        chosen: &[Term],
    ) -> Option<Term> {
        let (choices, text, name) = (self.scene.choices, columns::text(value), &column.name);
        let rule = self.effect.and_then(|effect| effect.rule.as_ref());
        let is_in = |sql: Option<&String>| {
            sql.is_some_and(|sql| {
                split_sql(sql, DatabaseKind::Sqlite).contains(&SqlPart::Parameter(name))
            })
        };
        let decides =
            is_in(rule.and_then(|it| it.when.as_ref())) || self.table.primary_key.contains(name);
        let is_mentioned = decides || is_in(rule.and_then(|it| it.says.as_ref()));
        // A slug or a list of keywords.
        let follows = |term: &Term| {
            let letters =
                |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
            term.value.is_string()
                && term.text().len() > 3
                && letters(&text).contains(&letters(&term.text()))
        };
        let is_word = value.is_string()
            && text.len() <= 24
            && text.chars().all(|c| c.is_alphabetic() || "-_".contains(c));
        let is_figure = value.is_number() && *value != 0 || sort == Sort::Flag;
        let holds_option = text.len() < 80
            && choices.selected.iter().any(|it| !it.trim().is_empty() && has_words(&text, it));
        // An option that no cell shows may be stored under another name.
        let has_unplaced_option = || {
            choices
                .selected
                .iter()
                .any(|option| !self.has_cell(|cell| cell.len() > 2 && has_words(option, cell)))
        };
        let origin = match sort {
            Sort::Id if self.is_borrowed_key(column) => Origin::Implied,
            Sort::Other if value.is_null() => {
                return is_mentioned.then(|| Term::presence(name, value));
            }
            Sort::Other if text.len() > 200 => {
                let line = text.lines().map(str::trim).find(|line| (4..200).contains(&line.len()));
                return line
                    .filter(|_| is_mentioned || is_narrow && rule.is_some())
                    .map(|line| holding(name, line, Origin::Implied));
            }
            Sort::Other if text.is_empty() || !decides && chosen.iter().any(follows) => {
                return None;
            }
            Sort::Other if is_word && (is_mentioned || is_narrow) => {
                let is_meant =
                    decides || rule.is_none() || choices.alludes_to(&text) || has_unplaced_option();
                if is_meant { Origin::Implied } else { Origin::Usual }
            }
            Sort::Other | Sort::Flag if is_mentioned || is_narrow && is_figure || holds_option => {
                Origin::Implied
            }
            _ => return None,
        };
        Some(Term::plain(name, value, origin))
    }
}

fn holding(column: &str, phrase: &str, origin: Origin) -> Term {
    Term {
        column: column.to_owned(),
        form: Form::Holds(phrase.to_owned()),
        value: 1.into(),
        origin,
    }
}

/// Whether a change of `column` is part of the effect.
pub(super) fn claims(effect: Option<&RowEffect>, column: &String) -> bool {
    let claimed = effect.and_then(|effect| effect.rule.as_ref()?.columns.as_ref());
    claimed.is_none_or(|claimed| claimed.contains(column))
}
