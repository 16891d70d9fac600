//! Serves pictures, and tells the address of one from any other.

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use base64::prelude::{BASE64_STANDARD, Engine};
use rusqlite::{Connection, OptionalExtension, Result};
use tiltyard_kit::{PageError, Reply, Sql, Visit, immutable};
use url::Url;

use crate::{HOST, picture};

pub const SVG: &str = "image/svg+xml";

pub fn drawing(visit: &Visit) -> Reply {
    Ok(immutable(SVG, picture::draw(visit.part("file")).ok_or(PageError::NotFound)?))
}

pub fn upload(visit: &Visit) -> Reply {
    let data_url = stored(visit.db, visit.part("id"))?.ok_or(PageError::NotFound)?;
    let parts = data_url.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let (content_type, encoded) = parts.ok_or(PageError::NotFound)?;
    let bytes = BASE64_STANDARD.decode(encoded).map_err(|_| PageError::NotFound)?;
    Ok(([(CONTENT_TYPE, content_type)], bytes).into_response())
}

/// An http or https address. A bare path is taken to be on this site.
pub fn web_address(typed: &str) -> Option<Url> {
    let whole = if typed.starts_with('/') { &format!("http://{HOST}{typed}") } else { typed };
    let url = Url::parse(whole).ok().filter(|_| !typed.contains(char::is_whitespace))?;
    (matches!(url.scheme(), "http" | "https") && url.username().is_empty()).then_some(url)
}

/// What to show the picture at `url` with, if it is one. Those of this site must exist; others are
/// judged by name, since the site fetches nothing.
pub fn image_source(db: &Connection, url: &Url) -> Result<Option<String>> {
    let path = url.path();
    if url.host_str() != Some(HOST) {
        let endings = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"];
        let is_image = endings.iter().any(|ending| path.to_lowercase().ends_with(ending));
        return Ok(is_image.then(|| url.to_string()));
    }
    let exists = match path.strip_prefix("/uploads/") {
        Some(id) => stored(db, id)?.is_some(),
        None => path.strip_prefix("/media/").and_then(picture::draw).is_some(),
    };
    Ok(exists.then(|| path.to_owned()))
}

fn stored(db: &Connection, id: &str) -> Result<Option<String>> {
    db.value("SELECT data_url FROM forum_uploads WHERE id = ?", [id]).optional()
}
