//! Conditions that keep a draw to rows like the tried one, for which the solution is known to work.

use serde::Serialize;
use tiltyard_data::{DataTable, DatabaseKind};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    DrawChoice,
    data::ReadingSort,
    facts::Fact,
    sql,
    ties::{Ties, amount},
    words::{is_flag, plain_words},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct DrawCondition {
    pub column: String,
    pub sql: String,
    pub is_on: bool,
}

/// A task is often possible only for rows of the same sort.
const SORTING_COLUMNS: [&str; 5] = ["status", "state", "kind", "type", "namespace"];
pub(super) const OWNERS: [&str; 5] =
    ["customer_id", "user_id", "owner_id", "author_id", "account_id"];

impl Ties {
    pub fn likenesses(
        &self,
        facts: &[Fact],
        choice: &DrawChoice,
        table: &DataTable,
    ) -> Vec<DrawCondition> {
        let is_mine =
            plain_words(self.specimen.intent()).iter().any(|it| ["my", "i"].contains(&it.as_str()));
        let condition = |fact: &Fact| {
            let column = fact.own_column.as_ref().filter(|_| fact.sort == ReadingSort::Stored)?;
            let is_drawn =
                self.columns.iter().any(|(_, it)| it.own_column.as_ref() == Some(column));
            let equals = format!("= {}", sql::constant(&fact.value, DatabaseKind::Sqlite));
            let last = plain_words(column).pop()?;
            let (test, is_usual) = match column.as_str() {
                _ if is_drawn
                    || table.primary_key.contains(column)
                    || equals.contains(['\\', '{']) =>
                {
                    return None;
                }
                "stock" if amount(&fact.value)? > 0.0 => ("> 0".into(), true),
                _ if is_flag(column) || column.contains("_is_") => (equals, true),
                _ if SORTING_COLUMNS.contains(&last.as_str()) => {
                    (equals, table.column("zip").is_none() || last != "state")
                }
                owner if OWNERS.contains(&owner) => (equals, is_mine || owner == "customer_id"),
                _ if fact.is_key => (equals, false),
                _ => return None,
            };
            let is_on = choice.conditions.as_ref().map_or(is_usual, |on| on.contains(column));
            Some(DrawCondition {
                column: column.clone(),
                sql: format!("{} {test}", fact.sql),
                is_on,
            })
        };
        facts.iter().filter_map(condition).collect()
    }
}
