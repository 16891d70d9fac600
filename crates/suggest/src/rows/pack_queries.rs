//! Asks a pack's own queries about the things that changed, and offers those whose rows differ.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use tiltyard_data::{SqlPart, is_stand_in, split_sql};
use tiltyard_model::Rows;

use super::{
    Scene,
    candidate::{Basis, Candidate, Expected, Proposed, Question},
    choices::Origin,
    columns::{is_volatile, text},
    guards,
    sql::Writer,
    terms::{LONGEST_TEXT, Term, of_edited_text},
    verify::Answers,
    wording::{capitalized, listed, quoted},
};
use crate::names;

const MOST_ROWS: usize = 30;

#[derive(Debug, Clone, PartialEq)]
pub struct PackQuery {
    pub name: String,
    pub parameters: Vec<String>,
    /// Absent if it runs a command.
    pub sql: Option<String>,
}

/// `known` are the candidates from rows, which it does not repeat.
pub(super) fn candidates(
    scene: &Scene,
    asked: &[Question],
    answers: &Answers,
    known: &[Candidate],
) -> Vec<Candidate> {
    let each = asked.iter().filter_map(|question| {
        let Question::Named(name, arguments) = question else { return None };
        let query = scene.pack_queries.iter().find(|query| query.name == *name)?;
        let (before, now) = answers.of(question).filter(|(before, now)| before.rows != now.rows)?;
        let one = candidate(scene, query, arguments, before, now)?;
        let says_it = |other: &Candidate| one.covers.keys().all(|it| other.covers.contains_key(it));
        (!one.checks[0].is_on_text() || !known.iter().any(says_it)).then_some(one)
    });
    let mut all = Vec::<Candidate>::new();
    for mut one in each {
        let Some(known) = all.iter_mut().find(|known| known.basis == one.basis) else {
            all.push(one);
            continue;
        };
        one.checks[0].label += &format!(" ({})", known.checks.len() + 1);
        known.words += &format!("; {}", one.words);
        known.checks.append(&mut one.checks);
        known.covers.append(&mut one.covers);
    }
    all
}

fn candidate(
    scene: &Scene,
    query: &PackQuery,
    arguments: &Map<String, Value>,
    before: &Rows,
    now: &Rows,
) -> Option<Candidate> {
    let label = capitalized(&names::words(&query.name).join(" "));
    let about = Vec::from_iter(arguments.values().map(|value| quoted(&text(value))));
    let subject =
        if about.is_empty() { label.clone() } else { format!("{label}, for {},", listed(&about)) };
    let new_rows = now.rows.iter().filter(|row| !before.rows.contains(row));
    let mut said = Vec::from_iter(arguments.values().map(text));
    let (words, checks) = match edited_text(scene, query, arguments, before, now, &label) {
        Some((terms, checks)) => {
            said.extend(terms.iter().map(Term::text));
            let has = |term: &Term| {
                format!(
                    "{} {}",
                    if term.value == 0 { "lacks" } else { "holds" },
                    quoted(&term.text())
                )
            };
            (format!("{subject} {}", listed(&Vec::from_iter(terms.iter().map(has)))), checks)
        }
        None => {
            let is_unfit = |cell: &Value| {
                cell.is_null()
                    || is_stand_in(cell)
                    || is_volatile(&text(cell))
                    || text(cell).len() > LONGEST_TEXT
            };
            if now.rows.len() > MOST_ROWS || now.rows.iter().flatten().any(is_unfit) {
                return None;
            }
            said.extend(new_rows.clone().flatten().map(text));
            let shown = |row: &Vec<Value>| quoted(&Vec::from_iter(row.iter().map(text)).join(", "));
            let gone = before.rows.iter().filter(|row| !now.rows.contains(row));
            let words = match Vec::from_iter(new_rows.map(shown)) {
                new if new.is_empty() => {
                    format!(
                        "{subject} no longer gives {}",
                        listed(&Vec::from_iter(gone.map(shown)))
                    )
                }
                new => format!("{subject} gives {}", listed(&new)),
            };
            let (question, expected) = (
                Question::Named(query.name.clone(), arguments.clone()),
                Expected::Rows(now.rows.clone()),
            );
            (words, vec![Proposed { label, question, expected, is_guard: false }])
        }
    };
    let origin =
        |said: &String| scene.choices.origin(said).or((said.len() > 20).then_some(Origin::Entered));
    let covers = BTreeMap::from_iter(
        said.iter().filter_map(|said| Some((said.to_lowercase(), origin(said)?))),
    );
    let remarks = vec![format!("It reads the pack's query `{}`.", query.name)];
    Some(Candidate {
        basis: Basis::PackQuery(query.name.clone()),
        words,
        remarks,
        checks,
        covers,
        is_by_id: false,
    })
}

/// A text that was added to is asked for what it holds, so that the words may stand elsewhere in it.
fn edited_text(
    scene: &Scene,
    query: &PackQuery,
    arguments: &Map<String, Value>,
    before: &Rows,
    now: &Rows,
    label: &str,
) -> Option<(Vec<Term>, Vec<Proposed>)> {
    let ([column], [row]) = (&now.columns[..], &now.rows[..]) else { return None };
    let old = before.rows.first().and_then(|row| row.first()?.as_str()).unwrap_or_default();
    let terms = of_edited_text(scene.choices, column, old, row.first()?.as_str()?);
    if terms.is_empty() || !column.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return None;
    }
    let writer = Writer::of(scene);
    let parts =
        split_sql(query.sql.as_deref().filter(|sql| !sql.contains("{{"))?, scene.changes.dialect?);
    let inner = String::from_iter(parts.into_iter().map(|part| match part {
        SqlPart::Text(text) => text.to_owned(),
        SqlPart::Parameter(name) => {
            arguments.get(name).map(|value| writer.value(value)).unwrap_or_default()
        }
    }));
    let select = |columns: &str| {
        format!("SELECT {columns}\nFROM ({}) found", inner.trim().trim_end_matches(';'))
    };
    let column = format!("found.{column}");
    let counts =
        Vec::from_iter(terms.iter().map(|term| term.expression(writer, &column))).join(", ");
    let expected = Expected::Rows(vec![terms.iter().map(|term| term.value.clone()).collect()]);
    let rest = guards::length_besides(writer, &column, &terms)
        .map(|length| guards::rest_of_text(select(&length)));
    Some((
        terms,
        [Proposed::sql(label, select(&counts), expected)].into_iter().chain(rest).collect(),
    ))
}
