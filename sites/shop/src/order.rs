//! Orders and their lines.

use std::fmt;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Moment, Money, Sql, record};

use crate::address::Address;
use crate::pricing::{Shipping, Totals};
use crate::stock;

pub const CANCEL_REASONS: [&str; 4] =
    ["Ordered by mistake", "Found a better price", "Delivery is too slow", "No longer needed"];

/// Stored and shown by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Pending,
    Processing,
    Shipped,
    Delivered,
    Canceled,
    Refunded,
}

record! {
    pub struct Order {
        pub id: i64,
        pub placed_at: Moment,
        pub status: Status,
        pub arrives_at: Moment,
        pub shipping_method: String,
        pub payment: String,
        pub total_cents: Money,
        pub city: String,
        pub state: String,
        pub tracking: Option<String>,
        pub cancel_reason: Option<String>,
    }
}

record! {
    /// Of a cart or an order.
    pub struct Line {
        pub id: i64,
        pub product_id: i64,
        pub name: String,
        pub slug: String,
        pub sku: String,
        pub options: String,
        pub picture: String,
        pub quantity: i64,
        pub unit_cents: Money,
    }
}

record! {
    /// What staff wrote on an order.
    pub struct Note {
        pub author: String,
        pub body: String,
        pub is_sent: bool,
        pub written_at: Moment,
    }
}

pub struct NewOrder<'a> {
    /// The next one, if absent.
    pub number: Option<i64>,
    pub customer_id: i64,
    pub placed_at: Moment,
    pub address: &'a Address,
    pub shipping: &'a Shipping,
    pub payment: &'a str,
    pub totals: &'a Totals,
    pub lines: &'a [Line],
}

impl Status {
    pub const ALL: [Self; 6] = [
        Self::Pending,
        Self::Processing,
        Self::Shipped,
        Self::Delivered,
        Self::Canceled,
        Self::Refunded,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.to_string() == name)
    }

    /// Still on its way.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Pending | Self::Processing | Self::Shipped)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, formatter)
    }
}

impl ToSql for Status {
    fn to_sql(&self) -> Result<ToSqlOutput<'_>> {
        Ok(self.to_string().into())
    }
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::named(value.as_str()?).ok_or(FromSqlError::InvalidType)
    }
}

impl Order {
    pub fn url(&self) -> String {
        format!("/account/orders/{}", self.id)
    }

    pub fn can_cancel(&self) -> bool {
        self.status == Status::Pending
    }

    /// Also puts its items back in stock.
    pub fn cancel(&self, db: &Connection, reason: Option<&str>) -> Result<()> {
        let sql = "UPDATE shop_orders SET status = ?, cancel_reason = ? WHERE id = ?";
        db.run(sql, params![Status::Canceled, reason, self.id])?;
        self.restock(db)
    }

    pub fn restock(&self, db: &Connection) -> Result<()> {
        let put_back =
            |line: &Line| stock::adjust(db, line.product_id, &line.options, line.quantity);
        self.lines(db)?.iter().try_for_each(put_back)
    }

    /// Newest first.
    pub fn notes(&self, db: &Connection) -> Result<Vec<Note>> {
        db.all("shop_order_notes WHERE order_id = ? ORDER BY id DESC", [self.id])
    }

    pub fn lines(&self, db: &Connection) -> Result<Vec<Line>> {
        let from = "(SELECT item.*, name, slug, sku FROM shop_order_items item
            JOIN shop_products product ON product.id = product_id WHERE order_id = ?) ORDER BY id";
        db.all(from, [self.id])
    }
}

impl Line {
    pub fn total(&self) -> Money {
        self.unit_cents * self.quantity
    }
}

impl NewOrder<'_> {
    /// Saves it as pending, and returns its number.
    pub fn save(&self, db: &Connection) -> Result<i64> {
        let Address { name, street, unit, city, state, zip, phone } = self.address;
        let number = db.insert(
            "INSERT INTO shop_orders
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
            params![
                self.number,
                self.customer_id,
                self.placed_at,
                Status::Pending,
                self.placed_at.plus_days(self.shipping.days),
                self.shipping.name,
                self.payment,
                self.totals.coupon,
                self.totals.subtotal_cents,
                self.totals.discount_cents,
                self.totals.shipping_cents,
                self.totals.tax_cents,
                self.totals.total_cents,
                name,
                street,
                unit,
                city,
                state,
                zip,
                phone,
            ],
        )?;
        for line in self.lines {
            db.run(
                "INSERT INTO shop_order_items VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                params![
                    number,
                    line.product_id,
                    line.options,
                    line.quantity,
                    line.unit_cents,
                    line.picture
                ],
            )?;
        }
        Ok(number)
    }
}
