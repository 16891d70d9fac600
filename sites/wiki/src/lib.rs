//! Commonplace, the built-in encyclopedia of the map's region. `generate` invents the facts and
//! writes the articles, `markup` turns an article into HTML, and `pages` serves it.

mod generate;
mod markup;
mod pages;

use axum::Router;
use rusqlite::Connection;
use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_model::Cookie;

/// It can only be read, and has no accounts.
pub struct Wiki;

impl BuiltinSite for Wiki {
    fn name(&self) -> &'static str {
        "wiki"
    }

    fn host(&self) -> &'static str {
        HOST
    }

    fn revision(&self) -> u32 {
        1
    }

    fn builds_on(&self) -> &'static [&'static str] {
        &["maps"]
    }

    fn generate(&self, connection: &Connection, seed: u64) -> Result<(), SiteError> {
        Ok(generate::generate(connection, seed)?)
    }

    fn router(&self) -> Router {
        pages::router()
    }

    fn log_in(&self, _: &Connection, account: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        account.map_or(Ok(Vec::new()), |name| Err(SiteError::UnknownAccount(name.into())))
    }
}

const HOST: &str = "wiki.test";
