//! Keeps passwords, hashes and tokens out of the rows that leave this module.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use tiltyard_data::{ColumnKind, DataColumn, DataTable};
use tiltyard_model::{PASSWORD_MASK, RowChange};

use super::{Row, noise::snake_case};

fn words(alternatives: &str) -> Regex {
    Regex::new(&format!("(^|_)({alternatives})(_|$)")).expect("the pattern is valid")
}

static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    words(
        "[a-z]*(password|passwd|token|secret)s?|pass(phrase|code|hash)?|pwd?|hash|salt|digest|\
         nonce|t?otp|credentials?|cvv|(recovery|backup|reset|verification)_codes?|\
         (api|private|access|activation|auth|encryption|reset|session|signing|secure)_?keys?",
    )
});
/// In a table of settings, the column that names one, and the column that has its value.
static SETTING: LazyLock<Regex> = LazyLock::new(|| words("key|name|path|property|setting"));
static VALUE: LazyLock<Regex> = LazyLock::new(|| words("value|data"));
/// In a table of tokens, what holds one.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| words("value|data|key|code|^id"));
static PASSWORD_HASH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^(\$(2[abxy]|[PHSy156]|wp|argon2\w*|scrypt)\$|:?(pbkdf2|scrypt|argon2|bcrypt)\w*[:$])",
    )
    .expect("the pattern is valid")
});

pub(super) fn is_secret_column(table: &str, column: &DataColumn) -> bool {
    let name = snake_case(&column.name);
    matches!(column.kind, ColumnKind::Text | ColumnKind::Bytes | ColumnKind::Other)
        && (SECRET.is_match(&name) || SECRET.is_match(&snake_case(table)) && TOKEN.is_match(&name))
}

pub(super) fn mask_row(table: &DataTable, row: &mut Row) {
    for column in secret_columns(table, row) {
        mask(&mut row[&column], "");
    }
}

/// A secret that was changed still differs.
pub(super) fn mask_change(table: &DataTable, RowChange { before, after, .. }: &mut RowChange) {
    let rows = before.iter().chain(after.iter());
    let mut columns: Vec<_> = rows.flat_map(|row| secret_columns(table, row)).collect();
    columns.sort();
    columns.dedup();
    for column in columns {
        let [old, new] = [&mut *before, &mut *after].map(|row| row.as_mut()?.get_mut(&column));
        let is_new = old.is_some() && old != new;
        old.into_iter().for_each(|cell| mask(cell, ""));
        new.into_iter().for_each(|cell| mask(cell, if is_new { " (new)" } else { "" }));
    }
}

/// That there is none is no secret.
fn mask(cell: &mut Value, note: &str) {
    if !cell.is_null() && *cell != "" {
        *cell = format!("{PASSWORD_MASK}{note}").into();
    }
}

fn secret_columns(table: &DataTable, row: &Row) -> Vec<String> {
    let is_secret_setting = || {
        row.iter().any(|(column, cell)| {
            SETTING.is_match(&snake_case(column))
                && cell.as_str().is_some_and(|name| SECRET.is_match(&snake_case(name)))
        })
    };
    let is_secret = |(name, cell): &(&String, &Value)| {
        table.column(name).is_some_and(|column| column.is_secret)
            || cell.as_str().is_some_and(|text| {
                PASSWORD_HASH.is_match(text)
                    || VALUE.is_match(&snake_case(name)) && is_secret_setting()
            })
    };
    row.iter().filter(is_secret).map(|(name, _)| name.clone()).collect()
}
