//! Waymark, the built-in map. `generate` makes the region, `pages` serves it, and the other modules
//! hold what the two share.

mod atlas;
mod category;
mod directions;
mod generate;
mod geometry;
mod network;
mod pages;
mod place;
mod search;
mod terms;
mod travel;

use axum::Router;
use rusqlite::Connection;
use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_model::Cookie;

/// It has no accounts, and a visit changes nothing.
pub struct Maps;

impl BuiltinSite for Maps {
    fn name(&self) -> &'static str {
        "maps"
    }

    fn host(&self) -> &'static str {
        HOST
    }

    fn revision(&self) -> u32 {
        1
    }

    fn generate(&self, connection: &Connection, seed: u64) -> Result<(), SiteError> {
        Ok(generate::generate(connection, seed)?)
    }

    fn router(&self) -> Router {
        pages::router()
    }

    fn log_in(&self, _: &Connection, account: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        account.map_or(Ok(vec![]), |name| Err(SiteError::UnknownAccount(name.into())))
    }
}

const HOST: &str = "maps.test";
