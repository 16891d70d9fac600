//! A project's front page, its folders and its files.

use std::collections::BTreeMap;

use askama::Template;
use axum::response::IntoResponse;
use rusqlite::params;
use tiltyard_kit::{Markup, PageError, Reply, Sql, Visit, markdown, url_part};

use super::listing::{Choice, Menu};
use super::scope::Scope;
use crate::project::Project;
use crate::repository::{Branch, Commit, Entry, ancestry, tree};
use crate::starters::LICENSES;

/// A path on a branch.
pub struct Spot<'a> {
    pub scope: &'a Scope<'a>,
    pub branch: Branch,
    /// Empty for the top folder.
    pub path: &'a str,
    pub entries: Vec<Entry>,
}

impl<'a> Spot<'a> {
    pub fn new(scope: &'a Scope<'a>, branch: Branch) -> rusqlite::Result<Self> {
        let entries = tree(scope.db, Some(branch.head_id))?;
        Ok(Self { scope, branch, path: scope.visit.part("path").trim_end_matches('/'), entries })
    }

    pub fn entry(&self) -> Result<&Entry, PageError> {
        self.entries.iter().find(|entry| entry.path == self.path).ok_or(PageError::NotFound)
    }

    /// `view` is `tree`, `blob`, `raw`, `edit` or `delete`.
    pub fn url(&self, view: &str, path: &str) -> String {
        file_url(self.scope, view, &self.branch.name, path)
    }

    /// The folders above the path, each with its address.
    fn trail(&self) -> Vec<(&str, String)> {
        let folders = self.path.match_indices('/').map(|(end, _)| &self.path[..end]);
        folders.map(|folder| (last_name(folder), self.url("tree", folder))).collect()
    }

    fn name(&self) -> &str {
        last_name(self.path)
    }
}

pub fn file_url(scope: &Scope, view: &str, branch: &str, path: &str) -> String {
    let names = path.split('/').filter(|name| !name.is_empty());
    names.fold(scope.url(&format!("/{view}/{branch}")), |url, name| url + "/" + &url_part(name))
}

/// Leads to the same view of the other branches.
pub fn branch_menu(scope: &Scope, view: &str, current: &Branch) -> rusqlite::Result<Menu> {
    let choices = scope.branches()?.into_iter().map(|Branch { name, .. }| Choice {
        url: file_url(scope, view, &name, ""),
        is_current: name == current.name,
        label: name,
        count: None,
    });
    Ok(Menu { label: "Branch", choices: choices.collect() })
}

pub fn overview(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let (db, project) = (scope.db, &scope.project);
    let source =
        db.first(&Project::visible("id = ?2"), params![scope.viewer_id, project.forked_from_id])?;
    let mut page = Overview { scope: &scope, source, folder: None, commits: 0, license: None };
    if let Some(branch) = Branch::named(db, project.id, &project.default_branch)? {
        page.commits = db
            .value(&format!("SELECT count(*) FROM ({})", ancestry("SELECT ?")), [branch.head_id])?;
        let spot = Spot::new(&scope, branch)?;
        if let Some(entry) = spot.entries.iter().find(|entry| entry.path == "LICENSE") {
            let text = entry.text(db)?;
            let known = LICENSES.iter().find(|license| text.starts_with(license.name));
            page.license = Some(known.map_or("Other license", |license| license.name));
        }
        page.folder = Some(Folder::load(spot)?);
    }
    scope.page("Overview", &page)
}

pub fn folder(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    scope.page("Files", &Folder::load(Spot::new(&scope, scope.branch()?)?)?)
}

pub fn file(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let spot = Spot::new(&scope, scope.branch()?)?;
    let (text, commit) =
        (spot.entry()?.text(scope.db)?, Commit::with_id(scope.db, spot.entry()?.commit_id)?);
    let rendered = spot.path.ends_with(".md").then(|| markdown(&text));
    scope.page(spot.path, &File { spot: &spot, commit, text, rendered })
}

pub fn raw(visit: &Visit) -> Reply {
    let scope = Scope::open(visit)?;
    let text = Spot::new(&scope, scope.branch()?)?.entry()?.text(scope.db)?;
    Ok(([("x-content-type-options", "nosniff")], text).into_response())
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

#[derive(Template)]
#[template(path = "overview.html")]
struct Overview<'a> {
    scope: &'a Scope<'a>,
    source: Option<Project>,
    /// `None` until the first commit.
    folder: Option<Folder<'a>>,
    commits: i64,
    license: Option<&'static str>,
}

#[derive(Template)]
#[template(path = "folder.html")]
struct Folder<'a> {
    spot: Spot<'a>,
    branches: Menu,
    commit: Commit,
    rows: Vec<Row>,
    /// Its address and content.
    readme: Option<(String, Markup)>,
}

struct Row {
    is_file: bool,
    name: String,
    url: String,
    commit: Commit,
}

impl<'a> Folder<'a> {
    fn load(spot: Spot<'a>) -> Result<Self, PageError> {
        let (db, prefix) = (
            spot.scope.db,
            if spot.path.is_empty() { String::new() } else { format!("{}/", spot.path) },
        );
        let (mut latest, mut readme) = (BTreeMap::<(bool, &str), i64>::new(), None);
        for entry in &spot.entries {
            let Some(rest) = entry.path.strip_prefix(&prefix) else { continue };
            let key = rest.split_once('/').map_or((true, rest), |(folder, _)| (false, folder));
            let commit_id = latest.entry(key).or_default();
            *commit_id = entry.commit_id.max(*commit_id);
            if rest.eq_ignore_ascii_case("README.md") {
                readme = Some((spot.url("blob", &entry.path), markdown(&entry.text(db)?)));
            }
        }
        let commit_id = match spot.path {
            "" => spot.branch.head_id,
            _ => *latest.values().max().ok_or(PageError::NotFound)?,
        };
        let mut rows = vec![];
        for ((is_file, name), commit_id) in latest {
            let url = spot.url(if is_file { "blob" } else { "tree" }, &format!("{prefix}{name}"));
            rows.push(Row {
                is_file,
                name: name.into(),
                url,
                commit: Commit::with_id(db, commit_id)?,
            });
        }
        let branches = branch_menu(spot.scope, "tree", &spot.branch)?;
        Ok(Self { spot, branches, commit: Commit::with_id(db, commit_id)?, rows, readme })
    }
}

#[derive(Template)]
#[template(path = "file.html")]
struct File<'a> {
    spot: &'a Spot<'a>,
    commit: Commit,
    text: String,
    rendered: Option<Markup>,
}
