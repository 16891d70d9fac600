//! Invoices, shipments and refunds. They are records of what happened, so none can be deleted.

use askama::Template;
use tiltyard_kit::{Moment, PageError, Reply, Sql, Visit, record};
use tiltyard_shop::order::Order;

use super::order::Contents;
use super::orders::{CUSTOMER, TOTAL};
use super::{in_path, page};
use crate::fulfilment::{CARRIERS, Docket, REFUND_REASONS};
use crate::grid::{Ask, Bulk, Column, Grid, Kind};

pub static INVOICES: Grid = Grid {
    title: "Invoices",
    noun: "invoice",
    source: "(SELECT i.id, issued_at AS issued, order_id, customer, customer_id, payment, total,
            iif(status IN ('Canceled', 'Refunded'), 'Credited', 'Paid') AS status
        FROM admin_invoices i JOIN admin_orders o ON o.id = order_id)",
    columns: &[
        Column::new("id", "Invoice", Kind::Id).to("/invoices/", "id"),
        Column::new("issued", "Issued", Kind::Date),
        ORDER,
        CUSTOMER,
        Column::new("payment", "Payment", Kind::Text),
        TOTAL,
        Column::new("status", "Status", Kind::Status(&["Paid", "Credited"])),
    ],
    searched: ("id || ' ' || order_id || ' ' || customer", "Search by invoice, order or customer"),
    sort: "-id",
    actions: &[Bulk {
        key: "send",
        label: "Send to customer",
        warning: "Each customer gets the invoice's number and total as a message on the order.",
        ask: Ask::Nothing,
        apply: |db, id, _| {
            let sql = "INSERT INTO shop_order_notes
                SELECT NULL, order_id, 'Accounts',
                    printf('Your invoice is number %d, for $%.2f.', i.id, total_cents / 100.0), 1, ?
                FROM admin_invoices i JOIN shop_orders o ON o.id = order_id WHERE i.id = ?";
            Ok(db.run(sql, (Moment::tick(db)?, id))? > 0)
        },
    }],
    can_add: false,
};

pub static SHIPMENTS: Grid = Grid {
    title: "Shipments",
    noun: "shipment",
    source: "(SELECT s.id, shipped_at AS shipped, order_id, customer, customer_id, destination, carrier, tracking,
            iif(status = 'Shipped', 'In transit', 'Delivered') AS status
        FROM admin_shipments s JOIN admin_orders o ON o.id = order_id)",
    columns: &[
        Column::new("id", "Shipment", Kind::Id),
        Column::new("shipped", "Shipped", Kind::Date),
        ORDER,
        CUSTOMER,
        Column::new("destination", "Ship to", Kind::Text),
        Column::new("carrier", "Carrier", Kind::Choice(&CARRIERS)),
        Column::new("tracking", "Tracking number", Kind::Code),
        Column::new("status", "Status", Kind::Status(&["In transit", "Delivered"])),
    ],
    searched: ("order_id || ' ' || customer || ' ' || tracking", "Search by order, customer or tracking"),
    sort: "-id",
    actions: &[Bulk {
        key: "deliver",
        label: "Mark as delivered",
        warning: "The orders are closed as delivered today.",
        ask: Ask::Nothing,
        apply: |db, id, _| {
            let order = db.value("SELECT order_id FROM admin_shipments WHERE id = ?", [id])?;
            Docket::find(db, order)?.map_or(Ok(false), |docket| docket.deliver())
        },
    }],
    can_add: false,
};

pub static REFUNDS: Grid = Grid {
    title: "Refunds",
    noun: "refund",
    source: "(SELECT r.id, refunded_at AS refunded, order_id, customer, customer_id, reason, total
        FROM admin_refunds r JOIN admin_orders o ON o.id = order_id)",
    columns: &[
        Column::new("id", "Refund", Kind::Id),
        Column::new("refunded", "Refunded", Kind::Date),
        ORDER,
        CUSTOMER,
        Column::new("reason", "Reason", Kind::Choice(&REFUND_REASONS)),
        Column::new("total", "Amount", Kind::Money),
    ],
    searched: ("order_id || ' ' || customer", "Search by order or customer"),
    sort: "-id",
    actions: &[],
    can_add: false,
};

pub fn invoice(visit: &Visit) -> Reply {
    let invoice: Invoice = in_path(visit, "admin_invoices")?;
    let order: Order = visit
        .db
        .first("shop_orders WHERE id = ?", [invoice.order_id])?
        .ok_or(PageError::NotFound)?;
    let body = InvoicePage { contents: Contents::load(visit.db, &order)?, invoice, order };
    page(visit, &format!("Invoice {}", body.invoice.id), &body)
}

const ORDER: Column = Column::new("order_id", "Order", Kind::Id).to("/orders/", "order_id");

record! {
    struct Invoice {
        id: i64,
        order_id: i64,
        issued_at: Moment,
    }
}

#[derive(Template)]
#[template(path = "invoice.html")]
struct InvoicePage {
    invoice: Invoice,
    order: Order,
    contents: Contents,
}
