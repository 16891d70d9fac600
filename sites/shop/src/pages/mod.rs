//! The storefront's addresses. A GET changes nothing but the session and the counts of traffic.

mod account;
mod addresses;
mod cart;
mod checkout;
mod contact;
mod facets;
mod home;
mod layout;
mod listing;
mod lookup;
mod orders;
mod product;
mod reviews;
mod saved;
mod sign_in;

use axum::Router;
use tiltyard_kit::{Routes, immutable};

use crate::{HOST, picture};

pub fn router() -> Router {
    Routes::new(HOST, layout::error_page)
        .bundle(&layout::STYLES)
        .bundle(&layout::SCRIPTS)
        .get("/favicon.ico", |_| Ok(immutable(picture::SVG, include_str!("../../assets/logo.svg"))))
        .get("/media/{kind}/{file}", picture::serve)
        .get("/", home::home)
        .get("/help/{slug}", home::content_page)
        .get("/brands", home::brands)
        .get("/category/{slug}", listing::listing)
        .get("/search", listing::listing)
        .get("/search/suggestions", lookup::suggestions)
        .get("/search/advanced", lookup::advanced)
        .get("/product/{slug}", product::product)
        .get("/product/{slug}/reviews", reviews::page_of_reviews)
        .form("/product/{slug}/write-review", reviews::write)
        .get("/wishlist", saved::wish_list)
        .post("/wishlist/add", |visit| saved::WISHES.add(visit))
        .post("/wishlist/remove", |visit| saved::WISHES.remove(visit))
        .get("/compare", saved::comparison)
        .post("/compare/add", |visit| saved::COMPARISONS.add(visit))
        .post("/compare/remove", |visit| saved::COMPARISONS.remove(visit))
        .form("/cart", cart::cart)
        .get("/cart/preview", cart::preview)
        .post("/cart/add", cart::add)
        .post("/cart/update", cart::update)
        .post("/cart/remove", cart::remove)
        .form("/checkout", checkout::address)
        .form("/checkout/shipping", checkout::shipping)
        .form("/checkout/payment", checkout::payment)
        .get("/checkout/done/{number}", checkout::done)
        .get("/account", account::overview)
        .form("/account/details", account::details)
        .form("/account/password", account::password)
        .get("/account/reviews", reviews::mine)
        .get("/account/orders", orders::list)
        .get("/account/orders/{number}", orders::detail)
        .post("/account/orders/{number}/reorder", orders::reorder)
        .post("/account/orders/{number}/cancel", orders::cancel)
        .get("/account/addresses", addresses::book)
        .form("/account/addresses/new", addresses::add)
        .form("/account/addresses/{id}", addresses::edit)
        .post("/account/addresses/{id}/delete", addresses::delete)
        .form("/sign-in", sign_in::sign_in)
        .form("/register", sign_in::register)
        .post("/sign-out", sign_in::sign_out)
        .form("/contact", contact::contact)
        .post("/newsletter/subscribe", contact::subscribe)
        .post("/newsletter/unsubscribe", contact::unsubscribe)
        .finish()
}
