//! Serves the app's pages, which are embedded in the binary.

use std::{borrow::Cow, path::Path};

use axum::{
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

use crate::error::Failure;

#[derive(rust_embed::Embed)]
#[folder = "../../ui"]
#[exclude = "*.json"]
#[exclude = "*.ts"]
struct Pages;

/// The two `ipc` sources are how Tauri's window commands travel.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; \
    connect-src 'self' ipc: http://ipc.localhost; base-uri 'none'; frame-ancestors 'none'";

pub(crate) fn find(uri: &Uri) -> Option<Response> {
    let name = Some(uri.path().trim_start_matches('/'))
        .filter(|name| !name.is_empty())
        .unwrap_or("index.html");
    let bytes = read(name)?;
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [
        (header::CONTENT_TYPE, kind.as_ref()),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Some((headers, bytes).into_response())
}

pub(crate) async fn not_found(uri: Uri) -> Failure {
    let message = format!("there is no route {}; see /openapi.json", uri.path());
    Failure::new(StatusCode::NOT_FOUND, "not_found", message)
}

/// `TILTYARD_UI_DIR` serves the pages from a folder, so that working on them needs no rebuild.
fn read(name: &str) -> Option<Cow<'static, [u8]>> {
    match std::env::var_os("TILTYARD_UI_DIR") {
        Some(_) if name.contains("..") => None,
        Some(folder) => std::fs::read(Path::new(&folder).join(name)).ok().map(Cow::Owned),
        None => Pages::get(name).map(|file| file.data),
    }
}
