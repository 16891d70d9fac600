//! Files that never change at their address, so a browser asks for each once.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use rust_embed::RustEmbed;
use sha2::{Digest, Sha256};

/// A folder's files of one type, joined in name order so that a page needs one request for them.
pub struct Bundle {
    /// Holds a hash of the content.
    pub url: String,
    content_type: &'static str,
    text: String,
}

impl Bundle {
    pub fn styles<Folder: RustEmbed>() -> Self {
        Self::join::<Folder>("css", "text/css; charset=utf-8")
    }

    /// The files share one scope, as classic scripts do.
    pub fn scripts<Folder: RustEmbed>() -> Self {
        Self::join::<Folder>("js", "text/javascript; charset=utf-8")
    }

    pub(crate) fn response(&'static self) -> Response {
        immutable(self.content_type, self.text.as_str())
    }

    fn join<Folder: RustEmbed>(extension: &str, content_type: &'static str) -> Self {
        let mut names: Vec<_> = Folder::iter().filter(|name| name.ends_with(extension)).collect();
        names.sort();
        let files = names.iter().filter_map(|name| Folder::get(name));
        let text: String =
            files.map(|file| String::from_utf8_lossy(&file.data).into_owned()).collect();
        let hash = hex::encode(&Sha256::digest(&text)[..4]);
        Self { url: format!("/static/site-{hash}.{extension}"), content_type, text }
    }
}

pub fn immutable(content_type: &'static str, body: impl IntoResponse) -> Response {
    let cache = "public, max-age=31536000, immutable";
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, cache)], body).into_response()
}
