//! Palaver, the built-in forum. `generate` makes its data, `pages` serves it, and the other modules
//! hold what the two share.

mod generate;
mod pages;
mod picture;
mod ranking;

use axum::Router;
use rusqlite::Connection;
use tiltyard_kit::{BuiltinSite, SiteError, log_in_as};
use tiltyard_model::Cookie;

/// An account is named by its username.
pub struct Forum;

impl BuiltinSite for Forum {
    fn name(&self) -> &'static str {
        "forum"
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
        let sql = "SELECT id FROM forum_users WHERE name = ?1";
        log_in_as(connection, HOST, sql, account.unwrap_or(USUAL_USERNAME))
    }
}

const HOST: &str = "forum.test";
const USUAL_USERNAME: &str = "nora_ellison";

/// The id of a user's vote, subscription or bookmark. Taking one back and making it again gives
/// the same row, and so counts as no change.
fn pair_id(user_id: i64, target_id: i64) -> i64 {
    (user_id << 32) + target_id
}
