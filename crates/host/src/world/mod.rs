//! The built-in sites' data: generated once from a seed, and copied for each attempt.

mod cache;
mod conduct;
pub(crate) mod effects;
mod image;
mod journal;
pub(crate) mod query;
mod reader;
mod tables;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicU64, Ordering},
};

use rusqlite::{Connection, MAIN_DB, ffi};
use serde_json::{Map, Value};
use tiltyard_data::DataTable;
use tiltyard_kit::{BuiltinSite, Db};
use tiltyard_model::{QueryError, RowChange, Rows, WorldQuery};

pub(crate) use self::{
    cache::Worlds,
    conduct::{conduct_by_address, side_effects},
    effects::Rule,
};
pub use self::{conduct::Footstep, reader::WorldReader};
use self::{image::Image, journal::Journal};
use crate::HostError;

/// An immutable SQLite image.
pub struct World {
    image: Image,
    version: String,
    sites: Vec<&'static str>,
    rules: Vec<Rule>,
    journal: Arc<Journal>,
    tables: OnceLock<Arc<[DataTable]>>,
}

/// One attempt's own data. Clones share it.
#[derive(Clone)]
pub struct WorldCopy {
    db: Db,
    journal: Arc<Journal>,
    writes: Arc<AtomicU64>,
}

impl World {
    pub fn generate(sites: &[Arc<dyn BuiltinSite>], seed: u64) -> Result<Self, HostError> {
        let mut connection = Connection::open_in_memory()?;
        for site in in_building_order(sites) {
            site.generate(&connection, seed)
                .map_err(|cause| HostError::Generate { site: site.name().to_owned(), cause })?;
        }
        let journal = Journal::install(&connection)?;
        Self::of(sites, seed, Image::of(&connection.serialize(MAIN_DB)?)?, journal)
    }

    /// `database` is that of a world which this program generated from the same sites and seed.
    pub(crate) fn restore(
        sites: &[Arc<dyn BuiltinSite>],
        seed: u64,
        database: &[u8],
    ) -> Result<Self, HostError> {
        let image = Image::of(database)?;
        let journal = Journal::of(&image.open()?)?;
        Self::of(sites, seed, image, journal)
    }

    fn of(
        sites: &[Arc<dyn BuiltinSite>],
        seed: u64,
        image: Image,
        journal: Journal,
    ) -> Result<Self, HostError> {
        let mut version = format!("seed {seed}");
        let mut rules = Vec::new();
        for site in in_building_order(sites) {
            rules.extend(Rule::all_of(site.as_ref())?);
            version.push_str(&format!(", {} r{}", site.name(), site.revision()));
        }
        let sites = sites.iter().map(|site| site.name()).collect();
        Ok(Self { image, version, sites, rules, journal: journal.into(), tables: OnceLock::new() })
    }

    /// What [`Sites::restore_world`](crate::Sites::restore_world) takes.
    pub fn append_database(&self, bytes: &mut Vec<u8>) -> std::io::Result<()> {
        self.image.append_to(bytes)
    }

    /// The seed and each site's revision, which together fix the data.
    pub fn version(&self) -> String {
        self.version.clone()
    }

    pub fn copy(&self) -> Result<WorldCopy, HostError> {
        let mut connection = self.image.open()?;
        // Without recursive triggers, a row that REPLACE deletes would escape the journal.
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON")?;
        connection.set_prepared_statement_cache_capacity(128);
        let writes = Arc::new(AtomicU64::new(0));
        let counter = writes.clone();
        connection.update_hook(Some(move |_, _: &str, table: &str, _| {
            if !table.starts_with('_') {
                counter.fetch_add(1, Ordering::SeqCst);
            }
        }))?;
        Ok(WorldCopy { db: Db::new(connection), journal: self.journal.clone(), writes })
    }
}

impl WorldCopy {
    pub fn db(&self) -> Db {
        self.db.clone()
    }

    /// The rows that differ from what they were at the last call, in the order first touched.
    pub fn take_changes(&self) -> Result<Vec<RowChange>, HostError> {
        self.journal.take(&self.db.lock())
    }

    /// Replays saved changes, all or none. They do not show in [`Self::take_changes`].
    pub fn apply(&self, changes: &[RowChange]) -> Result<(), HostError> {
        self.journal.apply(&self.db.lock(), changes)
    }

    /// Rises with each write to a site's table. Reading it never waits for the database.
    pub(crate) fn writes(&self) -> u64 {
        self.writes.load(Ordering::SeqCst)
    }
}

impl WorldQuery for WorldCopy {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        query::run(&mut self.db.lock(), sql, parameters)
    }
}

/// Nothing reads the count, and it makes all threads take one lock for each allocation. Once SQLite
/// has been used, this does nothing.
///
/// # Safety
/// No other thread may be using SQLite.
pub unsafe fn stop_counting_sqlite_memory() {
    // SAFETY: the caller's promise, and this setting takes one integer.
    unsafe { ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0) };
}

/// A site that builds on others comes after them. Otherwise the order is kept.
fn in_building_order(sites: &[Arc<dyn BuiltinSite>]) -> Vec<&Arc<dyn BuiltinSite>> {
    let (mut ordered, mut waiting) = (Vec::new(), Vec::from_iter(sites));
    while !waiting.is_empty() {
        let is_ready = |site: &&Arc<dyn BuiltinSite>| {
            waiting.iter().all(|other| !site.builds_on().contains(&other.name()))
        };
        ordered.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)));
    }
    ordered
}

/// JSON as SQLite would hold it. A list or an object becomes its text, for `json_each`.
pub(crate) fn sql_value(value: &Value) -> rusqlite::types::Value {
    match value {
        Value::Null => rusqlite::types::Value::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Into::into),
        Value::String(text) => text.clone().into(),
        Value::Array(_) | Value::Object(_) => value.to_string().into(),
    }
}
