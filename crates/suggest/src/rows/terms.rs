//! Which of a row's values a check asks for, and in what form.

use serde_json::{Map, Value};
use tiltyard_data::{DataColumn, DataTable, DatabaseKind, RowEffect, SqlPart, split_sql};
use tiltyard_task::slots::has_words;

use super::{
    choices::{Choices, Origin, is_same},
    columns::{self, Sort, name_rank, own_words, sort},
    sql::Writer,
};

pub(super) type Row = Map<String, Value>;

/// A longer text is checked by a part.
pub(super) const LONGEST_TEXT: usize = 2000;
/// In a row with no more values than this, each word or small number is part of what it says.
const NARROW: usize = 4;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Term {
    pub column: String,
    pub form: Form,
    /// What the form gives.
    pub value: Value,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Form {
    Plain,
    /// The table has underscores for spaces.
    Spaced,
    Dollars,
    Day,
    /// How often it holds this.
    Occurrences(String),
    /// Whether it has a value.
    Presence,
}

impl Term {
    pub fn plain(column: &str, value: &Value, origin: Origin) -> Self {
        Self { column: column.to_owned(), form: Form::Plain, value: value.clone(), origin }
    }

    fn with(self, form: Form, value: impl Into<Value>) -> Self {
        Self { form, value: value.into(), ..self }
    }

    fn presence(column: &str, value: &Value) -> Self {
        let word = if value.is_null() { "none" } else { "set" };
        Self::plain(column, value, Origin::Implied).with(Form::Presence, word)
    }

    pub fn expression(&self, writer: Writer, column: &str) -> String {
        match &self.form {
            Form::Plain => column.to_owned(),
            Form::Spaced => format!("replace({column}, '_', ' ')"),
            Form::Dollars => format!("{column} / 100.0"),
            Form::Day => writer.day(column),
            Form::Occurrences(phrase) => writer.occurrences(column, phrase),
            Form::Presence => format!("CASE WHEN {column} IS NULL THEN 'none' ELSE 'set' END"),
        }
    }

    /// What the author would know it by.
    pub fn text(&self) -> String {
        match &self.form {
            Form::Occurrences(phrase) => phrase.clone(),
            _ => columns::text(&self.value),
        }
    }
}

pub(super) struct Picker<'a> {
    pub choices: &'a Choices,
    pub table: &'a DataTable,
    pub effect: Option<&'a RowEffect>,
    pub is_builtin: bool,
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
                .filter(|text| *sort == Sort::Other && text.contains(char::is_whitespace));
            let mut parts =
                text.map_or(Vec::new(), |text| parts(self.choices, &column.name, "", text));
            // A slug or a summary that repeats another column follows from it.
            parts.retain(|part| whole.iter().all(|term| !has_words(&term.text(), &part.text())));
            match chosen {
                Some(term) if term.origin == Origin::Intent => vec![term],
                _ if parts.iter().any(|part| part.origin == Origin::Intent) => parts,
                Some(term) => vec![term],
                None if !parts.is_empty() => parts,
                None => Vec::from_iter(self.implied(column, value, *sort, is_narrow, &whole)),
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
                texts.map(|(old, new)| of_edited_text(self.choices, &column.name, old, new));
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
        let (choices, term) = (self.choices, |origin| Term::plain(&column.name, value, origin));
        match (sort, value) {
            (Sort::Day(day), _) => choices.day_origin(day).map(term),
            (Sort::Time, Value::String(time)) if !columns::is_stamp(&column.name) => {
                let day = columns::day(time)?;
                Some(term(choices.day_origin(day)?).with(Form::Day, day.to_string()))
            }
            (Sort::Cents, _) => {
                let dollars = value.as_f64().filter(|cents| *cents != 0.0)? / 100.0;
                let term = term(choices.number_origin(dollars)?);
                Some(if self.is_builtin { term.with(Form::Dollars, dollars) } else { term })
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

    /// If it was not entered, but is what the effect is about, as a vote's direction is.
    fn implied(
        &self,
        column: &DataColumn,
        value: &Value,
        sort: Sort,
        is_narrow: bool,
        chosen: &[Term],
    ) -> Option<Term> {
        let text = columns::text(value);
        let is_mentioned = mentions(self.effect, &column.name);
        let follows = |term: &Term| {
            let part = term.text().to_lowercase().replace(' ', "-");
            term.value.is_string() && part.len() > 2 && text.to_lowercase().contains(&part)
        };
        let is_word =
            text.len() <= 24 && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let holds_option =
            || self.choices.selected.iter().any(|it| !is_same(it, "") && has_words(&text, it));
        let is_kept = match sort {
            Sort::Id => {
                self.table.primary_key.contains(&column.name)
                    && own_words(self.table, &column.name).len() > 1
            }
            Sort::Other if value.is_null() => {
                return is_mentioned.then(|| Term::presence(&column.name, value));
            }
            _ if text.is_empty() || text.len() > 200 => false,
            Sort::Other
                if name_rank(self.table, &column.name).is_some() && chosen.iter().any(follows) =>
            {
                false
            }
            Sort::Other | Sort::Flag => {
                is_mentioned || is_narrow && is_word || text.len() < 80 && holds_option()
            }
            _ => false,
        };
        is_kept.then(|| Term::plain(&column.name, value, Origin::Implied))
    }
}

/// Whether a change of `column` is part of the effect.
pub(super) fn claims(effect: Option<&RowEffect>, column: &String) -> bool {
    let claimed = effect.and_then(|effect| effect.rule.as_ref()?.columns.as_ref());
    claimed.is_none_or(|claimed| claimed.contains(column))
}

/// Whether the effect's rule needs `column` to tell it or to word it.
fn mentions(effect: Option<&RowEffect>, column: &str) -> bool {
    let rule = effect.and_then(|effect| effect.rule.as_ref());
    let mut all = rule.into_iter().flat_map(|rule| rule.when.iter().chain(&rule.says));
    all.any(|sql| split_sql(sql, DatabaseKind::Sqlite).contains(&SqlPart::Parameter(column)))
}

/// The phrases that `new` holds another number of times than `old`. The intent's win over the rest.
fn parts(choices: &Choices, column: &str, old: &str, new: &str) -> Vec<Term> {
    let mut found = choices.phrases();
    found.retain(|(phrase, _)| {
        phrase.len() <= LONGEST_TEXT
            && *phrase != new.trim()
            && new.matches(phrase).count() != old.matches(phrase).count()
    });
    let best = found.iter().map(|(_, origin)| *origin).max();
    let found = found.into_iter().filter(|(_, origin)| Some(*origin) == best);
    found.map(|(phrase, origin)| occurrences(column, new, phrase, origin)).collect()
}

/// Empty if the text was written anew, and is best checked whole.
pub(super) fn of_edited_text(choices: &Choices, column: &str, old: &str, new: &str) -> Vec<Term> {
    if choices.says(new) || !new.trim().contains(char::is_whitespace) {
        return Vec::new();
    }
    let (removed, added) = difference(old, new);
    let mut terms = parts(choices, column, old, new);
    if terms.iter().any(|term| term.origin == Origin::Intent) {
        return terms;
    }
    // An editor's whole text may have been recorded as typed.
    terms.retain(|term| term.text().len() <= added.len());
    if !terms.is_empty() || removed.len() * 2 >= old.len() || old.len() < 60 {
        return terms;
    }
    let differs =
        |part: &&str| !part.is_empty() && new.matches(part).count() != old.matches(part).count();
    let parts =
        [added, removed].into_iter().filter(|part| part.len() <= LONGEST_TEXT).filter(differs);
    parts
        .map(|part| occurrences(column, new, part, choices.origin(part).unwrap_or(Origin::Entered)))
        .collect()
}

fn occurrences(column: &str, text: &str, phrase: &str, origin: Origin) -> Term {
    let form = Form::Occurrences(phrase.to_owned());
    Term { column: column.to_owned(), form, value: text.matches(phrase).count().into(), origin }
}

/// What is left of each, in whole words, without the start and the end that they share.
fn difference<'t>(old: &'t str, new: &'t str) -> (&'t str, &'t str) {
    let pieces = |text: &'t str| Vec::from_iter(text.split_inclusive(char::is_whitespace));
    let (olds, news) = (pieces(old), pieces(new));
    let is_shared = |(a, b): &(&&str, &&str)| a.trim() == b.trim();
    let start = olds.iter().zip(&news).take_while(is_shared).count();
    let end =
        olds[start..].iter().rev().zip(news[start..].iter().rev()).take_while(is_shared).count();
    let middle = |text: &'t str, pieces: &[&str]| {
        let length = |pieces: &[&str]| pieces.iter().map(|piece| piece.len()).sum::<usize>();
        text[length(&pieces[..start])..length(&pieces[..pieces.len() - end])].trim()
    };
    (middle(old, &olds), middle(new, &news))
}
