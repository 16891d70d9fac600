//! The site-wide search, and suggestions while typing.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{PageError, Reply, Sql, Suggestion, Visit, excerpt, like_prefix, suggestions};

use super::layout::page;
use super::listing::{Listing, Tabs, has_words, word_patterns};
use super::profile::AccountList;
use super::projects::ProjectList;
use super::scope::Scope;
use super::ticket_list::TicketList;
use crate::account::Named;
use crate::project::Project;
use crate::ticket::Kind;

const SCOPES: [(&str, &str); 5] = [
    ("projects", "Projects"),
    ("issues", "Issues"),
    ("merge-requests", "Merge requests"),
    ("users", "Users"),
    ("groups", "Groups"),
];

pub fn results(visit: &Visit) -> Reply {
    let listing = Listing::new(visit, &[("q", ""), ("scope", "projects")]);
    if let Some(redirect) = listing.respelled() {
        return redirect;
    }
    let body = match listing.get("scope") {
        "projects" => {
            let mut list = ProjectList::load(visit, &listing, "1", 0)?;
            list.has_filters = false;
            list.render()?
        }
        "issues" => TicketList::load(visit, &listing, Kind::Issue, None)?.render()?,
        "merge-requests" => TicketList::load(visit, &listing, Kind::Merge, None)?.render()?,
        scope @ ("users" | "groups") => {
            let mut list = AccountList::load(
                visit,
                &listing,
                "(kind = 'user') = ?2",
                (scope == "users").into(),
            )?;
            list.has_filters = false;
            list.render()?
        }
        _ => return Err(PageError::NotFound),
    };
    let tabs = Tabs(SCOPES.map(|(key, label)| listing.choice("scope", key, label, None)).into());
    page(visit, "Search", &Search { listing: &listing, tabs, body })
}

pub fn suggest_projects(visit: &Visit) -> Reply {
    let from = Project::visible(&has_words("p.path || ' ' || name", "?2"))
        + " ORDER BY stars DESC, id LIMIT 8";
    let values = params![visit.session.account_id(), word_patterns(visit.request.query.get("q"))];
    suggestions(visit.db.all::<Project>(&from, values)?.iter().map(|project| {
        Suggestion::new(&project.path)
            .detail(excerpt(&project.description, 40))
            .url(format!("/{}", project.path))
    }))
}

pub fn suggest_users(visit: &Visit) -> Reply {
    suggest_people(visit, None)
}

pub fn suggest_members(visit: &Visit) -> Reply {
    suggest_people(visit, Some(Scope::open(visit)?.project.id))
}

fn suggest_people(visit: &Visit, project_id: Option<i64>) -> Reply {
    let typed: String =
        visit.request.query.get("q").trim_start_matches('@').chars().take(100).collect();
    let from = format!(
        r"code_accounts WHERE kind = 'user' AND {}
        AND (?2 IS NULL OR id IN (SELECT user_id FROM code_access WHERE project_id = ?2))
        ORDER BY name NOT LIKE ?3 ESCAPE '\' AND handle NOT LIKE ?3 ESCAPE '\', name LIMIT 10",
        has_words("name || ' ' || handle", "?1")
    );
    let users: Vec<Named> =
        visit.db.all(&from, params![word_patterns(&typed), project_id, like_prefix(&typed)])?;
    suggestions(
        users.iter().map(|it| {
            Suggestion::new(&it.handle).label(&it.name).detail(format!("@{}", it.handle))
        }),
    )
}

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    listing: &'a Listing<'a>,
    tabs: Tabs,
    body: String,
}
