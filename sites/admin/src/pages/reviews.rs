//! Reviews of every status.

use askama::Template;
use tiltyard_kit::{Flash, Moment, PageError, Reply, Visit, record, slug};

use super::{in_path, page};
use crate::grid::{Ask, Bulk, Column, Grid, Kind};
use crate::moderation::{APPROVED, DELETED, PENDING, REJECTED, moderate};

pub static REVIEWS: Grid = Grid {
    title: "Reviews",
    noun: "review",
    source: "admin_reviews",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        WRITTEN,
        STATUS,
        STARS,
        TITLE,
        Column::new("body", "Text", Kind::Prose),
        Column::new("author", "Nickname", Kind::Text),
        PRODUCT,
    ],
    searched: ("title || ' ' || body", "Search titles and text"),
    sort: "-written",
    actions: &[
        Bulk {
            key: "approve",
            label: "Approve",
            warning: "The selected reviews will be published in the store.",
            ask: Ask::Nothing,
            apply: |db, id, _| moderate(db, id, APPROVED),
        },
        Bulk {
            key: "reject",
            label: "Reject",
            warning: "The selected reviews are kept, but customers will not see them.",
            ask: Ask::Nothing,
            apply: |db, id, _| moderate(db, id, REJECTED),
        },
        Bulk {
            key: "delete",
            label: "Delete",
            warning: "The selected reviews will be gone for good.",
            ask: Ask::Nothing,
            apply: |db, id, _| moderate(db, id, DELETED),
        },
    ],
    can_add: false,
};

/// For a short list on another page.
pub const BRIEF: &[Column] = &[WRITTEN, TITLE, STARS, PRODUCT, STATUS];

pub fn detail(visit: &Visit) -> Reply {
    let source = "(SELECT r.*, first_name || ' ' || last_name AS customer, email
        FROM admin_reviews r JOIN shop_customers c ON c.id = customer_id)";
    let review: Review = in_path(visit, source)?;
    if !visit.request.is_post {
        return page(visit, &format!("Review {}", review.id), &review);
    }
    let asked = visit.request.form.get("status");
    let status = [APPROVED, PENDING, REJECTED, DELETED].into_iter().find(|it| *it == asked);
    moderate(visit.db, review.id, status.ok_or(PageError::NotFound)?)?;
    let next = if asked == DELETED { "/reviews" } else { &visit.request.path };
    visit.redirect_with(next, Flash::done(format!("The review is now {}.", asked.to_lowercase())))
}

const WRITTEN: Column = Column::new("written", "Written", Kind::Date);
const STATUS: Column =
    Column::new("status", "Status", Kind::Status(&[APPROVED, PENDING, REJECTED]));
const STARS: Column = Column::new("stars", "Stars", Kind::Number);
const TITLE: Column = Column::new("title", "Title", Kind::Text).to("/reviews/", "id");
const PRODUCT: Column = Column::new("product", "Product", Kind::Suggested("/suggest/products"))
    .to("/products/", "product_id")
    .naming("product_id", "shop_products");

record! {
    #[derive(Template)]
    #[template(path = "review.html")]
    struct Review {
        id: i64,
        written: Moment,
        status: String,
        stars: i64,
        title: String,
        body: String,
        author: String,
        customer_id: i64,
        customer: String,
        email: String,
        product_id: i64,
        product: String,
    }
}
