//! What a check asks of one column, and how an edited text is asked for.

use serde_json::{Map, Value};

use super::{
    choices::{Choices, Origin},
    columns,
    sql::Writer,
};

pub(super) type Row = Map<String, Value>;

/// A longer text is checked by a part.
pub(super) const LONGEST_TEXT: usize = 2000;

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
    /// Whether it holds this, in any case.
    Holds(String),
    /// Whether it has a value.
    Presence,
}

impl Term {
    pub fn plain(column: &str, value: &Value, origin: Origin) -> Self {
        Self { column: column.to_owned(), form: Form::Plain, value: value.clone(), origin }
    }

    pub fn with(self, form: Form, value: impl Into<Value>) -> Self {
        Self { form, value: value.into(), ..self }
    }

    pub fn presence(column: &str, value: &Value) -> Self {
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
            Form::Holds(phrase) => writer.holds(column, phrase),
            Form::Presence => format!("CASE WHEN {column} IS NULL THEN 'none' ELSE 'set' END"),
        }
    }

    /// What the author would know it by.
    pub fn text(&self) -> String {
        match &self.form {
            Form::Occurrences(phrase) | Form::Holds(phrase) => phrase.clone(),
            _ => columns::text(&self.value),
        }
    }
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
