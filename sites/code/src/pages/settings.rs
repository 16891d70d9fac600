//! Signing in, and the user's own profile, status, tokens and password.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Dice, Flash, Form, PageError, Reply, Sql, Visit, hash_password, sign_in_page};

use super::layout::{came_from, page};
use super::listing::Tabs;
use crate::account::{Account, new_token};

pub fn sign_in(visit: &Visit) -> Reply {
    let sql = "SELECT id, password_hash FROM code_accounts WHERE kind = 'user' AND (handle = ?1 OR email = lower(?1))";
    sign_in_page(visit, sql, |form| page(visit, "Sign in", &SignIn { form }))
}

pub fn profile(visit: &Visit) -> Reply {
    let (db, user, mut form) = (visit.db, own_account(visit)?, visit.request.form.clone());
    if !visit.request.is_post {
        let Account { name, email, website, location, organization, bio, .. } = &user;
        form = form.and("name", name).and("email", email).and("website", website);
        form = form.and("location", location).and("organization", organization).and("bio", bio);
        return page(visit, "Profile settings", &ProfileForm { tabs: tabs(visit), form });
    }
    let (name, email, website) =
        (form.required("name", "your name", 80), form.email("email"), website(&mut form));
    let [location, organization] =
        ["location", "organization"].map(|field| form.optional(field, 80));
    let bio = form.optional("bio", 250);
    if db.value(
        "SELECT EXISTS (SELECT 1 FROM code_accounts WHERE email = ? AND id <> ?)",
        params![email, user.id],
    )? {
        form.refuse("email", "Another account uses that address.");
    }
    if !form.is_valid() {
        return page(visit, "Profile settings", &ProfileForm { tabs: tabs(visit), form });
    }
    db.run(
        "UPDATE code_accounts SET (name, email, website, location, organization, bio) = (?, ?, ?, ?, ?, ?) WHERE id = ?",
        params![name, email, website, location, organization, bio, user.id],
    )?;
    visit.redirect_with("/settings/profile", Flash::done("Your profile was updated."))
}

pub fn status(visit: &Visit) -> Reply {
    let (user_id, mut form) = (visit.account_id()?, visit.request.form.clone());
    if form.has("clear") {
        form = Form::default();
    }
    let status = form.optional("status", 100);
    if !form.is_valid() {
        return visit.redirect_with(
            came_from(visit),
            Flash::problem("A status has at most 100 characters."),
        );
    }
    let sql = "UPDATE code_accounts SET status = ?, is_busy = ? WHERE id = ?";
    visit.db.run(sql, params![status, form.has("busy"), user_id])?;
    visit.redirect_with(came_from(visit), Flash::done("Your status was updated."))
}

pub fn tokens(visit: &Visit) -> Reply {
    let user = own_account(visit)?;
    if !visit.request.is_post {
        return page(visit, "Tokens", &Tokens { tabs: tabs(visit), user });
    }
    let (sql, old) = match visit.request.form.get("token") {
        "feed" => ("UPDATE code_accounts SET feed_token = ? WHERE id = ?", &user.feed_token),
        "mail" => ("UPDATE code_accounts SET mail_token = ? WHERE id = ?", &user.mail_token),
        _ => return Err(PageError::NotFound),
    };
    // Drawn from the old token, so that the same visit gives the same data.
    visit.db.run(sql, params![new_token(&mut Dice::new(0, old)), user.id])?;
    visit.redirect_with(
        "/settings/tokens",
        Flash::done("The token was reset. The old one no longer works."),
    )
}

pub fn password(visit: &Visit) -> Reply {
    let (db, id, mut form) = (visit.db, visit.account_id()?, visit.request.form.clone());
    if visit.request.is_post {
        let stored: String =
            db.value("SELECT password_hash FROM code_accounts WHERE id = ?", [id])?;
        let new = form.untrimmed("new").to_owned();
        if stored != hash_password(id, form.untrimmed("current")) {
            form.refuse("current", "That is not your current password.");
        }
        if new.chars().count() < 10 {
            form.refuse("new", "Use at least 10 characters.");
        }
        if form.is_valid() {
            db.run(
                "UPDATE code_accounts SET password_hash = ? WHERE id = ?",
                params![hash_password(id, &new), id],
            )?;
            return visit
                .redirect_with("/settings/password", Flash::done("Your password was changed."));
        }
    }
    page(visit, "Password", &Password { tabs: tabs(visit), form })
}

/// An address without a scheme gets `https://`.
fn website(form: &mut Form) -> String {
    let typed = form.optional("website", 200);
    if typed.is_empty() {
        return typed;
    }
    let (scheme, rest) = typed.split_once("://").unwrap_or(("https", &typed));
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|it| it.is_alphanumeric() || "-:".contains(it))
    };
    let is_sound =
        host.contains('.') && host.split('.').all(is_label) && !rest.contains(char::is_whitespace);
    if !is_sound || !["http", "https"].contains(&scheme) {
        form.refuse("website", "Enter an address like https://example.com.");
    }
    format!("{scheme}://{rest}")
}

fn own_account(visit: &Visit) -> Result<Account, PageError> {
    Account::with_id(visit.db, visit.session.account_id())?.ok_or(PageError::SignInFirst)
}

fn tabs(visit: &Visit) -> Tabs {
    let tabs = [
        ("Profile", "/settings/profile"),
        ("Tokens", "/settings/tokens"),
        ("Password", "/settings/password"),
    ];
    Tabs::of_paths(visit, &tabs)
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct SignIn {
    form: Form,
}

#[derive(Template)]
#[template(path = "settings/profile.html")]
struct ProfileForm {
    tabs: Tabs,
    form: Form,
}

#[derive(Template)]
#[template(path = "settings/tokens.html")]
struct Tokens {
    tabs: Tabs,
    user: Account,
}

#[derive(Template)]
#[template(path = "settings/password.html")]
struct Password {
    tabs: Tabs,
    form: Form,
}
