//! A project's milestones.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Form, Moment, PageError, Reply, Sql, Visit};

use super::scope::Scope;
use crate::access::Role;
use crate::ticket::{Milestone, Ticket};

pub fn list(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    scope.page(
        "Milestones",
        &Milestones { scope: &scope, milestones: Milestone::all(scope.db, scope.project.id)? },
    )
}

/// A POST closes, reopens or deletes it.
pub fn show(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (db, milestone) = (scope.db, in_address(&scope)?);
    if !visit.request.is_post {
        let from = format!(
            "{} WHERE project_id = ? AND milestone_id = ? ORDER BY state DESC, number",
            Ticket::TABLE
        );
        let tickets = db.all(&from, [scope.project.id, milestone.id])?;
        return scope.page(
            &milestone.title,
            &MilestonePage { scope: &scope, milestone: &milestone, tickets },
        );
    }
    scope.require(Role::Reporter)?;
    match visit.request.form.get("state") {
        "deleted" => {
            db.run(
                "UPDATE code_tickets SET milestone_id = NULL WHERE milestone_id = ?",
                [milestone.id],
            )?;
            db.run("DELETE FROM code_milestones WHERE id = ?", [milestone.id])?;
            scope.done("/milestones", "The milestone was deleted.")
        }
        state @ ("open" | "closed") => {
            db.run(
                "UPDATE code_milestones SET state = ? WHERE id = ?",
                params![state, milestone.id],
            )?;
            scope.done(
                &format!("/milestones/{}", milestone.number),
                format!("The milestone is now {state}."),
            )
        }
        _ => Err(PageError::NotFound),
    }
}

/// A new one if the address names none.
pub fn edit(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    scope.require(Role::Reporter)?;
    let old = (!visit.part("number").is_empty()).then(|| in_address(&scope)).transpose()?;
    let iso = |day: Option<Moment>| day.map(|day| day.iso_date());
    if visit.request.is_post {
        let (title, description) =
            (form.required("title", "a title", 120), form.optional("description", 5_000));
        let (starts_on, due_on) = (form.date("starts"), form.date("due"));
        if due_on.is_some() && due_on < starts_on {
            form.refuse("due", "The due date cannot be before the start date.");
        }
        let all = Milestone::all(scope.db, scope.project.id)?;
        let next = all.iter().map(|it| it.number).max().unwrap_or(0) + 1;
        let number = old.as_ref().map_or(next, |it| it.number);
        if all.iter().any(|it| it.number != number && it.title.eq_ignore_ascii_case(&title)) {
            form.refuse("title", "Another milestone has that title.");
        }
        if form.is_valid() {
            scope.db.run(
                "INSERT INTO code_milestones VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, 'open')
                ON CONFLICT DO UPDATE SET (title, description, starts_on, due_on) = (?3, ?4, ?5, ?6)",
                params![scope.project.id, number, title, description, iso(starts_on), iso(due_on)],
            )?;
            return scope.done(&format!("/milestones/{number}"), "The milestone was saved.");
        }
    } else if let Some(old) = &old {
        let [starts, due] = [old.starts_on, old.due_on].map(|day| iso(day).unwrap_or_default());
        form = form
            .and("title", &old.title)
            .and("description", &old.description)
            .and("starts", &starts)
            .and("due", &due);
    }
    let title = if old.is_some() { "Edit milestone" } else { "New milestone" };
    scope.page(title, &MilestoneForm { scope: &scope, title, is_new: old.is_none(), form })
}

fn in_address(scope: &Scope) -> Result<Milestone, PageError> {
    let number = scope.visit.part("number").parse().ok();
    let mut all = Milestone::all(scope.db, scope.project.id)?.into_iter();
    all.find(|milestone| Some(milestone.number) == number).ok_or(PageError::NotFound)
}

#[derive(Template)]
#[template(path = "milestones.html")]
struct Milestones<'a> {
    scope: &'a Scope<'a>,
    milestones: Vec<Milestone>,
}

#[derive(Template)]
#[template(path = "milestone.html")]
struct MilestonePage<'a> {
    scope: &'a Scope<'a>,
    milestone: &'a Milestone,
    tickets: Vec<Ticket>,
}

#[derive(Template)]
#[template(path = "milestone_form.html")]
struct MilestoneForm<'a> {
    scope: &'a Scope<'a>,
    title: &'a str,
    is_new: bool,
    form: Form,
}
