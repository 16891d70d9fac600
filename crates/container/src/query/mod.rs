//! Questions about a site's state, run by exec. Every cell comes back as text, or as null.

mod bind;
mod contents;
mod mysql;
mod postgresql;
mod run;
mod sqlite;
#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Map, Value};
use tiltyard_data::{DataTable, check_statement, inline_sql};
use tiltyard_model::{QueryError, Rows};
use tiltyard_pack::{Command, Comparison, Database, DatabaseKind, Pack, QuerySource};

pub use self::contents::{Contents, Difference};
use crate::{ContainerError, Output, Replica, error::quote};

const ROW_LIMIT: usize = 10_000;
/// A database server stops a slow query itself and says so, and its client needs time to pass
/// that on.
const CLIENT_GRACE: Duration = Duration::from_secs(5);

/// What went wrong. It completes "the query `name` of `pack` …".
type Fault = String;

/// Runs the programs that answer queries.
trait Exec: Sync {
    fn exec(
        &self,
        command: &Command,
        variables: &[(String, String)],
        input: Option<&[u8]>,
    ) -> impl Future<Output = Result<Output, ContainerError>> + Send;
}

/// A result as it was printed, with `None` for NULL.
#[derive(Debug, Default, PartialEq)]
struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Option<Vec<u8>>>>,
}

impl Replica {
    /// `name` is that of one of the pack's queries, or a template's [own SQL](inline_sql).
    pub async fn query(
        &self,
        name: &str,
        arguments: &Map<String, Value>,
    ) -> Result<Rows, QueryError> {
        match inline_sql(name) {
            Some(sql) => Box::pin(self.sql(sql, arguments)).await,
            None => Box::pin(answer(self, self.pack(), name, arguments)).await,
        }
    }

    /// One statement that reads, from anyone. Arguments that it does not use are ignored.
    pub async fn sql(&self, sql: &str, arguments: &Map<String, Value>) -> Result<Rows, QueryError> {
        let rows = answer_sql(self, self.database()?, sql, arguments).await;
        rows.map_err(|fault| QueryError(format!("the query {fault}")))
    }

    pub async fn tables(&self) -> Result<Vec<DataTable>, QueryError> {
        let wanted = self.pack().comparison().map_err(|cause| QueryError(cause.to_string()))?;
        Ok(self.tables_for(&wanted).await?.to_vec())
    }

    pub async fn tables_for(&self, wanted: &Comparison) -> Result<Arc<[DataTable]>, QueryError> {
        contents::tables(self, self.database()?, wanted).await.map_err(|it| self.unread(it))
    }

    /// What its database holds now. `like` saves fetching the tables that are the same. It is an
    /// earlier reading with the same `wanted`, of this copy or of another of the pack.
    pub async fn contents(
        &self,
        wanted: &Comparison,
        like: Option<&Contents>,
    ) -> Result<Contents, QueryError> {
        let began = Instant::now();
        let read = Box::pin(contents::read(self, self.database()?, wanted, like)).await;
        let (elapsed, is_first) = (began.elapsed(), like.is_none());
        tracing::debug!(pack = self.pack().name, ?elapsed, is_first, "a database was read");
        read.map_err(|fault| self.unread(fault))
    }

    fn database(&self) -> Result<&Database, QueryError> {
        let Pack { name, database, .. } = &**self.pack();
        database.as_ref().ok_or_else(|| {
            QueryError(format!("the pack `{name}` names no database; add `[database]` to it"))
        })
    }

    fn unread(&self, fault: Fault) -> QueryError {
        QueryError(format!("reading the database of `{}` {fault}", self.pack().name))
    }
}

impl Exec for Replica {
    async fn exec(
        &self,
        command: &Command,
        variables: &[(String, String)],
        input: Option<&[u8]>,
    ) -> Result<Output, ContainerError> {
        Replica::exec(self, command, variables, input).await
    }
}

async fn answer(
    site: &impl Exec,
    pack: &Pack,
    name: &str,
    arguments: &Map<String, Value>,
) -> Result<Rows, QueryError> {
    let Some(query) = pack.queries.get(name) else {
        let known = list(pack.queries.keys());
        return Err(QueryError(format!("`{}` has no query `{name}`; it has {known}", pack.name)));
    };
    let rows = async {
        check_arguments(&query.parameters, arguments)?;
        let table = match (&query.source, &pack.database) {
            (QuerySource::Run(command), _) => run::ask(site, command, arguments).await?,
            (QuerySource::Sql(sql), Some(database)) => ask(site, database, sql, arguments).await?,
            (QuerySource::Sql(_), None) => return Err("needs a [database] in the pack".into()),
        };
        table.into_rows()
    };
    let explain = |fault: Fault| format!("the query `{name}` of `{}` {fault}", pack.name);
    rows.await.map_err(|fault| QueryError(explain(fault)))
}

async fn answer_sql(
    site: &impl Exec,
    database: &Database,
    sql: &str,
    arguments: &Map<String, Value>,
) -> Result<Rows, Fault> {
    let statement = check_statement(sql, database.kind);
    let statement = statement.map_err(|fault| format!("{}; {}", fault.message, fault.hint))?;
    ask(site, database, &statement.sql, arguments).await?.into_rows()
}

async fn ask(
    site: &impl Exec,
    database: &Database,
    sql: &str,
    arguments: &Map<String, Value>,
) -> Result<Table, Fault> {
    let sql = bind::bind(sql, database.kind, arguments)?;
    match database.kind {
        DatabaseKind::Mysql => mysql::ask(site, database, &sql).await,
        DatabaseKind::Postgresql => postgresql::ask(site, database, &sql).await,
        DatabaseKind::Sqlite => sqlite::ask(site, database, &sql).await,
    }
}

fn check_arguments(parameters: &[String], arguments: &Map<String, Value>) -> Result<(), Fault> {
    if let Some(extra) = arguments.keys().find(|name| !parameters.contains(name)) {
        return Err(format!("has no parameter `{extra}`; it has {}", list(parameters)));
    }
    match parameters.iter().find(|name| !arguments.contains_key(*name)) {
        Some(missing) => Err(format!("needs a value for `{missing}`; give it in `with`")),
        None => Ok(()),
    }
}

fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// Gives `script` to the database's client, started with `options` after its own arguments.
async fn converse(
    site: &impl Exec,
    database: &Database,
    options: &[&str],
    script: &str,
) -> Result<Output, Fault> {
    let mut client = database.client.clone();
    if let [shell, flag, text] = client.arguments.as_mut_slice()
        && (shell.as_str(), flag.as_str()) == ("sh", "-c")
    {
        *text = format!("{} \"$@\"", text.trim_end());
        client.arguments.push("sh".into());
    }
    client.arguments.extend(options.iter().map(|&option| option.to_owned()));
    if database.kind != DatabaseKind::Sqlite {
        client.deadline += CLIENT_GRACE;
    }
    succeeded(site.exec(&client, &[], Some(script.as_bytes())).await)
}

fn succeeded(output: Result<Output, ContainerError>) -> Result<Output, Fault> {
    match output.map_err(|error| format!("got no answer: {error}"))? {
        output if output.code == 0 => Ok(output),
        output => Err(format!("failed with exit code {}{}", output.code, last_words(&output))),
    }
}

/// The engine prints its own complaints, such as of a missing program, as output.
fn last_words(output: &Output) -> String {
    let said = if output.stderr.trim_ascii().is_empty() { &output.stdout } else { &output.stderr };
    quote("It says", &String::from_utf8_lossy(said))
}

fn unreadable(output: &Output) -> Fault {
    format!(
        "got no whole result from the database's client; write one SELECT, and give `client` as \
         the bare client of the database's `kind` with what it needs to connect{}",
        last_words(output)
    )
}

impl Table {
    fn is_rectangular(&self) -> bool {
        self.rows.iter().all(|row| row.len() == self.columns.len())
    }

    fn into_rows(self) -> Result<Rows, Fault> {
        let Self { columns, rows } = self;
        if rows.len() > ROW_LIMIT {
            return Err(format!("gives more than {ROW_LIMIT} rows; narrow it, or count them"));
        }
        let cell = |(at, cell): (usize, Option<Vec<u8>>)| match cell.map(String::from_utf8) {
            None => Ok(Value::Null),
            Some(Ok(text)) => Ok(Value::String(text)),
            Some(Err(_)) => Err(format!(
                "gives bytes that are not UTF-8 text in column {}; have it give them as hex",
                at + 1
            )),
        };
        let rows = rows.into_iter().map(|row| row.into_iter().enumerate().map(cell).collect());
        Ok(Rows { columns, rows: rows.collect::<Result<_, _>>()? })
    }
}
