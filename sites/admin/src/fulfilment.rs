//! The steps from a placed order to a closed one. Each says whether the order's status allowed it.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Moment, Sql};
use tiltyard_shop::order::{Order, Status};

pub const ON_HOLD: &str = "On Hold";
pub const SUSPECTED_FRAUD: &str = "Suspected Fraud";

/// The shop's statuses, and the two kinds of hold.
pub const STATUSES: [&str; 8] = [
    "Pending",
    "Processing",
    ON_HOLD,
    SUSPECTED_FRAUD,
    "Shipped",
    "Delivered",
    "Canceled",
    "Refunded",
];

pub const CARRIERS: [&str; 6] = [
    "Wrenfield Freight",
    "Parcelway",
    "Parcelway Express",
    "Northstar Courier",
    "Redwing Post",
    "Swiftline",
];

pub const REFUND_REASONS: [&str; 5] =
    ["Arrived damaged", "Wrong item sent", "Does not fit", "Not as described", "Lost in transit"];

/// An order as staff handle it.
pub struct Docket<'a> {
    db: &'a Connection,
    pub order: Order,
    pub is_held: bool,
}

impl<'a> Docket<'a> {
    pub fn find(db: &'a Connection, id: Option<i64>) -> Result<Option<Self>> {
        let is_held = db.value("SELECT count(*) FROM admin_holds WHERE order_id = ?", [id])?;
        let order = db.first("shop_orders WHERE id = ?", [id])?;
        Ok(order.map(|order| Self { db, order, is_held }))
    }

    /// Until then it can be held, canceled and sent elsewhere.
    pub fn is_unshipped(&self) -> bool {
        matches!(self.order.status, Status::Pending | Status::Processing)
    }

    pub fn can_invoice(&self) -> bool {
        self.order.status == Status::Pending && !self.is_held
    }

    pub fn can_ship(&self) -> bool {
        self.is_unshipped() && !self.is_held
    }

    pub fn is_in_transit(&self) -> bool {
        self.order.status == Status::Shipped
    }

    pub fn can_refund(&self) -> bool {
        self.order.status == Status::Delivered
    }

    pub fn hold(&self, kind: &str) -> Result<bool> {
        let sql = "INSERT INTO admin_holds VALUES (?, ?)";
        Ok(self.can_ship() && self.db.run(sql, params![self.order.id, kind])? > 0)
    }

    pub fn release(&self) -> Result<bool> {
        let sql = "DELETE FROM admin_holds WHERE order_id = ?";
        Ok(self.is_unshipped() && self.db.run(sql, [self.order.id])? > 0)
    }

    pub fn cancel(&self, reason: Option<&str>) -> Result<bool> {
        if self.is_unshipped() {
            self.release()?;
            self.order.cancel(self.db, reason)?;
        }
        Ok(self.is_unshipped())
    }

    pub fn invoice(&self) -> Result<bool> {
        if self.can_invoice() {
            let sql = "INSERT INTO admin_invoices VALUES (NULL, ?, ?)";
            self.db.run(sql, params![self.order.id, Moment::tick(self.db)?])?;
            self.set_status(Status::Processing)?;
        }
        Ok(self.can_invoice())
    }

    /// Invoices the order if it has not been. For one in transit, corrects the tracking.
    pub fn ship(&self, carrier: &str, tracking: &str) -> Result<bool> {
        if !self.can_ship() && !self.is_in_transit() {
            return Ok(false);
        }
        self.invoice()?;
        self.db.run(
            "INSERT INTO admin_shipments VALUES (NULL, ?1, ?2, ?3, ?4)
             ON CONFLICT DO UPDATE SET carrier = ?2, tracking = ?3",
            params![self.order.id, carrier, tracking, Moment::tick(self.db)?],
        )?;
        self.db.run(
            "UPDATE shop_orders SET tracking = ? WHERE id = ?",
            params![tracking, self.order.id],
        )?;
        self.set_status(Status::Shipped).map(|()| true)
    }

    pub fn deliver(&self) -> Result<bool> {
        if self.is_in_transit() {
            let sql = "UPDATE shop_orders SET status = ?, arrives_at = ? WHERE id = ?";
            self.db.run(sql, params![Status::Delivered, Moment::tick(self.db)?, self.order.id])?;
        }
        Ok(self.is_in_transit())
    }

    pub fn refund(&self, reason: &str) -> Result<bool> {
        if self.can_refund() {
            let sql = "INSERT INTO admin_refunds VALUES (NULL, ?, ?, ?)";
            self.db.run(sql, params![self.order.id, reason, Moment::tick(self.db)?])?;
            self.set_status(Status::Refunded)?;
        }
        Ok(self.can_refund())
    }

    fn set_status(&self, status: Status) -> Result<()> {
        let sql = "UPDATE shop_orders SET status = ? WHERE id = ?";
        self.db.run(sql, params![status, self.order.id]).map(drop)
    }
}
