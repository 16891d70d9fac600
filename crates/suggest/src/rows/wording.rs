//! Offers and labels in plain words.

use tiltyard_data::{DataTable, RowEvent};

use super::{
    Scene,
    candidate::Candidate,
    choices::Origin,
    columns::table_words,
    groups::{Group, Member},
    subject::{Subject, is_name},
    terms::{Form, Term},
};
use crate::{
    names::{holds_people, own_words, words},
    wording::{all_of, quoted_up_to},
};

const MOST_LISTED: usize = 3;
const LONGEST_QUOTE: usize = 70;

/// Actors see it, so it has no value.
pub(super) fn label(scene: &Scene, group: &Group) -> String {
    match group.effect().filter(|_| group.is_ruled()) {
        Some(name) => capitalized(&words(name.rsplit('/').next().unwrap_or(name)).join(" ")),
        None => event(scene, group),
    }
}

fn event(scene: &Scene, group: &Group) -> String {
    let verb = match group.event {
        RowEvent::Insert => "Added to",
        RowEvent::Update => "Changed in",
        RowEvent::Delete => "Removed from",
    };
    format!("{verb} {}", things(scene, group.table))
}

/// What was done.
pub(super) fn deed(scene: &Scene, group: &Group) -> String {
    let mut each = match group.is_ruled() {
        true => Vec::from_iter(group.effects.iter().map(|effect| effect.words.clone())),
        false => group
            .members
            .iter()
            .map(|member| row(group, member))
            .filter(|it| !it.is_empty())
            .collect(),
    };
    each.dedup();
    let more = each.len().saturating_sub(MOST_LISTED);
    each.truncate(MOST_LISTED);
    each.extend((more > 0).then(|| format!("and {more} more")));
    match group.is_ruled() {
        true => each.join("; "),
        false if each.is_empty() => event(scene, group),
        false => format!("{}: {}", event(scene, group), each.join("; ")),
    }
}

fn row(group: &Group, member: &Member) -> String {
    let term = |table: &DataTable, term: &Term| {
        let verb = match term.form {
            Form::Occurrences(_) if term.value == 0 => " without",
            Form::Occurrences(_) | Form::Holds(_) => " with",
            _ => "",
        };
        format!("{}{verb} {}", own_words(table, &term.column).join(" "), quoted(&term.text()))
    };
    let tied = member.subject.links.iter().filter_map(|(link, target)| {
        let name = target.all().into_iter().flat_map(|subject| &subject.terms).next()?;
        Some(format!("{} {}", column(group.table, &link.column), quoted(&name.text())))
    });
    let own = member.subject.terms.iter().map(|it| term(group.table, it));
    let which = Vec::from_iter(own.chain(tied)).join(", ");
    let values = Vec::from_iter(member.values.iter().map(|it| term(group.table, it))).join(", ");
    match group.event {
        _ if which.is_empty() || values.is_empty() => which + &values,
        RowEvent::Update => format!("{which} now has {values}"),
        _ => format!("{which}, {values}"),
    }
}

/// What it compares, and what the author should know before accepting it.
pub(super) fn remarks(
    scene: &Scene,
    group: &Group,
    members: &[Member],
    parts: &[&Group],
) -> Vec<String> {
    let mut compared = Vec::new();
    for Member { subject, values, .. } in members {
        let own = subject.terms.iter().filter(|_| group.event == RowEvent::Insert).chain(values);
        let tied = subject.links.iter().filter(|_| group.event == RowEvent::Insert);
        compared.extend(
            tied.map(|(link, _)| link.column.clone()).chain(own.map(|it| it.column.clone())),
        );
    }
    let mut compared = named(group.table, &compared);
    compared.extend(parts.iter().map(|part| things(scene, part.table)));
    let all = Vec::from_iter(members.iter().chain(parts.iter().flat_map(|part| &part.members)));
    let subjects =
        Vec::from_iter(all.iter().filter(|it| it.former.is_none()).flat_map(|it| it.subject.all()));

    let entered =
        all.iter().flat_map(|member| &member.values).filter(|term| term.origin == Origin::Entered);
    let is_unsaid = |subject: &&&Subject| {
        !holds_people(subject.table) && subject.terms.iter().all(|it| it.origin < Origin::Intent)
    };
    let unsaid = subjects
        .iter()
        .filter(is_unsaid)
        .filter_map(|subject| subject.terms.iter().find(|it| is_name(subject.table, it)));
    let quotes = |terms: Vec<&Term>| distinct(terms.into_iter().map(|term| quoted(&term.text())));
    let (entered, unsaid) = (quotes(entered.collect()), quotes(unsaid.collect()));

    let mut remarks = Vec::new();
    if !compared.is_empty() {
        remarks.push(format!("Checks its {}.", all_of(&compared)));
    }
    let held = members.iter().flat_map(|member| &member.values).filter(|term| {
        matches!(term.form, Form::Occurrences(_) | Form::Holds(_))
            && term.origin != Origin::Entered
            && term.value != 0
    });
    if let held @ [_, ..] = &quotes(held.collect())[..] {
        remarks.push(format!("The text must hold {}.", listed(held)));
    }
    if !entered.is_empty() {
        remarks.push(format!("It asks for {}, which the intent does not say.", listed(&entered)));
    }
    if subjects.iter().any(|subject| subject.is_by_id) {
        remarks.push("It finds a row by its id, so it is of this instance alone.".to_owned());
    } else if !unsaid.is_empty() && scene.is_builtin() {
        remarks.push(format!("On another seed, {} must come from a parameter.", listed(&unsaid)));
    }
    remarks
}

pub(super) fn guards(scene: &Scene, candidate: &Candidate) -> Option<String> {
    let guard = candidate.checks.iter().find(|check| check.is_guard)?;
    let scope = if scene.is_builtin() { "" } else { ", by a length that is this instance's alone" };
    Some(format!("It also checks that n{}{scope}.", guard.label.strip_prefix('N')?))
}

pub(super) fn allowed<'g>(
    scene: &Scene,
    groups: impl Iterator<Item = &'g Group<'g>>,
) -> Option<String> {
    let name = |group: &Group| {
        if group.is_ruled() {
            quoted(&deed(scene, group))
        } else {
            format!("`{}`", group.table.name)
        }
    };
    let names = distinct(groups.map(name));
    (!names.is_empty()).then(|| format!("It allows what came along: {}.", listed(&names)))
}

pub(super) fn things(scene: &Scene, table: &DataTable) -> String {
    table_words(table, &scene.changes.tables).join(" ")
}

pub(super) fn columns(table: &DataTable, columns: &[String]) -> String {
    all_of(&named(table, columns))
}

fn named(table: &DataTable, columns: &[String]) -> Vec<String> {
    distinct(columns.iter().map(|name| column(table, name)))
}

fn column(table: &DataTable, name: &str) -> String {
    let mut all = own_words(table, name);
    if all.len() > 1 {
        all.retain(|word| !["id", "cents", "is"].contains(&word.as_str()));
    }
    all.join(" ")
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    texts.fold(Vec::new(), |mut all, text| {
        all.extend((!all.contains(&text)).then_some(text));
        all
    })
}

/// The first few.
pub(super) fn listed(items: &[String]) -> String {
    match items.len().checked_sub(MOST_LISTED) {
        Some(more @ 2..) => format!("{} and {more} more", items[..MOST_LISTED].join(", ")),
        _ => all_of(items),
    }
}

pub(super) fn quoted(text: &str) -> String {
    quoted_up_to(&Vec::from_iter(text.split_whitespace()).join(" "), LONGEST_QUOTE)
}

pub(super) fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
