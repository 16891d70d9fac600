//! Many statements in one exec. Each gives lines of a tag and cells in hex, which no client can
//! garble, and all see the database at one moment.

use tiltyard_data::{ColumnKind, DatabaseKind};
use tiltyard_pack::Database;

use crate::query::{Exec, Fault, converse, mysql, postgresql, sqlite, unreadable};
use DatabaseKind::{Mysql, Postgresql, Sqlite};

/// A longer cell is known by its start and a hash.
const WHOLE_CELL_BYTES: usize = 64 << 10;
const CUT_CELL_BYTES: usize = 1 << 10;
const END: &str = "end\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Cell {
    Null,
    Whole(Vec<u8>),
    Cut { start: Vec<u8>, hash: String },
}

/// What the statements printed.
pub(super) async fn run(
    site: &impl Exec,
    database: &Database,
    statements: &[String],
) -> Result<String, Fault> {
    let limit = database.client.deadline;
    let milliseconds = limit.as_millis();
    let (options, start) = match database.kind {
        Mysql => (
            [&mysql::OPTIONS[..], &["--skip-column-names", "--raw", "--skip-binary-as-hex"]]
                .concat(),
            format!(
                "SET NAMES utf8mb4; SET sql_select_limit = DEFAULT {};
                 SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
                 START TRANSACTION WITH CONSISTENT SNAPSHOT;",
                mysql::time_limit(limit)
            ),
        ),
        Postgresql => (
            [&postgresql::OPTIONS[..], &["--tuples-only"]].concat(),
            format!(
                "\\encoding UTF8\n\\set VERBOSITY terse
                 BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
                 SET LOCAL statement_timeout = {milliseconds};"
            ),
        ),
        Sqlite => (
            sqlite::OPTIONS.to_vec(),
            format!(".timeout {milliseconds}\n.mode list\n.headers off\nBEGIN;"),
        ),
    };
    let statements: String = statements.iter().map(|sql| format!("{sql};\n")).collect();
    let script = format!("{start}\n{statements}SELECT 'end';\n");
    let output = converse(site, database, &options, &script).await?;
    let printed = str::from_utf8(&output.stdout).ok().and_then(|text| text.strip_suffix(END));
    printed.map(str::to_owned).ok_or_else(|| unreadable(&output))
}

/// SQL for a line of `cells`, each made by [`cell`].
pub(super) fn line(kind: DatabaseKind, tag: &str, cells: &[String]) -> String {
    let parts = [&[format!("'{tag}'")], cells].concat();
    match kind {
        Mysql => format!("CONCAT_WS(',', {})", parts.join(", ")),
        // A function takes at most 100 arguments.
        Postgresql => format!("array_to_string(ARRAY[{}], ',')", parts.join(", ")),
        // An expression is at most 1,000 deep.
        Sqlite => {
            let groups = parts.chunks(32).map(|group| format!("({})", group.join(" || ',' || ")));
            groups.collect::<Vec<_>>().join(" || ',' || ")
        }
    }
}

/// A statement whose lines have these short values, from `rest`, which may be `FROM …`.
pub(super) fn select(kind: DatabaseKind, tag: &str, values: &[&str], rest: &str) -> String {
    let cells: Vec<_> = values.iter().map(|value| hex(kind, &bytes(kind, value, true))).collect();
    let cells: Vec<_> = cells.iter().map(|cell| format!("COALESCE({cell}, 'n')")).collect();
    format!("SELECT {} {rest}", line(kind, tag, &cells))
}

/// SQL for the cell that holds `value`, as a query would print it.
pub(super) fn cell(kind: DatabaseKind, value: &str, of: ColumnKind) -> String {
    let bytes = bytes(kind, value, of == ColumnKind::Text);
    let whole = hex(kind, &bytes);
    if !matches!(of, ColumnKind::Text | ColumnKind::Bytes | ColumnKind::Other) {
        return format!("COALESCE({whole}, 'n')");
    }
    let start = hex(kind, &format!("SUBSTR({bytes}, 1, {CUT_CELL_BYTES})"));
    let cut = match kind {
        Mysql => format!("CONCAT({start}, 'x', LEFT(SHA2({bytes}, 256), 16))"),
        Postgresql => format!("{start} || 'x' || left(md5({bytes}), 16)"),
        Sqlite => format!("{start} || 'x' || substr(hex(sha3({bytes})), 1, 16)"),
    };
    let cell =
        format!("CASE WHEN LENGTH({bytes}) > {WHOLE_CELL_BYTES} THEN {cut} ELSE {whole} END");
    format!("COALESCE({cell}, 'n')")
}

/// SQL for a checksum of the column `l` of all rows.
pub(super) fn checksum(kind: DatabaseKind) -> &'static str {
    match kind {
        Mysql => "SUM(CAST(CONV(LEFT(SHA2(l, 256), 15), 16, 10) AS UNSIGNED))",
        Postgresql => "md5(string_agg(md5(l), ''))",
        Sqlite => "hex(sha3(group_concat(l)))",
    }
}

fn bytes(kind: DatabaseKind, value: &str, is_text: bool) -> String {
    match kind {
        Mysql if is_text => format!("CAST(CONVERT({value} USING utf8mb4) AS BINARY)"),
        Mysql => format!("CAST({value} AS BINARY)"),
        // A cast would spell truth values otherwise than a query prints them.
        Postgresql => format!(
            "convert_to(CASE WHEN ({value}) IS NULL THEN NULL ELSE format('%s', {value}) END, 'UTF8')"
        ),
        Sqlite => format!("CAST({value} AS BLOB)"),
    }
}

fn hex(kind: DatabaseKind, bytes: &str) -> String {
    match kind {
        Mysql => format!("HEX({bytes})"),
        Postgresql => format!("encode({bytes}, 'hex')"),
        Sqlite => format!("CASE WHEN {bytes} IS NOT NULL THEN hex({bytes}) END"),
    }
}

/// The cells of a line, without its tag.
pub(super) fn cells(line: &str) -> impl Iterator<Item = Cell> {
    let bytes = |digits: &str| hex::decode(digits).unwrap_or_default();
    line.split(',').skip(1).map(move |cell| match cell.split_once('x') {
        Some((start, hash)) => Cell::Cut { start: bytes(start), hash: hash.to_lowercase() },
        None if cell == "n" => Cell::Null,
        None => Cell::Whole(bytes(cell)),
    })
}

/// The values of each line from [`select`] that has `tag`. NULL is empty.
pub(super) fn tagged<const N: usize>(printed: &str, tag: &str) -> Vec<[String; N]> {
    let own = printed.lines().filter(|line| line.split(',').next() == Some(tag));
    own.filter_map(values).collect()
}

pub(super) fn values<const N: usize>(line: &str) -> Option<[String; N]> {
    let text = |cell| match cell {
        Cell::Whole(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Cell::Null | Cell::Cut { .. } => String::new(),
    };
    cells(line).map(text).collect::<Vec<_>>().try_into().ok()
}
