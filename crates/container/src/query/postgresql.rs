//! PostgreSQL. `psql` prints cells as they are, between random marks that no data can hold.

use tiltyard_pack::Database;
use uuid::Uuid;

use super::{Exec, Fault, ROW_LIMIT, Table, converse, unreadable};

pub(super) const OPTIONS: [&str; 5] =
    ["--no-psqlrc", "--no-password", "--quiet", "--no-align", "--variable=ON_ERROR_STOP=1"];

pub(super) async fn ask(site: &impl Exec, database: &Database, sql: &str) -> Result<Table, Fault> {
    let mark = Uuid::new_v4().simple().to_string();
    let (milliseconds, rows) = (database.client.deadline.as_millis(), ROW_LIMIT + 1);
    let script = format!(
        "\\encoding UTF8
         \\set VERBOSITY terse
         \\pset tuples_only off
         \\pset footer off
         \\pset fieldsep <cell{mark}>
         \\pset recordsep <row{mark}>
         \\pset null <null{mark}>
         BEGIN READ ONLY;
         SET LOCAL statement_timeout = {milliseconds};
         \\echo <start{mark}>
         SELECT * FROM ({sql}\n) AS query LIMIT {rows};
         \\echo <end{mark}>
         ROLLBACK;\n"
    );
    let output = converse(site, database, &OPTIONS, &script).await?;
    read(&output.stdout, &mark).filter(Table::is_rectangular).ok_or_else(|| unreadable(&output))
}

fn read(printed: &[u8], mark: &str) -> Option<Table> {
    let (_, rest) = str::from_utf8(printed).ok()?.split_once(&format!("<start{mark}>\n"))?;
    let (result, _) = rest.split_once(&format!("\n<end{mark}>"))?;
    let [cell, row, null] = ["cell", "row", "null"].map(|name| format!("<{name}{mark}>"));
    let mut lines = result.split(&row).map(|line| line.split(&cell));
    let columns = lines.next()?.map(str::to_owned).collect();
    let rows = lines.map(|cells| cells.map(|text| (text != null).then(|| text.into())).collect());
    Some(Table { columns, rows: rows.collect() })
}
