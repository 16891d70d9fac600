//! Lists of issues and merge requests, in one project or in all.

use askama::Template;
use askama::filters::HtmlSafe;
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use tiltyard_kit::{PageError, Pager, Reply, Sql, Visit, record};

use super::layout::page;
use super::listing::{Listing, Menu, Order, Tabs, has_words, word_patterns};
use super::scope::Scope;
use crate::access::VISIBLE;
use crate::account::Named;
use crate::ticket::{Kind, Label, Milestone, Ticket};

/// As a filter's value: tickets with no label, milestone, assignee or reviewer.
pub const NONE: &str = "none";

const PARAMETERS: [(&str, &str); 8] = [
    ("state", "open"),
    ("q", ""),
    ("author", ""),
    ("assignee", ""),
    ("reviewer", ""),
    ("label", ""),
    ("milestone", ""),
    ("sort", "updated"),
];
const ORDERS: [Order; 5] = [
    ("updated", "Recently updated", "updated_at DESC"),
    ("newest", "Newest", "created_at DESC"),
    ("oldest", "Oldest", "created_at"),
    (
        "comments",
        "Most comments",
        "(SELECT count(*) FROM code_notes n WHERE ticket_id = t.id AND n.kind <> 'event') DESC",
    ),
    ("due", "Due soonest", "due_on NULLS LAST"),
];

#[derive(Template)]
#[template(path = "parts/tickets.html")]
pub struct TicketList {
    kind: Kind,
    rows: Vec<(Ticket, Vec<Label>, Vec<Named>)>,
    shows_project: bool,
    /// How many there are in each state, whichever is shown.
    counts: Counts,
    pager: Pager,
}

impl HtmlSafe for TicketList {}

impl TicketList {
    pub fn load(
        visit: &Visit,
        listing: &Listing,
        kind: Kind,
        project_id: Option<i64>,
    ) -> Result<Self, PageError> {
        let (db, state) = (visit.db, listing.get("state"));
        let (from, values) = matching(visit, listing, kind, project_id);
        let counting = format!(
            "(SELECT count(*) FILTER (WHERE state = 'open') AS open, count(*) FILTER (WHERE state = 'merged') AS merged,
                count(*) FILTER (WHERE state = 'closed') AS closed FROM {from})"
        );
        let counts: Counts =
            db.first(&counting, params_from_iter(&values))?.ok_or(PageError::NotFound)?;
        let (total, of_state) = match state {
            "open" => (counts.open, "state = 'open'"),
            "merged" => (counts.merged, "state = 'merged'"),
            "closed" => (counts.closed, "state = 'closed'"),
            _ => (counts.all(), "1"),
        };
        let (pager, order) = (listing.pager(20, total), listing.order(&ORDERS));
        let ids = format!(
            "SELECT id FROM {from} AND {of_state} ORDER BY {order}, id DESC {}",
            pager.limit()
        );
        let from = format!("{} WHERE id IN ({ids}) ORDER BY {order}, id DESC", Ticket::TABLE);
        let mut rows = vec![];
        for ticket in db.all::<Ticket>(&from, params_from_iter(&values))? {
            let (labels, assignees) = (ticket.labels(db)?, ticket.people(db, "assignee")?);
            rows.push((ticket, labels, assignees));
        }
        Ok(Self { kind, rows, shows_project: project_id.is_none(), counts, pager })
    }
}

pub fn of_project(visit: &Visit) -> Reply {
    let (scope, listing) = (Scope::open(visit)?, Listing::new(visit, &PARAMETERS));
    listing.respelled().unwrap_or_else(|| {
        let (db, id, kind) = (scope.db, scope.project.id, scope.kind());
        let mut page = Tickets::new(&listing, TicketList::load(visit, &listing, kind, Some(id))?);
        (page.labels, page.milestones) = (Label::all(db, id)?, Milestone::all(db, id)?);
        page.may_create = !kind.is_merge() || scope.may_push();
        scope.page(kind.heading(), &page)
    })
}

pub fn everywhere(visit: &Visit) -> Reply {
    visit.account_id()?;
    let kind =
        if visit.request.path.ends_with(Kind::Merge.segment()) { Kind::Merge } else { Kind::Issue };
    let listing = Listing::new(visit, &PARAMETERS);
    listing.respelled().unwrap_or_else(|| {
        page(
            visit,
            kind.heading(),
            &Tickets::new(&listing, TicketList::load(visit, &listing, kind, None)?),
        )
    })
}

/// What follows `FROM` for the tickets `t` that pass every filter but the state, and its parameters.
fn matching(
    visit: &Visit,
    listing: &Listing,
    kind: Kind,
    project_id: Option<i64>,
) -> (String, Vec<Value>) {
    let mut from = format!(
        "code_tickets t WHERE (kind = 'merge') = {} AND project_id IN (SELECT id FROM code_projects p WHERE {VISIBLE} {})",
        i64::from(kind.is_merge()),
        project_id.map(|id| format!("AND id = {id}")).unwrap_or_default()
    );
    let mut values = vec![Value::from(visit.session.account_id())];
    for (key, value) in listing.query.pairs().take(20) {
        let next = format!("?{}", values.len() + 1);
        let user = format!(
            "(SELECT id FROM code_accounts WHERE ltrim({next}, '@') COLLATE NOCASE IN (handle, name))"
        );
        let is_none = value.eq_ignore_ascii_case(NONE);
        let condition = match key {
            "q" => has_words("title || ' ' || body", &next),
            "author" => format!("author_id IN {user}"),
            "assignee" | "reviewer" if is_none => {
                format!("id NOT IN (SELECT ticket_id FROM code_assignments WHERE duty = '{key}')")
            }
            "assignee" | "reviewer" => format!(
                "id IN (SELECT ticket_id FROM code_assignments WHERE duty = '{key}' AND user_id IN {user})"
            ),
            "label" if is_none => "id NOT IN (SELECT ticket_id FROM code_ticket_labels)".into(),
            "label" => format!(
                "id IN (SELECT ticket_id FROM code_labels JOIN code_ticket_labels ON label_id = id WHERE name = {next})"
            ),
            "milestone" if is_none => "milestone_id IS NULL".into(),
            "milestone" => {
                format!("milestone_id IN (SELECT id FROM code_milestones WHERE title = {next})")
            }
            _ => continue,
        };
        if condition.contains(&next) {
            values.push(if key == "q" { word_patterns(value) } else { value.to_owned() }.into());
        }
        from += &format!(" AND {condition}");
    }
    (from, values)
}

record! {
    struct Counts {
        open: i64,
        merged: i64,
        closed: i64,
    }
}

impl Counts {
    fn all(&self) -> i64 {
        self.open + self.merged + self.closed
    }
}

#[derive(Template)]
#[template(path = "tickets.html")]
struct Tickets<'a> {
    listing: &'a Listing<'a>,
    tabs: Tabs,
    sort: Menu,
    labels: Vec<Label>,
    milestones: Vec<Milestone>,
    may_create: bool,
    list: TicketList,
}

impl<'a> Tickets<'a> {
    fn new(listing: &'a Listing<'a>, list: TicketList) -> Self {
        let counts = &list.counts;
        let states = [
            ("open", "Open", counts.open),
            ("merged", "Merged", counts.merged),
            ("closed", "Closed", counts.closed),
            ("all", "All", counts.all()),
        ];
        let states =
            states.into_iter().filter(|(key, ..)| *key != "merged" || list.kind.is_merge());
        let tabs = Tabs(
            states
                .map(|(key, label, count)| listing.choice("state", key, label, Some(count)))
                .collect(),
        );
        let sort = listing.order_menu(&ORDERS[..ORDERS.len() - usize::from(list.kind.is_merge())]);
        Self { listing, tabs, sort, labels: vec![], milestones: vec![], may_create: false, list }
    }

    fn is_chosen(&self, label: &str) -> bool {
        self.listing.query.all("label").iter().any(|chosen| chosen.eq_ignore_ascii_case(label))
    }
}
