//! One attempt's own copy of the world.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::Connection;

/// An in-memory database. Handlers get it as an `Extension` of each request.
#[derive(Clone)]
pub struct Db(Arc<Mutex<Connection>>);

impl Db {
    pub fn new(connection: Connection) -> Self {
        Self(Arc::new(Mutex::new(connection)))
    }

    /// Never hold the guard across an `await`.
    pub fn lock(&self) -> MutexGuard<'_, Connection> {
        self.0.lock()
    }
}
