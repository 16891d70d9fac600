//! The site that the cases visit: the files in `pages/`, and a few routes that misbehave on request.

use std::{collections::HashMap, future::pending, time::Duration};

use axum::{
    Router,
    extract::{Query, RawQuery},
    http::{HeaderMap, StatusCode, Uri, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::{any, get},
};
use rust_embed::Embed;

pub const HOME: &str = "http://one.test";
/// The same pages under another origin, which is also one of the task's.
pub const NEIGHBOUR: &str = "http://two.test";

#[derive(Embed)]
#[folder = "pages"]
struct Pages;

type Parameters = Query<HashMap<String, String>>;

pub fn router() -> Router {
    let attachment = [(header::CONTENT_DISPOSITION, "attachment; filename=report.csv")];
    Router::new()
        .route("/echo", any(echo))
        .route("/slow", any(slow))
        .route("/never", get(pending::<()>))
        .route("/empty", get(StatusCode::NO_CONTENT))
        .route("/download", get((attachment, "a,b\n")))
        .route("/loop", get(Redirect::to("/loop")))
        .route("/redirect", get(async |Query(given): Parameters| Redirect::to(&given["to"])))
        .fallback(page)
}

pub fn file(name: &str) -> Option<String> {
    String::from_utf8(Pages::get(name)?.data.into_owned()).ok()
}

/// A page that says what was sent.
async fn echo(RawQuery(query): RawQuery, headers: HeaderMap, body: String) -> Html<String> {
    let cookies = headers.get(header::COOKIE).and_then(|value| value.to_str().ok());
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let (sent, cookies) =
        (escape(&(query.unwrap_or_default() + &body)), escape(cookies.unwrap_or("")));
    Html(format!("<!doctype html><title>Echo</title><p>Sent {sent}.<p>Cookies {cookies}."))
}

/// Answers with `say` after `ms`.
async fn slow(Query(given): Parameters) -> Response {
    tokio::time::sleep(Duration::from_millis(given["ms"].parse().unwrap_or_default())).await;
    let kind = given.get("type").map_or("text/html", String::as_str).to_owned();
    ([(header::CONTENT_TYPE, kind)], given["say"].clone()).into_response()
}

async fn page(uri: Uri) -> Response {
    let name = uri.path().trim_start_matches('/');
    let Some(text) = file(name) else { return StatusCode::NOT_FOUND.into_response() };
    let kind = if name.ends_with(".js") { "text/javascript" } else { "text/html; charset=utf-8" };
    let policy = [(header::CONTENT_SECURITY_POLICY, "default-src 'none'")];
    ((name == "strict.html").then_some(policy), [(header::CONTENT_TYPE, kind)], text)
        .into_response()
}
