//! Login sessions, the message that waits for the next page, and password hashes.

use std::cell::RefCell;

use cookie::SameSite;
use rusqlite::{Connection, Result, params};
use sha2::{Digest, Sha256};
use tiltyard_model::Cookie;

use crate::{Sql, record};

/// One browser's standing with one site. A guest has no row until a message must be kept.
pub struct Session<'a> {
    db: &'a Connection,
    host: &'static str,
    stored: RefCell<Option<Stored>>,
}

/// A message shown once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Flash {
    pub text: String,
    pub is_problem: bool,
}

/// The cookie of a new session of `account_id`, for [`crate::BuiltinSite::log_in`].
pub fn open_session(db: &Connection, host: &'static str, account_id: i64) -> Result<Cookie> {
    Ok(Cookie {
        name: COOKIE.into(),
        value: Stored::create(db, host, Some(account_id))?.token,
        domain: host.into(),
        path: "/".into(),
        http_only: true,
        secure: false,
    })
}

/// Keeps typed passwords out of the database and its journal. The accounts are invented and a world
/// makes hundreds of them, so the hash is salted but not slow.
pub fn hash_password(account_id: i64, password: &str) -> String {
    hex::encode(Sha256::digest(format!("{account_id}:{password}")))
}

impl Flash {
    pub fn done(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_problem: false }
    }

    pub fn problem(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_problem: true }
    }
}

impl<'a> Session<'a> {
    pub fn account_id(&self) -> Option<i64> {
        self.stored.borrow().as_ref()?.account_id
    }

    pub fn sign_in(&self, account_id: i64) -> Result<()> {
        self.sign_out()?;
        self.stored.replace(Some(Stored::create(self.db, self.host, Some(account_id))?));
        Ok(())
    }

    pub fn sign_out(&self) -> Result<()> {
        if let Some(stored) = self.stored.take() {
            self.db.run("DELETE FROM _sessions WHERE token = ?", [stored.token])?;
        }
        Ok(())
    }

    pub fn set_flash(&self, flash: Flash) -> Result<()> {
        if self.token().is_none() {
            self.stored.replace(Some(Stored::create(self.db, self.host, None)?));
        }
        let sql = "UPDATE _sessions SET flash = ?, flash_is_problem = ? WHERE token = ?";
        self.db.run(sql, params![flash.text, flash.is_problem, self.token()]).map(drop)
    }

    pub fn take_flash(&self) -> Result<Option<Flash>> {
        let mut stored = self.stored.borrow_mut();
        let Some(stored) = stored.as_mut() else { return Ok(None) };
        let Some(text) = stored.flash.take() else { return Ok(None) };
        self.db.run("UPDATE _sessions SET flash = NULL WHERE token = ?", [&stored.token])?;
        Ok(Some(Flash { text, is_problem: stored.flash_is_problem }))
    }

    pub(crate) fn resume(db: &'a Connection, host: &'static str, cookies: &str) -> Result<Self> {
        let mut stored = None;
        for cookie in cookie::Cookie::split_parse(cookies).flatten() {
            if cookie.name() == COOKIE && stored.is_none() {
                stored =
                    db.first("_sessions WHERE token = ? AND host = ?", [cookie.value(), host])?;
            }
        }
        Ok(Self { db, host, stored: RefCell::new(stored) })
    }

    pub(crate) fn token(&self) -> Option<String> {
        self.stored.borrow().as_ref().map(|stored| stored.token.clone())
    }

    pub(crate) fn set_cookie_header(&self) -> Option<String> {
        let cookie = cookie::Cookie::build((COOKIE, self.token()?));
        Some(cookie.path("/").http_only(true).same_site(SameSite::Lax).to_string())
    }
}

const COOKIE: &str = "session";

record! {
    struct Stored {
        token: String,
        account_id: Option<i64>,
        flash: Option<String>,
        flash_is_problem: bool,
    }
}

impl Stored {
    fn create(db: &Connection, host: &str, account_id: Option<i64>) -> Result<Self> {
        let token = hex::encode(rand::random::<[u8; 16]>());
        let sql = "INSERT INTO _sessions (token, host, account_id) VALUES (?, ?, ?)";
        db.run(sql, params![token, host, account_id])?;
        Ok(Self { token, account_id, flash: None, flash_is_problem: false })
    }
}
