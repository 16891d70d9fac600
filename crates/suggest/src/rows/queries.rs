//! Writes a group of changed rows as checks.

use std::collections::BTreeSet;

use serde_json::Value;
use tiltyard_data::RowEvent;

use super::{
    Scene,
    candidate::{Basis, Candidate, Expected, Proposed},
    choices::Origin,
    groups::{Group, Member},
    guards,
    naming::Namer,
    selection::Selection,
    sql::Writer,
    subject::Subject,
    terms::Term,
    wording,
};
use crate::keys::only_key;

pub(super) fn candidates(scene: &Scene, namer: &Namer, groups: &[Group]) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (at, group) in groups.iter().enumerate().filter(|(_, group)| !group.members.is_empty()) {
        // What goes with a deleted row is told by that row.
        let is_swept = |other: &Group| !other.effects.is_empty() && group.belongs_to(scene, other);
        let mut others = groups.iter().enumerate().filter(|(place, _)| *place != at);
        if group.event == RowEvent::Delete && others.any(|(_, other)| is_swept(other)) {
            continue;
        }
        let parts = parts(scene, group, groups);
        all.push(candidate(scene, namer, Basis::Group(at), group, &group.members, &parts));
        let (loose, open) = loosened(group);
        if !open.is_empty() && !group.effects.is_empty() {
            let mut looser = candidate(scene, namer, Basis::Variant(at), group, &loose, &parts);
            looser.words =
                format!("{}, whatever its {}", looser.words, wording::columns(group.table, &open));
            all.push(looser);
        }
        let usual = Vec::from_iter(
            group.members.iter().flat_map(|it| &it.usual).map(|it| it.column.clone()),
        );
        if !usual.is_empty() {
            let mut members = group.members.clone();
            members.iter_mut().for_each(|member| member.values.append(&mut member.usual));
            let mut stricter = candidate(scene, namer, Basis::Variant(at), group, &members, &parts);
            stricter.words = format!(
                "{}, with this very {}",
                stricter.words,
                wording::columns(group.table, &usual)
            );
            all.push(stricter);
        }
    }
    all
}

/// The quiet rows that belong to the group's new ones and say what they are, as an order's items do.
fn parts<'g, 'a>(scene: &Scene, group: &Group, groups: &'g [Group<'a>]) -> Vec<&'g Group<'a>> {
    let loud = groups.iter().filter(|group| !group.effects.is_empty());
    let own = Vec::from_iter(loud.flat_map(|group| &group.members).flat_map(terms).map(Term::text));
    let is_told = |term: &Term| {
        let text = term.text();
        let is_in_words = text.len() > 3
            && group.effects.iter().any(|it| it.rule.is_some() && it.words.contains(&text));
        let is_new = own.iter().all(|known| !known.contains(&text));
        is_new && term.value.is_string() && (term.origin == Origin::Intent || is_in_words)
    };
    let columns = |group: &Group| {
        BTreeSet::from_iter(
            group.members.iter().flat_map(|it| &it.values).map(|it| it.column.clone()),
        )
    };
    let is_part = |other: &&Group| match group.event {
        RowEvent::Insert => {
            other.belongs_to(scene, group) && other.members.iter().flat_map(terms).any(is_told)
        }
        // A mark that has moved, such as that of the default address.
        RowEvent::Update => {
            (&other.table.name, other.event) == (&group.table.name, group.event)
                && !other.members.is_empty()
                && columns(other) == columns(group)
        }
        RowEvent::Delete => false,
    };
    groups
        .iter()
        .filter(|other| other.effects.is_empty() && !group.effects.is_empty())
        .filter(is_part)
        .collect()
}

/// With the columns that it leaves open.
fn loosened<'a>(group: &Group<'a>) -> (Vec<Member<'a>>, Vec<String>) {
    let (mut members, mut open) = (group.members.clone(), Vec::new());
    for member in &mut members {
        open.extend(
            member
                .values
                .extract_if(.., |term| term.origin == Origin::Entered)
                .map(|term| term.column),
        );
    }
    if group.event == RowEvent::Update && members.iter().any(|member| member.values.is_empty()) {
        open.clear();
    }
    (members, open)
}

/// All that it is found by and must hold.
pub(super) fn terms<'m>(member: &'m Member) -> impl Iterator<Item = &'m Term> {
    let subjects = member.subject.all().into_iter().chain(&member.former);
    subjects.flat_map(|subject| &subject.terms).chain(&member.values)
}

fn candidate(
    scene: &Scene,
    namer: &Namer,
    basis: Basis,
    group: &Group,
    members: &[Member],
    parts: &[&Group],
) -> Candidate {
    let label = wording::label(scene, group);
    let mut checks = written(scene, namer, &label, group, members);
    for part in parts {
        let label = format!("{label}: {}", wording::things(scene, part.table));
        checks.extend(written(scene, namer, &label, part, &part.members));
    }
    checks.extend(guards::of(scene, group, members));
    checks.extend(
        parts
            .iter()
            .filter(|part| part.event == RowEvent::Insert)
            .filter_map(|part| guards::tally(scene, part)),
    );
    let all = Vec::from_iter(members.iter().chain(parts.iter().flat_map(|part| &part.members)));
    let chosen =
        all.iter().flat_map(|member| terms(member)).filter(|term| term.origin > Origin::Implied);
    let is_by_id = |member: &&Member| {
        member.former.is_none() && member.subject.all().iter().any(|it| it.is_by_id)
    };
    Candidate {
        basis,
        words: wording::deed(scene, group),
        remarks: wording::remarks(scene, group, members, parts),
        checks,
        covers: chosen.map(|term| (term.text().to_lowercase(), term.origin)).collect(),
        is_by_id: all.iter().any(is_by_id),
    }
}

/// The members' selections, with those of one shape made one.
pub(super) fn selections(writer: Writer, members: &[Member]) -> Vec<Selection> {
    let mut all = Vec::<Selection>::new();
    for member in members.iter().filter(|member| member.former.is_none()) {
        let selection = Selection::of(writer, &member.subject, &member.values);
        if !all.iter_mut().any(|known| known.absorb(&selection)) {
            all.push(selection);
        }
    }
    all
}

fn written(
    scene: &Scene,
    namer: &Namer,
    label: &str,
    group: &Group,
    members: &[Member],
) -> Vec<Proposed> {
    let writer = Writer::of(scene);
    let both = selections(writer, members).into_iter().zip(selections(Writer::LOCAL, members));
    let counted = |selection: &Selection, count: usize| {
        (selection.select("count(*)"), Expected::Rows(vec![vec![count.into()]]))
    };
    let each = both.map(|(selection, local)| match group.event {
        RowEvent::Insert => added(scene, namer, selection, local),
        RowEvent::Delete => counted(&selection, 0),
        RowEvent::Update => match selection.listing() {
            Some((sql, rows)) => (sql, Expected::Rows(rows)),
            None => counted(&selection, selection.len()),
        },
    });
    let renamed = members.iter().filter_map(|member| renamed(writer, member));
    let mut checks = Vec::from_iter(
        each.chain(renamed).map(|(sql, expected)| Proposed::sql(label, sql, expected)),
    );
    for (at, check) in checks.iter_mut().enumerate().skip(1) {
        check.label = format!("{label} ({})", at + 1);
    }
    checks
}

/// The rows that were there must not be listed, or the check would be of this instance alone.
fn added(
    scene: &Scene,
    namer: &Namer,
    mut selection: Selection,
    mut local: Selection,
) -> (String, Expected) {
    let new = selection.len();
    if namer.count(&local) != Some(new) {
        (selection, local) = (selection.narrowed(), local.narrowed());
    }
    let found = namer.count(&local).unwrap_or(new);
    match (selection.listing(), scene.is_builtin()) {
        (Some((sql, rows)), true) => {
            let cells = |row: &Vec<Value>| {
                Vec::from_iter(row.iter().map(|it| Writer::of(scene).value(it))).join(", ")
            };
            let more = String::from_iter(
                rows.iter().map(|row| format!("\nUNION ALL SELECT {}", cells(row))),
            );
            (sql.clone(), Expected::Fresh(sql + &more))
        }
        (None, true) => (
            selection.select("count(*)"),
            Expected::Fresh(selection.select(&format!("count(*) + {new}"))),
        ),
        (Some((sql, rows)), false) if found == new => (sql, Expected::Rows(rows)),
        (_, false) => (selection.select("count(*)"), Expected::Rows(vec![vec![found.into()]])),
    }
}

/// The row that has the new name is the one that had the old.
fn renamed(writer: Writer, member: &Member) -> Option<(String, Expected)> {
    let (former, table) = (member.former.as_ref()?, member.subject.table);
    let id = |subject: &Subject| {
        let selection = Selection::of(writer, subject, &[]);
        Some(selection.select(&writer.column(table, &selection.alias, only_key(table)?)))
    };
    let present = Subject { terms: member.values.clone(), ..Subject::any(table) };
    Some((id(&present)?, Expected::Fresh(id(former)?)))
}
