//! A built-in site that is just big enough to have state.

use std::sync::Arc;

use axum::{
    Extension, Router,
    routing::{get, post},
};
use rusqlite::Connection;
use tiltyard_kit::{BuiltinSite, Db, SiteError};
use tiltyard_model::Cookie;

/// It runs this SQL after making its own tables.
pub struct Notes(pub &'static str);

pub fn notes(extra: &'static str) -> Vec<Arc<dyn BuiltinSite>> {
    vec![Arc::new(Notes(extra))]
}

impl BuiltinSite for Notes {
    fn name(&self) -> &'static str {
        "notes"
    }

    fn host(&self) -> &'static str {
        "notes.test"
    }

    fn revision(&self) -> u32 {
        3
    }

    fn generate(&self, connection: &Connection, seed: u64) -> Result<(), SiteError> {
        Ok(connection.execute_batch(&format!(
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT UNIQUE, \"order\" REAL);
             CREATE TABLE notes_tags (note REFERENCES notes ON DELETE CASCADE, tag);
             CREATE TABLE _sessions (id INTEGER PRIMARY KEY);
             INSERT INTO notes VALUES (1, 'seed {seed}', 1.5), (2, 'two', NULL);
             INSERT INTO notes_tags VALUES (2, 'even'); {}",
            self.0
        ))?)
    }

    fn router(&self) -> Router {
        let run = |sql: &'static str| {
            move |Extension(db): Extension<Db>| async move { db.lock().execute_batch(sql).unwrap() }
        };
        let list = |Extension(db): Extension<Db>| async move {
            let sql = "SELECT group_concat(text, '|') FROM notes NOT INDEXED";
            db.lock().query_row(sql, [], |row| row.get::<_, String>(0)).unwrap()
        };
        Router::new()
            .route("/", get(list))
            .route("/add", post(run("INSERT INTO notes (text) VALUES ('added')")))
            .route("/clear", get(run("DELETE FROM notes_tags")))
            .route("/visit", get(run("INSERT INTO _sessions DEFAULT VALUES")))
    }

    fn log_in(&self, db: &Connection, account: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        if let Some(account) = account {
            return Err(SiteError::UnknownAccount(account.to_owned()));
        }
        db.execute("INSERT INTO _sessions DEFAULT VALUES", [])?;
        Ok(vec![Cookie {
            name: "session".into(),
            value: db.last_insert_rowid().to_string(),
            domain: self.host().into(),
            path: "/".into(),
            http_only: true,
            secure: false,
        }])
    }
}
