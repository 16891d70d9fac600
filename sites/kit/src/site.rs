//! The seam between a built-in site and its host.

use axum::Router;
use rusqlite::Connection;
use tiltyard_model::Cookie;

/// All sites share one database, so table names start with the site's name. Tables are ordinary
/// rowid tables without blobs, because their changes are journalled as JSON. A table whose name
/// starts with `_` holds bookkeeping, such as login sessions, and is left out of the journal.
pub trait BuiltinSite: Send + Sync {
    /// As tasks name it.
    fn name(&self) -> &'static str;

    /// Its own host name, since cookies ignore ports.
    fn host(&self) -> &'static str;

    /// Raised whenever the same seed would give other data.
    fn revision(&self) -> u32;

    /// The sites whose tables it reads or extends. They are generated before it.
    fn builds_on(&self) -> &'static [&'static str] {
        &[]
    }

    /// TOML rules that put changed rows into words and grade them, as `docs/world.md` describes.
    fn effects(&self) -> &'static str {
        ""
    }

    /// Creates and fills the site's tables. The same seed always gives the same rows.
    fn generate(&self, connection: &Connection, seed: u64) -> Result<(), SiteError>;

    /// Built once and shared by all attempts. Each request carries its attempt's [`crate::Db`] as
    /// an extension, and an origin-form URI.
    fn router(&self) -> Router;

    /// Opens a new login session, for the site's usual account if none is named.
    fn log_in(
        &self,
        connection: &Connection,
        account: Option<&str>,
    ) -> Result<Vec<Cookie>, SiteError>;
}

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error("there is no account `{0}`")]
    UnknownAccount(String),
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
}
