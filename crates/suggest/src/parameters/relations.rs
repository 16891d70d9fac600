//! The tables that can be joined to the one that has a parameter's value.

use tiltyard_data::{ColumnKind, DataColumn, DataTable};
use tiltyard_task::slots::Variables;

use super::facts::Survey;
use crate::{keys::target, names::noun};

/// A table as one query has it.
#[derive(Clone)]
pub(super) struct Related<'a> {
    pub table: &'a DataTable,
    pub alias: String,
    pub joins: Vec<String>,
    /// What the row is to the first one, such as `author`.
    pub role: String,
}

pub(super) fn alias_of(table: &DataTable) -> String {
    noun(&table.name).chars().find(char::is_ascii_alphabetic).unwrap_or('t').to_string()
}

fn site_of(table: &DataTable) -> &str {
    table.name.split('_').next().unwrap_or_default()
}

impl<'a> Survey<'a> {
    fn declares_no_keys(&self) -> bool {
        let of_site =
            |it: &&DataTable| self.data.dialect.is_some() || site_of(it) == site_of(self.table);
        self.data.tables.iter().filter(of_site).all(|table| table.foreign_keys.is_empty())
    }

    /// Each column that points at a row, with that row's table and column.
    pub fn pointers(
        &self,
        table: &'a DataTable,
    ) -> Vec<(&'a DataColumn, &'a DataTable, &'a DataColumn)> {
        let pointer = |column: &'a DataColumn| {
            let is_integer = column.kind == ColumnKind::Integer;
            let (parent, key) = target(self.data.tables, table, &column.name, is_integer)?;
            Some((column, parent, parent.column(key).or(parent.id_column())?))
        };
        table.columns.iter().filter_map(pointer).collect()
    }

    pub fn joined(
        &self,
        from: &Related,
        table: &'a DataTable,
        on: [&DataColumn; 2],
        role: String,
        aliases: &mut Vec<String>,
    ) -> Related<'a> {
        let letter = alias_of(table);
        let mut free = (1..).map(|n| if n == 1 { letter.clone() } else { format!("{letter}{n}") });
        let alias = free.find(|it| !aliases.contains(it)).unwrap_or_default();
        aliases.push(alias.clone());
        let join = format!(
            "JOIN {} {alias} ON {alias}.{} = {}.{}",
            table.sql_name, on[0].sql_name, from.alias, on[1].sql_name
        );
        Related { table, alias, joins: [from.joins.clone(), vec![join]].concat(), role }
    }

    /// A built-in site without keys keeps one thing in several tables, under one id.
    pub fn twins(&self, own: &Related, aliases: &mut Vec<String>) -> Vec<Related<'a>> {
        let is_split = self.data.dialect.is_none() && self.declares_no_keys();
        let Some(id) = self.table.id_column().filter(|_| is_split) else { return Vec::new() };
        let others = self
            .data
            .tables
            .iter()
            .filter(|it| it.name != self.table.name && site_of(it) == site_of(self.table));
        let twin = |it: &'a DataTable| {
            let its_id = it.id_column().filter(|its_id| self.shares_ids(it, its_id, id))?;
            Some(self.joined(own, it, [its_id, id], noun(&it.name), aliases))
        };
        others.filter_map(twin).collect()
    }

    /// A table that numbers its own rows from 1 has the first one's ids only by chance.
    fn shares_ids(&self, table: &DataTable, its_id: &DataColumn, id: &DataColumn) -> bool {
        let (its_id, id) = (&its_id.sql_name, &id.sql_name);
        let sql = format!(
            "SELECT min({its_id}) > 1 AND min({its_id} IN (SELECT {id} FROM {})) FROM {}",
            self.table.sql_name, table.sql_name
        );
        self.data.ask(&sql, &Variables::new()).is_ok_and(|found| found.rows == [[1]])
    }

    pub fn parents(&self, child: &Related<'a>, aliases: &mut Vec<String>) -> Vec<Related<'a>> {
        let mut pointers = self.pointers(child.table);
        let is_twin =
            child.joins.len() == 1 && self.data.dialect.is_none() && self.declares_no_keys();
        if let Some(id) = self.table.id_column().filter(|_| is_twin) {
            let ids = child.table.columns.iter().filter(|it| it.name.ends_with("_id"));
            pointers.extend(ids.map(|column| (column, self.table, id)));
        }
        let parent = |(column, table, key): (&DataColumn, _, _)| {
            self.joined(
                child,
                table,
                [key, column],
                column.name.trim_end_matches("_id").into(),
                aliases,
            )
        };
        pointers.into_iter().map(parent).collect()
    }
}
