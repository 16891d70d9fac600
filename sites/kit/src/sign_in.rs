//! Signing in and out, for a site that keeps [`hash_password`] hashes.

use rusqlite::{Connection, OptionalExtension};
use tiltyard_model::Cookie;

use crate::{Form, Reply, SiteError, Sql, Visit, hash_password, local_url, open_session, redirect};

/// Receives the fields `login` and `password`, and goes on to the query's `next`. `account_sql`
/// gives the id and password hash for a login. `show` makes the page, the first time and after a
/// refusal.
pub fn sign_in_page(visit: &Visit, account_sql: &str, show: impl FnOnce(Form) -> Reply) -> Reply {
    let mut form = visit.request.form.clone();
    if visit.request.is_post {
        let mut statement = visit.db.prepare_cached(account_sql)?;
        let account: Option<(i64, Option<String>)> =
            statement.query_row([form.get("login")], |row| row.try_into()).optional()?;
        if let Some((id, Some(hash))) = account
            && hash == hash_password(id, form.untrimmed("password"))
        {
            visit.session.sign_in(id)?;
            return redirect(local_url(visit.request.query.get("next")).unwrap_or("/"));
        }
        form.refuse("password", "That name and password don't match an account.");
    }
    show(form)
}

/// A handler that ends the session and goes to the front page.
pub fn sign_out(visit: &Visit) -> Reply {
    visit.session.sign_out()?;
    redirect("/")
}

/// Goes to the sign-in page at `path`, which leads back to the page that the person was after.
pub fn ask_to_sign_in(visit: &Visit, path: &str) -> Reply {
    let request = visit.request;
    let next = if request.is_post || visit.in_background() {
        request.referrer.clone().unwrap_or_else(|| "/".into())
    } else {
        request.query.url(&request.path)
    };
    redirect(&Form::default().and("next", &next).url(path))
}

/// Does [`crate::BuiltinSite::log_in`]. `id_sql` gives the id for `account`.
pub fn log_in_as(
    connection: &Connection,
    host: &'static str,
    id_sql: &str,
    account: &str,
) -> Result<Vec<Cookie>, SiteError> {
    let id = connection.value(id_sql, [account]).optional()?;
    let id = id.ok_or_else(|| SiteError::UnknownAccount(account.into()))?;
    Ok(vec![open_session(connection, host, id)?])
}
