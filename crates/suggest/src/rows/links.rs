//! Which columns point at other rows.

use serde_json::{Map, Value};
use tiltyard_data::{DataChanges, DataTable};

use super::columns;
use crate::{
    keys::{only_key, target},
    names::own_words,
};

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
        let is_integer = value.is_i64() || value.is_u64();
        let (target, key) = target(&changes.tables, table, column, is_integer).or_else(|| {
            let target = by_value(changes, table, column, value)?;
            Some((target, only_key(target)?))
        })?;
        Some(Link { column: column.clone(), table: target, key: key.clone() })
    };
    table.columns.iter().filter_map(|column| link(&column.name)).collect()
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
