//! The back office's addresses. All but the sign-in page are for staff, and a GET changes nothing.

mod content;
mod coupons;
mod customers;
mod dashboard;
mod documents;
mod fields;
mod layout;
mod lookup;
mod order;
mod orders;
mod product;
mod products;
mod report;
mod reports;
mod reviews;
mod rules;
mod themes;
mod variants;

pub use fields::labelled;
pub use layout::page;

use axum::Router;
use tiltyard_kit::{PageError, Record, Routes, Sql, Visit, immutable, sign_out};
use tiltyard_shop::picture;

use crate::HOST;

/// A handler, or a grid's, behind the sign-in page.
macro_rules! staff {
    (grid $grid:path) => {
        staff!(|visit| $grid.serve(visit))
    };
    ($handler:expr) => {
        |visit| visit.account_id().and_then(|_| ($handler as tiltyard_kit::Handler)(visit))
    };
}

pub fn router() -> Router {
    Routes::new(HOST, layout::error_page)
        .bundle(&layout::STYLES)
        .bundle(&layout::SCRIPTS)
        .get("/favicon.ico", |_| Ok(immutable(picture::SVG, include_str!("../../assets/logo.svg"))))
        .get("/media/{kind}/{file}", picture::serve)
        .form("/sign-in", layout::sign_in)
        .post("/sign-out", sign_out)
        .get("/", staff!(dashboard::dashboard))
        .get("/search", staff!(lookup::search))
        .get("/suggest/records", staff!(lookup::records))
        .get("/suggest/brands", staff!(lookup::brands))
        .get("/suggest/products", staff!(lookup::products))
        .form("/search-terms", staff!(grid lookup::SEARCH_TERMS))
        .form("/orders", staff!(grid orders::ORDERS))
        .form("/orders/{id}", staff!(order::detail))
        .form("/orders/{id}/address", staff!(order::address))
        .form("/invoices", staff!(grid documents::INVOICES))
        .get("/invoices/{id}", staff!(documents::invoice))
        .form("/shipments", staff!(grid documents::SHIPMENTS))
        .get("/refunds", staff!(grid documents::REFUNDS))
        .form("/products", staff!(grid products::PRODUCTS))
        .form("/products/new", staff!(product::add))
        .form("/products/{id}", staff!(product::edit))
        .form("/products/{id}/variants", staff!(variants::variants))
        .get("/suppliers", staff!(grid products::SUPPLIERS))
        .form("/customers", staff!(grid customers::CUSTOMERS))
        .form("/customers/{id}", staff!(customers::detail))
        .get("/messages", staff!(grid customers::MESSAGES))
        .form("/reviews", staff!(grid reviews::REVIEWS))
        .form("/reviews/{id}", staff!(reviews::detail))
        .form("/price-rules", staff!(grid rules::RULES))
        .form("/price-rules/{id}", staff!(rules::edit))
        .get("/coupons", staff!(grid coupons::COUPONS))
        .form("/coupons/{id}", staff!(coupons::edit))
        .form("/pages", staff!(grid content::PAGES))
        .form("/pages/{id}", staff!(content::edit))
        .get("/themes", staff!(themes::list))
        .form("/themes/{id}", staff!(themes::preview))
        .get("/reports", staff!(report::list))
        .get("/reports/{name}", staff!(report::report))
        .finish()
}

/// The row of `source` whose id is in the address.
fn in_path<T: Record>(visit: &Visit, source: &str) -> Result<T, PageError> {
    let id = visit.request.parts.number("id");
    visit.db.first(&format!("{source} WHERE id = ?"), [id])?.ok_or(PageError::NotFound)
}

/// The same for an editor, whose address ends in `new` while there is no row yet.
fn being_edited<T: Record>(visit: &Visit, source: &str) -> Result<Option<T>, PageError> {
    (visit.part("id") != "new").then(|| in_path(visit, source)).transpose()
}
