//! Making a project: blank, from a template, or as a fork.

use askama::Template;
use rusqlite::params;
use tiltyard_kit::{Flash, Form, Moment, PageError, Reply, Sql, Visit};

use super::layout::page;
use super::listing::Tabs;
use super::scope::Scope;
use crate::access::VISIBILITIES;
use crate::account::{Named, is_plain_name, path_name};
use crate::project::{NewProject, Project};
use crate::repository::{FileChange, NewCommit, Origin};
use crate::starters::{STARTERS, Starter};

pub fn templates(visit: &Visit) -> Reply {
    visit.account_id()?;
    page(visit, "Project templates", &Templates { tabs: tabs(visit) })
}

pub fn create(visit: &Visit) -> Reply {
    let (db, user_id, query) = (visit.db, visit.account_id()?, &visit.request.query);
    let starter = query
        .has("template")
        .then(|| STARTERS.get(query.get("template")).ok_or(PageError::NotFound));
    let blank = Form::default()
        .and("owner", query.get("owner"))
        .and("visibility", "private")
        .and("readme", "1");
    let mut sheet = Sheet::new(visit, blank, starter.transpose()?, None)?;
    let Some(details) = sheet.read(visit)? else { return page(visit, "New project", &sheet) };
    let project = details.project(visit)?;
    let id = project.create(db, user_id)?;
    let mut files: Vec<FileChange> = vec![];
    if let Some(starter) = sheet.starter {
        let sql = "UPDATE code_projects SET template = ?, language = ? WHERE id = ?";
        db.run(sql, params![starter.name, starter.language, id])?;
        let filled = |text: &str| Some(text.replace("$name", project.slug));
        files.extend(starter.files.iter().map(|(path, text)| (path.clone(), filled(text))));
    } else if sheet.form.has("readme") {
        let text = format!("# {}\n\n{}", project.name, project.description);
        files.push(("README.md".into(), Some(format!("{}\n", text.trim_end()))));
    }
    if !files.is_empty() {
        let commit = NewCommit {
            project_id: id,
            branch: "main",
            parent_id: None,
            merged_id: None,
            author_id: user_id,
            message: "Initial commit",
            origin: Origin::Setup,
            created_at: project.created_at,
        };
        commit.push(db, &files)?;
    }
    visit.redirect_with(
        &details.url,
        Flash::done(format!("The project {} was created.", project.name)),
    )
}

pub fn fork(visit: &Visit) -> Reply {
    let (scope, user_id) = (Scope::open(visit)?, visit.account_id()?);
    let source = &scope.project;
    let copy = Form::default().and("name", &source.name).and("description", &source.description);
    let mut sheet =
        Sheet::new(visit, copy.and("visibility", &source.visibility), None, Some(source))?;
    let Some(details) = sheet.read(visit)? else { return scope.page("Fork", &sheet) };
    details.project(visit)?.fork(visit.db, user_id, source.id)?;
    visit.redirect_with(&details.url, Flash::done(format!("{} was forked.", source.path)))
}

#[derive(Template)]
#[template(path = "new_project.html")]
struct Sheet<'a> {
    tabs: Tabs,
    form: Form,
    /// The user, then the groups in which they may add projects.
    owners: Vec<Named>,
    starter: Option<&'static Starter>,
    source: Option<&'a Project>,
}

/// What a sound form gave.
struct Details {
    owner_id: i64,
    name: String,
    slug: String,
    description: String,
    visibility: String,
    url: String,
}

impl<'a> Sheet<'a> {
    fn new(
        visit: &Visit,
        initial: Form,
        starter: Option<&'static Starter>,
        source: Option<&'a Project>,
    ) -> Result<Self, PageError> {
        let from = "code_accounts WHERE id = ?1 OR id IN (
            SELECT group_id FROM code_members WHERE user_id = ?1 AND role IN ('Maintainer', 'Owner'))
            ORDER BY id <> ?1, handle";
        let form = if visit.request.is_post { visit.request.form.clone() } else { initial };
        Ok(Self {
            tabs: tabs(visit),
            form,
            owners: visit.db.all(from, [visit.account_id()?])?,
            starter,
            source,
        })
    }

    fn read(&mut self, visit: &Visit) -> rusqlite::Result<Option<Details>> {
        if !visit.request.is_post {
            return Ok(None);
        }
        let form = &mut self.form;
        let (name, description) =
            (form.required("name", "a project name", 80), form.optional("description", 250));
        let visibility = form.one_of("visibility", "a visibility", VISIBILITIES);
        let Some(owner) = self.owners.iter().find(|owner| owner.handle == form.get("owner")) else {
            form.refuse("owner", "Choose an owner.");
            return Ok(None);
        };
        let slug = path_name(&name);
        let path = format!("{}/{slug}", owner.handle);
        if !is_plain_name(&slug) {
            form.refuse("name", "Start the name with a letter or a digit.");
        } else if visit
            .db
            .value("SELECT EXISTS (SELECT 1 FROM code_projects WHERE path = ?)", [&path])?
        {
            form.refuse("name", format!("{path} already exists. Choose another name."));
        }
        let openness = |level: &str| VISIBILITIES.iter().position(|it| *it == level);
        let of_owner: String =
            visit.db.value("SELECT visibility FROM code_accounts WHERE id = ?", [owner.id])?;
        if self.source.is_some_and(|source| openness(&visibility) > openness(&source.visibility)) {
            form.refuse("visibility", "A fork cannot be more open than its source.");
        } else if openness(&visibility) > openness(&of_owner) {
            form.refuse("visibility", "A project cannot be more open than its group.");
        }
        let url = format!("/{path}");
        Ok(form.is_valid().then_some(Details {
            owner_id: owner.id,
            name,
            slug,
            description,
            visibility,
            url,
        }))
    }
}

impl Details {
    fn project(&self, visit: &Visit) -> rusqlite::Result<NewProject<'_>> {
        let Self { name, slug, description, visibility, .. } = self;
        Ok(NewProject {
            owner_id: self.owner_id,
            name,
            slug,
            description,
            visibility,
            created_at: Moment::tick(visit.db)?,
        })
    }
}

fn tabs(visit: &Visit) -> Tabs {
    Tabs::of_paths(
        visit,
        &[("Blank project", "/projects/new"), ("From a template", "/projects/templates")],
    )
}

#[derive(Template)]
#[template(path = "templates.html")]
struct Templates {
    tabs: Tabs,
}
