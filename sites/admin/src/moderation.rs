//! Moves reviews between the storefront, where all are approved, and the ones held back.

use rusqlite::{Connection, OptionalExtension, Result, params};
use tiltyard_kit::Sql;
use tiltyard_shop::catalog::recount_reviews;

pub const APPROVED: &str = "Approved";
pub const PENDING: &str = "Pending";
pub const REJECTED: &str = "Rejected";
pub const DELETED: &str = "Deleted";

/// Whether that was a change.
pub fn moderate(db: &Connection, id: i64, status: &str) -> Result<bool> {
    let sql = "SELECT product_id FROM admin_reviews WHERE id = ? AND status <> ?";
    let Some(product_id) = db.value(sql, params![id, status]).optional()? else { return Ok(false) };
    db.run(
        "INSERT INTO admin_moderations SELECT id, product_id, author, status, ?2 FROM admin_reviews
         WHERE id = ?1 ON CONFLICT DO UPDATE SET status = ?2",
        params![id, status],
    )?;
    db.run("DELETE FROM admin_moderations WHERE status = first_status", [])?;

    // Every review passes through the held ones.
    db.run("INSERT INTO shop_held_reviews SELECT *, '' FROM shop_reviews WHERE id = ?", [id])?;
    db.run("DELETE FROM shop_reviews WHERE id = ?", [id])?;
    db.run("UPDATE shop_held_reviews SET status = ? WHERE id = ?", params![status, id])?;
    db.run(
        "INSERT INTO shop_reviews
         SELECT id, product_id, customer_id, author, stars, title, body, written_at, praised, faulted
         FROM shop_held_reviews WHERE status = ?",
        [APPROVED],
    )?;
    db.run("DELETE FROM shop_held_reviews WHERE status IN (?, ?)", [APPROVED, DELETED])?;
    recount_reviews(db, product_id).map(|()| true)
}
