//! The frame around every page, and the ways a handler answers.

use std::sync::LazyLock;

use askama::{DynTemplate, Template};
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use tiltyard_kit::{
    Bundle, Flash, Form, Moment, PageError, Reply, Sql, Visit, ask_to_sign_in, record, redirect,
};

pub static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles_with_widgets::<Assets>);
pub static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts_with_widgets::<Assets>);

record! {
    /// A user or a forum.
    pub struct Named {
        pub name: String,
    }
}

pub fn page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    let viewer_id = [visit.session.account_id()];
    let subscribed = "forum_subscriptions JOIN forum_forums f ON f.id = forum_id
        WHERE user_id = ? ORDER BY name";
    fragment(&Layout {
        title,
        body: &body.dyn_render()?,
        viewer: visit.db.first("forum_users WHERE id = ?", viewer_id)?,
        subscriptions: visit.db.all(subscribed, viewer_id)?,
        flash: visit.session.take_flash()?,
    })
}

/// Part of a page, for a script to put in place.
pub fn fragment(body: &dyn DynTemplate) -> Reply {
    Ok(Html(body.dyn_render()?).into_response())
}

/// The changed part for the script that asked, or else the page that the form was on.
pub fn refreshed(visit: &Visit, part: &dyn DynTemplate) -> Reply {
    if visit.in_background() {
        return fragment(part);
    }
    redirect(visit.request.referrer.as_deref().unwrap_or("/"))
}

/// Sends any other spelling of a list's address to `path` with `query` and the page number.
pub fn respelled(visit: &Visit, path: &str, query: &Form) -> Option<Reply> {
    let request = visit.request;
    let url = match request.query.number("page") {
        Some(page @ 2..) => query.clone().and("page", &page.to_string()).url(path),
        _ => query.url(path),
    };
    (url != request.query.url(&request.path)).then(|| redirect(&url))
}

/// The route's `{id}`. It is small enough to be part of a pair's id.
pub fn id_in_path(visit: &Visit) -> Result<i64, PageError> {
    visit.part("id").parse::<u32>().map(i64::from).map_err(|_| PageError::NotFound)
}

pub fn help(visit: &Visit) -> Reply {
    page(visit, "How Palaver works", &Help)
}

pub fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let (title, advice) = match error {
        PageError::SignInFirst => return ask_to_sign_in(visit, "/login"),
        PageError::NotFound => {
            ("Nothing here", "There is no such page. It may have been deleted, or never existed.")
        }
        PageError::Unreadable => {
            ("That was too much for us", "Go back, shorten it or pick a smaller file, and resend.")
        }
        _ => ("Something went wrong", "Nothing was changed. Go back and try again."),
    };
    Ok((error.status(), page(visit, title, &ErrorPage { title, advice })?).into_response())
}

#[derive(RustEmbed)]
#[folder = "assets"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    body: &'a str,
    viewer: Option<Named>,
    subscriptions: Vec<Named>,
    flash: Option<Flash>,
}

#[derive(Template)]
#[template(path = "help.html")]
struct Help;

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    title: &'a str,
    advice: &'a str,
}
