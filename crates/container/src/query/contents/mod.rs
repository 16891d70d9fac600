//! What a site's database holds at one moment, and how two such moments differ. Rows are fetched
//! only where a table's checksum is not one that is known already.

mod catalog;
mod diff;
mod layout;
mod noise;
mod parts;
mod script;
mod secrets;

use std::sync::Arc;

use serde_json::{Map, Value};
use tiltyard_data::DataTable;
use tiltyard_model::RowChange;
use tiltyard_pack::{Comparison, Database};

use self::{
    layout::Layout,
    parts::{Part, Parts, Wanted},
};
use super::{Exec, Fault};

type Row = Map<String, Value>;

/// The rows of a database, less its noise and what is too large. Secrets leave it only masked.
pub struct Contents {
    layout: Arc<Layout>,
    parts: Parts,
}

/// How a later [`Contents`] differs from an earlier one.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    pub rows: Vec<RowChange>,
    /// The tables that were too large to compare whole, unless the pack allows for that.
    pub uncompared: Vec<String>,
}

impl Contents {
    pub fn tables(&self) -> &Arc<[DataTable]> {
        &self.layout.tables
    }

    /// Those that are held of the table with this `name`.
    pub fn rows(&self, name: &str) -> Vec<Row> {
        let Some((table, Some(part))) = self.find(name) else { return Vec::new() };
        let mut rows: Vec<_> = part.lines.lines().map(|line| diff::row(table, line)).collect();
        rows.iter_mut().for_each(|row| secrets::mask_row(table, row));
        rows
    }

    pub fn since(&self, earlier: &Self) -> Difference {
        let dropped = earlier.tables().iter().filter(|table| self.find(&table.name).is_none());
        let mut difference = Difference::default();
        // A table that was made or dropped counts as empty where it is absent.
        let empty =
            Arc::new(Part { floor: None, summary: Default::default(), lines: String::new() });
        for table in self.tables().iter().chain(dropped).filter(|table| !table.is_noise) {
            let [(old_table, old), (_, new)] =
                [earlier, self].map(|it| it.find(&table.name).unwrap_or((table, Some(&empty))));
            let both = old.zip(new).filter(|(old, new)| old.floor == new.floor);
            let is_enough = both.is_some_and(|(_, new)| {
                new.floor.is_none() || self.layout.newest.contains(&table.name)
            });
            if !is_enough {
                difference.uncompared.push(table.name.clone());
            }
            if let Some((old, new)) = both.filter(|(old, new)| !Arc::ptr_eq(old, new)) {
                difference.rows.extend(diff::changes((old_table, &old.lines), (table, &new.lines)));
            }
        }
        difference
    }

    fn find(&self, name: &str) -> Option<(&DataTable, Option<&Arc<Part>>)> {
        let at = self.tables().iter().position(|table| table.name == name)?;
        Some((&self.tables()[at], self.parts.get(&at)))
    }
}

pub(super) async fn tables(
    site: &impl Exec,
    database: &Database,
    wanted: &Comparison,
) -> Result<Arc<[DataTable]>, Fault> {
    Ok(layout(site, database, wanted).await?.tables)
}

/// `like` was read with the same `wanted`, from this copy of the site or another.
pub(super) async fn read(
    site: &impl Exec,
    database: &Database,
    wanted: &Comparison,
    like: Option<&Contents>,
) -> Result<Contents, Fault> {
    if let Some(like) = like
        && let Some((mut parts, stale)) = survey(site, database, wanted, like).await
    {
        parts.extend(parts::fetch(site, database, like.tables(), &stale).await?);
        return Ok(Contents { layout: like.layout.clone(), parts });
    }
    let layout = layout(site, database, wanted).await?;
    let chosen = parts::choose(site, database, &layout.tables).await?;
    let parts = parts::fetch(site, database, &layout.tables, &chosen).await?;
    Ok(Contents { layout: layout.into(), parts })
}

async fn layout(
    site: &impl Exec,
    database: &Database,
    wanted: &Comparison,
) -> Result<Layout, Fault> {
    let printed = script::run(site, database, &catalog::statements(database.kind, wanted)?).await?;
    Layout::read(printed, database.kind, wanted)
}

/// The parts of `like` that still hold, and those to fetch. Absent if its tables are no longer the
/// database's, which may also show as a failure.
async fn survey(
    site: &impl Exec,
    database: &Database,
    wanted: &Comparison,
    like: &Contents,
) -> Option<(Parts, Vec<Wanted>)> {
    let mut statements = catalog::statements(database.kind, wanted).ok()?;
    for (&at, part) in &like.parts {
        statements.push(parts::summary(database.kind, &like.tables()[at], part.floor));
    }
    let printed = script::run(site, database, &statements).await.ok()?;
    let rest = printed.strip_prefix(&like.layout.printed)?;
    let summaries = script::tagged::<3>(rest, "summary");
    if summaries.len() != like.parts.len() || summaries.len() != rest.lines().count() {
        return None;
    }
    let (mut same, mut stale) = (Parts::new(), Vec::new());
    for ((&at, part), summary) in like.parts.iter().zip(summaries) {
        if summary == part.summary {
            same.insert(at, part.clone());
        } else {
            stale.extend(Wanted::again(at, part.floor, &summary));
        }
    }
    Some((same, stale))
}
