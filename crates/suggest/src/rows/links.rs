//! Which columns point at other rows: by a declared key, or plainly by their names.

use serde_json::{Map, Value};
use tiltyard_data::{DataChanges, DataTable};

use super::columns::{self, holds_people, noun, own_words, singular};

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

#[derive(Clone)]
pub(super) struct Link<'a> {
    pub column: String,
    pub table: &'a DataTable,
    /// Its column in `table`.
    pub key: String,
}

/// Those that `row` has a value for.
pub(super) fn of<'a>(
    changes: &'a DataChanges,
    table: &'a DataTable,
    row: &Map<String, Value>,
) -> Vec<Link<'a>> {
    let link = |column: &String| {
        let value = row.get(column).filter(|value| !value.is_null())?;
        declared(changes, table, column).or_else(|| {
            let target = by_name(changes, table, column, value)
                .or_else(|| by_value(changes, table, column, value))?;
            Some(Link { column: column.clone(), table: target, key: only_key(target)?.clone() })
        })
    };
    table.columns.iter().filter_map(|column| link(&column.name)).collect()
}

pub(super) fn only_key(table: &DataTable) -> Option<&String> {
    table.primary_key.first().filter(|_| table.primary_key.len() == 1)
}

fn declared<'a>(changes: &'a DataChanges, table: &DataTable, column: &str) -> Option<Link<'a>> {
    let key = table.foreign_keys.iter().find(|key| key.columns == [column])?;
    let target = changes.tables.iter().find(|other| other.name == key.table)?;
    let key = key.references.first().or(only_key(target))?.clone();
    Some(Link { column: column.to_owned(), table: target, key })
}

fn by_name<'a>(
    changes: &'a DataChanges,
    table: &'a DataTable,
    column: &str,
    value: &Value,
) -> Option<&'a DataTable> {
    let mut words = own_words(table, column);
    let says_id = words.pop_if(|last| last == "id").is_some();
    let last = words.last().filter(|_| says_id || value.is_i64() || value.is_u64())?;
    if last == "parent" || says_id && last == "from" {
        return Some(table);
    }
    let is_own_key = only_key(table).is_some_and(|key| key == column);
    if is_own_key && *last == noun(table) {
        return None;
    }
    let family = |table: &DataTable| columns::words(&table.name).into_iter().next();
    // Of `post_votes` and `votes`, the second is what `vote_id` means, unless it says `post_vote_id`.
    let closeness = |other: &&DataTable| {
        let named = Vec::from_iter(columns::words(&other.name).iter().map(|word| singular(word)));
        let unsaid = named.iter().filter(|word| !words.contains(word)).count();
        (family(other) != family(table), unsaid)
    };
    let keyed = || changes.tables.iter().filter(|other| only_key(other).is_some());
    // Without `_id`, a column called `change` is no link to another site's `code_changes`.
    let is_near = |other: &&DataTable| {
        says_id || family(other) == family(table) || columns::words(&other.name).len() == 1
    };
    let named = keyed().filter(|other| noun(other) == *last).filter(is_near);
    let people = keyed()
        .filter(|other| ROLES.contains(&last.as_str()) && holds_people(other))
        .filter(is_near);
    // Where several sites share a database, each has people of its own.
    named
        .chain(people)
        .min_by_key(|other| {
            let (is_far, unsaid) = closeness(other);
            (is_far, noun(other) != *last, other.is_noise, unsaid)
        })
        .filter(|other| !other.is_noise)
}

/// An id that no name explains, and that just one other changed row has for its key.
fn by_value<'a>(
    changes: &'a DataChanges,
    table: &DataTable,
    column: &str,
    value: &Value,
) -> Option<&'a DataTable> {
    let words = own_words(table, column);
    if words.len() < 2 || words.last()? != "id" || only_key(table).is_some_and(|key| key == column)
    {
        return None;
    }
    let has_it = |other: &&DataTable| {
        let rows = changes.rows.iter().filter(|change| change.table == other.name);
        let mut keys = rows.filter_map(|change| change.after.as_ref()?.get(only_key(other)?));
        other.name != table.name && !columns::is_record(other) && keys.any(|key| key == value)
    };
    let found = Vec::from_iter(changes.tables.iter().filter(has_it));
    found.first().copied().filter(|_| found.len() == 1)
}
