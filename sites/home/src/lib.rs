//! The home page, with its calculator, scratchpad and list of accounts. Its paths are those of
//! WebArena's home page, so it serves official tasks too. All its tables are bookkeeping: nothing
//! done here changes the world.

mod arithmetic;
mod link;
mod pages;

use std::sync::{Arc, OnceLock};

use axum::Router;
use axum::extract::Request;
use axum::middleware::map_request;
use rusqlite::Connection;
use tiltyard_kit::{BuiltinSite, Db, SiteError, build_tables};
use tiltyard_model::Cookie;

pub use self::link::Link;

pub const HOST: &str = "home.test";

/// As a site of a world, it links to the built-in sites that were generated before it.
pub struct Home;

/// For one attempt, with or without a world, on any host. It links to `links`, and keeps the notes
/// and sums in a database of its own, which is made at the first request.
pub fn router(links: impl IntoIterator<Item = impl Into<Link>>) -> Router {
    let links: Vec<Link> = links.into_iter().map(Into::into).collect();
    let state = Arc::new((links, OnceLock::new()));
    pages::router().layer(map_request(move |mut request: Request| {
        let (links, db) = &*state;
        // Without a database, the kit answers that the site has failed.
        if let Ok(db) = db.get_or_init(|| own_database(links)) {
            request.extensions_mut().insert(db.clone());
        }
        async { request }
    }))
}

impl BuiltinSite for Home {
    fn name(&self) -> &'static str {
        "home"
    }

    fn host(&self) -> &'static str {
        HOST
    }

    fn revision(&self) -> u32 {
        1
    }

    fn generate(&self, connection: &Connection, _seed: u64) -> Result<(), SiteError> {
        Ok(create_tables(connection, &Link::to_sites_in(connection)?)?)
    }

    fn router(&self) -> Router {
        pages::router()
    }

    fn log_in(&self, _: &Connection, account: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        account.map_or(Ok(vec![]), |name| Err(SiteError::UnknownAccount(name.into())))
    }
}

fn own_database(links: &[Link]) -> rusqlite::Result<Db> {
    let connection = Connection::open_in_memory()?;
    create_tables(&connection, links)?;
    Ok(Db::new(connection))
}

fn create_tables(connection: &Connection, links: &[Link]) -> rusqlite::Result<()> {
    build_tables(connection, || {
        connection.execute_batch(include_str!("schema.sql"))?;
        links.iter().try_for_each(|link| link.save(connection))
    })
}
