//! The list of orders.

use rusqlite::{Connection, Result};
use tiltyard_shop::order::CANCEL_REASONS;

use crate::fulfilment::{Docket, ON_HOLD, STATUSES};
use crate::grid::{Ask, Bulk, Column, Grid, Kind};

pub static ORDERS: Grid = Grid {
    title: "Orders",
    noun: "order",
    source: "admin_orders",
    columns: &[
        NUMBER,
        PLACED,
        CUSTOMER,
        Column::new("email", "Email", Kind::Code),
        Column::new("destination", "Ship to", Kind::Text),
        Column::new("method", "Shipping", Kind::Choice(&["Standard", "Express", "Overnight"])),
        TOTAL,
        STATUS,
    ],
    searched: ("id || ' ' || customer || ' ' || email", "Search by number, customer or email"),
    sort: "-id",
    actions: &[
        Bulk {
            key: "invoice",
            label: "Invoice",
            warning: "Each pending order is invoiced and goes to the warehouse.",
            ask: Ask::Nothing,
            apply: |db, id, _| with_order(db, id, |order| order.invoice()),
        },
        Bulk {
            key: "hold",
            label: "Put on hold",
            warning: "An order on hold cannot be invoiced or shipped until it is released.",
            ask: Ask::Nothing,
            apply: |db, id, _| with_order(db, id, |order| order.hold(ON_HOLD)),
        },
        Bulk {
            key: "release",
            label: "Release hold",
            warning: "This also clears any suspicion of fraud.",
            ask: Ask::Nothing,
            apply: |db, id, _| with_order(db, id, |order| order.release()),
        },
        Bulk {
            key: "cancel",
            label: "Cancel orders",
            warning: "Orders that have not shipped are canceled and restocked. This cannot be undone.",
            ask: Ask::Choice("Reason", &CANCEL_REASONS),
            apply: |db, id, reason| with_order(db, id, |order| order.cancel(Some(reason))),
        },
    ],
    can_add: false,
};

/// For a short list on another page.
pub const BRIEF: &[Column] = &[NUMBER, PLACED, CUSTOMER, TOTAL, STATUS];

pub const CUSTOMER: Column =
    Column::new("customer", "Customer", Kind::Text).to("/customers/", "customer_id");
pub const TOTAL: Column = Column::new("total", "Grand total", Kind::Money);

const NUMBER: Column = Column::new("id", "Order", Kind::Id).to("/orders/", "id");
const PLACED: Column = Column::new("placed", "Placed", Kind::Time);
const STATUS: Column = Column::new("status", "Status", Kind::Status(&STATUSES));

fn with_order(
    db: &Connection,
    id: i64,
    step: impl FnOnce(&Docket) -> Result<bool>,
) -> Result<bool> {
    Docket::find(db, Some(id))?.as_ref().map_or(Ok(false), step)
}
