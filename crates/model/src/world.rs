//! Reading a world's data, and what changed in it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Read-only, time-limited SQL on the built-in sites' data.
pub trait WorldQuery: Send + Sync {
    /// `parameters` fill the statement's `:name` slots; ones it does not use are ignored.
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError>;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct QueryError(pub String);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

/// One row that was added (no `before`), removed (no `after`) or edited.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RowChange {
    pub table: String,
    pub rowid: i64,
    pub before: Option<Map<String, Value>>,
    pub after: Option<Map<String, Value>>,
}
