//! The to-do list, and the feed of it.

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use rusqlite::{Connection, params};
use tiltyard_kit::{Moment, PageError, Pager, Reply, Sql, Visit, record, redirect};

use super::layout::{came_from, page};
use super::listing::{Listing, Tabs};
use super::scope::Scope;
use crate::access::VISIBLE;
use crate::account::Named;
use crate::ticket::Kind;

/// The `FROM` and `WHERE` for the to-dos `d` of the user `?1`, in projects that they can still see.
pub fn own_todos() -> String {
    format!(
        "FROM code_todos d CROSS JOIN code_tickets t ON t.id = ticket_id
        CROSS JOIN code_projects p ON p.id = project_id WHERE user_id = ?1 AND {VISIBLE}"
    )
}

pub fn list(visit: &Visit) -> Reply {
    let (db, user_id, form) = (visit.db, visit.account_id()?, &visit.request.form);
    if visit.request.is_post {
        let sql =
            "UPDATE code_todos SET is_done = ?2 WHERE user_id = ?1 AND (id = ?3 OR ?3 = 'all')";
        db.run(sql, params![user_id, !form.has("undo"), form.get("todo")])?;
        return redirect(came_from(visit));
    }
    let listing = Listing::new(visit, &[("state", "pending")]);
    listing.respelled().unwrap_or_else(|| {
        let sql = format!("SELECT count(*) {} AND is_done = ?2", own_todos());
        let [pending, done]: [i64; 2] =
            [db.value(&sql, [user_id, 0])?, db.value(&sql, [user_id, 1])?];
        let is_done = listing.get("state") == "done";
        let pager = listing.pager(20, if is_done { done } else { pending });
        let tabs = Tabs(vec![
            listing.choice("state", "pending", "To do", Some(pending)),
            listing.choice("state", "done", "Done", Some(done)),
        ]);
        let todos = load(db, user_id, is_done, &pager.limit())?;
        page(visit, "To-do list", &Todos { tabs, todos, is_done, pager })
    })
}

/// Marks the visitor's to-dos for a ticket as done, or adds one if there is none.
pub fn toggle(visit: &Visit) -> Reply {
    let (ticket, user_id) = (Scope::open(visit)?.ticket()?, visit.account_id()?);
    let sql =
        "UPDATE code_todos SET is_done = 1 WHERE user_id = ? AND ticket_id = ? AND NOT is_done";
    if visit.db.run(sql, [user_id, ticket.id])? == 0 {
        ticket.remind(visit.db, user_id, user_id, "marked")?;
    }
    redirect(&ticket.url())
}

/// A feed reader has no session, so the token says whose it is.
pub fn feed(visit: &Visit) -> Reply {
    let from = "code_accounts WHERE kind = 'user' AND feed_token = ?";
    let user: Named =
        visit.db.first(from, [visit.request.query.get("token")])?.ok_or(PageError::NotFound)?;
    let feed = Feed { todos: load(visit.db, user.id, false, "LIMIT 50")?, user };
    Ok(([(CONTENT_TYPE, "application/xml; charset=utf-8")], feed.render()?).into_response())
}

fn load(db: &Connection, user_id: i64, is_done: bool, limit: &str) -> rusqlite::Result<Vec<Todo>> {
    let from = format!(
        "(SELECT d.*, t.kind, number, title, state, path, (SELECT name FROM code_accounts WHERE id = actor_id) AS actor
        {} AND is_done = ?2) ORDER BY created_at DESC, id DESC {limit}",
        own_todos()
    );
    db.all(&from, params![user_id, is_done])
}

record! {
    struct Todo {
        id: i64,
        reason: String,
        created_at: Moment,
        kind: Kind,
        number: i64,
        title: String,
        state: String,
        path: String,
        actor: String,
    }
}

impl Todo {
    fn url(&self) -> String {
        format!("/{}/{}/{}", self.path, self.kind.segment(), self.number)
    }

    fn summary(&self) -> String {
        let did = match &*self.reason {
            "assignee" => "assigned you to",
            "reviewer" => "asked you to review",
            "mention" => "mentioned you on",
            _ => "added a to-do for",
        };
        format!("{} {did} {} {} in {}", self.actor, self.kind.noun(), self.number, self.path)
    }
}

#[derive(Template)]
#[template(path = "todos.html")]
struct Todos {
    tabs: Tabs,
    todos: Vec<Todo>,
    is_done: bool,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "feed.xml")]
struct Feed {
    user: Named,
    todos: Vec<Todo>,
}
