//! Generated data, of which each visitor gets a copy.

use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::http::Method;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use rusqlite::Connection;
use rusqlite::backup::Backup;
use rusqlite::types::FromSql;
use tiltyard_kit::{BuiltinSite, Db, Sql};

use crate::hash::table_hashes;
use crate::{Visitor, combined_hash};

pub struct World {
    site: &'static dyn BuiltinSite,
    router: Router,
    db: Db,
}

impl World {
    /// Generates `sites` in order. The last is the one that is visited.
    pub fn generate(sites: &[&'static dyn BuiltinSite], seed: u64) -> Self {
        let connection = empty_database();
        for site in sites {
            site.generate(&connection, seed).unwrap();
        }
        let site = *sites.last().expect("a world needs a site");
        Self { site, router: telling_routes(site.router()), db: Db::new(connection) }
    }

    pub fn guest(&self) -> Visitor {
        Visitor::new(self.site.host(), self.router.clone(), copy_of(&self.db))
    }

    /// As the site's usual account.
    pub fn signed_in(&self) -> Visitor {
        self.log_in(None)
    }

    pub fn signed_in_as(&self, account: &str) -> Visitor {
        self.log_in(Some(account))
    }

    /// The first column of the first row.
    #[track_caller]
    pub fn value<T: FromSql>(&self, sql: &str) -> T {
        self.db.lock().value(sql, []).unwrap()
    }

    /// Of the rows of the tables whose names start with `prefix`.
    pub fn hash(&self, prefix: &str) -> String {
        combined_hash(self.table_hashes(prefix))
    }

    /// Each such table's name and hash.
    pub fn table_hashes(&self, prefix: &str) -> Vec<(String, String)> {
        table_hashes(&self.db.lock(), prefix)
    }

    fn log_in(&self, account: Option<&str>) -> Visitor {
        let visitor = self.guest();
        for cookie in self.site.log_in(&visitor.db.lock(), account).unwrap() {
            visitor.set_cookie(&cookie.name, &cookie.value);
        }
        visitor
    }
}

pub(crate) fn copy_of(db: &Db) -> Db {
    let mut copy = empty_database();
    Backup::new(&db.lock(), &mut copy).unwrap().step(-1).unwrap();
    Db::new(copy)
}

fn empty_database() -> Connection {
    let connection = Connection::open_in_memory().unwrap();
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON").unwrap();
    connection
}

/// Answers `OPTIONS` with the route that matched, and runs no handler. Axum adds `Allow`.
fn telling_routes(router: Router) -> Router {
    router.layer(from_fn(async |request: Request, next: Next| {
        if request.method() != Method::OPTIONS {
            return next.run(request).await;
        }
        let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
        route.unwrap_or_default().to_owned().into_response()
    }))
}
