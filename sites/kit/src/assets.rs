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
        Self::new(STYLES, joined::<Folder>(STYLES))
    }

    /// The files share one scope, as classic scripts do.
    pub fn scripts<Folder: RustEmbed>() -> Self {
        Self::new(SCRIPTS, joined::<Folder>(SCRIPTS))
    }

    /// The shared widgets' styles, then the folder's, which can override them.
    pub fn styles_with_widgets<Folder: RustEmbed>() -> Self {
        Self::new(STYLES, joined::<Widgets>(STYLES) + &joined::<Folder>(STYLES))
    }

    /// The shared widgets' scripts, then the folder's. `docs/kit.md` describes their markup.
    pub fn scripts_with_widgets<Folder: RustEmbed>() -> Self {
        Self::new(SCRIPTS, joined::<Widgets>(SCRIPTS) + &joined::<Folder>(SCRIPTS))
    }

    pub(crate) fn response(&'static self) -> Response {
        immutable(self.content_type, self.text.as_str())
    }

    fn new(Format { extension, content_type }: Format, text: String) -> Self {
        let hash = hex::encode(&Sha256::digest(&text)[..4]);
        Self { url: format!("/static/site-{hash}.{extension}"), content_type, text }
    }
}

pub fn immutable(content_type: &'static str, body: impl IntoResponse) -> Response {
    let cache = "public, max-age=31536000, immutable";
    ([(CONTENT_TYPE, content_type), (CACHE_CONTROL, cache)], body).into_response()
}

#[derive(RustEmbed)]
#[folder = "assets"]
struct Widgets;

struct Format {
    extension: &'static str,
    content_type: &'static str,
}

const STYLES: Format = Format { extension: "css", content_type: "text/css; charset=utf-8" };
const SCRIPTS: Format = Format { extension: "js", content_type: "text/javascript; charset=utf-8" };

fn joined<Folder: RustEmbed>(format: Format) -> String {
    let mut names: Vec<_> =
        Folder::iter().filter(|name| name.ends_with(format.extension)).collect();
    names.sort();
    let files = names.iter().filter_map(|name| Folder::get(name));
    files.map(|file| String::from_utf8_lossy(&file.data).into_owned()).collect()
}
