//! A project's settings, and deleting it.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Reply, Sql, Visit, slug};

use super::scope::Scope;
use crate::access::{Role, VISIBILITIES};
use crate::repository::Branch;

pub fn edit(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    scope.require(Role::Maintainer)?;
    let (project, branches, mut form) =
        (&scope.project, scope.branches()?, visit.request.form.clone());
    if !visit.request.is_post {
        form = form
            .and("name", &project.name)
            .and("description", &project.description)
            .and("topics", &project.topics);
        form = form.and("visibility", &project.visibility).and("branch", &project.default_branch);
        return scope.page("Settings", &Settings { scope: &scope, form, branches });
    }
    let (name, description) =
        (form.required("name", "a project name", 80), form.optional("description", 250));
    let visibility = form.one_of("visibility", "a visibility", VISIBILITIES);
    let names = branches.iter().map(|branch| &*branch.name);
    let branch = form.one_of("branch", "a branch", names.chain([&*project.default_branch]));
    form.optional("topics", 200);
    if !form.is_valid() {
        return scope.page("Settings", &Settings { scope: &scope, form, branches });
    }
    let mut topics: Vec<String> = vec![];
    for topic in form.list("topics").into_iter().map(slug) {
        if !topic.is_empty() && !topics.contains(&topic) {
            topics.push(topic);
        }
    }
    visit.db.run(
        "UPDATE code_projects SET (name, description, topics, visibility, default_branch) = (?, ?, ?, ?, ?) WHERE id = ?",
        params![name, description, topics.join(", "), visibility, branch, project.id],
    )?;
    scope.done("/settings", "The settings were saved.")
}

pub fn delete(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    scope.require(Role::Owner)?;
    if visit.request.form.get("path") != scope.project.path {
        let problem = Flash::problem("That is not the project's path, so nothing was deleted.");
        return visit.redirect_with(&scope.url("/settings"), problem);
    }
    scope.project.delete(visit.db)?;
    visit.redirect_with("/", Flash::done(format!("{} was deleted.", scope.project.path)))
}

#[derive(Template)]
#[template(path = "project_settings.html")]
struct Settings<'a> {
    scope: &'a Scope<'a>,
    form: Form,
    branches: Vec<Branch>,
}
