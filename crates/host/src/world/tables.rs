//! The world's tables, and its changed rows, as those of a container site are described.

use std::sync::Arc;

use rusqlite::Connection;
use tiltyard_data::{ColumnKind, DataChanges, DataColumn, DataTable, DatabaseKind, ForeignKey};
use tiltyard_model::{RowChange, WorldQuery};

use super::{World, effects};
use crate::HostError;

impl World {
    /// Those whose changes are recorded.
    pub fn tables(&self) -> Result<Arc<[DataTable]>, HostError> {
        if let Some(tables) = self.tables.get() {
            return Ok(tables.clone());
        }
        let db = self.image.open()?;
        let tables = self.journal.tables().map(|name| describe(&db, name));
        let tables = tables.collect::<Result<_, _>>()?;
        Ok(self.tables.get_or_init(|| tables).clone())
    }

    /// What `changes`, in the order made, come to. The rules of `sites` come first. It blocks.
    pub fn data_changes(
        &self,
        sites: &[String],
        changes: &[RowChange],
    ) -> Result<DataChanges, HostError> {
        let before: Arc<dyn WorldQuery> = Arc::new(self.copy()?);
        let after: Arc<dyn WorldQuery> = Arc::new(self.after(changes)?);
        let rules = effects::in_order(&self.rules, sites);
        let rows = effects::net_rows(changes.iter(), &rules);
        let found = effects::effects(&rules, rows.clone(), &*after)?;
        let described = found.iter().map(|effect| effect.describe([&*after, &*before], None));
        let effects = described.collect::<Result<_, _>>()?;
        let (tables, uncompared) = (self.tables()?, Vec::new());
        Ok(DataChanges { dialect: None, tables, rows, effects, uncompared, before, after })
    }
}

fn describe(db: &Connection, name: &str) -> rusqlite::Result<DataTable> {
    let ask = |sql: &str| -> rusqlite::Result<Vec<[String; 4]>> {
        let row = |row: &rusqlite::Row| Ok([row.get(0)?, row.get(1)?, row.get(2)?, row.get(3)?]);
        db.prepare_cached(sql)?.query_map([name], row)?.collect()
    };
    let names = |parts: &[[String; 4]], at: usize| parts.iter().map(|it| it[at].clone()).collect();
    let columns = ask("SELECT name, type, '', '' FROM pragma_table_info(?) ORDER BY cid")?;
    let primary = ask("SELECT name, '', '', '' FROM pragma_table_info(?) WHERE pk ORDER BY pk")?;
    let primary_key: Vec<_> = names(&primary, 0);
    let unique = ask("SELECT i.name, coalesce(c.name, ''), '', ''
         FROM pragma_index_list(?) i, pragma_index_info(i.name) c
         WHERE i.\"unique\" AND i.origin <> 'pk' AND NOT i.partial ORDER BY i.name, c.seqno")?;
    let links = ask("SELECT id || '', \"table\", \"from\", coalesce(\"to\",
             (SELECT name FROM pragma_table_info(f.\"table\") WHERE pk = f.seq + 1), 'rowid')
         FROM pragma_foreign_key_list(?) f ORDER BY id, seq")?;
    let column = |[name, declared, ..]: [String; 4]| DataColumn {
        sql_name: DatabaseKind::Sqlite.name(&name),
        kind: ColumnKind::of(&declared),
        is_auto_increment: primary_key == [&*name] && declared.eq_ignore_ascii_case("integer"),
        name,
        declared,
        ..DataColumn::default()
    };
    let link = |parts: &[[String; 4]]| ForeignKey {
        table: parts[0][1].clone(),
        columns: names(parts, 2),
        references: names(parts, 3),
    };
    let unique_keys = unique.chunk_by(|a, b| a[0] == b[0]).map(|parts| names(parts, 1));
    Ok(DataTable {
        name: name.to_owned(),
        sql_name: DatabaseKind::Sqlite.name(name),
        columns: columns.into_iter().map(column).collect(),
        // An empty name is that of an expression.
        unique_keys: unique_keys.filter(|key: &Vec<_>| !key.contains(&String::new())).collect(),
        foreign_keys: links.chunk_by(|a, b| a[0] == b[0]).map(link).collect(),
        primary_key,
        ..DataTable::default()
    })
}
