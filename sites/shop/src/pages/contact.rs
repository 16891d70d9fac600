//! The contact form and the newsletter.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Reply, Sql, Visit};

use super::account::Customer;
use super::layout::{outcome, page};

pub fn contact(visit: &Visit) -> Reply {
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        if send(visit, &mut form)? {
            return visit.redirect_with(
                "/contact",
                Flash::done("Your message has been sent. We reply within two business days."),
            );
        }
    } else if let Ok(customer) = Customer::signed_in(visit) {
        form = form.and("name", &customer.name()).and("email", &customer.email);
    }
    let phone =
        visit.db.value("SELECT value FROM shop_settings WHERE name = 'support_phone'", [])?;
    page(visit, "Contact us", &Contact { form, phone, lost_file: visit.request.upload.is_some() })
}

pub fn subscribe(visit: &Visit) -> Reply {
    let mut form = visit.request.form.clone();
    let email = form.email("email");
    if let Some(problem) = form.problem("email") {
        return outcome(visit, Flash::problem(problem));
    }
    let sql = "INSERT OR IGNORE INTO shop_subscribers VALUES (NULL, ?, ?)";
    let state = match visit.db.run(sql, params![email, Moment::tick(visit.db)?])? {
        0 => "already",
        _ => "now",
    };
    outcome(visit, Flash::done(format!("{email} is {state} subscribed to our newsletter.")))
}

pub fn unsubscribe(visit: &Visit) -> Reply {
    visit
        .db
        .run("DELETE FROM shop_subscribers WHERE email = ?", [Customer::signed_in(visit)?.email])?;
    outcome(visit, Flash::done("You have unsubscribed from our newsletter."))
}

const TOPICS: [&str; 5] =
    ["Order status", "Return or refund", "Product question", "Billing", "Something else"];
const MOST_ATTACHMENT_BYTES: usize = 5 << 20;

#[derive(Template)]
#[template(path = "contact.html")]
struct Contact {
    form: Form,
    phone: String,
    /// A browser cannot be told to keep a chosen file.
    lost_file: bool,
}

impl Contact {
    fn topics(&self) -> [(&str, &str); 5] {
        TOPICS.map(|topic| (topic, topic))
    }

    fn file_hint(&self) -> &str {
        if self.lost_file {
            "Choose your file again."
        } else {
            "A photo or document of up to 5 MB."
        }
    }
}

/// Whether the message was sound, and so was stored.
fn send(visit: &Visit, form: &mut Form) -> rusqlite::Result<bool> {
    let name = form.required("name", "your name", 80);
    let email = form.email("email");
    let topic = form.one_of("topic", "a topic", TOPICS);
    let body = form.required("message", "a message", 4_000);
    let order_id = form.get("order").trim_start_matches('#').parse::<u32>().ok();
    if form.has("order") && order_id.is_none() {
        form.refuse("order", "Enter the order number in digits, or leave this empty.");
    }
    let upload = visit.request.upload.as_ref();
    if upload.is_some_and(|file| file.size_bytes > MOST_ATTACHMENT_BYTES) {
        form.refuse("attachment", "Choose a file of 5 MB or less.");
    }
    if form.is_valid() {
        visit.db.run(
            "INSERT INTO shop_messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                visit.session.account_id(),
                name,
                email,
                topic,
                order_id,
                body,
                upload.map(|file| &file.name),
                upload.map(|file| file.size_bytes as i64),
                Moment::tick(visit.db)?,
            ],
        )?;
    }
    Ok(form.is_valid())
}
