//! One order, and what staff do to it.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::{Connection, params};
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit, record, slug, states};
use tiltyard_shop::address::Address;
use tiltyard_shop::order::{CANCEL_REASONS, Line, Note, Order};
use tiltyard_shop::pricing::Totals;

use super::fields::{form_of, labelled, sent_or};
use super::{in_path, page};
use crate::fulfilment::{CARRIERS, Docket, ON_HOLD, REFUND_REASONS, SUSPECTED_FRAUD};

/// What was ordered, by whom and for where. An invoice shows it too.
#[derive(Template)]
#[template(path = "parts/items.html")]
pub struct Contents {
    pub buyer: Buyer,
    pub address: Address,
    lines: Vec<Line>,
    totals: Totals,
}

impl HtmlSafe for Contents {}

record! {
    pub struct Buyer {
        pub customer_id: i64,
        pub customer: String,
        pub email: String,
        pub status: String,
    }
}

impl Contents {
    pub fn load(db: &Connection, order: &Order) -> Result<Self, PageError> {
        let same = "shop_orders WHERE id = ?";
        Ok(Self {
            buyer: db.first("admin_orders WHERE id = ?", [order.id])?.ok_or(PageError::NotFound)?,
            address: db.first(same, [order.id])?.ok_or(PageError::NotFound)?,
            totals: db.first(same, [order.id])?.ok_or(PageError::NotFound)?,
            lines: order.lines(db)?,
        })
    }
}

pub fn detail(visit: &Visit) -> Reply {
    let (db, docket) = (visit.db, docket(visit)?);
    let id = docket.order.id;
    let shipment: Option<Shipment> = db.first("admin_shipments WHERE order_id = ?", [id])?;
    let mut form = sent_or(visit, || match &shipment {
        Some(it) => form_of(&[("carrier", &it.carrier), ("tracking", &it.tracking)]),
        None => Form::default(),
    });
    if visit.request.is_post
        && let Some(flash) = act(visit, &docket, &mut form)?
    {
        return visit.redirect_with(&visit.request.path, flash);
    }
    let detail = Detail {
        contents: Contents::load(db, &docket.order)?,
        notes: docket.order.notes(db)?,
        invoice: db.value("SELECT max(id) FROM admin_invoices WHERE order_id = ?", [id])?,
        refund: db.first("admin_refunds WHERE order_id = ?", [id])?,
        shipment,
        docket,
        form,
    };
    page(visit, &format!("Order {id}"), &detail)
}

pub fn address(visit: &Visit) -> Reply {
    let docket = docket(visit)?;
    let (id, back) = (docket.order.id, format!("/orders/{}", docket.order.id));
    if !docket.is_unshipped() {
        let problem = "The address can be changed only while an order waits to be shipped.";
        return visit.redirect_with(&back, Flash::problem(problem));
    }
    let stored: Address = in_path(visit, "shop_orders")?;
    let mut form = sent_or(visit, || stored.to_form());
    if visit.request.is_post {
        let Address { name, street, unit, city, state, zip, phone } = Address::from_form(&mut form);
        if form.is_valid() {
            visit.db.run(
                "UPDATE shop_orders SET (name, street, unit, city, state, zip, phone)
                 = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
                params![name, street, unit, city, state, zip, phone, id],
            )?;
            return visit.redirect_with(&back, Flash::done("The shipping address has been saved."));
        }
    }
    page(visit, &format!("Shipping address of order {id}"), &AddressForm { back, form })
}

const HOLDS: [&str; 2] = [ON_HOLD, SUSPECTED_FRAUD];

#[derive(Template)]
#[template(path = "order.html")]
struct Detail<'a> {
    docket: Docket<'a>,
    contents: Contents,
    notes: Vec<Note>,
    invoice: Option<i64>,
    shipment: Option<Shipment>,
    refund: Option<Refund>,
    form: Form,
}

#[derive(Template)]
#[template(path = "address.html")]
struct AddressForm {
    back: String,
    form: Form,
}

record! {
    struct Shipment {
        id: i64,
        carrier: String,
        tracking: String,
        shipped_at: Moment,
    }
}

record! {
    struct Refund {
        id: i64,
        reason: String,
        refunded_at: Moment,
    }
}

impl AddressForm {
    fn states(&self) -> Vec<(&str, &str)> {
        states().collect()
    }
}

impl Detail<'_> {
    /// The attribute that opens a dialog whose form was refused.
    fn reopened(&self, action: &str) -> &str {
        if self.form.get("action") == action { " data-open" } else { "" }
    }
}

fn docket<'a>(visit: &Visit<'a>) -> Result<Docket<'a>, PageError> {
    Docket::find(visit.db, visit.request.parts.number("id"))?.ok_or(PageError::NotFound)
}

/// How it went, or nothing if the form must be corrected.
fn act(visit: &Visit, docket: &Docket, form: &mut Form) -> Result<Option<Flash>, PageError> {
    type Step<'a> = Box<dyn FnOnce() -> rusqlite::Result<bool> + 'a>;
    let (done, step): (_, Step) = match visit.request.form.get("action") {
        "invoice" => ("The invoice has been issued.", Box::new(|| docket.invoice())),
        "release" => ("The order has been released.", Box::new(|| docket.release())),
        "deliver" => ("The order is marked as delivered.", Box::new(|| docket.deliver())),
        "hold" => {
            let kind = form.one_of("hold", "a status", HOLDS);
            ("The order is being held.", Box::new(move || docket.hold(&kind)))
        }
        "cancel" => {
            let reason = CANCEL_REASONS.into_iter().find(|it| *it == form.get("cancel_reason"));
            ("The order has been canceled.", Box::new(move || docket.cancel(reason)))
        }
        "refund" => {
            let reason = form.one_of("refund_reason", "a reason", REFUND_REASONS);
            ("The order has been refunded.", Box::new(move || docket.refund(&reason)))
        }
        "ship" => {
            let carrier = form.one_of("carrier", "a carrier", CARRIERS);
            let tracking = form.required("tracking", "a tracking number", 30);
            if tracking.len() < 6 || !tracking.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                form.refuse("tracking", "Enter 6 to 30 letters and digits, without spaces.");
            }
            ("The shipment has been saved.", Box::new(move || docket.ship(&carrier, &tracking)))
        }
        "comment" => {
            let (body, is_sent) =
                (form.required("comment", "a comment", 2_000), form.has("notify"));
            let done =
                if is_sent { "The comment has been sent." } else { "The comment has been added." };
            (done, Box::new(move || comment(visit, docket, &body, is_sent)))
        }
        _ => return Err(PageError::NotFound),
    };
    if !form.is_valid() {
        return Ok(None);
    }
    let refusal = "The order's status does not allow that, so nothing was changed.";
    Ok(Some(if step()? { Flash::done(done) } else { Flash::problem(refusal) }))
}

fn comment(visit: &Visit, docket: &Docket, body: &str, is_sent: bool) -> rusqlite::Result<bool> {
    let sql =
        "INSERT INTO shop_order_notes SELECT NULL, ?, name, ?, ?, ? FROM admin_users WHERE id = ?";
    let (now, user) = (Moment::tick(visit.db)?, visit.session.account_id());
    Ok(visit.db.run(sql, params![docket.order.id, body, is_sent, now, user])? > 0)
}
