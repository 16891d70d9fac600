//! The values of a row that can tell it from others.

use std::cmp::Reverse;

use serde_json::Map;
use tiltyard_data::DataTable;

use super::{
    choices::Origin,
    columns::{self, Sort, name_rank, sort},
    naming::Namer,
    sql::Writer,
    subject::is_name,
    terms::{Form, Row, Term},
};
use crate::{
    keys::only_key,
    names::{holds_people, noun, own_words},
};

const LONGEST_NAME: usize = 400;

impl<'a> Namer<'a> {
    /// The values that could tell it from others, the most telling first.
    pub fn traits(&self, table: &'a DataTable, row: &Row, but: &[String]) -> Vec<Term> {
        let choices = self.scene.choices;
        let term = |column: &tiltyard_data::DataColumn| {
            let value = row.get(&column.name).filter(|_| !but.contains(&column.name))?;
            let text = columns::text(value);
            let is_keyed = table.unique_keys.iter().flatten().any(|keyed| *keyed == column.name);
            let is_steady = match sort(table, column, value) {
                Sort::Other => value.is_string() || is_keyed,
                Sort::Counter => is_keyed,
                _ => false,
            };
            if !is_steady
                || value.is_null()
                || text.is_empty() && !is_keyed
                || text.len() > LONGEST_NAME
            {
                return None;
            }
            let origin =
                |text: &str| {
                    choices.origin(text).or((choices.was_clicked(text) && !holds_people(table))
                        .then_some(Origin::Entered))
                };
            let (plain, spaced) =
                (Term::plain(&column.name, value, Origin::Implied), text.replace('_', " "));
            Some(match (origin(&text), origin(&spaced)) {
                _ if value.is_number() => Term { origin: self.said_number(table, &text), ..plain },
                (Some(origin), _) => self.respelled(table, Term { origin, ..plain }),
                (_, Some(origin)) => {
                    Term { origin, form: Form::Spaced, value: spaced.into(), ..plain }
                }
                _ => plain,
            })
        };
        let mut terms = Vec::from_iter(table.columns.iter().filter_map(term));
        terms.sort_by_key(|term| {
            let rank = name_rank(table, &term.column);
            // A parameter can stand only for the very spelling that the intent has.
            let is_spelled = term.origin == Origin::Intent && choices.intent.contains(&term.text());
            (
                !is_name(table, term),
                Reverse((term.origin, is_spelled)),
                rank,
                Reverse(term.text().len()),
            )
        });
        terms
    }

    pub fn id_term(&self, table: &DataTable, row: &Row) -> Option<Term> {
        let key = only_key(table)?;
        let value = row.get(key).filter(|value| !tiltyard_data::is_stand_in(value))?;
        let is_own = value.is_number()
            && own_words(table, key).iter().all(|word| word == "id" || *word == noun(&table.name));
        let origin =
            if is_own { self.said_number(table, &value.to_string()) } else { Origin::Implied };
        Some(Term::plain(key, value, origin))
    }

    /// As in "order 170" or "#12".
    fn said_number(&self, table: &DataTable, number: &str) -> Origin {
        let noun = noun(&table.name);
        let forms = [
            format!("{noun} {number}"),
            format!("{noun} number {number}"),
            format!("{noun} #{number}"),
        ];
        let is_numbered = table.columns.iter().any(|column| column.name == "number");
        let marked = ["#", "!"].map(|mark| format!("{mark}{number}"));
        let mut forms =
            forms.iter().chain(marked.iter().filter(|_| is_numbered && number.len() < 5));
        let choices = self.scene.choices;
        match number.len() > 3 && choices.entered().any(|entered| entered == number) {
            _ if forms.any(|form| choices.says(form)) => Origin::Intent,
            true => Origin::Entered,
            false => Origin::Implied,
        }
    }

    /// A title of one word must be found in the same way as one of two, which a parameter may bring.
    pub fn respelled(&self, table: &DataTable, term: Term) -> Term {
        let is_title = own_words(table, &term.column) == ["title"] && term.form == Form::Plain;
        let holds = |mark: &str| {
            let (from, column) =
                (Writer::LOCAL.table(table), Writer::LOCAL.column(table, "t", &term.column));
            let sql = format!("SELECT 1 FROM {from} t WHERE instr({column}, '{mark}') LIMIT 1");
            self.scene
                .changes
                .after
                .query(&sql, &Map::new())
                .is_ok_and(|found| !found.rows.is_empty())
        };
        match is_title && !holds(" ") && holds("_") {
            true => {
                Term { form: Form::Spaced, value: term.text().replace('_', " ").into(), ..term }
            }
            false => term,
        }
    }
}
