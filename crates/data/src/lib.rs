//! A site's data, whichever database holds it: its tables, what changed in them, and enough of each
//! dialect to tell a query that only reads. It does no I/O.

mod changes;
mod sql;
mod table;

pub use changes::{DataChanges, EffectRule, RowEffect, RowEvent, is_stand_in, stand_in};
pub use sql::{
    DatabaseKind, SqlPart, SqlToken, Statement, StatementFault, as_inline_sql, check_own_statement,
    check_statement, inline_sql, quoted_parameters, split_sql, sql_tokens,
};
pub use table::{ColumnKind, DataColumn, DataTable, ForeignKey};
