//! Keelson, the built-in code host. `generate` makes its data, `pages` serves it, and the other
//! modules hold what the two share. Version control is modelled in tables; there is no Git.

mod access;
mod account;
mod diff;
mod generate;
mod merge;
mod pages;
mod project;
mod repository;
mod starters;
mod ticket;

use axum::Router;
use rusqlite::Connection;
use serde::de::DeserializeOwned;
use tiltyard_kit::{BuiltinSite, SiteError, log_in_as};
use tiltyard_model::Cookie;

/// An account is named by its username.
pub struct Code;

impl BuiltinSite for Code {
    fn name(&self) -> &'static str {
        "code"
    }

    fn host(&self) -> &'static str {
        HOST
    }

    fn revision(&self) -> u32 {
        1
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
        let sql = "SELECT id FROM code_accounts WHERE kind = 'user' AND handle = ?1";
        log_in_as(connection, HOST, sql, account.unwrap_or(USUAL_HANDLE))
    }
}

const HOST: &str = "code.test";
const USUAL_USER_ID: i64 = 1;
const USUAL_HANDLE: &str = "nellison";

fn parse_data<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the files in data/ are built in, and the tests read them all")
}
