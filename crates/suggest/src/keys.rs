//! The table that a column points at: by a declared key, or plainly by its name.

use tiltyard_data::DataTable;

use crate::names::{self, holds_people, noun, own_words, singular};

/// What people are called by what they are to a row.
const ROLES: [&str; 14] = [
    "user",
    "author",
    "owner",
    "actor",
    "creator",
    "assignee",
    "member",
    "follower",
    "followed",
    "sender",
    "recipient",
    "moderator",
    "reviewer",
    "group",
];

pub(crate) fn only_key(table: &DataTable) -> Option<&String> {
    table.primary_key.first().filter(|_| table.primary_key.len() == 1)
}

/// With the column that it points at there.
pub(crate) fn target<'a>(
    tables: &'a [DataTable],
    table: &'a DataTable,
    column: &str,
    is_integer: bool,
) -> Option<(&'a DataTable, &'a String)> {
    declared(tables, table, column).or_else(|| {
        let target = by_name(tables, table, column, is_integer)?;
        Some((target, only_key(target)?))
    })
}

fn declared<'a>(
    tables: &'a [DataTable],
    table: &'a DataTable,
    column: &str,
) -> Option<(&'a DataTable, &'a String)> {
    let key = table.foreign_keys.iter().find(|key| key.columns == [column])?;
    let target = tables.iter().find(|other| other.name == key.table)?;
    Some((target, key.references.first().or(only_key(target))?))
}

fn by_name<'a>(
    tables: &'a [DataTable],
    table: &'a DataTable,
    column: &str,
    is_integer: bool,
) -> Option<&'a DataTable> {
    let mut words = own_words(table, column);
    let says_id = words.pop_if(|last| last == "id").is_some();
    let last = words.last().filter(|_| says_id || is_integer)?;
    if last == "parent" || says_id && last == "from" {
        return Some(table);
    }
    let is_own_key = only_key(table).is_some_and(|key| key == column);
    if is_own_key && *last == noun(&table.name) {
        return None;
    }
    let family = |table: &DataTable| names::words(&table.name).into_iter().next();
    // Of `post_votes` and `votes`, the second is what `vote_id` means, unless it says `post_vote_id`.
    let closeness = |other: &&DataTable| {
        let named = Vec::from_iter(names::words(&other.name).iter().map(|word| singular(word)));
        let unsaid = named.iter().filter(|word| !words.contains(word)).count();
        (family(other) != family(table), unsaid)
    };
    let keyed = || tables.iter().filter(|other| only_key(other).is_some());
    // Without `_id`, a column called `change` is no link to another site's `code_changes`.
    let is_near = |other: &&DataTable| {
        says_id || family(other) == family(table) || names::words(&other.name).len() == 1
    };
    let named = keyed().filter(|other| noun(&other.name) == *last).filter(is_near);
    let people = keyed()
        .filter(|other| ROLES.contains(&last.as_str()) && holds_people(other))
        .filter(is_near);
    // Where several sites share a database, each has people of its own.
    named
        .chain(people)
        .min_by_key(|other| {
            let (is_far, unsaid) = closeness(other);
            (is_far, noun(&other.name) != *last, other.is_noise, unsaid)
        })
        .filter(|other| !other.is_noise)
}
