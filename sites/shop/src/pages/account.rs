//! The account's overview, and changing its name, email address and password.

use askama::Template;
use rusqlite::{Connection, params};
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit, hash_password, record};

use super::layout::account_page;
use super::orders::OrderTable;
use crate::address::Entry;

record! {
    pub struct Customer {
        pub id: i64,
        pub email: String,
        pub first_name: String,
        pub last_name: String,
        password_hash: String,
        joined_at: Moment,
    }
}

record! {
    pub struct Card {
        pub label: String,
        pub expires: String,
    }
}

impl Customer {
    pub fn signed_in(visit: &Visit) -> Result<Self, PageError> {
        visit
            .db
            .first("shop_customers WHERE id = ?", [visit.account_id()?])?
            .ok_or(PageError::SignInFirst)
    }

    pub fn with_email(db: &Connection, email: &str) -> rusqlite::Result<Option<Self>> {
        db.first("shop_customers WHERE email = ?", [email])
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name)
    }

    pub fn has_password(&self, password: &str) -> bool {
        self.password_hash == hash_password(self.id, password)
    }
}

impl Card {
    pub fn all(db: &Connection, customer_id: i64) -> rusqlite::Result<Vec<Self>> {
        db.all("shop_cards WHERE customer_id = ? ORDER BY id", [customer_id])
    }
}

pub fn overview(visit: &Visit) -> Reply {
    let (db, customer) = (visit.db, Customer::signed_in(visit)?);
    let overview = Overview {
        is_subscribed: db
            .value("SELECT count(*) FROM shop_subscribers WHERE email = ?", [&customer.email])?,
        address: Entry::book(db, customer.id)?.into_iter().next(),
        cards: Card::all(db, customer.id)?,
        orders: OrderTable::latest(visit, None, "LIMIT 5")?,
        customer,
    };
    account_page(visit, "My account", &overview)
}

pub fn details(visit: &Visit) -> Reply {
    let customer = Customer::signed_in(visit)?;
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        let [first_name, last_name, email] = identity(visit.db, &mut form, Some(customer.id))?;
        if form.is_valid() {
            let sql =
                "UPDATE shop_customers SET first_name = ?, last_name = ?, email = ? WHERE id = ?";
            visit.db.run(sql, params![first_name, last_name, email, customer.id])?;
            let sql =
                "UPDATE OR REPLACE shop_subscribers SET email = ?1 WHERE email = ?2 AND ?1 <> ?2";
            visit.db.run(sql, [email, customer.email])?;
            return visit.redirect_with("/account", Flash::done("Your details have been saved."));
        }
    } else {
        form = form
            .and("first_name", &customer.first_name)
            .and("last_name", &customer.last_name)
            .and("email", &customer.email);
    }
    account_page(visit, "Name and email", &Details { form })
}

pub fn password(visit: &Visit) -> Reply {
    let customer = Customer::signed_in(visit)?;
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        if !customer.has_password(form.untrimmed("current_password")) {
            form.refuse("current_password", "That is not your current password.");
        }
        let password = new_password(&mut form);
        if form.is_valid() {
            let sql = "UPDATE shop_customers SET password_hash = ? WHERE id = ?";
            visit.db.run(sql, params![hash_password(customer.id, &password), customer.id])?;
            return visit.redirect_with("/account", Flash::done("Your password has been changed."));
        }
    }
    account_page(visit, "Change password", &Password { form })
}

/// First name, last name, and an email address that no account but `owner` has.
pub fn identity(
    db: &Connection,
    form: &mut Form,
    owner: Option<i64>,
) -> rusqlite::Result<[String; 3]> {
    let email = form.email("email");
    if Customer::with_email(db, &email)?.is_some_and(|other| Some(other.id) != owner) {
        form.refuse("email", "Another account already uses this email address.");
    }
    Ok([
        form.required("first_name", "your first name", 40),
        form.required("last_name", "your last name", 40),
        email,
    ])
}

pub fn new_password(form: &mut Form) -> String {
    let password = form.untrimmed("new_password").to_owned();
    if password.chars().count() < 8 {
        form.refuse("new_password", "Use at least 8 characters.");
    }
    if form.untrimmed("repeated_password") != password {
        form.refuse("repeated_password", "Type the same password twice.");
    }
    password
}

#[derive(Template)]
#[template(path = "account/overview.html")]
struct Overview {
    customer: Customer,
    is_subscribed: bool,
    address: Option<Entry>,
    cards: Vec<Card>,
    orders: OrderTable,
}

#[derive(Template)]
#[template(path = "account/details.html")]
struct Details {
    form: Form,
}

#[derive(Template)]
#[template(path = "account/password.html")]
struct Password {
    form: Form,
}
