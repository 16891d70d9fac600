//! Opening and editing an issue or a merge request, and setting its details.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit, redirect};

use super::merging::read_branches;
use super::scope::Scope;
use crate::access::{Circle, Role};
use crate::account::Named;
use crate::repository::Branch;
use crate::ticket::{Kind, Label, Milestone, Ticket};

/// The fields that only those who sort issues may set.
const DETAILS: [&str; 5] = ["assignee", "reviewer", "label", "milestone", "due"];

/// What the details can be set to.
pub struct Options {
    pub labels: Vec<Label>,
    pub milestones: Vec<Milestone>,
    pub people_url: String,
}

impl Options {
    pub fn load(scope: &Scope) -> rusqlite::Result<Self> {
        let (db, id, people_url) = (scope.db, scope.project.id, scope.url("/members/suggestions"));
        Ok(Self { labels: Label::all(db, id)?, milestones: Milestone::all(db, id)?, people_url })
    }
}

/// A ticket's details as their fields show them.
pub fn details_of(scope: &Scope, ticket: &Ticket) -> rusqlite::Result<Form> {
    let mut form =
        Form::default().and("milestone", ticket.milestone.as_deref().unwrap_or_default());
    for duty in ["assignee", "reviewer"] {
        let handles: String =
            ticket.people(scope.db, duty)?.iter().map(|it| format!("{}, ", it.handle)).collect();
        form = form.and(duty, &handles);
    }
    form = form.and("due", &ticket.due_on.map(|day| day.iso_date()).unwrap_or_default());
    Ok(ticket.labels(scope.db)?.iter().fold(form, |form, label| form.and("label", &label.name)))
}

pub fn create(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (db, kind, query) = (scope.db, scope.kind(), &visit.request.query);
    let user_id =
        if kind.is_merge() { scope.require(Role::Developer)? } else { visit.account_id()? };
    if !visit.request.is_post {
        let target =
            if query.has("target") { query.get("target") } else { &scope.project.default_branch };
        return sheet(
            &scope,
            None,
            Form::default().and("source", query.get("source")).and("target", target),
        );
    }
    let mut form = visit.request.form.clone();
    let (title, body) = read_text(&mut form);
    let branches = if kind.is_merge() { read_branches(&scope, &mut form)? } else { None };
    let details = read_details(&scope, &mut form, &DETAILS)?;
    if !form.is_valid() {
        return sheet(&scope, None, form);
    }
    let sql =
        "SELECT coalesce(max(number), 0) + 1 FROM code_tickets WHERE project_id = ? AND kind = ?";
    let number: i64 = db.value(sql, params![scope.project.id, kind])?;
    let [source, target] = [0, 1].map(|side| branches.as_ref().map(|pair| &pair[side]));
    let [source_branch, target_branch] =
        [source, target].map(|side| side.map_or("", |it| &it.name));
    let [source_id, target_id] = [source, target].map(|side| side.map(|it| it.head_id));
    db.run(
        "INSERT INTO code_tickets VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, 'open', NULL, NULL, ?7, ?8, ?9, ?10, ?11, ?11)",
        params![scope.project.id, kind, number, title, body, user_id, source_branch, target_branch, source_id, target_id, Moment::tick(db)?],
    )?;
    let ticket = Ticket::numbered(db, scope.project.id, kind, &number.to_string())?
        .ok_or(PageError::NotFound)?;
    apply(&scope, &ticket, details)?;
    redirect(&ticket.url())
}

pub fn edit(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    let (user_id, ticket) = (visit.account_id()?, scope.ticket()?);
    if !scope.may_edit(&ticket) {
        return Err(PageError::NotFound);
    }
    if !visit.request.is_post {
        let form =
            details_of(&scope, &ticket)?.and("title", &ticket.title).and("body", &ticket.body);
        return sheet(&scope, Some(&ticket), form);
    }
    let ((title, body), details) =
        (read_text(&mut form), read_details(&scope, &mut form, &DETAILS)?);
    if !form.is_valid() {
        return sheet(&scope, Some(&ticket), form);
    }
    for (part, old, new) in [("title", &ticket.title, &title), ("description", &ticket.body, &body)]
    {
        if old != new {
            ticket.note(scope.db, user_id, "event", &format!("changed the {part}"))?;
        }
    }
    scope.db.run(
        "UPDATE code_tickets SET title = ?, body = ? WHERE id = ?",
        params![title, body, ticket.id],
    )?;
    apply(&scope, &ticket, details)?;
    redirect(&ticket.url())
}

/// Sets the one detail that the form's `field` names.
pub fn set_detail(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    let (ticket, field) = (scope.ticket()?, visit.request.form.get("field"));
    scope.require(Role::Reporter)?;
    let details = read_details(&scope, &mut form, &[field])?;
    if let Some(problem) = form.problem(field) {
        return visit.redirect_with(&ticket.url(), Flash::problem(problem));
    }
    apply(&scope, &ticket, details)?;
    redirect(&ticket.url())
}

enum Detail {
    People(&'static str, Vec<Named>),
    Labels(Vec<String>),
    Milestone(Option<Milestone>),
    Due(Option<Moment>),
}

fn read_text(form: &mut Form) -> (String, String) {
    (form.required("title", "a title", 255), form.optional("body", 20_000))
}

fn read_details(scope: &Scope, form: &mut Form, fields: &[&str]) -> rusqlite::Result<Vec<Detail>> {
    let (db, project_id, is_merge) = (scope.db, scope.project.id, scope.kind().is_merge());
    let mut details = vec![];
    for field in DETAILS.into_iter().filter(|field| scope.may_triage() && fields.contains(field)) {
        details.push(match field {
            "reviewer" if !is_merge => continue,
            "due" if is_merge => continue,
            "due" => Detail::Due(form.date(field)),
            "label" => Detail::Labels(form.all(field).into_iter().map(str::to_owned).collect()),
            "milestone" => {
                let found = Milestone::all(db, project_id)?
                    .into_iter()
                    .find(|it| it.title == form.get(field));
                if found.is_none() && form.has(field) {
                    form.refuse(field, "Choose a milestone.");
                }
                Detail::Milestone(found)
            }
            duty => {
                let people = Named::listed(db, form, duty)?;
                for person in &people {
                    if Circle::Project(project_id).role_of(db, Some(person.id))?.is_none() {
                        form.refuse(
                            duty,
                            format!("{} is not a member of this project.", person.name),
                        );
                    }
                }
                Detail::People(duty, people)
            }
        });
    }
    Ok(details)
}

fn apply(scope: &Scope, ticket: &Ticket, details: Vec<Detail>) -> Result<(), PageError> {
    let (db, user_id) = (scope.db, scope.visit.account_id()?);
    for detail in details {
        match detail {
            Detail::People(duty, people) => ticket.set_people(db, user_id, duty, &people)?,
            Detail::Labels(names) => ticket.set_labels(db, user_id, &names)?,
            Detail::Milestone(milestone)
                if milestone.as_ref().map(|it| it.id) != ticket.milestone_id =>
            {
                let sql = "UPDATE code_tickets SET milestone_id = ? WHERE id = ?";
                db.run(sql, params![milestone.as_ref().map(|it| it.id), ticket.id])?;
                let did = milestone.map(|it| format!("set the milestone to “{}”", it.title));
                ticket.note(
                    db,
                    user_id,
                    "event",
                    did.as_deref().unwrap_or("removed the milestone"),
                )?;
            }
            Detail::Due(day) if day != ticket.due_on => {
                db.run(
                    "UPDATE code_tickets SET due_on = ? WHERE id = ?",
                    params![day.map(|day| day.iso_date()), ticket.id],
                )?;
                let did = day.map(|day| format!("set the due date to {day}"));
                ticket.note(
                    db,
                    user_id,
                    "event",
                    did.as_deref().unwrap_or("removed the due date"),
                )?;
            }
            Detail::Milestone(_) | Detail::Due(_) => {}
        }
    }
    Ok(())
}

fn sheet(scope: &Scope, ticket: Option<&Ticket>, form: Form) -> Reply {
    let kind = scope.kind();
    let title = format!("{} {}", if ticket.is_some() { "Edit" } else { "New" }, kind.noun());
    let (options, branches) = (Options::load(scope)?, scope.branches()?);
    scope.page(&title, &Sheet { scope, title: &title, kind, ticket, form, options, branches })
}

#[derive(Template)]
#[template(path = "ticket_form.html")]
struct Sheet<'a> {
    scope: &'a Scope<'a>,
    title: &'a str,
    kind: Kind,
    ticket: Option<&'a Ticket>,
    form: Form,
    options: Options,
    branches: Vec<Branch>,
}
