//! Listing, making, deleting and comparing branches.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Reply, Sql, Visit, record};

use super::commits::{CommitList, Diffs};
use super::scope::Scope;
use crate::access::Role;
use crate::account::is_plain_name;
use crate::merge::Merge;
use crate::repository::{Branch, Commit, set_head};

pub fn list(visit: &Visit) -> Reply {
    let (scope, mut form) = (Scope::open(visit)?, visit.request.form.clone());
    let (db, project) = (scope.db, &scope.project);
    if visit.request.is_post {
        scope.require(Role::Developer)?;
        let name = check_new_name(&scope, &mut form, "name")?;
        match Branch::named(db, project.id, form.get("from"))? {
            Some(from) if form.is_valid() => {
                set_head(db, project.id, &name, from.head_id)?;
                return scope
                    .done(&format!("/tree/{name}"), format!("The branch {name} was created."));
            }
            Some(_) => {}
            None => form.refuse("from", "Choose a branch."),
        }
    } else {
        form = form.and("from", &project.default_branch);
    }
    let from = "(SELECT b.*, (SELECT max(number) FROM code_tickets WHERE project_id = ?1 AND kind = 'merge'
            AND state = 'open' AND source_branch = b.name) AS request
        FROM code_branches b WHERE project_id = ?1) ORDER BY name <> ?2, head_id DESC";
    let mut rows = vec![];
    for row in db.all::<Row>(from, params![project.id, project.default_branch])? {
        rows.push((Commit::with_id(db, row.head_id)?, row));
    }
    scope.page("Branches", &Branches { scope: &scope, rows, form })
}

pub fn delete(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    scope.require(Role::Developer)?;
    let name = scope.branch()?.name;
    if !remove(&scope, &name)? {
        let problem =
            format!("{name} is the default branch or part of an open merge request, so it stays.");
        return visit.redirect_with(&scope.url("/branches"), Flash::problem(problem));
    }
    scope.done("/branches", format!("The branch {name} was deleted."))
}

/// False if the branch is still needed.
pub fn remove(scope: &Scope, name: &str) -> rusqlite::Result<bool> {
    let sql = "DELETE FROM code_branches WHERE project_id = ?1 AND name = ?2 AND name <> ?3 AND NOT EXISTS (
        SELECT 1 FROM code_tickets WHERE project_id = ?1 AND state = 'open' AND ?2 IN (source_branch, target_branch))";
    Ok(scope.db.run(sql, params![scope.project.id, name, scope.project.default_branch])? > 0)
}

pub fn compare(visit: &Visit) -> Reply {
    let (scope, query) = (Scope::open(visit)?, &visit.request.query);
    let chosen = |key| if query.has(key) { query.get(key) } else { &scope.project.default_branch };
    let (branches, source, target) = (scope.branches()?, chosen("source"), chosen("target"));
    let head = |name: &str| {
        branches.iter().find(|branch| branch.name == name).map(|branch| branch.head_id)
    };
    let (commits, revisions) = match (head(target), head(source)) {
        (Some(to), Some(from)) => {
            (Commit::between(scope.db, to, from)?, Merge::plan(scope.db, to, from)?.offered)
        }
        _ => (vec![], vec![]),
    };
    let (list, diffs) = (CommitList { scope: &scope, commits }, Diffs::of(&revisions));
    scope.page("Compare", &Compare { scope: &scope, branches, source, target, list, diffs })
}

/// Reads the name for a branch that does not exist yet.
pub fn check_new_name(scope: &Scope, form: &mut Form, field: &str) -> rusqlite::Result<String> {
    let name = form.required(field, "a branch name", 80);
    if !is_plain_name(&name) {
        form.refuse(field, "Use letters, digits, hyphens, underscores and dots, starting with a letter or a digit.");
    } else if Branch::named(scope.db, scope.project.id, &name)?.is_some() {
        form.refuse(field, format!("The branch {name} already exists."));
    }
    Ok(name)
}

record! {
    struct Row {
        name: String,
        head_id: i64,
        request: Option<i64>,
    }
}

#[derive(Template)]
#[template(path = "branches.html")]
struct Branches<'a> {
    scope: &'a Scope<'a>,
    rows: Vec<(Commit, Row)>,
    form: Form,
}

#[derive(Template)]
#[template(path = "compare.html")]
struct Compare<'a> {
    scope: &'a Scope<'a>,
    branches: Vec<Branch>,
    source: &'a str,
    target: &'a str,
    list: CommitList<'a>,
    diffs: Diffs,
}
