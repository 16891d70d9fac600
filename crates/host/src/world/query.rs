//! Running a task file's SQL, which is untrusted, on a world.

use std::time::{Duration, Instant};

use rusqlite::{
    Connection, ErrorCode,
    config::DbConfig,
    hooks::{AuthAction, AuthContext, Authorization},
    limits::Limit,
    types::ValueRef,
};
use serde_json::{Map, Value};
use tiltyard_model::{QueryError, Rows};

use super::sql_value;

const TIME_LIMIT: Duration = Duration::from_secs(3);
const ROW_LIMIT: usize = 10_000;
const VALUE_BYTES: i32 = 1 << 20;
const RESULT_BYTES: usize = 16 << 20;

const READ_ONLY: &str = "a query may only read: write a single SELECT";

pub(crate) fn run(
    connection: &mut Connection,
    sql: &str,
    parameters: &Map<String, Value>,
) -> Result<Rows, QueryError> {
    let usual_length = confine(connection).map_err(explain)?;
    let rows = select(connection, sql, parameters);
    release(connection, usual_length).map_err(explain)?;
    rows
}

/// Returns the length limit to put back.
fn confine(connection: &mut Connection) -> rusqlite::Result<i32> {
    let deadline = Instant::now() + TIME_LIMIT;
    connection.progress_handler(200, Some(move || Instant::now() > deadline))?;
    connection.authorizer(Some(authorize))?;
    // A misspelt column in double quotes must be an error, and not a string.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, VALUE_BYTES)
}

fn release(connection: &mut Connection, usual_length: i32) -> rusqlite::Result<()> {
    connection.progress_handler(0, None::<fn() -> bool>)?;
    connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, usual_length).map(drop)
}

fn authorize(context: AuthContext<'_>) -> Authorization {
    match context.action {
        AuthAction::Function { function_name: "load_extension" } => Authorization::Deny,
        // Full-text tables ask this of their own accord.
        AuthAction::Pragma { pragma_name: "data_version", pragma_value: None }
            if context.database_name.is_some() =>
        {
            Authorization::Allow
        }
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Function { .. }
        | AuthAction::Recursive => Authorization::Allow,
        _ => Authorization::Deny,
    }
}

fn select(
    connection: &Connection,
    sql: &str,
    parameters: &Map<String, Value>,
) -> Result<Rows, QueryError> {
    let mut statement = connection.prepare(sql).map_err(explain)?;
    if statement.column_count() == 0 || !statement.readonly() {
        return Err(QueryError(READ_ONLY.to_owned()));
    }
    for index in 1..=statement.parameter_count() {
        let slot = statement.parameter_name(index).unwrap_or("?");
        let value = slot.strip_prefix(':').and_then(|name| parameters.get(name));
        let value = value.ok_or_else(|| {
            QueryError(format!("the query uses `{slot}`, but no parameter has that name"))
        })?;
        statement.raw_bind_parameter(index, sql_value(value)).map_err(explain)?;
    }
    let columns: Vec<_> = statement.column_names().map(str::to_owned).collect();
    let (mut rows, mut bytes) = (Vec::new(), 0);
    let mut cursor = statement.raw_query();
    while let Some(row) = cursor.next().map_err(explain)? {
        let cells = (0..columns.len()).map(|at| json_value(row.get_ref(at).map_err(explain)?));
        let cells = cells.collect::<Result<Vec<_>, _>>()?;
        bytes += cells.iter().map(|cell| 8 + cell.as_str().map_or(0, str::len)).sum::<usize>();
        if rows.len() == ROW_LIMIT || bytes > RESULT_BYTES {
            return Err(QueryError(format!(
                "the query returns more than {ROW_LIMIT} rows or {} MB: narrow it or add a LIMIT",
                RESULT_BYTES >> 20
            )));
        }
        rows.push(cells);
    }
    Ok(Rows { columns, rows })
}

fn json_value(value: ValueRef<'_>) -> Result<Value, QueryError> {
    Ok(match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(_) => {
            return Err(QueryError("the query returns a blob: wrap it in hex()".to_owned()));
        }
    })
}

fn explain(error: rusqlite::Error) -> QueryError {
    QueryError(match (error.sqlite_error_code(), error) {
        (Some(ErrorCode::AuthorizationForStatementDenied), _) => READ_ONLY.to_owned(),
        (Some(ErrorCode::OperationInterrupted), _) => {
            format!("the query ran for more than {} s: simplify it", TIME_LIMIT.as_secs())
        }
        (Some(ErrorCode::TooBig), _) => {
            format!("the query makes a value of more than {} MB: narrow it", VALUE_BYTES >> 20)
        }
        (_, rusqlite::Error::MultipleStatement) => {
            "the query holds several statements: write a single SELECT".to_owned()
        }
        (_, rusqlite::Error::SqlInputError { msg, .. }) => format!("the query is not valid: {msg}"),
        (_, other) => format!("the query failed: {other}"),
    })
}
