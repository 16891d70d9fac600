//! Counterhouse, the back office of the built-in shop. `generate` adds to the shop's data, `grid`
//! lists any kind of record, `pages` serves the site, and the other modules make its changes.

mod fulfilment;
mod generate;
mod grid;
mod inventory;
mod moderation;
mod pages;
mod sql;

use axum::Router;
use rusqlite::Connection;
use tiltyard_kit::{BuiltinSite, SiteError, log_in_as};
use tiltyard_model::Cookie;

/// An account is named by its user name.
pub struct Admin;

impl BuiltinSite for Admin {
    fn name(&self) -> &'static str {
        "admin"
    }

    fn host(&self) -> &'static str {
        HOST
    }

    fn revision(&self) -> u32 {
        1
    }

    fn builds_on(&self) -> &'static [&'static str] {
        &["shop", "maps"]
    }

    fn effects(&self) -> &'static str {
        include_str!("../data/effects.toml")
    }

    fn generate(&self, connection: &Connection, seed: u64) -> Result<(), SiteError> {
        Ok(generate::generate(connection, seed)?)
    }

    fn router(&self) -> Router {
        pages::router()
    }

    fn log_in(
        &self,
        connection: &Connection,
        account: Option<&str>,
    ) -> Result<Vec<Cookie>, SiteError> {
        let sql = "SELECT id FROM admin_users WHERE login = lower(?1)";
        log_in_as(connection, HOST, sql, account.unwrap_or(USUAL_LOGIN))
    }
}

const HOST: &str = "admin.test";
const USUAL_LOGIN: &str = "nora";
