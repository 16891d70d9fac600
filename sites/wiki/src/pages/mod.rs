//! The encyclopedia's addresses. All of them only read.

mod article;
mod browse;
mod home;
mod layout;
mod picture;
mod search;

use axum::Router;
use tiltyard_kit::{Routes, immutable};

use crate::HOST;

pub fn router() -> Router {
    Routes::new(HOST, layout::error_page)
        .bundle(&layout::STYLES)
        .bundle(&layout::SCRIPTS)
        .get("/favicon.ico", |_| Ok(immutable(picture::SVG, include_str!("../../assets/logo.svg"))))
        .get("/", home::main_page)
        .get("/day", home::day)
        .get("/wiki/{title}", article::article)
        .get("/preview/{title}", article::preview)
        .get("/picture/{title}", picture::picture)
        .get("/random", article::random)
        .get("/links/{title}", browse::links_here)
        .get("/categories", browse::categories)
        .get("/category/{name}", browse::category)
        .get("/index", browse::index)
        .get("/go", search::go)
        .get("/search", search::search)
        .get("/suggestions", search::suggest)
        .finish()
}
