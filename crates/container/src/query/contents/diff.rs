//! The rows in which two states of one table differ.

use std::collections::HashMap;

use serde_json::Value;
use tiltyard_data::{ColumnKind, DataColumn, DataTable, stand_in};
use tiltyard_model::RowChange;

use super::{
    Row,
    script::{Cell, cells},
    secrets,
};

/// A table and its rows' lines.
pub(super) type State<'a> = (&'a DataTable, &'a str);

pub(super) fn changes(before: State, after: State) -> Vec<RowChange> {
    let table = after.0;
    let (mut removed, mut added) = (only_in(before, after.1), only_in(after, before.1));
    let key = |row: &Row| {
        let cells = table.key().iter().map(|column| row.get(column).filter(|cell| !cell.is_null()));
        let cells: Vec<_> = cells.map(Option::<&Value>::cloned).collect::<Option<_>>()?;
        (!cells.is_empty()).then_some(cells)
    };
    let edited = take_pairs(&mut removed, &mut added, key);
    // Some forms save a row by deleting it and adding it again, which gives it another number.
    let content = |row: &Row| {
        let is_own = |name: &str| table.column(name).is_none_or(|it| !it.is_auto_increment);
        let cells = row.iter().filter(|(name, _)| is_own(name)).map(|(_, cell)| cell.clone());
        Some(cells.collect::<Vec<_>>()).filter(|cells| !cells.is_empty())
    };
    take_pairs(&mut removed, &mut added, content);

    let edited = edited.into_iter().filter(|(old, new)| old != new);
    let pairs = edited.map(|(old, new)| (Some(old), Some(new)));
    let pairs = pairs.chain(removed.into_iter().map(|old| (Some(old), None)));
    let pairs = pairs.chain(added.into_iter().map(|new| (None, Some(new))));
    let change = |(before, after): (Option<Row>, Option<Row>)| {
        let id =
            table.id_column().filter(|id| !id.is_secret).zip(after.as_ref().or(before.as_ref()));
        let rowid = id.and_then(|(id, row)| row.get(&id.name)?.as_i64()).unwrap_or(0);
        let mut change = RowChange { table: table.name.clone(), rowid, before, after };
        secrets::mask_change(table, &mut change);
        change
    };
    let mut changes: Vec<_> = pairs.map(change).collect();
    changes.sort_by_key(|change| change.rowid);
    changes
}

/// A table without a key can have the same row several times, so lines are counted.
fn only_in((table, lines): State, other: &str) -> Vec<Row> {
    let mut unmatched = HashMap::<&str, usize>::new();
    other.lines().for_each(|line| *unmatched.entry(line).or_default() += 1);
    let is_own = |line: &&str| {
        let count = unmatched.get_mut(*line).filter(|count| **count > 0);
        count.map(|count| *count -= 1).is_none()
    };
    lines.lines().filter(is_own).map(|line| row(table, line)).collect()
}

/// Takes out each old row and new row that have the same `likeness`.
fn take_pairs(
    old: &mut Vec<Row>,
    new: &mut Vec<Row>,
    likeness: impl Fn(&Row) -> Option<Vec<Value>>,
) -> Vec<(Row, Row)> {
    let mut places = HashMap::<_, Vec<usize>>::new();
    for (at, like) in old.iter().enumerate().filter_map(|(at, row)| Some((at, likeness(row)?))) {
        places.entry(like).or_default().push(at);
    }
    let mut waiting: Vec<_> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for row in std::mem::take(new) {
        match likeness(&row).and_then(|like| waiting[places.get_mut(&like)?.pop()?].take()) {
            Some(partner) => pairs.push((partner, row)),
            None => new.push(row),
        }
    }
    old.extend(waiting.into_iter().flatten());
    pairs
}

/// With its secrets.
pub(super) fn row(table: &DataTable, line: &str) -> Row {
    let columns = table.columns.iter().filter(|column| !column.is_noise);
    columns
        .zip(cells(line))
        .map(|(column, cell)| (column.name.clone(), value(column, cell)))
        .collect()
}

fn value(column: &DataColumn, cell: Cell) -> Value {
    match cell {
        Cell::Null => Value::Null,
        Cell::Cut { start, hash } => {
            let text = start.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            stand_in(text, &format!("and more, {hash}"))
        }
        Cell::Whole(bytes) => match String::from_utf8(bytes) {
            Ok(text) if column.kind == ColumnKind::Integer => match text.parse::<i64>() {
                // With `ZEROFILL`, a query prints more than the number.
                Ok(number) if number.to_string() == text => number.into(),
                _ => text.into(),
            },
            Ok(text) => text.into(),
            Err(error) => stand_in("", &format!("bytes {}", hex::encode(error.as_bytes()))),
        },
    }
}
