//! Signing in and out, and opening an account.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Reply, Sql, Visit, hash_password, local_url, redirect};

use super::account::{Customer, identity, new_password};
use super::layout::page;

pub fn sign_in(visit: &Visit) -> Reply {
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        let customer = Customer::with_email(visit.db, &form.email("email"))?;
        if let Some(customer) = customer.filter(|it| it.has_password(form.untrimmed("password"))) {
            visit.session.sign_in(customer.id)?;
            return redirect(local_url(visit.request.query.get("next")).unwrap_or("/account"));
        }
        form.refuse("password", "That email address and password don't match an account.");
    }
    page(visit, "Sign in", &SignIn { form })
}

pub fn register(visit: &Visit) -> Reply {
    let (db, mut form) = (visit.db, visit.request.form.clone());
    if visit.request.is_post {
        let [first_name, last_name, email] = identity(db, &mut form, None)?;
        let password = new_password(&mut form);
        if form.is_valid() {
            let id: i64 = db.value("SELECT max(id) + 1 FROM shop_customers", [])?;
            db.run(
                "INSERT INTO shop_customers VALUES (?, ?, ?, ?, ?, ?)",
                params![
                    id,
                    email,
                    first_name,
                    last_name,
                    hash_password(id, &password),
                    Moment::tick(db)?
                ],
            )?;
            visit.session.sign_in(id)?;
            return visit.redirect_with(
                "/account",
                Flash::done("Welcome to Wrenfield. Your account is ready."),
            );
        }
    }
    page(visit, "Create an account", &Register { form })
}

pub fn sign_out(visit: &Visit) -> Reply {
    visit.session.sign_out()?;
    visit.redirect_with("/", Flash::done("You have signed out."))
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    form: Form,
}

#[derive(Template)]
#[template(path = "register.html")]
struct Register {
    form: Form,
}
