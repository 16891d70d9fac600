//! The page of one issue or merge request.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Form, Moment, Reply, Sql, Visit, record};

use super::commits::{CommitList, Diffs};
use super::listing::Tabs;
use super::merging::Offer;
use super::scope::Scope;
use super::ticket_form::{Options, details_of};
use crate::account::Named;
use crate::ticket::{Label, Ticket};

pub fn show(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (db, ticket) = (scope.db, scope.ticket()?);
    let offer = ticket.kind.is_merge().then(|| Offer::of(&scope, &ticket)).transpose()?;
    let (url, view) = (ticket.url(), visit.request.path.rsplit('/').next());
    let mut tabs = Tabs::of_paths(
        visit,
        &[
            ("Discussion", &url),
            ("Commits", &format!("{url}/commits")),
            ("Changes", &format!("{url}/changes")),
        ],
    );
    let mut code = None;
    if let Some(offer) = &offer {
        let commits = offer.commits(&scope)?;
        for (tab, count) in tabs.0.iter_mut().zip([
            ticket.comments,
            commits.len() as i64,
            offer.merge.offered.len() as i64,
        ]) {
            tab.count = Some(count);
        }
        code = match view {
            Some("commits") => Some(CommitList { scope: &scope, commits }.render()?),
            Some("changes") => Some(Diffs::of(&offer.merge.offered).render()?),
            _ => None,
        };
    }
    let from = "(SELECT n.*, handle, name FROM code_notes n JOIN code_accounts a ON a.id = author_id) WHERE ticket_id = ? ORDER BY id";
    let todo = "SELECT EXISTS (SELECT 1 FROM code_todos WHERE user_id = ? AND NOT is_done AND ticket_id = ?)";
    let page = TicketPage {
        scope: &scope,
        ticket: &ticket,
        notes: db.all(from, [ticket.id])?,
        assignees: ticket.people(db, "assignee")?,
        reviewers: ticket.people(db, "reviewer")?,
        labels: ticket.labels(db)?,
        has_todo: db.value(todo, params![scope.viewer_id, ticket.id])?,
        form: details_of(&scope, &ticket)?,
        options: Options::load(&scope)?,
        offer,
        tabs,
        code,
    };
    scope.page(&format!("{} ({})", ticket.title, ticket.reference()), &page)
}

record! {
    struct Note {
        id: i64,
        author_id: i64,
        handle: String,
        name: String,
        kind: String,
        body: String,
        created_at: Moment,
    }
}

#[derive(Template)]
#[template(path = "ticket.html")]
struct TicketPage<'a> {
    scope: &'a Scope<'a>,
    ticket: &'a Ticket,
    notes: Vec<Note>,
    assignees: Vec<Named>,
    reviewers: Vec<Named>,
    labels: Vec<Label>,
    has_todo: bool,
    form: Form,
    options: Options,
    offer: Option<Offer>,
    tabs: Tabs,
    /// The commits or changes, shown in place of the discussion.
    code: Option<String>,
}

impl TicketPage<'_> {
    /// Those whose latest review is of this kind.
    fn verdicts(&self, kind: &str) -> String {
        let mut latest: Vec<&Note> = vec![];
        for review in
            self.notes.iter().filter(|note| ["approval", "objection"].contains(&&*note.kind))
        {
            latest.retain(|earlier| earlier.author_id != review.author_id);
            latest.push(review);
        }
        let names: Vec<_> =
            latest.iter().filter(|note| note.kind == kind).map(|note| &*note.name).collect();
        names.join(", ")
    }
}
