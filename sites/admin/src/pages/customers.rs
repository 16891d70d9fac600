//! Customers, their groups and their messages.

use askama::Template;
use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Flash, Form, Moment, Money, Reply, Sql, Visit, record};
use tiltyard_shop::address::Entry;

use super::fields::{form_of, labelled, sent_or};
use super::{in_path, orders, page};
use crate::grid::{Ask, Bulk, Column, Grid, Kind, Table};

/// The first is that of a customer who has been given none.
pub const GROUPS: [&str; 4] = ["General", "Staff", "Trade", "Wholesale"];

pub static CUSTOMERS: Grid = Grid {
    title: "Customers",
    noun: "customer",
    source: "admin_customers",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("name", "Name", Kind::Text).to("/customers/", "id"),
        Column::new("email", "Email", Kind::Code),
        Column::new("phone", "Phone", Kind::Code),
        Column::new("city", "City", Kind::Text),
        Column::new("state", "State", Kind::Code),
        Column::new("segment", "Group", Kind::Choice(&GROUPS)),
        Column::new("newsletter", "Newsletter", Kind::Choice(&["Yes", "No"])),
        Column::new("joined", "Joined", Kind::Date),
    ],
    searched: ("concat_ws(' ', name, email, phone)", "Search by name, email or phone"),
    sort: "name",
    actions: &[
        Bulk {
            key: "group",
            label: "Move to a group",
            warning: "A customer's group decides which price rules apply.",
            ask: Ask::Choice("New group", &GROUPS),
            apply: set_group,
        },
        Bulk {
            key: "unsubscribe",
            label: "Unsubscribe",
            warning: "The selected customers will no longer get the newsletter.",
            ask: Ask::Nothing,
            apply: |db, id, _| {
                let sql = "DELETE FROM shop_subscribers WHERE email = (SELECT email FROM shop_customers WHERE id = ?)";
                Ok(db.run(sql, [id])? > 0)
            },
        },
    ],
    can_add: false,
};

pub static MESSAGES: Grid = Grid {
    title: "Messages",
    noun: "message",
    source: "shop_messages",
    columns: &[
        Column::new("id", "ID", Kind::Id),
        Column::new("sent_at", "Sent", Kind::Time),
        Column::new("name", "Sender", Kind::Text).to("/customers/", "customer_id"),
        Column::new("email", "Email", Kind::Code),
        Column::new("topic", "Topic", Kind::Text),
        // As the sender typed it, so there may be no such order.
        Column::new("order_id", "Order", Kind::Id),
        Column::new("body", "Message", Kind::Prose),
        Column::new("attachment_name", "Attachment", Kind::Text),
    ],
    searched: ("name || ' ' || email || ' ' || body", "Search by sender or text"),
    sort: "-id",
    actions: &[],
    can_add: false,
};

pub fn detail(visit: &Visit) -> Reply {
    let source = "(SELECT *,
        (SELECT count(*) FROM shop_orders WHERE customer_id = c.id) AS order_count,
        (SELECT coalesce(sum(total_cents), 0) FROM shop_orders
         WHERE customer_id = c.id AND status NOT IN ('Canceled', 'Refunded')) AS spent
        FROM admin_customers c JOIN (SELECT id, first_name, last_name FROM shop_customers) USING (id))";
    let (db, customer) = (visit.db, in_path::<Customer>(visit, source)?);
    let Customer { id, first_name, last_name, segment, .. } = &customer;
    let mut form = sent_or(visit, || {
        form_of(&[("first_name", first_name), ("last_name", last_name), ("group", segment)])
    });
    if visit.request.is_post {
        let first_name = form.required("first_name", "a first name", 40);
        let last_name = form.required("last_name", "a last name", 40);
        let group = form.one_of("group", "a group", GROUPS);
        if form.is_valid() {
            let sql = "UPDATE shop_customers SET first_name = ?, last_name = ? WHERE id = ?";
            db.run(sql, params![first_name, last_name, id])?;
            set_group(db, *id, &group)?;
            return visit
                .redirect_with(&visit.request.path, Flash::done("The customer has been saved."));
        }
    }
    let latest = "admin_orders WHERE customer_id = ? ORDER BY id DESC LIMIT 8";
    let reviews = "admin_reviews WHERE customer_id = ? ORDER BY written DESC LIMIT 5";
    let detail = Detail {
        addresses: Entry::book(db, *id)?,
        orders: Table::query(db, "Latest orders", orders::BRIEF, latest, [id])?,
        reviews: Table::query(db, "Latest reviews", super::reviews::BRIEF, reviews, [id])?,
        orders_url: form_of(&[("email", &customer.email)]).url("/orders"),
        customer,
        form,
    };
    page(visit, &detail.customer.name, &detail)
}

record! {
    struct Customer {
        id: i64,
        name: String,
        first_name: String,
        last_name: String,
        email: String,
        segment: String,
        newsletter: String,
        joined: Moment,
        order_count: i64,
        spent: Money,
    }
}

#[derive(Template)]
#[template(path = "customer.html")]
struct Detail {
    customer: Customer,
    addresses: Vec<Entry>,
    orders: Table,
    orders_url: String,
    reviews: Table,
    form: Form,
}

/// Whether that was a change.
fn set_group(db: &Connection, id: i64, group: &str) -> Result<bool> {
    if group == GROUPS[0] {
        return Ok(db.run("DELETE FROM shop_customer_groups WHERE customer_id = ?", [id])? > 0);
    }
    let sql = "INSERT INTO shop_customer_groups VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2 WHERE name <> ?2";
    Ok(db.run(sql, params![id, group])? > 0)
}
