//! One product's page.

use askama::Template;
use serde_json::Value;
use tiltyard_kit::{Moment, PageError, Reply, Sql, Visit, count_of};

use super::layout::page;
use super::reviews::ReviewList;
use crate::catalog::{COLOR, Categories, Category, ON_OFFER, OptionGroup, Product, Spec};
use crate::stock::Stocked;

pub fn product(visit: &Visit) -> Reply {
    let (db, product) = (visit.db, in_path(visit)?);
    let tree = Categories::load(db)?;
    let related =
        format!("{ON_OFFER} AND category_id = ? AND id <> ? ORDER BY abs(id - ?2), id LIMIT 5");
    db.run(
        "INSERT INTO _shop_views VALUES (?, date(?), 1) ON CONFLICT DO UPDATE SET views = views + 1",
        (product.id, Moment::TODAY),
    )?;
    let variants = Stocked::of(db, product.id)?;
    let extras = variants.into_iter().map(|variant| (variant.options, variant.extra_cents.0));
    let star_count = |stars: i64| {
        let sql = "SELECT count(*) FROM shop_reviews WHERE product_id = ? AND stars = ?";
        Ok((stars, db.value(sql, [product.id, stars])?))
    };
    let body = ProductPage {
        trail: tree.trail(product.category_id),
        groups: product.option_groups(db)?,
        extras: Value::from_iter(extras),
        specs: product.specs(db)?,
        reviews: ReviewList::load(visit, &product)?,
        star_counts: (1..=5).rev().map(star_count).collect::<rusqlite::Result<_>>()?,
        related: db.all(&related, [product.category_id, product.id])?,
        shows_reviews: visit.request.query.has("page"),
        product,
    };
    page(visit, &body.product.name, &body)
}

pub fn in_path(visit: &Visit) -> Result<Product, PageError> {
    visit
        .db
        .first(&format!("{ON_OFFER} AND slug = ?"), [visit.part("slug")])?
        .ok_or(PageError::NotFound)
}

pub fn in_form(visit: &Visit) -> Result<Product, PageError> {
    let id = visit.request.form.number("product");
    visit.db.first(&format!("{ON_OFFER} AND id = ?"), [id])?.ok_or(PageError::NotFound)
}

#[derive(Template)]
#[template(path = "product.html")]
struct ProductPage<'a> {
    product: Product,
    trail: Vec<&'a Category>,
    groups: Vec<OptionGroup>,
    /// What each variant adds to the price, if it has a price of its own.
    extras: Value,
    specs: Vec<Spec>,
    reviews: ReviewList,
    star_counts: Vec<(i64, i64)>,
    related: Vec<Product>,
    /// A link to a page of reviews was opened in a tab of its own.
    shows_reviews: bool,
}
