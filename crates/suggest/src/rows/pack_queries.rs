//! Asks a pack's own queries about the things that changed, and offers those whose rows differ.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use tiltyard_data::{SqlPart, is_stand_in, split_sql};
use tiltyard_model::Rows;

use super::{
    Moment, Scene,
    candidate::{Basis, Candidate, Expected, Proposed, Question},
    choices::Origin,
    columns::{self, is_volatile, name_rank, noun, own_words, text},
    groups::{Group, row},
    guards,
    sql::Writer,
    terms::{LONGEST_TEXT, Term, of_edited_text},
    verify::Answers,
    wording::{capitalized, listed, quoted},
};

const MOST_ARGUMENTS: usize = 3;
const MOST_QUESTIONS: usize = 30;
const MOST_ROWS: usize = 30;
const ACCOUNTS: [&str; 6] = ["account", "user", "username", "login", "email", "author"];

#[derive(Debug, Clone, PartialEq)]
pub struct PackQuery {
    pub name: String,
    pub parameters: Vec<String>,
    /// Absent if it runs a command.
    pub sql: Option<String>,
}

pub(super) fn candidates(scene: &Scene, groups: &[Group]) -> Result<Vec<Candidate>, String> {
    let names = said_names(scene, groups);
    let mut asked = Vec::new();
    for query in scene.pack_queries.iter().filter(|_| !groups.is_empty()) {
        let mut all = vec![Map::new()];
        for parameter in &query.parameters {
            let values = arguments(scene, &names, parameter);
            let with = |known: &Map<String, Value>| {
                let more = values.iter().map(|value| (parameter.clone(), value.as_str().into()));
                Vec::from_iter(more.map(|pair| known.clone().into_iter().chain([pair]).collect()))
            };
            all = all.iter().flat_map(with).take(MOST_QUESTIONS).collect();
        }
        asked.extend(all.into_iter().map(|arguments| (query, arguments)));
    }
    asked.truncate(MOST_QUESTIONS);
    let question = |(query, arguments): &(&PackQuery, Map<String, Value>)| {
        Question::Named(query.name.clone(), arguments.clone())
    };
    let present = Answers::to(scene, Moment::Present, asked.iter().map(question))?;
    let fresh = Answers::to(scene, Moment::Fresh, asked.iter().map(question))?;
    let each = asked.iter().filter_map(|one| {
        let (now, before) = (present.of(&question(one))?, fresh.of(&question(one))?);
        (now.rows != before.rows).then(|| candidate(scene, one.0, &one.1, before, now))?
    });
    Ok(each.collect())
}

/// The author's words that name a changed row or what it is tied to, each with what it is called.
fn said_names(scene: &Scene, groups: &[Group]) -> Vec<(Vec<String>, String)> {
    let mut names = Vec::new();
    for group in groups {
        for change in &group.changes {
            for (column, value) in change.before.iter().flatten().chain(row(change)) {
                let mut forms = [text(value), text(value).replace('_', " ")].into_iter();
                let said =
                    forms.find(|form| value.is_string() && scene.choices.origin(form).is_some());
                names.extend(said.map(|said| (own_words(group.table, column), said)));
            }
        }
        for subject in group.members.iter().flat_map(|member| member.subject.all()) {
            for term in subject.terms.iter().filter(|term| term.origin > Origin::Implied) {
                let mut called = own_words(subject.table, &term.column);
                called.extend(name_rank(subject.table, &term.column).map(|_| noun(subject.table)));
                names.push((called, term.text()));
            }
        }
    }
    names.retain(|(_, name)| name.len() < 200);
    names
}

fn arguments(scene: &Scene, names: &[(Vec<String>, String)], parameter: &str) -> Vec<String> {
    let is_account = ACCOUNTS.contains(&parameter);
    let fits = |called: &[String], name: &str| {
        called.iter().any(|word| word == parameter)
            || is_account && !called.contains(&"title".into()) && scene.choices.says(name)
    };
    let fitting = names.iter().filter(|(called, name)| fits(called, name));
    let own = scene.choices.account.clone().filter(|_| is_account);
    let mut values = Vec::new();
    for value in
        own.into_iter().chain(fitting.flat_map(|(_, name)| [prefixed(scene, name), name.clone()]))
    {
        if !values.contains(&value) && values.len() < MOST_ARGUMENTS {
            values.push(value);
        }
    }
    values
}

/// As the intent has it, such as `Talk:Ferries` for `Ferries`.
fn prefixed(scene: &Scene, name: &str) -> String {
    let before = scene.choices.intent.split_once(&format!(":{name}")).map(|(before, _)| before);
    let prefix = before.and_then(|before| before.rsplit(|c: char| !c.is_alphanumeric()).next());
    prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}:{name}"))
}

fn candidate(
    scene: &Scene,
    query: &PackQuery,
    arguments: &Map<String, Value>,
    before: &Rows,
    now: &Rows,
) -> Option<Candidate> {
    let label = capitalized(&columns::words(&query.name).join(" "));
    let about = Vec::from_iter(arguments.values().map(|value| quoted(&text(value))));
    let subject =
        if about.is_empty() { label.clone() } else { format!("{label} of {}", listed(&about)) };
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
                    format!("{subject} no longer has {}", listed(&Vec::from_iter(gone.map(shown))))
                }
                new => format!("{subject} now has {}", listed(&new)),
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
