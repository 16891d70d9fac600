//! The frame around every page, and what a page puts on the map.

use std::sync::LazyLock;

use askama::{DynTemplate, Template};
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use tiltyard_kit::{Bundle, Form, PageError, Reply, Visit};

use crate::atlas::Region;
use crate::category::{CATEGORIES, Category};
use crate::place::Place;

pub static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles_with_widgets::<Assets>);
pub static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts_with_widgets::<Assets>);

/// The map opens so as to show all of this, or else the whole region.
#[derive(Default)]
pub struct Overlay<'a> {
    /// Each with the number or letter on its marker.
    pub markers: Vec<(String, &'a Place)>,
    /// An encoded line, and the slug of its mode.
    pub route: Option<(String, &'static str)>,
}

pub fn page(visit: &Visit, title: &str, panel: &dyn DynTemplate, overlay: Overlay) -> Reply {
    page_for_search(visit, title, "", panel, overlay)
}

/// With `search` in the search box.
pub fn page_for_search(
    visit: &Visit,
    title: &str,
    search: &str,
    panel: &dyn DynTemplate,
    overlay: Overlay,
) -> Reply {
    let (panel, region) = (panel.dyn_render()?, Region::load(visit.db)?);
    Ok(Html(Layout { title, search, panel, region, overlay }.render()?).into_response())
}

pub fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let (title, advice) = match error {
        PageError::NotFound => {
            ("Off the map", "There is no such page. Search for the place instead.")
        }
        _ => ("Something went wrong", "Go back and try again."),
    };
    let page = page(visit, title, &ErrorPanel { title, advice }, Overlay::default())?;
    Ok((error.status(), page).into_response())
}

pub fn place_in_path(visit: &Visit, part: &str) -> Result<Place, PageError> {
    Place::find(visit.db, visit.part(part))?.ok_or(PageError::NotFound)
}

/// A field of the address, cut to the length that the search box allows.
pub fn typed(visit: &Visit, name: &str) -> String {
    let words: Vec<_> = visit.request.query.get(name).split_whitespace().collect();
    words.join(" ").chars().take(200).collect()
}

pub fn search_url(text: &str) -> String {
    Form::default().and("q", text).url("/search")
}

/// The categories under each heading.
pub fn themes() -> impl Iterator<Item = &'static [Category]> {
    CATEGORIES.chunk_by(|a, b| a.theme == b.theme)
}

#[derive(RustEmbed)]
#[folder = "assets"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    search: &'a str,
    panel: String,
    region: Region,
    overlay: Overlay<'a>,
}

#[derive(Template)]
#[template(path = "menu.html")]
struct Menu;

static MENU: LazyLock<String> = LazyLock::new(|| Menu.to_string());

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPanel<'a> {
    title: &'a str,
    advice: &'a str,
}
