//! What never changes in one seed's region, worked out once and shared by all its attempts.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use axum::body::Bytes;
use rusqlite::{Connection, Result};
use tiltyard_kit::{Sql, record};

use crate::network::Network;

pub struct Atlas {
    pub region: Region,
    pub network: Network,
    drawing: OnceLock<Bytes>,
}

record! {
    pub struct Region {
        pub edition: String,
        pub name: String,
        pub sea: String,
        pub north: f64,
        pub west: f64,
    }
}

impl Region {
    pub fn load(db: &Connection) -> Result<Self> {
        db.first("maps_region", [])?.ok_or(rusqlite::Error::QueryReturnedNoRows)
    }
}

impl Atlas {
    pub fn of(db: &Connection) -> Result<Arc<Self>> {
        /// The most recently used is last.
        static RECENT: Mutex<Vec<Arc<Atlas>>> = Mutex::new(Vec::new());
        let region = Region::load(db)?;
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let atlas = match recent.iter().position(|it| it.region.edition == region.edition) {
            Some(index) => recent.remove(index),
            None => {
                Arc::new(Self { region, network: Network::load(db)?, drawing: OnceLock::new() })
            }
        };
        if recent.len() == MOST_KEPT {
            recent.remove(0);
        }
        recent.push(Arc::clone(&atlas));
        Ok(atlas)
    }

    /// All that the page script draws, as the `Drawing` in `assets/1-drawing.js`.
    pub fn drawing(&self, db: &Connection) -> Result<Bytes> {
        if let Some(drawing) = self.drawing.get() {
            return Ok(drawing.clone());
        }
        let json: String = db.value(include_str!("drawing.sql"), [])?;
        Ok(self.drawing.get_or_init(|| json.into()).clone())
    }
}

const MOST_KEPT: usize = 8;
