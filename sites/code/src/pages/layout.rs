//! The frame around every page, and error pages.

use std::sync::LazyLock;

use askama::{DynTemplate, Template};
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use tiltyard_kit::{Bundle, Flash, Moment, PageError, Reply, Sql, Visit, ask_to_sign_in, record};

use crate::access::VISIBLE;

pub static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles_with_widgets::<Assets>);
pub static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts_with_widgets::<Assets>);

pub fn page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    page_with_sidebar(visit, title, "", body)
}

/// `sidebar` is HTML.
pub fn page_with_sidebar(
    visit: &Visit,
    title: &str,
    sidebar: &str,
    body: &dyn DynTemplate,
) -> Reply {
    let waiting = |kind: &str, duty: &str| {
        format!(
            "(SELECT count(*) FROM code_assignments CROSS JOIN code_tickets t ON t.id = ticket_id
            CROSS JOIN code_projects p ON p.id = project_id
            WHERE user_id = ?1 AND duty = '{duty}' AND t.kind = '{kind}' AND state = 'open' AND {VISIBLE})"
        )
    };
    let from = format!(
        "(SELECT *, {} AS issues, {} AS requests, {} AS reviews,
            (SELECT count(*) {} AND NOT is_done) AS todos FROM code_accounts WHERE id = ?1)",
        waiting("issue", "assignee"),
        waiting("merge", "assignee"),
        waiting("merge", "reviewer"),
        super::todos::own_todos(),
    );
    fragment(&Layout {
        title,
        sidebar,
        body: &body.dyn_render()?,
        viewer: visit.db.first(&from, [visit.session.account_id()])?,
        flash: visit.session.take_flash()?,
    })
}

/// Part of a page, for a script to put in place.
pub fn fragment(body: &dyn DynTemplate) -> Reply {
    Ok(Html(body.dyn_render()?).into_response())
}

/// The page that a form was sent from.
pub fn came_from<'a>(visit: &'a Visit) -> &'a str {
    visit.request.referrer.as_deref().unwrap_or("/")
}

pub fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let (title, advice) = match error {
        PageError::SignInFirst => return ask_to_sign_in(visit, "/sign-in"),
        PageError::NotFound => (
            "Page not found",
            "Check the address. The page may also be private, or need a higher role.",
        ),
        PageError::Unreadable => (
            "That form could not be read",
            "It may be too large. Go back, shorten it and send it again.",
        ),
        PageError::Database(_) | PageError::Template(_) => {
            ("Something went wrong", "Nothing was changed. Go back and try again.")
        }
    };
    let code = error.status().as_u16();
    Ok((error.status(), page(visit, title, &ErrorPage { code, title, advice })?).into_response())
}

#[derive(RustEmbed)]
#[folder = "assets"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    sidebar: &'a str,
    body: &'a str,
    viewer: Option<Viewer>,
    flash: Option<Flash>,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    code: u16,
    title: &'a str,
    advice: &'a str,
}

record! {
    struct Viewer {
        handle: String,
        name: String,
        status: String,
        is_busy: bool,
        issues: i64,
        requests: i64,
        reviews: i64,
        todos: i64,
    }
}
