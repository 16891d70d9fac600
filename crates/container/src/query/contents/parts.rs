//! Decides how much of each table can be held, and fetches that.

use std::{collections::BTreeMap, sync::Arc};

use tiltyard_data::{DataTable, DatabaseKind};
use tiltyard_pack::Database;

use super::script::{self, cell, checksum, line, select};
use crate::query::{Exec, Fault};

const MOST_ROWS: usize = 50_000;
const NEWEST_ROWS: usize = 1_000;
/// These count printed bytes, of which a byte of data takes two.
const MOST_TABLE_BYTES: usize = 16 << 20;
const MOST_BYTES: usize = 128 << 20;
/// Under what an exec may print. A table may grow to this before it is given up.
const BATCH_BYTES: usize = 28 << 20;

/// The rows of a table that are compared.
pub(super) struct Part {
    /// The lowest id, if the table is too large to hold whole.
    pub floor: Option<i64>,
    /// Their count, size and checksum.
    pub summary: [String; 3],
    pub lines: String,
}

/// By the table's position.
pub(super) type Parts = BTreeMap<usize, Arc<Part>>;

/// A part that is yet to be fetched.
pub(super) struct Wanted {
    pub table: usize,
    pub floor: Option<i64>,
    pub bytes: usize,
}

impl Wanted {
    /// Absent if the part has outgrown the limits.
    pub fn again(table: usize, floor: Option<i64>, summary: &[String; 3]) -> Option<Self> {
        let (rows, bytes) = (number(&summary[0]), number(&summary[1]));
        (rows <= 2 * MOST_ROWS && bytes <= BATCH_BYTES).then_some(Self { table, floor, bytes })
    }
}

/// The sum of no rows is NULL.
fn number(printed: &str) -> usize {
    if printed.is_empty() { 0 } else { printed.parse().unwrap_or(usize::MAX) }
}

fn lines_of(kind: DatabaseKind, table: &DataTable, rest: &str) -> String {
    let columns = table.columns.iter().filter(|column| !column.is_noise);
    let cells = columns.map(|it| cell(kind, &format!("t.{}", kind.quote(&it.name)), it.kind));
    let line = line(kind, "row", &cells.collect::<Vec<_>>());
    format!("SELECT {line} AS l FROM {} t {rest}", table.sql_name)
}

fn rows(kind: DatabaseKind, table: &DataTable, floor: Option<i64>) -> String {
    let from = floor.zip(table.id_column());
    let from = from.map(|(floor, id)| format!("WHERE t.{} >= {floor}", kind.quote(&id.name)));
    lines_of(kind, table, &format!("{} LIMIT {}", from.unwrap_or_default(), 2 * MOST_ROWS + 1))
}

/// A statement that prints a line with the tag `summary`.
pub(super) fn summary(kind: DatabaseKind, table: &DataTable, floor: Option<i64>) -> String {
    let sums = format!("COUNT(*) AS n, SUM(LENGTH(l)) AS size, {} AS digest", checksum(kind));
    let from = format!("FROM (SELECT {sums} FROM ({}) r) s", rows(kind, table, floor));
    select(kind, "summary", &["n", "size", "digest"], &from)
}

/// No statement reads more than [`MOST_ROWS`] rows of a table, however large that is.
fn measure(kind: DatabaseKind, table: &DataTable) -> String {
    let name = &table.sql_name;
    let size = |rest: &str| {
        format!("(SELECT COALESCE(SUM(LENGTH(l)), 0) FROM ({}) r)", lines_of(kind, table, rest))
    };
    let count =
        format!("(SELECT COUNT(*) FROM (SELECT 1 AS one FROM {name} LIMIT {}) c)", MOST_ROWS + 1);
    let whole = format!(
        "CASE WHEN {count} <= {MOST_ROWS} THEN {} END",
        size(&format!("LIMIT {MOST_ROWS}"))
    );
    let (floor, newest) = match table.id_column().map(|id| kind.quote(&id.name)) {
        Some(id) => {
            let latest = format!("ORDER BY t.{id} DESC LIMIT {NEWEST_ROWS}");
            (
                format!("(SELECT MIN(id) FROM (SELECT t.{id} AS id FROM {name} t {latest}) i)"),
                size(&latest),
            )
        }
        None => ("''".to_owned(), "''".to_owned()),
    };
    // The limit keeps a planner from working each value out once for every use.
    let from =
        format!("FROM (SELECT {whole} AS whole, {floor} AS low, {newest} AS newest LIMIT 1) m");
    select(kind, "size", &["whole", "low", "newest"], &from)
}

/// Small tables come first, so that a few large ones cannot crowd them out.
pub(super) async fn choose(
    site: &impl Exec,
    database: &Database,
    tables: &[DataTable],
) -> Result<Vec<Wanted>, Fault> {
    let compared: Vec<_> = (0..tables.len()).filter(|&at| !tables[at].is_noise).collect();
    let statements: Vec<_> =
        compared.iter().map(|&at| measure(database.kind, &tables[at])).collect();
    let sizes = script::tagged::<3>(&script::run(site, database, &statements).await?, "size");
    let whole_size = |[whole, ..]: &[String; 3]| whole.parse().unwrap_or(usize::MAX);
    let mut sized: Vec<_> = compared.into_iter().zip(sizes).collect();
    sized.sort_by_key(|(_, sizes)| whole_size(sizes));
    let (mut wanted, mut room) = (Vec::new(), MOST_BYTES);
    for (table, sizes) in sized {
        let whole = Wanted { table, floor: None, bytes: whole_size(&sizes) };
        let floor = sizes[1].parse().ok();
        let newest = floor.map(|_| Wanted { table, floor, bytes: number(&sizes[2]) });
        let fits = |part: &Wanted| part.bytes <= room.min(MOST_TABLE_BYTES);
        if let Some(part) = [whole].into_iter().chain(newest).find(fits) {
            room -= part.bytes;
            wanted.push(part);
        }
    }
    Ok(wanted)
}

/// In as few execs as their size allows.
pub(super) async fn fetch(
    site: &impl Exec,
    database: &Database,
    tables: &[DataTable],
    wanted: &[Wanted],
) -> Result<Parts, Fault> {
    let (kind, mut parts, mut rest) = (database.kind, Parts::new(), wanted);
    while !rest.is_empty() {
        let mut bytes = 0;
        let fitting = rest.iter().take_while(|part| {
            bytes += part.bytes;
            bytes <= BATCH_BYTES
        });
        let (batch, later) = rest.split_at(fitting.count().max(1));
        let mut statements = Vec::new();
        for &Wanted { table, floor, .. } in batch {
            let table = &tables[table];
            statements.extend([summary(kind, table, floor), rows(kind, table, floor)]);
        }
        let printed = script::run(site, database, &statements).await?;
        let mut sections = printed.split("summary").skip(1);
        for &Wanted { table, floor, .. } in batch {
            let part = sections.next().and_then(|section| read_part(section, floor));
            let name = &tables[table].name;
            parts.insert(table, part.ok_or_else(|| format!("got only a part of `{name}`"))?.into());
        }
        rest = later;
    }
    Ok(parts)
}

fn read_part(section: &str, floor: Option<i64>) -> Option<Part> {
    let (summary, lines) = section.split_once('\n')?;
    let summary: [String; 3] = script::values(summary)?;
    let is_whole = lines.lines().all(|line| line.starts_with("row"))
        && lines.lines().count() == number(&summary[0]);
    is_whole.then(|| Part { floor, summary, lines: lines.to_owned() })
}
