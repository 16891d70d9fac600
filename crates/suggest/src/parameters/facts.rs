//! What else is known of the row that has a parameter's value: its own columns, those of the rows
//! that it points at, and figures of the rows that point at it.

use std::collections::BTreeSet;

use serde_json::Value;
use tiltyard_data::{DataColumn, DataTable};
use tiltyard_task::slots::{self, Variables, has_words};

use super::{
    Data,
    data::{ReadingSort, is_numeric},
    forms::whole_number,
    relations::{Related, alias_of},
    sql,
    words::cues,
};
use crate::names::{is_id, noun};

#[derive(Debug, Clone)]
pub(super) struct Fact {
    pub sql: String,
    pub joins: Vec<String>,
    /// Such as `shop_products.price_cents`.
    pub label: String,
    /// For a parameter.
    pub name: String,
    pub cues: BTreeSet<String>,
    pub sort: ReadingSort,
    pub is_key: bool,
    /// Its name, if it is a column of the row itself.
    pub own_column: Option<String>,
    pub value: Value,
}

pub(super) struct Survey<'a> {
    pub data: &'a Data<'a>,
    pub table: &'a DataTable,
    /// Picks the rows that have the value.
    pub condition: String,
    pub arguments: Variables,
    pub intent: &'a str,
}

const MOST_CHILDREN: usize = 100;

impl<'a> Survey<'a> {
    /// The nearest first.
    pub fn facts(&self) -> Vec<Fact> {
        let own = self.root();
        let mut aliases = vec![own.alias.clone()];
        let (mut all, mut level) = (self.read(&own), vec![own]);
        let twins = self.twins(&level[0], &mut aliases);
        for twin in twins {
            let facts = self.read(&twin);
            level.extend((!facts.is_empty()).then_some(twin));
            all.extend(facts.into_iter().filter(|fact| !fact.is_key));
        }
        let same_row = level.clone();
        for _ in 0..2 {
            level = level.iter().flat_map(|it| self.parents(it, &mut aliases)).collect();
            all.extend(level.iter().flat_map(|parent| self.read(parent)));
        }
        for parent in &same_row {
            all.extend(self.of_children(parent, &mut aliases));
        }
        all
    }

    /// For a value that many rows share: figures of those rows.
    pub fn totals(&self) -> Vec<Fact> {
        let own = self.root();
        let mut all = vec![self.count("count(*)".into(), self.table, Vec::new())];
        let amounts = self
            .data
            .columns(self.table)
            .into_iter()
            .filter(|it| is_numeric(it) && !is_id(&it.name));
        for column in amounts {
            let plain = self.of_column(&own, column).swap_remove(0);
            for (function, word) in [("min", "lowest"), ("max", "highest"), ("sum", "total")] {
                let stored = format!("{}.{}", own.alias, column.sql_name);
                let mut fact = plain.clone();
                fact.sql = fact.sql.replace(&stored, &format!("{function}({stored})"));
                fact.label = format!("the {word} {}", fact.label);
                fact.cues.insert(word.into());
                all.push(Fact { own_column: None, ..fact });
            }
        }
        self.valued(all, &[])
    }

    fn root(&self) -> Related<'a> {
        let (alias, role) = (alias_of(self.table), noun(&self.table.name));
        Related { table: self.table, alias, joins: Vec::new(), role }
    }

    fn from(&self, joins: &[String]) -> String {
        let (table, alias) = (&self.table.sql_name, alias_of(self.table));
        format!("FROM {table} {alias} {} WHERE {}", joins.join(" "), self.condition)
    }

    /// Nothing, if the joins lead to no row or to several.
    fn valued(&self, mut facts: Vec<Fact>, joins: &[String]) -> Vec<Fact> {
        let cells = facts.iter().enumerate().map(|(at, fact)| format!("{} AS c{at}", fact.sql));
        let sql =
            format!("SELECT {} {} LIMIT 2", Vec::from_iter(cells).join(", "), self.from(joins));
        let rows = self.data.ask(&sql, &self.arguments).map(|found| found.rows).unwrap_or_default();
        let Ok([row]) = <[_; 1]>::try_from(rows) else { return Vec::new() };
        for (fact, value) in facts.iter_mut().zip(row) {
            fact.value = if fact.is_key { numbered(value) } else { value };
        }
        facts.retain(|fact| slots::plain(&fact.value).is_some_and(|text| !text.is_empty()));
        facts
    }

    fn read(&self, related: &Related) -> Vec<Fact> {
        let columns = self.data.columns(related.table).into_iter();
        self.valued(columns.flat_map(|it| self.of_column(related, it)).collect(), &related.joins)
    }

    fn of_column(&self, related: &Related, column: &DataColumn) -> Vec<Fact> {
        let Related { table, alias, joins, role } = related;
        let is_own_id = table.id_column() == Some(column) || column.name == "id";
        let mut found = cues(&column.name);
        if is_own_id {
            found.extend([role.clone(), noun(&table.name)]);
            let pointers = self.data.tables.iter().flat_map(|it| &it.foreign_keys);
            let pointers = pointers.filter(|key| key.table == table.name && joins.is_empty());
            found.extend(pointers.flat_map(|key| cues(&key.columns.join(" "))));
        }
        let stem = column.name.trim_end_matches("_cents").trim_end_matches("_tenths");
        let name = match stem {
            "name" | "title" if !joins.is_empty() => role.clone(),
            "id" | "name" | "title" | "slug" => format!("{role}_{stem}"),
            _ => stem.to_owned(),
        };
        let fact = |reading: super::data::Reading| Fact {
            sql: reading.sql,
            joins: joins.clone(),
            label: match joins.is_empty() || *role == noun(&table.name) {
                true => format!("`{}.{}`", table.name, column.name),
                false => format!("`{}.{}` of its {role}", table.name, column.name),
            },
            name: name.clone(),
            cues: found.clone(),
            sort: reading.sort,
            is_key: is_own_id || is_id(&column.name),
            own_column: joins.is_empty().then(|| column.name.clone()),
            value: Value::Null,
        };
        self.data.readings(&format!("{alias}."), column).into_iter().map(fact).collect()
    }

    fn count(&self, sql: String, table: &DataTable, joins: Vec<String>) -> Fact {
        Fact {
            sql,
            joins,
            label: format!("the number of its rows in `{}`", table.name),
            name: format!("{}_count", noun(&table.name)),
            cues: BTreeSet::from([noun(&table.name)]),
            sort: ReadingSort::Stored,
            is_key: false,
            own_column: None,
            value: Value::Null,
        }
    }

    /// How many there are, and the columns of one that the intent names, as it does a product's `Weight`.
    fn of_children(&self, parent: &Related<'a>, aliases: &mut Vec<String>) -> Vec<Fact> {
        let mut all = Vec::new();
        for table in self.data.tables {
            let pointers =
                self.pointers(table).into_iter().filter(|(_, to, _)| to.name == parent.table.name);
            for (column, _, key) in pointers {
                let count = format!(
                    "(SELECT count(*) FROM {} WHERE {} = {}.{})",
                    table.sql_name, column.sql_name, parent.alias, key.sql_name
                );
                all.extend(
                    self.valued(
                        vec![self.count(count, table, parent.joins.clone())],
                        &parent.joins,
                    ),
                );
                let child = self.joined(parent, table, [column, key], noun(&table.name), aliases);
                all.extend(self.named_in_intent(child).iter().flat_map(|child| self.read(child)));
            }
        }
        all
    }

    fn named_in_intent(&self, mut child: Related<'a>) -> Option<Related<'a>> {
        let mut columns = self.data.columns(child.table);
        columns.retain(|column| !is_id(&column.name));
        let cells =
            Vec::from_iter(columns.iter().map(|it| format!("{}.{}", child.alias, it.sql_name)));
        let sql = format!(
            "SELECT {} {} LIMIT {MOST_CHILDREN}",
            cells.join(", "),
            self.from(&child.joins)
        );
        let rows = self.data.ask(&sql, &self.arguments).ok()?.rows;
        let is_named = |cell: &Value| {
            slots::plain(cell).is_some_and(|it| {
                it.len() > 2 && it.len() <= self.intent.len() && has_words(self.intent, &it)
            })
        };
        let (column, value) = (0..cells.len()).find_map(|at| {
            let named =
                Vec::from_iter(rows.iter().map(|row| &row[at]).filter(|cell| is_named(cell)));
            (named.len() == 1).then(|| (&cells[at], named[0]))
        })?;
        *child.joins.last_mut()? +=
            &format!(" AND {column} = {}", sql::constant(value, self.data.kind()));
        child.role = slots::plain(value)?.to_lowercase();
        Some(child)
    }
}

/// A container's database prints every cell as text.
pub(super) fn numbered(value: Value) -> Value {
    value.as_str().and_then(whole_number).unwrap_or(value)
}
