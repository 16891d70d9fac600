//! A project's labels.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Form, PageError, Reply, Sql, Visit};

use super::scope::Scope;
use super::ticket_list::NONE;
use crate::access::Role;
use crate::ticket::Label;

const COLORS: [&str; 8] = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "gray"];

pub fn list(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    let labels = Label::all(scope.db, scope.project.id)?;
    if visit.request.is_post {
        scope.require(Role::Reporter)?;
        let (name, description) =
            (form.required("name", "a name", 40), form.optional("description", 120));
        let color = form.one_of("color", "a color", COLORS);
        if labels
            .iter()
            .map(|label| &*label.name)
            .chain([NONE])
            .any(|taken| taken.eq_ignore_ascii_case(&name))
        {
            form.refuse("name", "That name is taken.");
        }
        if form.is_valid() {
            let sql = "INSERT INTO code_labels VALUES (NULL, ?, ?, ?, ?)";
            scope.db.run(sql, params![scope.project.id, name, description, color])?;
            return scope.done("/labels", format!("The label {name} was created."));
        }
    }
    scope.page("Labels", &Labels { scope: &scope, labels, form })
}

pub fn delete(visit: &Visit) -> Reply {
    let (scope, id) = (Scope::open(visit)?, visit.part("id"));
    scope.require(Role::Reporter)?;
    if scope.db.run(
        "DELETE FROM code_labels WHERE id = ? AND project_id = ?",
        params![id, scope.project.id],
    )? == 0
    {
        return Err(PageError::NotFound);
    }
    scope.db.run("DELETE FROM code_ticket_labels WHERE label_id = ?", [id])?;
    scope.done("/labels", "The label was deleted.")
}

#[derive(Template)]
#[template(path = "labels.html")]
struct Labels<'a> {
    scope: &'a Scope<'a>,
    labels: Vec<Label>,
    form: Form,
}
