//! A database's tables, put together from what its catalog printed.

use std::{collections::BTreeMap, sync::Arc};

use tiltyard_data::{ColumnKind, DataColumn, DataTable, DatabaseKind, ForeignKey};
use tiltyard_pack::Comparison;

use super::{catalog::split_view, noise, script::tagged};
use crate::query::Fault;

/// A schema and a table.
type Place = (String, String);

pub(super) struct Layout {
    /// As it was printed, to tell whether a later one is the same.
    pub printed: String,
    pub tables: Arc<[DataTable]>,
    /// The names of those of which the pack wants only the newest rows, should they be large.
    pub newest: Vec<String>,
}

impl Layout {
    pub fn read(printed: String, kind: DatabaseKind, wanted: &Comparison) -> Result<Self, Fault> {
        let [here] = tagged(&printed, "here").pop().unwrap_or_default();
        let plain = tagged(&printed, "table").into_iter().map(|[schema, name]| (schema, name));
        let mut tables: BTreeMap<Place, _> = plain.map(|at| (at, DataTable::default())).collect();
        if tables.is_empty() {
            return Err("finds no table; name the site's database in `client`, or in `schemas` \
                        under `[changes]`, and let the client's user read it"
                .into());
        }
        for (view, key) in &wanted.views {
            let (schema, name) = split_view(view);
            let place = (schema.unwrap_or(&here).to_owned(), name.to_owned());
            let view =
                DataTable { is_view: true, primary_key: key.clone(), ..DataTable::default() };
            tables.entry(place).or_insert(view);
        }
        name_tables(&mut tables, &here, kind);
        add_columns(&mut tables, &printed, kind);
        add_keys(&mut tables, &printed);
        add_links(&mut tables, &printed);
        let mut newest = Vec::new();
        for ((schema, name), table) in &mut tables {
            require_whole_view(table)?;
            noise::mark(table, schema, name, wanted);
            newest.extend(wanted.newest.has_table(schema, name).then(|| table.name.clone()));
        }
        Ok(Self { tables: tables.into_values().collect(), newest, printed })
    }
}

fn name_tables(tables: &mut BTreeMap<Place, DataTable>, here: &str, kind: DatabaseKind) {
    let mut uses = BTreeMap::<String, usize>::new();
    tables.keys().for_each(|(_, name)| *uses.entry(name.clone()).or_default() += 1);
    for ((schema, name), table) in tables {
        table.name = if uses[name] == 1 { name.clone() } else { format!("{schema}.{name}") };
        table.sql_name = match schema == here {
            true => kind.name(name),
            false => format!("{}.{}", kind.name(schema), kind.name(name)),
        };
    }
}

fn add_columns(tables: &mut BTreeMap<Place, DataTable>, printed: &str, kind: DatabaseKind) {
    for [schema, table, name, declared, is_auto] in tagged(printed, "column") {
        // A view in one of the schemas is printed twice.
        let table = tables.get_mut(&(schema, table)).filter(|table| table.column(&name).is_none());
        let Some(table) = table else { continue };
        table.columns.push(DataColumn {
            sql_name: kind.name(&name),
            name,
            kind: ColumnKind::of(&declared),
            declared,
            is_auto_increment: is_auto == "1",
            ..DataColumn::default()
        });
    }
}

fn add_keys(tables: &mut BTreeMap<Place, DataTable>, printed: &str) {
    for parts in tagged::<5>(printed, "key").chunk_by(|a, b| a[..4] == b[..4]) {
        let [schema, table, _, is_primary, _] = parts[0].clone();
        let columns: Vec<_> = parts.iter().map(|[.., column]| column.clone()).collect();
        match tables.get_mut(&(schema, table)) {
            // A part of it is an expression.
            _ if columns.iter().any(String::is_empty) => {}
            Some(table) if is_primary == "1" => table.primary_key = columns,
            Some(table) => table.unique_keys.push(columns),
            None => {}
        }
    }
}

fn add_links(tables: &mut BTreeMap<Place, DataTable>, printed: &str) {
    for parts in tagged::<7>(printed, "link").chunk_by(|a, b| a[..3] == b[..3]) {
        let [schema, table, _, _, other_schema, other, first] = parts[0].clone();
        // SQLite keeps the other table's name as it was typed, and may leave out its key.
        let alike = || tables.iter().find(|((_, name), _)| name.eq_ignore_ascii_case(&other));
        let target = tables.get(&(other_schema.clone(), other.clone()));
        let target =
            target.or_else(|| alike().filter(|(at, _)| at.0 == other_schema).map(|it| it.1));
        let Some(target) = target else { continue };
        let link = ForeignKey {
            columns: parts.iter().map(|part| part[3].clone()).collect(),
            table: target.name.clone(),
            references: match first.is_empty() {
                true => target.primary_key.clone(),
                false => parts.iter().map(|[.., column]| column.clone()).collect(),
            },
        };
        tables.entry((schema, table)).and_modify(|table| table.foreign_keys.push(link));
    }
}

fn require_whole_view(table: &DataTable) -> Result<(), Fault> {
    let name = &table.name;
    match table.primary_key.iter().find(|column| table.column(column).is_none()) {
        _ if !table.is_view => Ok(()),
        _ if table.columns.is_empty() => Err(format!("finds no view `{name}`; correct `views`")),
        Some(column) => Err(format!("finds no column `{column}` in `{name}`; correct `views`")),
        None => Ok(()),
    }
}
