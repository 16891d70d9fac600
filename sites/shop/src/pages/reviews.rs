//! Reading and writing reviews.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Pager, Reply, Sql, Visit, count_of, record};

use super::layout::{Stars, account_page, fragment, page};
use super::product;
use crate::catalog::{Product, recount_reviews};

#[derive(Template)]
#[template(path = "parts/reviews.html")]
pub struct ReviewList {
    reviews: Vec<Review>,
    pager: Pager,
    /// Whether each review says which product it is of.
    names_products: bool,
}

impl HtmlSafe for ReviewList {}

impl ReviewList {
    pub fn load(visit: &Visit, product: &Product) -> rusqlite::Result<Self> {
        Self::select(visit, &product.url(), "product_id", product.id)
    }

    fn select(visit: &Visit, path: &str, column: &str, id: i64) -> rusqlite::Result<Self> {
        let total = visit
            .db
            .value(&format!("SELECT count(*) FROM shop_reviews WHERE {column} = ?"), [id])?;
        let pager = Pager::new(path, &visit.request.query, 5, total);
        let from = format!(
            "shop_reviews review JOIN shop_products product ON product.id = product_id
             WHERE {column} = ? ORDER BY written_at DESC, review.id {}",
            pager.limit()
        );
        Ok(Self {
            reviews: visit.db.all(&from, [id])?,
            pager,
            names_products: column != "product_id",
        })
    }
}

pub fn page_of_reviews(visit: &Visit) -> Reply {
    fragment(&ReviewList::load(visit, &product::in_path(visit)?)?)
}

pub fn mine(visit: &Visit) -> Reply {
    let list = ReviewList::select(visit, "/account/reviews", "customer_id", visit.account_id()?)?;
    account_page(visit, "My reviews", &list)
}

pub fn write(visit: &Visit) -> Reply {
    let (customer_id, product) = (visit.account_id()?, product::in_path(visit)?);
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        let stars = form.one_of("stars", "a rating", ["1", "2", "3", "4", "5"]);
        let author = form.required("nickname", "a nickname", 60);
        let title = form.required("title", "a headline", 120);
        let body = form.required("body", "your review", 4_000);
        if form.is_valid() {
            visit.db.run(
                "INSERT INTO shop_reviews VALUES (
                    1 + max((SELECT coalesce(max(id), 0) FROM shop_reviews),
                        (SELECT coalesce(max(id), 0) FROM shop_held_reviews)),
                    ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
                params![
                    product.id,
                    customer_id,
                    author,
                    stars,
                    title,
                    body,
                    Moment::tick(visit.db)?
                ],
            )?;
            recount_reviews(visit.db, product.id)?;
            return visit.redirect_with(
                &product.url(),
                Flash::done("Thank you. Your review has been published."),
            );
        }
    }
    page(visit, "Write a review", &WriteReview { product, form })
}

record! {
    struct Review {
        author: String,
        stars: i64,
        title: String,
        body: String,
        written_at: Moment,
        name: String,
        slug: String,
    }
}

impl Review {
    fn rating(&self) -> Stars {
        Stars::whole(self.stars)
    }
}

#[derive(Template)]
#[template(path = "write_review.html")]
struct WriteReview {
    product: Product,
    form: Form,
}
