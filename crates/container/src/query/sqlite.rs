//! SQLite. Its shell prints each cell as an SQL literal.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use tiltyard_pack::Database;

use super::{Exec, Fault, ROW_LIMIT, Table, converse, unreadable};

pub(super) const OPTIONS: [&str; 5] = ["-readonly", "-batch", "-bail", "-init", "/dev/null"];
const END: &str = "end of rows";

/// A literal and what follows it. Newer shells write text with control characters as `unistr`.
static CELL: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r"(?<kind>[Xx]|unistr\()?'(?<quoted>(?:[^']|'')*)'\)?";
    let pattern = format!(r"(?-u)\A(?:{quoted}|(?<bare>[-+.\w]+))(?<next>[,\n])");
    Regex::new(&pattern).expect("the pattern is valid")
});
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\\|\\u00([0-7][[:xdigit:]])").expect("the pattern is valid"));

pub(super) async fn ask(site: &impl Exec, database: &Database, sql: &str) -> Result<Table, Fault> {
    let (milliseconds, rows) = (database.client.deadline.as_millis(), ROW_LIMIT + 1);
    let script = format!(
        ".timeout {milliseconds}\n.mode quote\n.headers on\n\
         SELECT * FROM ({sql}\n) LIMIT {rows};\n.print {END}\n"
    );
    let output = converse(site, database, &OPTIONS, &script).await?;
    read(&output.stdout).filter(Table::is_rectangular).ok_or_else(|| unreadable(&output))
}

fn read(printed: &[u8]) -> Option<Table> {
    let mut rest = printed.trim_ascii_end().strip_suffix(END.as_bytes())?;
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    while !rest.is_empty() {
        let found = CELL.captures(rest)?;
        row.push(match found.name("bare").map(|bare| bare.as_bytes()) {
            Some(b"NULL") => None,
            Some(digits) => Some(number(str::from_utf8(digits).ok()?).into_bytes()),
            None => Some(unquote(&found)?),
        });
        if &found["next"] == b"\n" {
            rows.push(std::mem::take(&mut row));
        }
        rest = &rest[found[0].len()..];
    }
    let mut rows = rows.into_iter();
    let names = rows.next().unwrap_or_default().into_iter().flatten();
    let columns = names.map(|name| String::from_utf8_lossy(&name).into_owned()).collect();
    Some(Table { columns, rows: rows.collect() })
}

fn unquote(found: &Captures) -> Option<Vec<u8>> {
    let mut quotes = 0;
    let text = found["quoted"].iter().copied().filter(|&byte| {
        quotes += usize::from(byte == b'\'');
        byte != b'\'' || quotes % 2 == 0
    });
    let text: Vec<_> = text.collect();
    let unescape = |escape: &Captures| match escape.get(1) {
        Some(digits) => hex::decode(digits.as_bytes()).unwrap_or_default(),
        None => vec![b'\\'],
    };
    match found.name("kind").map(|kind| kind.as_bytes()) {
        None => Some(text),
        Some(b"X" | b"x") => hex::decode(text).ok(),
        Some(_) => Some(ESCAPE.replace_all(&text, unescape).into_owned()),
    }
}

/// A literal has twenty digits, where SQLite's own text for a float has fifteen.
fn number(printed: &str) -> String {
    let float = printed.parse::<f64>().ok().filter(|_| printed.contains(['.', 'e']));
    let rounded = float.and_then(|float| format!("{float:.14e}").parse::<f64>().ok());
    rounded.map_or_else(|| printed.to_owned(), |float| format!("{float:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_a_newer_shell_is_unescaped() {
        let table = read(b"'a'\nunistr('it''s\\u000a\\\\u0009')\nend of rows\n").unwrap();
        assert_eq!(table.rows, [[Some(b"it's\n\\u0009".to_vec())]]);
    }
}
