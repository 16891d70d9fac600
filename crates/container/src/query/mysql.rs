//! MySQL and MariaDB. Only the client's XML form tells NULL from the text `NULL`, and only hex
//! gets every byte through it.

use std::{sync::LazyLock, time::Duration};

use quick_xml::escape::unescape;
use regex::bytes::Regex;
use tiltyard_pack::Database;

use super::{Exec, Fault, ROW_LIMIT, Table, converse, unreadable};

pub(super) const OPTIONS: [&str; 5] = [
    "--batch",
    "--binary-mode",
    "--skip-force",
    "--skip-reconnect",
    "--default-character-set=utf8mb4",
];

/// The client does not promise well-formed XML: it copies control characters and stray bytes.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    let field = r#"<field name="([^"]*)"(?: xsi:nil="true" />|>([^<]*)</field>)"#;
    Regex::new(&format!("(?-u)<resultset |<row>|{field}")).expect("the pattern is valid")
});

/// How the server sends text.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// As it is stored, which makes the client print all text as hex.
    Stored,
    /// Converted from its column's character set. The client prints U+0000 as a space.
    Converted,
}

pub(super) async fn ask(site: &impl Exec, database: &Database, sql: &str) -> Result<Table, Fault> {
    let table = ask_in(Form::Stored, site, database, sql).await?;
    if table.rows.iter().flatten().flatten().all(|cell| str::from_utf8(cell).is_ok()) {
        return Ok(table);
    }
    ask_in(Form::Converted, site, database, sql).await
}

async fn ask_in(
    form: Form,
    site: &impl Exec,
    database: &Database,
    sql: &str,
) -> Result<Table, Fault> {
    let (results, hex) = match form {
        Form::Stored => ("binary", "--binary-as-hex"),
        Form::Converted => ("utf8mb4", "--skip-binary-as-hex"),
    };
    let options = [&OPTIONS[..], &["--xml", hex]].concat();
    let (limit, rows) = (time_limit(database.client.deadline), ROW_LIMIT + 1);
    // GROUP_CONCAT would cut its result short unasked.
    let script = format!(
        "SET SESSION TRANSACTION READ ONLY;
         SET NAMES utf8mb4;
         SET character_set_results = {results}, sql_select_limit = {rows},
             group_concat_max_len = 1073741824 {limit};
         {sql}\n;
         SELECT 'end';\n"
    );
    let output = converse(site, database, &options, &script).await?;
    let end = [[Some(b"end".to_vec())]];
    match read(&output.stdout, form).map(<[Table; 2]>::try_from) {
        Some(Ok([table, last])) if last.rows == end && table.is_rectangular() => Ok(table),
        _ => Err(unreadable(&output)),
    }
}

/// The end of a `SET` statement. Each server skips the other's time limit.
pub(super) fn time_limit(limit: Duration) -> String {
    let (seconds, milliseconds) = (limit.as_secs_f64(), limit.as_millis());
    format!(
        "/*M!100101 , max_statement_time = {seconds} */ \
         /*!50708 , max_execution_time = {milliseconds} */"
    )
}

fn read(xml: &[u8], form: Form) -> Option<Vec<Table>> {
    let mut tables: Vec<Table> = Vec::new();
    for part in PART.captures_iter(xml) {
        let Some(name) = part.get(1) else {
            match &part[0] {
                b"<row>" => tables.last_mut()?.rows.push(Vec::new()),
                _ => tables.push(Table::default()),
            }
            continue;
        };
        let table = tables.last_mut()?;
        if table.rows.len() == 1 {
            table.columns.push(String::from_utf8_lossy(&text(name.as_bytes())?).into_owned());
        }
        let cell = match part.get(2).map(|cell| cell.as_bytes()) {
            None => None,
            Some([b'0', b'x', digits @ ..]) if form == Form::Stored => {
                Some(hex::decode(digits).ok()?)
            }
            Some(printed) => Some(text(printed)?),
        };
        table.rows.last_mut()?.push(cell);
    }
    Some(tables)
}

fn text(printed: &[u8]) -> Option<Vec<u8>> {
    match str::from_utf8(printed) {
        Ok(escaped) => Some(unescape(escaped).ok()?.into_owned().into_bytes()),
        Err(_) => Some(printed.to_vec()),
    }
}
