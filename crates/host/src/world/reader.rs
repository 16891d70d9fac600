//! A fresh world that many threads query at once.

use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::Connection;
use serde_json::{Map, Value};
use tiltyard_model::{QueryError, Rows, WorldQuery};

use super::{World, query};

pub struct WorldReader {
    world: Arc<World>,
    /// A query that finds none opens another.
    idle: Mutex<Vec<Connection>>,
}

impl WorldReader {
    pub fn new(world: Arc<World>) -> Self {
        Self { world, idle: Mutex::default() }
    }
}

impl WorldQuery for WorldReader {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        let idle = self.idle.lock().pop();
        let opened = idle.map_or_else(|| self.world.image.open_to_read(), Ok);
        let mut connection = opened.map_err(|error| QueryError(error.to_string()))?;
        let rows = query::run(&mut connection, sql, parameters);
        self.idle.lock().push(connection);
        rows
    }
}
