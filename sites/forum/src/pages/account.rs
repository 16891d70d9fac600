//! Logging in, joining, and the bio.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, Reply, Sql, Visit, hash_password, sign_in_page};

use super::layout::page;

pub fn log_in(visit: &Visit) -> Reply {
    let sql = "SELECT id, password_hash FROM forum_users WHERE name = ?1";
    sign_in_page(visit, sql, |form| page(visit, "Log in", &LogIn { form }))
}

pub fn join(visit: &Visit) -> Reply {
    let (db, mut form) = (visit.db, visit.request.form.clone());
    if visit.request.is_post {
        let name = address_name(&mut form, "username", "a username");
        if db.value("SELECT count(*) FROM forum_users WHERE name = ?", [&name])? {
            form.refuse("username", "That username is taken.");
        }
        let password = form.untrimmed("password").to_owned();
        if password.chars().count() < 8 {
            form.refuse("password", "Use at least 8 characters.");
        }
        if form.untrimmed("again") != password {
            form.refuse("again", "The two passwords differ.");
        }
        if form.is_valid() {
            let id: i64 = db.value("SELECT max(id) + 1 FROM forum_users", [])?;
            db.run(
                "INSERT INTO forum_users VALUES (?, ?, ?, '', ?)",
                params![id, name, hash_password(id, &password), Moment::tick(db)?],
            )?;
            visit.session.sign_in(id)?;
            let flash = Flash::done("Welcome to Palaver. Subscribe to fill your front page.");
            return visit.redirect_with("/forums", flash);
        }
    }
    page(visit, "Join Palaver", &Join { form })
}

pub fn settings(visit: &Visit) -> Reply {
    let (db, id, mut form) = (visit.db, visit.account_id()?, visit.request.form.clone());
    if visit.request.is_post {
        let bio = form.optional("bio", 300);
        if form.is_valid() {
            let sql = "UPDATE forum_users SET bio = ? WHERE id = ? RETURNING name";
            let name: String = db.value(sql, params![bio, id])?;
            return visit.redirect_with(&format!("/u/{name}"), Flash::done("Your bio is saved."));
        }
    } else {
        let bio: String = db.value("SELECT bio FROM forum_users WHERE id = ?", [id])?;
        form = form.and("bio", &bio);
    }
    page(visit, "Edit profile", &Settings { form })
}

/// A user's or forum's name, which becomes part of addresses. `what` completes "Enter …".
pub fn address_name(form: &mut Form, field: &str, what: &str) -> String {
    let name = form.required(field, what, 25);
    if name.len() < 3 || !name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
        form.refuse(field, "Use 3 to 25 letters, digits or underscores.");
    }
    name
}

#[derive(Template)]
#[template(path = "log_in.html")]
struct LogIn {
    form: Form,
}

#[derive(Template)]
#[template(path = "join.html")]
struct Join {
    form: Form,
}

#[derive(Template)]
#[template(path = "settings.html")]
struct Settings {
    form: Form,
}
