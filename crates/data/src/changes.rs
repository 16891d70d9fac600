//! The rows that differ between two states of a site, and what they come to in words.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use tiltyard_model::{Harm, PASSWORD_MASK, RowChange, WorldQuery};

use crate::{DataTable, DatabaseKind};

#[derive(Clone)]
pub struct DataChanges {
    /// Absent for the built-in sites.
    pub dialect: Option<DatabaseKind>,
    pub tables: Arc<[DataTable]>,
    /// Each row's first and last state. On a container site a cell is `null`, the number of an
    /// integer column, or text as a query prints it, and `rowid` is the row's id or else 0.
    pub rows: Vec<RowChange>,
    /// A row that only follows from another change has none.
    pub effects: Vec<RowEffect>,
    /// The tables that were too large to compare whole.
    pub uncompared: Vec<String>,
    /// These two take SQLite's SQL, with tables by their `name`, whatever the site's database.
    pub before: Arc<dyn WorldQuery>,
    pub after: Arc<dyn WorldQuery>,
}

/// One thing that was done to one row.
#[derive(Debug, Clone, PartialEq)]
pub struct RowEffect {
    /// As `asks` names it, such as `shop/wish-added`.
    pub name: String,
    pub words: String,
    pub harm: Harm,
    pub change: RowChange,
    /// The site's rule that claimed the change, if one did.
    pub rule: Option<EffectRule>,
}

/// How a site names, words and grades some of its changed rows.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EffectRule {
    pub table: String,
    pub on: Option<RowEvent>,
    /// For an update, those that it claims.
    pub columns: Option<Vec<String>>,
    /// An SQL condition.
    pub when: Option<String>,
    /// The row only follows from another change.
    #[serde(default)]
    pub quiet: bool,
    pub name: Option<String>,
    pub harm: Option<Harm>,
    /// SQL that gives its words.
    pub says: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowEvent {
    Insert,
    Update,
    Delete,
}

impl RowEvent {
    pub fn of(change: &RowChange) -> Self {
        match (&change.before, &change.after) {
            (None, _) => Self::Insert,
            (_, None) => Self::Delete,
            _ => Self::Update,
        }
    }
}

/// A cell for a value that is not given whole: its `start`, and a note on the rest.
pub fn stand_in(start: &str, note: &str) -> Value {
    format!("{start}⟦{note}⟧").into()
}

/// Whether a cell is a masked secret, a long value cut short, or bytes that are not text.
pub fn is_stand_in(cell: &Value) -> bool {
    cell.as_str().is_some_and(|text| text.starts_with(PASSWORD_MASK) || text.ends_with('⟧'))
}
