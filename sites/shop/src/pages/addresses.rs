//! The address book. It always has a default for shipping and one for billing, unless it is empty.

use askama::Template;
use tiltyard_kit::{Flash, Form, PageError, Reply, Sql, Visit, states};

use super::account::Customer;
use super::layout::account_page;
use crate::address::{Address, Entry};

pub fn book(visit: &Visit) -> Reply {
    account_page(visit, "Address book", &Book { book: Entry::book(visit.db, visit.account_id()?)? })
}

pub fn add(visit: &Visit) -> Reply {
    let blank = Form::default().and("name", &Customer::signed_in(visit)?.name());
    editor(visit, "Add an address", None, blank)
}

pub fn edit(visit: &Visit) -> Reply {
    let entry = in_path(visit)?;
    editor(visit, "Edit address", Some(&entry), entry.address.to_form())
}

pub fn delete(visit: &Visit) -> Reply {
    let entry = in_path(visit)?;
    if entry.is_default() {
        return visit.redirect_with(
            BOOK,
            Flash::problem("Make another address the default before you delete this one."),
        );
    }
    visit.db.run("DELETE FROM shop_addresses WHERE id = ?", [entry.id])?;
    visit.redirect_with(BOOK, Flash::done("The address has been deleted."))
}

const BOOK: &str = "/account/addresses";

#[derive(Template)]
#[template(path = "account/addresses.html")]
struct Book {
    book: Vec<Entry>,
}

#[derive(Template)]
#[template(path = "account/address.html")]
struct Editor<'a> {
    title: &'a str,
    form: Form,
    /// Each use, and whether this address is already its default.
    defaults: [(&'a str, bool); 2],
    back_url: &'a str,
}

impl Editor<'_> {
    fn states(&self) -> Vec<(&str, &str)> {
        states().collect()
    }
}

fn in_path(visit: &Visit) -> Result<Entry, PageError> {
    Entry::find(visit.db, visit.account_id()?, visit.request.parts.number("id"))?
        .ok_or(PageError::NotFound)
}

fn editor(visit: &Visit, title: &str, entry: Option<&Entry>, mut form: Form) -> Reply {
    let (db, customer_id) = (visit.db, visit.account_id()?);
    let in_checkout = visit.request.query.get("for") == "checkout";
    let defaults = [
        ("shipping", entry.is_some_and(|entry| entry.is_default_shipping)),
        ("billing", entry.is_some_and(|entry| entry.is_default_billing)),
    ];
    if visit.request.is_post {
        form = visit.request.form.clone();
        let address = Address::from_form(&mut form);
        if form.is_valid() {
            let id = match entry {
                Some(entry) => address.replace(db, entry.id)?,
                None => address.add(db, customer_id)?,
            };
            for (purpose, _) in defaults.iter().filter(|(purpose, _)| form.has(purpose)) {
                let sql = format!(
                    "UPDATE shop_addresses SET is_default_{purpose} = (id = ?) WHERE customer_id = ?"
                );
                db.run(&sql, [id, customer_id])?;
            }
            let next = if in_checkout { &format!("/checkout?address={id}") } else { BOOK };
            return visit.redirect_with(next, Flash::done("The address has been saved."));
        }
    }
    let back_url = if in_checkout { "/checkout" } else { BOOK };
    account_page(visit, title, &Editor { title, form, defaults, back_url })
}
