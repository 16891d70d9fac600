//! Queries that a program answers, with a row a line and tabs between the cells.

use serde_json::{Map, Value};
use tiltyard_pack::Command;

use super::{
    Exec, Fault, Table,
    bind::{holds_nul, not_plain},
    last_words, succeeded,
};

pub(super) async fn ask(
    site: &impl Exec,
    command: &Command,
    arguments: &Map<String, Value>,
) -> Result<Table, Fault> {
    let variables: Vec<_> = arguments.iter().map(variable).collect::<Result<_, _>>()?;
    let output = succeeded(site.exec(command, &variables, None).await)?;
    // A pipeline succeeds if its last program does, even when an earlier one gave it nothing.
    if output.stdout.is_empty() && !output.stderr.trim_ascii().is_empty() {
        return Err(format!(
            "printed an error and no rows; if that is harmless, add `2>/dev/null`{}",
            last_words(&output)
        ));
    }
    let rows = output.stdout.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        line.split(|&byte| byte == b'\t').map(|cell| Some(cell.to_vec())).collect::<Vec<_>>()
    });
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    Ok(Table { columns: (1..=width).map(|column| column.to_string()).collect(), rows })
}

fn variable((name, value): (&String, &Value)) -> Result<(String, String), Fault> {
    let text = match value {
        Value::String(text) if text.contains('\0') => return Err(holds_nul(name)),
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        _ => return Err(not_plain(name)),
    };
    Ok((format!("TILTYARD_{}", name.to_ascii_uppercase()), text))
}
