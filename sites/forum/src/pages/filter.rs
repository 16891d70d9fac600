//! Which rows a list holds. Conditions call a post `p` and a comment `c`.

use rusqlite::types::ToSql;
use rusqlite::{Connection, Params, Result, params_from_iter};
use tiltyard_kit::Sql;

#[derive(Default)]
pub struct Filter {
    conditions: Vec<&'static str>,
    values: Vec<Box<dyn ToSql>>,
}

impl Filter {
    /// `value` stands for each `?` in `condition`.
    pub fn and(mut self, condition: &'static str, value: impl ToSql + Clone + 'static) -> Self {
        self.conditions.push(condition);
        for _ in condition.matches('?') {
            self.values.push(Box::new(value.clone()));
        }
        self
    }

    /// What follows `WHERE`.
    pub fn sql(&self) -> String {
        if self.conditions.is_empty() { "true".into() } else { self.conditions.join(" AND ") }
    }

    pub fn values(&self) -> impl Params {
        params_from_iter(&self.values)
    }

    /// The same rows of `table`, by id. A list reads its rows twice, to count and to show them,
    /// and searching their text is too slow to repeat.
    pub fn settled(&self, db: &Connection, table: &str) -> Result<Self> {
        let sql = format!("SELECT json_group_array(id) FROM {table} WHERE {}", self.sql());
        let ids: String = db.value(&sql, self.values())?;
        Ok(Self::default().and("id IN (SELECT value FROM json_each(?))", ids))
    }
}
