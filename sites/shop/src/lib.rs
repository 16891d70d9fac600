//! Wrenfield, the built-in shop. `generate` makes its data, `pages` serves it, and the other modules
//! hold what the two share. The public ones also serve the back office.

pub mod address;
mod cart;
pub mod catalog;
mod generate;
pub mod order;
mod pages;
pub mod picture;
pub mod pricing;
mod search;
pub mod stock;
pub mod theme;

use axum::Router;
use rusqlite::{Connection, OptionalExtension};
use tiltyard_kit::{BuiltinSite, SiteError, Sql, open_session};
use tiltyard_model::Cookie;

pub use generate::colors;

/// An account is named by its email address.
pub struct Shop;

impl BuiltinSite for Shop {
    fn name(&self) -> &'static str {
        "shop"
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
        let id = match account {
            None => USUAL_CUSTOMER_ID,
            Some(email) => connection
                .value("SELECT id FROM shop_customers WHERE email = lower(?)", [email])
                .optional()?
                .ok_or_else(|| SiteError::UnknownAccount(email.into()))?,
        };
        Ok(vec![open_session(connection, HOST, id)?])
    }
}

const HOST: &str = "shop.test";
pub const USUAL_CUSTOMER_ID: i64 = 1;
