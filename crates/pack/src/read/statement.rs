//! A query's SQL. This catches an author's slips; it is the database that keeps a query read-only.

use tiltyard_data::{Statement, check_own_statement, quoted_parameters};
use tiltyard_task::reading::Field;

use super::values;
use crate::{DatabaseKind, Query, QuerySource};

pub(super) fn read(field: &Field, kind: DatabaseKind) -> Option<Query> {
    field.filled_text()?;
    let Statement { sql, parameters } = match check_own_statement(&values::word(field)?, kind) {
        Ok(statement) => statement,
        Err(fault) => return field.note(field.place().problem(fault.message).hint(fault.hint)),
    };
    for (text, name) in quoted_parameters(&sql, kind) {
        let problem = field.place().problem(format!("{text} is just text"));
        problem.hint(format!("write a parameter as `:{name}`, without quotes")).warn();
    }
    Some(Query { parameters, source: QuerySource::Sql(sql) })
}
