//! Guesses what to ask a pack's queries: about the account, and the things that changed.

use serde_json::{Map, Value};

use super::{
    Scene,
    candidate::Question,
    choices::Origin,
    columns::{name_rank, text},
    groups::{Group, row},
    subject::is_name,
};
use crate::names::{holds_people, noun, own_words};

const MOST_ARGUMENTS: usize = 4;
const MOST_QUESTIONS: usize = 40;
const ACCOUNTS: [&str; 6] = ["account", "user", "username", "login", "email", "author"];

pub(super) fn questions(scene: &Scene, groups: &[Group]) -> Vec<Question> {
    let names = names_in(scene, groups);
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
        asked.extend(
            all.into_iter().map(|arguments| Question::Named(query.name.clone(), arguments)),
        );
    }
    asked.truncate(MOST_QUESTIONS);
    asked
}

/// The names of the changed rows and of what they are tied to, each with what it is called.
fn names_in(scene: &Scene, groups: &[Group]) -> Vec<(Vec<String>, String)> {
    let mut names = Vec::new();
    for group in groups {
        let is_loud = !group.effects.is_empty();
        for change in &group.changes {
            for (column, value) in change.before.iter().flatten().chain(row(change)) {
                let mut forms = [text(value), text(value).replace('_', " ")].into_iter();
                let said =
                    forms.find(|form| value.is_string() && scene.choices.origin(form).is_some());
                names.extend(said.map(|said| (own_words(group.table, column), said)));
            }
        }
        for subject in group.members.iter().flat_map(|member| member.subject.all()) {
            for term in subject.terms.iter().filter(|term| {
                term.origin > Origin::Implied || is_loud && is_name(subject.table, term)
            }) {
                let mut called = own_words(subject.table, &term.column);
                called.extend(
                    name_rank(subject.table, &term.column).map(|_| noun(&subject.table.name)),
                );
                called.extend(
                    ACCOUNTS
                        .iter()
                        .filter(|_| holds_people(subject.table))
                        .map(|it| it.to_string()),
                );
                names.push((called, term.text()));
            }
        }
    }
    // What went along under a name like theirs, such as a page's talk page.
    for group in groups.iter().filter(|group| !group.effects.is_empty()) {
        for (column, value) in
            group.changes.iter().flat_map(|change| change.before.iter().flatten())
        {
            let (called, name) = (own_words(group.table, column), text(value));
            let is_akin = names
                .iter()
                .any(|(its, said)| *its == called && name.ends_with(&format!(":{said}")));
            names.extend(is_akin.then_some((called, name)));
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
