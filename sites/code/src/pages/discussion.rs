//! Comments, and closing or reopening a ticket.

use rusqlite::params;
use tiltyard_kit::{Flash, PageError, Reply, Sql, Visit, redirect};

use super::merging::{Offer, open_request};
use super::scope::Scope;
use crate::ticket::Ticket;

pub const MOST_COMMENT_LETTERS: usize = 20_000;

/// The form's `state`, if any, also closes or reopens the ticket.
pub fn comment(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    let (user_id, ticket) = (visit.account_id()?, scope.ticket()?);
    let body = match form.has("state") {
        true => form.optional("body", MOST_COMMENT_LETTERS),
        false => form.required("body", "a comment", MOST_COMMENT_LETTERS),
    };
    if let Some(problem) = form.problem("body") {
        return visit.redirect_with(&ticket.url(), Flash::problem(problem));
    }
    if !body.is_empty() {
        ticket.note(scope.db, user_id, "comment", &body)?;
    }
    match (&*ticket.state, form.get("state")) {
        (_, "") => {}
        _ if !scope.may_edit(&ticket) => return Err(PageError::NotFound),
        ("open", "closed") => set_state(&scope, &ticket, "closed")?,
        ("closed", "open") if ticket.kind.is_merge() && !can_reopen(&scope, &ticket)? => {
            let problem = "One of its branches is gone, or another open merge request joins them.";
            return visit.redirect_with(&ticket.url(), Flash::problem(problem));
        }
        ("closed", "open") => set_state(&scope, &ticket, "open")?,
        _ => {}
    }
    redirect(&ticket.url())
}

pub fn delete_comment(visit: &Visit) -> Reply {
    let ticket = Scope::open(visit)?.ticket()?;
    let sql = "DELETE FROM code_notes WHERE id = ? AND ticket_id = ? AND author_id = ? AND kind <> 'event'";
    if visit.db.run(sql, params![visit.part("id"), ticket.id, visit.account_id()?])? == 0 {
        return Err(PageError::NotFound);
    }
    visit.redirect_with(&ticket.url(), Flash::done("Your comment was deleted."))
}

/// A merge request keeps its branches' heads, so that it still shows what it proposed.
pub fn set_state(scope: &Scope, ticket: &Ticket, state: &str) -> Result<(), PageError> {
    let heads = if ticket.kind.is_merge() { Some(Offer::heads(scope, ticket)?) } else { None };
    let [source_id, target_id] = [0, 1].map(|side| heads.map(|heads| heads[side]));
    let sql = "UPDATE code_tickets SET state = ?, source_id = ?, target_id = ? WHERE id = ?";
    scope.db.run(sql, params![state, source_id, target_id, ticket.id])?;
    let did = if state == "open" { "reopened" } else { state };
    Ok(ticket.note(scope.db, scope.visit.account_id()?, "event", &format!("{did} this"))?)
}

fn can_reopen(scope: &Scope, ticket: &Ticket) -> rusqlite::Result<bool> {
    let (branches, source, target) =
        (scope.branches()?, &ticket.source_branch, &ticket.target_branch);
    let exist =
        [source, target].iter().all(|name| branches.iter().any(|branch| branch.name == **name));
    Ok(exist && open_request(scope, source, target)?.is_none())
}
