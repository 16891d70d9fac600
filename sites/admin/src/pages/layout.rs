//! The frame around every page, and the pages that stand outside it.

use std::sync::LazyLock;

use askama::{DynTemplate, Template};
use axum::response::{Html, IntoResponse};
use rust_embed::RustEmbed;
use tiltyard_kit::{
    Bundle, Flash, Form, Moment, PageError, Reply, Sql, Visit, ask_to_sign_in, sign_in_page,
};

use super::reports::REPORTS;

pub static STYLES: LazyLock<Bundle> = LazyLock::new(Bundle::styles_with_widgets::<Assets>);
pub static SCRIPTS: LazyLock<Bundle> = LazyLock::new(Bundle::scripts_with_widgets::<Assets>);

pub fn page(visit: &Visit, title: &str, body: &dyn DynTemplate) -> Reply {
    let sql = "SELECT max(name) FROM admin_users WHERE id = ?";
    let layout = Layout {
        title,
        body: &body.dyn_render()?,
        path: &visit.request.path,
        user: visit.db.value(sql, [visit.session.account_id()])?,
        flash: visit.session.take_flash()?,
    };
    Ok(Html(layout.render()?).into_response())
}

pub fn sign_in(visit: &Visit) -> Reply {
    let sql = "SELECT id, password_hash FROM admin_users WHERE login = lower(?1)";
    sign_in_page(visit, sql, |form| page(visit, "Sign in", &SignIn { form }))
}

pub fn error_page(visit: &Visit, error: &PageError) -> Reply {
    let (title, advice) = match error {
        PageError::SignInFirst => return ask_to_sign_in(visit, "/sign-in"),
        PageError::NotFound => {
            ("Not found", "There is no such page or record. It may have been deleted.")
        }
        PageError::Unreadable => {
            ("Form not received", "It may be too large. Shorten it and send it again.")
        }
        _ => ("Something went wrong", "Nothing was changed. Go back and try again."),
    };
    Ok((error.status(), page(visit, title, &ErrorPage { advice })?).into_response())
}

#[derive(RustEmbed)]
#[folder = "assets"]
struct Assets;

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a> {
    title: &'a str,
    body: &'a str,
    path: &'a str,
    user: Option<String>,
    flash: Option<Flash>,
}

/// A part of the menu, with the addresses and names of its pages.
struct Section {
    name: &'static str,
    links: &'static [(&'static str, &'static str)],
}

static SECTIONS: [Section; 5] = [
    Section {
        name: "Sales",
        links: &[
            ("/orders", "Orders"),
            ("/invoices", "Invoices"),
            ("/shipments", "Shipments"),
            ("/refunds", "Refunds"),
        ],
    },
    Section { name: "Catalog", links: &[("/products", "Products"), ("/suppliers", "Suppliers")] },
    Section {
        name: "Customers",
        links: &[("/customers", "All customers"), ("/messages", "Messages")],
    },
    Section {
        name: "Marketing",
        links: &[
            ("/price-rules", "Price rules"),
            ("/coupons", "Coupons"),
            ("/reviews", "Reviews"),
            ("/search-terms", "Search terms"),
        ],
    },
    Section { name: "Content", links: &[("/pages", "Pages"), ("/themes", "Themes")] },
];

impl Layout<'_> {
    fn is_in(&self, section: &Section) -> bool {
        section.links.iter().any(|(url, _)| self.path.starts_with(url))
    }

    /// The list that this page belongs to.
    fn parent(&self) -> Option<(&str, &str)> {
        let (start, _) = self.path[1..].split_once('/')?;
        let links = SECTIONS.iter().flat_map(|section| section.links).copied();
        links.chain([("/reports", "All reports")]).find(|(url, _)| url[1..] == *start)
    }
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    form: Form,
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    advice: &'a str,
}
