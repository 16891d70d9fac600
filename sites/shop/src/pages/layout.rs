//! The frame around every page, the parts that pages share, and the ways a handler answers.

use std::sync::LazyLock;

use askama::filters::HtmlSafe;
use askama::{DynTemplate, Template};
use axum::Json;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use serde_json::json;
use tiltyard_kit::{Bundle, Flash, Form, Moment, PageError, Reply, Sql, Visit, record, redirect};

use crate::catalog::{Categories, Product};
use crate::theme::Theme;

pub static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles::<Assets>);
pub static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts::<Assets>);

/// A product in a grid.
#[derive(Template)]
#[template(path = "parts/card.html")]
pub struct Card<'a> {
    product: &'a Product,
    is_wished: bool,
}

#[derive(Template)]
#[template(path = "parts/stars.html")]
pub struct Stars {
    tenths: i64,
    label: String,
}

impl HtmlSafe for Card<'_> {}
impl HtmlSafe for Stars {}

pub fn page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    fragment(&Layout {
        title,
        body: &body.dyn_render()?,
        search: visit.request.query.get("q"),
        shopper: shopper(visit)?,
        flash: visit.session.take_flash()?,
        categories: Categories::load(visit.db)?,
        theme: visit.db.first("shop_themes WHERE is_active", [])?,
        pages: visit.db.all("shop_pages ORDER BY id", [])?,
    })
}

/// A page with the account menu beside it.
pub fn account_page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    page(visit, title, &AccountFrame { path: &visit.request.path, body: body.dyn_render()? })
}

/// Part of a page, for a script to put in place.
pub fn fragment(body: &dyn DynTemplate) -> Reply {
    Ok(Html(body.dyn_render()?).into_response())
}

/// Tells how an action went: to the script that sent it, or else on the page that it came from.
pub fn outcome(visit: &Visit, flash: Flash) -> Reply {
    if !visit.request.wants_json {
        return visit.redirect_with(visit.request.referrer.as_deref().unwrap_or("/"), flash);
    }
    let counts = shopper(visit)?
        .map(|it| json!({ "cart": it.cart, "wishes": it.wishes, "compared": it.compared }));
    Ok(Json(json!({ "text": flash.text, "isProblem": flash.is_problem, "counts": counts }))
        .into_response())
}

pub fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let (status, title, advice) = match error {
        PageError::SignInFirst => return ask_to_sign_in(visit),
        PageError::NotFound => (
            StatusCode::NOT_FOUND,
            "We can't find that page",
            "Check the address, or search for what you need.",
        ),
        PageError::Unreadable => (
            StatusCode::BAD_REQUEST,
            "We couldn't read that form",
            "It may be too large. Go back, shorten it or attach a smaller file, and send it again.",
        ),
        PageError::Database(_) | PageError::Template(_) => (
            StatusCode::INTERNAL_SERVER_ERROR,
            "Something went wrong",
            "Nothing was changed. Go back and try again.",
        ),
    };
    Ok((status, page(visit, title, &ErrorPage { title, advice })?).into_response())
}

impl Product {
    pub fn card(&self) -> Card<'_> {
        Card { product: self, is_wished: false }
    }

    pub fn wish_card(&self) -> Card<'_> {
        Card { product: self, is_wished: true }
    }

    pub fn stars(&self) -> Stars {
        let tenths = self.rating_tenths;
        Stars { tenths, label: format!("{}.{}", tenths / 10, tenths % 10) }
    }

    pub fn brand_url(&self) -> String {
        brand_url(&self.brand)
    }
}

impl Stars {
    pub fn whole(stars: i64) -> Self {
        Self { tenths: stars * 10, label: stars.to_string() }
    }
}

pub fn brand_url(brand: &str) -> String {
    Form::default().and("brand", brand).url("/search")
}

#[derive(RustEmbed)]
#[folder = "assets"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    body: &'a str,
    search: &'a str,
    shopper: Option<Shopper>,
    flash: Option<Flash>,
    categories: Categories,
    theme: Option<Theme>,
    pages: Vec<PageLink>,
}

record! {
    struct PageLink {
        slug: String,
        title: String,
    }
}

impl PageLink {
    fn is_help(&self) -> bool {
        ["shipping", "returns"].contains(&self.slug.as_str())
    }
}

#[derive(Template)]
#[template(path = "account/frame.html")]
struct AccountFrame<'a> {
    path: &'a str,
    body: String,
}

impl AccountFrame<'_> {
    const LINKS: [(&'static str, &'static str); 7] = [
        ("/account", "Overview"),
        ("/account/orders", "Order history"),
        ("/account/addresses", "Address book"),
        ("/wishlist", "My wish list"),
        ("/account/reviews", "My reviews"),
        ("/account/details", "Name and email"),
        ("/account/password", "Password"),
    ];

    fn is_current(&self, url: &str) -> bool {
        self.path == url || url != "/account" && self.path.starts_with(url)
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    title: &'a str,
    advice: &'a str,
}

record! {
    struct Shopper {
        first_name: String,
        cart: i64,
        wishes: i64,
        compared: i64,
    }
}

fn shopper(visit: &Visit) -> rusqlite::Result<Option<Shopper>> {
    let from = "(SELECT first_name,
        (SELECT coalesce(sum(quantity), 0) FROM shop_cart_items WHERE customer_id = ?1) AS cart,
        (SELECT count(*) FROM shop_wishes WHERE customer_id = ?1) AS wishes,
        (SELECT count(*) FROM shop_comparisons WHERE customer_id = ?1) AS compared
        FROM shop_customers WHERE id = ?1)";
    visit.db.first(from, [visit.session.account_id()])
}

fn ask_to_sign_in(visit: &Visit) -> Reply {
    let request = visit.request;
    let next = if request.is_post {
        request.referrer.clone().unwrap_or_else(|| "/".into())
    } else {
        request.query.url(&request.path)
    };
    let url = Form::default().and("next", &next).url("/sign-in");
    if request.wants_json {
        Ok(Json(json!({ "goTo": url })).into_response())
    } else {
        redirect(&url)
    }
}
