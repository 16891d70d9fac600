//! The frame around every page, and what pages share.

use std::sync::LazyLock;

use askama::filters::HtmlSafe;
use askama::{DynTemplate, Template};
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use tiltyard_kit::{Bundle, PageError, Reply, Sql, Visit, record};

use crate::markup::address_part;

pub static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles_with_widgets::<Assets>);
pub static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts_with_widgets::<Assets>);

/// The values of `wiki_articles.kind`, with their names in a filter.
const KINDS: [(&str, &str); 12] = [
    ("Person", "People"),
    ("Place", "Places"),
    ("Film", "Films"),
    ("Book", "Books"),
    ("Company", "Companies"),
    ("Sport", "Teams and leagues"),
    ("Event", "Events"),
    ("Award", "Awards"),
    ("Topic", "Topics"),
    ("Year", "Years"),
    ("List", "Lists"),
    ("Disambiguation", "Disambiguation pages"),
];

record! {
    /// An article in a list. Select it from [`Entry::TABLES`].
    pub struct Entry { pub title: String, pub description: String }
}

impl Entry {
    pub const TABLES: &str = "wiki_articles JOIN wiki_texts USING (id)";

    pub fn url(&self) -> String {
        article_url(&self.title)
    }
}

/// Narrows a list to one kind of article. Renders as its select.
#[derive(Template)]
#[template(path = "parts/kinds.html")]
pub struct KindFilter {
    pub chosen: Option<&'static str>,
}

impl HtmlSafe for KindFilter {}

impl KindFilter {
    pub fn new(visit: &Visit) -> Self {
        let asked = visit.request.query.get("kind");
        Self { chosen: KINDS.iter().map(|(kind, _)| *kind).find(|kind| *kind == asked) }
    }

    fn is_chosen(&self, kind: &str) -> bool {
        self.chosen == Some(kind)
    }
}

pub fn article_url(title: &str) -> String {
    format!("/wiki/{}", address_part(title))
}

pub fn category_url(name: &str) -> String {
    format!("/category/{}", address_part(name))
}

/// The title or name that a part of the address spells.
pub fn spelled(visit: &Visit, part: &str) -> String {
    visit.part(part).replace('_', " ")
}

pub fn page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    let region: String = visit.db.value("SELECT name FROM wiki_region", [])?;
    let layout = Layout { title, region: &region, body: &body.dyn_render()? };
    Ok(Html(layout.render()?).into_response())
}

pub fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let title = match error {
        PageError::NotFound => "No such page",
        _ => "The page could not be shown",
    };
    let body = ErrorPage { title, wanted: spelled(visit, "title") };
    Ok((error.status(), page(visit, title, &body)?).into_response())
}

#[derive(RustEmbed)]
#[folder = "assets"]
#[exclude = "*.json"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    region: &'a str,
    body: &'a str,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    title: &'static str,
    wanted: String,
}
