//! A customer's own orders. Anyone else's do not exist.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::params;
use tiltyard_kit::{Flash, PageError, Pager, Reply, Sql, Visit, count_of};

use super::cart;
use super::layout::account_page;
use crate::address::Address;
use crate::catalog::Product;
use crate::order::{CANCEL_REASONS, Line, Note, Order, Status};
use crate::pricing::Totals;

#[derive(Template)]
#[template(path = "parts/orders.html")]
pub struct OrderTable {
    orders: Vec<Order>,
}

impl HtmlSafe for OrderTable {}

impl OrderTable {
    pub fn latest(visit: &Visit, status: Option<Status>, limit: &str) -> Result<Self, PageError> {
        let from = format!("{OF_STATUS} ORDER BY id DESC {limit}");
        Ok(Self { orders: visit.db.all(&from, params![visit.account_id()?, status])? })
    }
}

pub fn list(visit: &Visit) -> Reply {
    let query = &visit.request.query;
    let status = Status::named(query.get("status"));
    let total = visit.db.value(
        &format!("SELECT count(*) FROM {OF_STATUS}"),
        params![visit.account_id()?, status],
    )?;
    let pager = Pager::new("/account/orders", query, 10, total);
    let table = OrderTable::latest(visit, status, &pager.limit())?;
    account_page(visit, "Order history", &History { status, table, pager })
}

pub fn detail(visit: &Visit) -> Reply {
    let (db, order) = (visit.db, in_path(visit)?);
    let same = "shop_orders WHERE id = ?";
    let detail = Detail {
        lines: order.lines(db)?,
        notes: order.notes(db)?.into_iter().filter(|note| note.is_sent).collect(),
        address: db.first(same, [order.id])?.ok_or(PageError::NotFound)?,
        totals: db.first(same, [order.id])?.ok_or(PageError::NotFound)?,
        order,
    };
    account_page(visit, &format!("Order {}", detail.order.id), &detail)
}

/// Puts the same things in the cart, at today's prices.
pub fn reorder(visit: &Visit) -> Reply {
    let (db, order) = (visit.db, in_path(visit)?);
    let (mut added, mut shortages) = (0, Vec::new());
    for line in order.lines(db)? {
        let (cart, product) = (cart::load(visit)?, Product::by_id(db, line.product_id)?);
        if let Some(shortage) = cart.shortage(db, &product, &line.options, line.quantity)? {
            shortages.push(shortage);
            continue;
        }
        let groups = product.option_groups(db)?;
        let choices = groups.iter().flat_map(|group| &group.choices);
        let chosen =
            choices.filter(|choice| line.options.split(", ").any(|label| label == choice.label()));
        cart.add(db, &product, &product.variant(chosen), line.quantity)?;
        added += line.quantity;
    }
    let text = format!(
        "Added {} from order {} to your cart. {}",
        count_of(added, "item"),
        order.id,
        shortages.join(" ")
    );
    visit.redirect_with("/cart", Flash { text, is_problem: !shortages.is_empty() })
}

pub fn cancel(visit: &Visit) -> Reply {
    let order = in_path(visit)?;
    if !order.can_cancel() {
        return visit
            .redirect_with(&order.url(), Flash::problem("Only a pending order can be canceled."));
    }
    let reason =
        CANCEL_REASONS.into_iter().find(|reason| *reason == visit.request.form.get("reason"));
    order.cancel(visit.db, reason)?;
    visit.redirect_with(&order.url(), Flash::done(format!("Order {} has been canceled.", order.id)))
}

pub fn in_path(visit: &Visit) -> Result<Order, PageError> {
    let key = params![visit.account_id()?, visit.request.parts.number("number")];
    visit.db.first("shop_orders WHERE customer_id = ? AND id = ?", key)?.ok_or(PageError::NotFound)
}

const OF_STATUS: &str = "shop_orders WHERE customer_id = ? AND status = coalesce(?, status)";

#[derive(Template)]
#[template(path = "account/orders.html")]
struct History {
    status: Option<Status>,
    table: OrderTable,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "account/order.html")]
struct Detail {
    order: Order,
    lines: Vec<Line>,
    notes: Vec<Note>,
    address: Address,
    totals: Totals,
}
