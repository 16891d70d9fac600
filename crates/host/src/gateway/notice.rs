//! The pages that the gateway itself serves.

use axum::{
    body::Body,
    response::{Html, IntoResponse},
};
use hyper::{Response, StatusCode, header};

pub(super) fn refused(url: &str, sites: impl Iterator<Item = String>) -> Response<Body> {
    let sites = sites.collect::<Vec<_>>().join(", ");
    let reason = format!("This task can reach only its own sites: {sites}. Go back to continue.");
    page(StatusCode::FORBIDDEN, "This address is outside the task", url, &reason)
}

pub(super) fn failed(url: &str, cause: &str) -> Response<Body> {
    page(StatusCode::BAD_GATEWAY, "The site did not answer", url, cause)
}

fn page(status: StatusCode, title: &str, url: &str, reason: &str) -> Response<Body> {
    let (url, reason) = (htmlize::escape_text(url), htmlize::escape_text(reason));
    let html = format!(include_str!("notice.html"), title = title, url = url, reason = reason);
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'"),
    ];
    (status, headers, Html(html)).into_response()
}
