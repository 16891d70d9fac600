//! The home page, the list of brands, and pages of plain content.

use askama::Template;
use tiltyard_kit::{PageError, Reply, Sql, Visit, count_of, record};

use super::layout::{brand_url, page};
use crate::catalog::{Category, ON_OFFER, Product};
use crate::pricing::Coupon;
use crate::search::Tally;

pub fn home(visit: &Visit) -> Reply {
    let shelf = |title, url, rest: &str| {
        let products = visit.db.all(&format!("{ON_OFFER} AND stock > 0 {rest} LIMIT 5"), [])?;
        Ok::<_, PageError>(Shelf { title, url, products })
    };
    let home = Home {
        coupon: visit.db.first("shop_coupons WHERE is_advertised", [])?,
        featured: visit
            .db
            .all("shop_categories WHERE slug IN ('kettles', 'backpacks', 'planters')", [])?,
        departments: visit.db.all("shop_categories WHERE depth = 1", [])?,
        shelves: [
            shelf(
                "This week's deals",
                "/search?sale=1",
                "AND was_cents NOT NULL ORDER BY popularity DESC",
            )?,
            shelf("New arrivals", "/search?sort=newest", "ORDER BY added_at DESC")?,
        ],
    };
    page(visit, "Good things for every day", &home)
}

pub fn brands(visit: &Visit) -> Reply {
    let from = format!("(SELECT brand AS value, count(*) AS count FROM {ON_OFFER} GROUP BY brand)");
    page(visit, "Brands", &Brands { brands: visit.db.all(&from, [])? })
}

pub fn content_page(visit: &Visit) -> Reply {
    let content: Content = visit
        .db
        .first("shop_pages WHERE slug = ?", [visit.part("slug")])?
        .ok_or(PageError::NotFound)?;
    page(visit, &content.title, &content)
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    coupon: Option<Coupon>,
    featured: Vec<Category>,
    departments: Vec<Category>,
    shelves: [Shelf; 2],
}

struct Shelf {
    title: &'static str,
    url: &'static str,
    products: Vec<Product>,
}

#[derive(Template)]
#[template(path = "brands.html")]
struct Brands {
    brands: Vec<Tally>,
}

record! {
    #[derive(Template)]
    #[template(path = "content.html")]
    struct Content {
        title: String,
        body: String,
    }
}
