//! Texts and names as SQL writes them.

use tiltyard_data::DatabaseKind;

/// SQLite's. After a dot, MySQL and PostgreSQL take any word for a name.
const RESERVED: &str = "add all alter and as autoincrement between case cast check collate commit \
    constraint create cross current_date current_time current_timestamp default deferrable delete \
    distinct drop else escape except exists foreign from full group having in index indexed inner \
    insert intersect into is isnull join left limit natural not nothing notnull null on or order \
    outer primary raise references returning right select set table then to transaction union \
    unique update using values when where";

pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word.eq_ignore_ascii_case(name))
}

/// Backslashes and control characters go by their codes, since their meaning in quotes depends
/// on the server's mode. Braces are parted, since a template's SQL may not hold `{{`.
pub(crate) fn text(text: &str, kind: DatabaseKind) -> String {
    let (mut parts, mut plain) = (Vec::new(), String::new());
    for c in text.chars() {
        let is_coded = c.is_ascii_control() || c == '\\' && kind != DatabaseKind::Sqlite;
        if !plain.is_empty() && (is_coded || c == '{' && plain.ends_with('{')) {
            parts.push(format!("'{}'", std::mem::take(&mut plain).replace('\'', "''")));
        }
        if is_coded { parts.push(character(c, kind)) } else { plain.push(c) }
    }
    if !plain.is_empty() || parts.is_empty() {
        parts.push(format!("'{}'", plain.replace('\'', "''")));
    }
    joined_as_one(&parts, kind)
}

fn character(c: char, kind: DatabaseKind) -> String {
    match kind {
        DatabaseKind::Mysql => format!("CHAR({} USING utf8mb4)", c as u32),
        DatabaseKind::Postgresql => format!("chr({})", c as u32),
        _ => format!("char({})", c as u32),
    }
}

/// To MySQL, `||` means "or".
pub(crate) fn joined(parts: &[String], kind: DatabaseKind) -> String {
    match (parts, kind) {
        ([only], _) => only.clone(),
        (_, DatabaseKind::Mysql) => format!("CONCAT({})", parts.join(", ")),
        _ => parts.join(" || "),
    }
}

/// In brackets where an operator beside it could take one part alone.
pub(crate) fn joined_as_one(parts: &[String], kind: DatabaseKind) -> String {
    let all = joined(parts, kind);
    if parts.len() > 1 && kind != DatabaseKind::Mysql { format!("({all})") } else { all }
}
