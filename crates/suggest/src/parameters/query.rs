//! Writes the SQL of an offered draw.

use tiltyard_data::{DataColumn, DataTable, DatabaseKind};
use tiltyard_task::slots::Variables;

use super::{
    Data,
    data::{ReadingSort, count_in, is_numeric},
    facts::Fact,
    lists::MOST_ROWS,
    relations::alias_of,
    sql,
    words::{once_each, spliced},
};

/// Every row of a draw is hashed whenever its template is read.
const MOST_DRAWN: u32 = 5000;

pub(super) struct Query<'a> {
    pub data: &'a Data<'a>,
    pub table: &'a DataTable,
    pub filters: Vec<String>,
    pub group: Option<String>,
}

impl Query<'_> {
    /// A value that named one row must do so in every instance, or the intent would be ambiguous.
    pub fn keep_to(&mut self, column: &DataColumn, fact: &Fact, rows: u32) {
        let (sql, table) = (&fact.sql, self.table);
        let is_unique = table
            .unique_keys
            .iter()
            .chain([&table.primary_key])
            .any(|key| *key == [column.name.clone()]);
        if rows > 1 {
            self.filters.push(format!(
                "{sql} {}",
                if is_numeric(column) { "IS NOT NULL" } else { "<> ''" }
            ));
            self.group = Some(sql.clone());
        } else if !is_unique || fact.sort != ReadingSort::Stored {
            let key = if is_numeric(column) { sql.clone() } else { format!("lower({sql})") };
            let from = format!("{} {}", table.sql_name, alias_of(table));
            self.filters.push(format!(
                "{sql} IN (SELECT min({sql}) FROM {from} GROUP BY {key} HAVING count(*) = 1)"
            ));
        }
    }

    fn written(&self, columns: &[(String, Fact)]) -> String {
        let alias = |name| self.data.kind().name(name);
        let cells = columns.iter().map(|(name, fact)| format!("{} AS {}", fact.sql, alias(name)));
        let mut lines = vec![
            format!("SELECT {}", Vec::from_iter(cells).join(", ")),
            format!("FROM {} {}", self.table.sql_name, alias_of(self.table)),
        ];
        lines.extend(once_each(columns.iter().flat_map(|(_, fact)| fact.joins.clone())));
        let lead = |at| if at == 0 { "WHERE" } else { "  AND" };
        lines.extend(self.filters.iter().enumerate().map(|(at, it)| format!("{} {it}", lead(at))));
        lines.extend(self.group.iter().map(|group| format!("GROUP BY {group}")));
        lines.join("\n") + "\n"
    }

    /// The query and the number of its rows, which it keeps within bounds. `id` is the tried row's.
    pub fn narrowed(
        mut self,
        columns: &[(String, Fact)],
        id: Option<&Fact>,
    ) -> Result<(String, u32), String> {
        let sql = self.written(columns);
        let count = format!("SELECT count(*) AS total FROM ({sql}) counted");
        let rows = self.data.ask(&count, &Variables::new())?.rows;
        let (rows, first) = (rows.first().map_or(0, |row| count_in(&row[0])), &columns[0].1);
        let tried_id = id.and_then(|id| Some((&id.sql, id.value.as_i64()?)));
        Ok(match (self.data.dialect, tried_id) {
            (Some(_), _) => (format!("{sql}ORDER BY 1 LIMIT {MOST_ROWS}\n"), rows),
            _ if rows <= MOST_DRAWN => (plainly(&sql), rows),
            (_, Some((id, tried))) => {
                let every = i64::from(rows.div_ceil(MOST_DRAWN));
                self.filters.push(format!("{id} % {every} = {}", tried % every));
                return self.narrowed(columns, None);
            }
            _ => {
                let order = format!(
                    "{} <> {}, 1",
                    first.sql,
                    sql::constant(&first.value, self.data.kind())
                );
                (plainly(&format!("{sql}ORDER BY {order} LIMIT {MOST_DRAWN}\n")), MOST_DRAWN)
            }
        })
    }
}

/// Without the quotes that SQLite does not need, since the query is saved for people to read.
fn plainly(query: &str) -> String {
    let quoted =
        sql::code(query, DatabaseKind::Sqlite).into_iter().filter(|it| it.text.starts_with('"'));
    let names = quoted.filter_map(|it| {
        Some((it.range.clone(), sql::alias(it.name().filter(|name| !name.contains('"'))?)))
    });
    spliced(query, names.collect())
}
