//! How many of a product there are, in all and of each variant.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Money, Sql, record};

record! {
    /// A combination of options with a price and stock of its own.
    pub struct Stocked {
        pub id: i64,
        pub options: String,
        pub extra_cents: Money,
        pub stock: i64,
    }
}

impl Stocked {
    /// None, if all of the product's combinations share its stock.
    pub fn of(db: &Connection, product_id: i64) -> Result<Vec<Self>> {
        db.all("shop_variants WHERE product_id = ? ORDER BY id", [product_id])
    }
}

/// Adds to the product's stock, and to that of the variant if it has its own.
pub fn adjust(db: &Connection, product_id: i64, options: &str, change: i64) -> Result<()> {
    db.run(
        "UPDATE shop_variants SET stock = stock + ? WHERE product_id = ? AND options = ?",
        params![change, product_id, options],
    )?;
    db.run("UPDATE shop_products SET stock = stock + ? WHERE id = ?", [change, product_id])
        .map(drop)
}
